// The best-first search behind routes, distance fields and landmarks.
//
// It settles each edge once, as Dijkstra's algorithm would, but measures in straight lines from the last corner
// rather than between edges' midpoints. That keeps its costs close to the truth however the mesh is divided.
#pragma once

#include "mesh/walk.h"
#include "support/marks.h"
#include "support/queue.h"

namespace navai {

// How the wave arrives in a polygon: its last corner, and the two points that bound the view from there.
struct View {
    Vec2 root, right, left;
    float cost = 0;  // At the root.

    static View from(Vec2 point, float cost) { return {point, point, point, cost}; }

    // The corner by which a point in the polygon is reached, and the cost there.
    std::pair<Vec2, float> approach(Vec2 point, float rate) const {
        const bool past_left = cross(left - root, point - root) > 0, past_right = cross(right - root, point - root) < 0;
        if (!past_left && !past_right) return {root, cost};
        const bool by_left = past_left && (!past_right || length_squared(point - left) < length_squared(point - right));
        const Vec2 corner = by_left ? left : right;
        return {corner, cost + rate * distance(root, corner)};
    }

    float cost_at(Vec2 point, float rate) const {
        const auto [corner, so_far] = approach(point, rate);
        return so_far + rate * distance(corner, point);
    }

    // The view on through `edge`, having come in by `entry`, if by an edge at all.
    View through(const Edge& edge, const Edge* entry, float rate) const {
        View view = *this;
        for (int turns = 0;; ++turns) {
            const Vec2 a = edge.a - view.root, b = edge.b - view.root;
            const Vec2 to_right = view.right - view.root, to_left = view.left - view.root;
            const bool narrows_right = cross(to_right, a) >= 0, narrows_left = cross(to_left, b) <= 0;
            const bool hidden_left = narrows_right && cross(to_left, a) > 0;
            if (turns == 2 || !entry || !(hidden_left || (narrows_left && cross(to_right, b) < 0))) {
                if (narrows_right) view.right = edge.a;
                if (narrows_left) view.left = edge.b;
                return view;
            }
            const Vec2 corner = hidden_left ? view.left : view.right;
            view = {corner, entry->a, entry->b, view.cost + rate * distance(view.root, corner)};
        }
    }
};

// What a guide makes of an edge: where on it the route would pass, and the likely cost of the whole route.
struct Estimate {
    float fraction, key;
};

class Wave {
public:
    // An inward wave finds the cost of going to `source`, and an outward one that of leaving it.
    void start(const Access& access, Spot source, bool inward) {
        access_ = &access, edges_ = access.surface.edges.data();
        source_ = source, inward_ = inward, work_ = 0;
        first_crossing_ = int32_t(access.surface.edges.size());
        source_node_ = first_crossing_ + int32_t(access.network.crossings.size());
        if (nodes_.size() <= size_t(source_node_)) nodes_.resize(size_t(source_node_) + 1);
        reached_.reset(size_t(source_node_) + 1);
        queue_.clear();
        offer(source_node_, View::from(source.point, 0), 0, -1, Gate());
    }

    // Nothing that is still to come has a lower key than this.
    float frontier() const { return queue_.empty() ? infinity : queue_.least_key(); }
    int64_t work() const { return work_; }
    Spot source() const { return source_; }

    // Settles the next node and returns it, or -1 if there is none. `guide.edge(view, edge, rate, rate_beyond)`
    // gives an Estimate, and `guide.remaining(spot)` the least that the rest of a route could cost.
    template <class Guide>
    int32_t advance(Guide& guide) {
        int32_t index;
        do {
            if (queue_.empty()) return -1;
            index = queue_.pop();
        } while (nodes_[index].settled);
        ++work_;
        nodes_[index].settled = true;
        const View view = nodes_[index].view;
        const int32_t polygon = polygon_of(index);
        const Polygon& shape = access_->surface.polygons[polygon];
        const Edge* entry = index < first_crossing_ ? edges_ + index : nullptr;
        const float rate = access_->zone_costs[shape.zone];
        for (int32_t next = shape.first_edge; next < shape.last_edge; ++next) {
            const Edge& edge = edges_[next];
            const float rate_beyond = access_->cost_beyond(edge);
            if (rate_beyond == infinity || is_settled(next) || is_settled(edge.twin)) continue;
            View onward = view.through(edge, entry, rate);
            const Estimate estimate = guide.edge(onward, edge, rate, rate_beyond);
            Gate gate = Gate::through(next);
            if (rate_beyond != rate) {
                const Vec2 point = lerp(edge.a, edge.b, estimate.fraction);
                onward = View::from(point, onward.cost_at(point, rate));
                gate = Gate::pinned(next, estimate.fraction);
            }
            offer(next, onward, estimate.key, index, gate);
        }
        const Network& network = access_->network;
        for (int32_t next = network.first_crossing(polygon); next >= 0; next = network.crossings[next].next) {
            const Crossing& crossing = network.crossings[next];
            const float cost =
                view.cost_at(crossing.from.point.flat(), rate) + access_->crossing_costs[next ^ int(inward_)];
            if (cost == infinity || is_settled(first_crossing_ + next)) continue;
            offer(first_crossing_ + next, View::from(crossing.to.point.flat(), cost),
                  cost + guide.remaining(crossing.to), index, Gate::along(next));
        }
        return index;
    }

    int32_t polygon_of(int32_t node) const {
        if (node < first_crossing_) return edges_[node].across;
        return node == source_node_ ? source_.polygon : access_->network.crossings[node - first_crossing_].to.polygon;
    }

    struct Arrival {
        int32_t node = -1;
        float cost = infinity;
    };

    Arrival arrival_by(int32_t node, Spot spot) const {
        return {node, nodes_[node].view.cost_at(spot.point, access_->cost_of(spot.polygon))};
    }

    // The cheapest way into a spot's polygon so far.
    Arrival arrival(Spot spot) const {
        Arrival best;
        const auto consider = [&](int32_t node) {
            if (!reached_.has(node)) return;
            const Arrival other = arrival_by(node, spot);
            if (other.cost < best.cost) best = other;
        };
        if (spot.polygon == source_.polygon) consider(source_node_);
        const Polygon& shape = access_->surface.polygons[spot.polygon];
        for (int32_t edge = shape.first_edge; edge < shape.last_edge; ++edge)
            if (edges_[edge].twin >= 0) consider(edges_[edge].twin);
        const Network& network = access_->network;
        for (int32_t next = network.first_crossing(spot.polygon); next >= 0; next = network.crossings[next].next)
            consider(first_crossing_ + (next ^ 1));
        return best;
    }

    // The gates between the source and a node, in the order that a traveller meets them.
    void trace(int32_t node, Gates& gates) const {
        gates.clear();
        for (; node != source_node_; node = nodes_[node].parent) {
            const Gate gate = nodes_[node].gate;
            if (!inward_) gates.push_back(gate);
            else if (gate.is_link()) gates.push_back(Gate::along(gate.index() ^ 1));
            else if (gate.is_plain()) gates.push_back(Gate::through(edges_[node].twin));
            else gates.push_back(Gate::pinned(edges_[node].twin, 1 - gate.pin()));
        }
        if (!inward_) std::reverse(gates.begin(), gates.end());
    }

private:
    struct Node {
        View view;
        float key;
        int32_t parent;
        Gate gate;
        bool settled;
    };

    bool is_settled(int32_t node) const { return reached_.has(node) && nodes_[node].settled; }

    void offer(int32_t node, const View& view, float key, int32_t parent, Gate gate) {
        if (!reached_.add(node) && nodes_[node].key <= key) return;
        nodes_[node] = {view, key, parent, gate, false};
        queue_.push(key, node);
    }

    const Access* access_ = nullptr;
    const Edge* edges_ = nullptr;
    Spot source_;
    bool inward_ = false;
    int64_t work_ = 0;
    int32_t first_crossing_ = 0, source_node_ = 0;  // Nodes are the edges, then the crossings, then the source.
    std::vector<Node> nodes_;
    Marks reached_;
    Queue queue_;
};

// The guide for a wave with no goal, which spreads evenly.
struct Everywhere {
    Estimate edge(const View& view, const Edge& edge, float rate, float) const {
        const Vec2 side = edge.b - edge.a;
        const float fraction = clamp(dot(view.root - edge.a, side) / std::max(length_squared(side), 1e-12f), 0, 1);
        return {fraction, view.cost_at(edge.a + side * fraction, rate)};
    }
    float remaining(Spot) const { return 0; }
};

// Spreads a wave until nothing can better its way to `spot`, or until it has done `most_work` in all.
inline Wave::Arrival spread_to(Wave& wave, Spot spot, int64_t most_work = INT64_MAX) {
    constexpr int stride = 16;
    for (Everywhere guide;;) {
        const Wave::Arrival arrival = wave.arrival(spot);
        if (wave.frontier() >= arrival.cost) return arrival;
        if (wave.work() >= most_work) return {};
        for (int count = 0; count < stride; ++count) wave.advance(guide);
    }
}

}  // namespace navai
