// The best-first search behind distance fields, and routes over ground of differing costs.
//
// It goes from edge to edge as Dijkstra's algorithm would, but measures in straight lines from the last corner rather
// than between edges' midpoints, and keeps a second way through an edge if that is better for one of its ends.
// That keeps its costs close to the truth however the mesh is divided.
#pragma once

#include "mesh/walk.h"
#include "support/float4.h"
#include "support/marks.h"
#include "support/queue.h"

namespace navai {

// How the search arrives in a polygon: its last corner, and the two points that bound the view from there.
struct SearchView {
    Vec2 root, right, left;
    float cost = 0;  // At the root.

    static SearchView from(Vec2 point, float cost) { return {point, point, point, cost}; }

    float cost_at(Vec2 point, float rate) const {
        const bool past_left = cross(left - root, point - root) > 0, past_right = cross(right - root, point - root) < 0;
        if (!past_left && !past_right) return cost + rate * distance(root, point);
        const bool by_left = past_left && (!past_right || length_squared(point - left) < length_squared(point - right));
        const Vec2 corner = by_left ? left : right;
        return cost + rate * (distance(root, corner) + distance(corner, point));
    }

    // `cost_at` for both ends of an edge. Which corner each is reached by is unpredictable, so this does not branch.
    std::pair<float, float> costs_at(const Edge& edge, float rate) const {
        const Float4 x(edge.a.x, edge.b.x, edge.a.x, edge.b.x), z(edge.a.z, edge.b.z, edge.a.z, edge.b.z);
        const Float4 dx = x - root.x, dz = z - root.z;
        const Float4 within_left = dx * (left.z - root.z) - dz * (left.x - root.x);
        const Float4 within_right = dz * (right.x - root.x) - dx * (right.z - root.z);
        const Float4 leg_x = select(within_left, select(within_right, root.x, right.x), left.x) -
                             Float4(root.x, root.x, edge.a.x, edge.b.x);
        const Float4 leg_z = select(within_left, select(within_right, root.z, right.z), left.z) -
                             Float4(root.z, root.z, edge.a.z, edge.b.z);
        const Float4 legs = sqrt(leg_x * leg_x + leg_z * leg_z) * rate;
        return {cost + legs[0] + legs[2], cost + legs[1] + legs[3]};
    }

    // The view on through `edge`, having come in by `entry`, if by an edge at all.
    SearchView through(const Edge& edge, const Edge* entry, float rate) const {
        SearchView view = *this;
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

// Specialised for a guide that also has `toll(entry, edge)`: what it costs to go on through an edge.
template <class Guide>
constexpr bool charges_tolls = false;

class Search {
public:
    // An inward search finds the cost of going to `source`, and an outward one that of leaving it.
    void start(const FilteredGraph& graph, Spot source, bool inward) {
        graph_ = &graph, edges_ = graph.surface.edges.data();
        source_ = source, inward_ = inward, work_ = 0;
        first_crossing_ = int32_t(graph.surface.edges.size());
        slack_ = graph.surface.layout.agent_radius * graph.least_cost;
        const size_t entrances = size_t(first_crossing_) + graph.network.crossings.size();
        if (latest_.size() < entrances) latest_.resize(entrances);
        reached_.reset(entrances);
        queue_.clear();
        nodes_.assign(1, {SearchView::from(source.point, 0), 0, 0, source.polygon, -1, -1, Portal()});
        queue_.push(0, 0);
    }

    // Nothing that is still to come has a lower key than this.
    float frontier() const { return queue_.empty() ? infinity : queue_.least_key(); }
    int64_t work() const { return work_; }

    // Expands the next node and returns it, or -1 if there is none. `guide.edge(view, edge, rate)` gives an
    // Estimate, and `guide.remaining(spot)` the least that the rest of a route could cost.
    template <class Guide>
    int32_t advance(Guide& guide) {
        int32_t index;
        do {
            if (queue_.empty()) return -1;
            index = queue_.pop();
        } while (nodes_[index].outdone);
        ++work_;
        const Node node = nodes_[index];
        const Polygon& shape = graph_->surface.polygons[node.polygon];
        const Edge* entry = index && !node.portal.is_link() ? edges_ + node.portal.index() : nullptr;
        const int32_t way_back = entry ? entry->twin : -1;
        const float rate = graph_->zone_costs[shape.zone];
        for (int32_t next = shape.first_edge; next < shape.last_edge; ++next) {
            const Edge& edge = edges_[next];
            const float rate_beyond = graph_->cost_beyond(edge);
            if (rate_beyond == infinity || next == way_back) continue;
            SearchView view = node.view.through(edge, entry, rate);
            if constexpr (charges_tolls<Guide>) view.cost += guide.toll(entry, edge);
            const auto [cost_a, cost_b] = view.costs_at(edge, rate);
            if (is_outdone(next, cost_a, cost_b) || is_outdone(edge.twin, cost_b, cost_a)) continue;
            const Estimate estimate = guide.edge(view, edge, rate);
            Portal portal = Portal::through(next);
            if (rate_beyond != rate) {
                const Vec2 point = lerp(edge.a, edge.b, estimate.fraction);
                view = SearchView::from(point, view.cost_at(point, rate));
                portal = Portal::pinned(next, estimate.fraction);
            }
            add(next, {view, cost_a, cost_b, edge.across, index, -1, portal}, estimate.key);
        }
        const Network& network = graph_->network;
        for (int32_t next = network.first_crossing(node.polygon); next >= 0; next = network.crossings[next].next) {
            const Crossing& crossing = network.crossings[next];
            const float cost =
                node.view.cost_at(crossing.from.point.flat(), rate) + graph_->crossing_costs[next ^ int(inward_)];
            if (cost == infinity || is_outdone(first_crossing_ + next, cost, cost)) continue;
            add(first_crossing_ + next,
                {SearchView::from(crossing.to.point.flat(), cost), cost, cost, crossing.to.polygon, index, -1,
                 Portal::along(next)},
                cost + guide.remaining(crossing.to));
        }
        return index;
    }

    int32_t polygon_of(int32_t node) const { return nodes_[node].polygon; }

    struct Arrival {
        int32_t node = -1;
        float cost = infinity;
    };

    Arrival arrival_by(int32_t node, Spot spot) const {
        return {node, nodes_[node].view.cost_at(spot.point, graph_->cost_of(spot.polygon))};
    }

    // The cheapest way into a spot's polygon so far.
    Arrival arrival(Spot spot) const {
        Arrival best = spot.polygon == source_.polygon ? arrival_by(0, spot) : Arrival{};
        const auto consider = [&](int32_t entrance) {
            for (int32_t node = latest(entrance); node >= 0; node = nodes_[node].earlier)
                if (const Arrival other = arrival_by(node, spot); other.cost < best.cost) best = other;
        };
        const Polygon& shape = graph_->surface.polygons[spot.polygon];
        for (int32_t edge = shape.first_edge; edge < shape.last_edge; ++edge)
            if (edges_[edge].twin >= 0) consider(edges_[edge].twin);
        const Network& network = graph_->network;
        for (int32_t next = network.first_crossing(spot.polygon); next >= 0; next = network.crossings[next].next)
            consider(first_crossing_ + (next ^ 1));
        return best;
    }

    // The portals between the source and a node, in the order that a traveller meets them.
    void trace(int32_t node, Corridor& corridor) const {
        corridor.clear();
        for (; node > 0; node = nodes_[node].parent) {
            const Portal portal = nodes_[node].portal;
            if (!inward_) corridor.push_back(portal);
            else if (portal.is_link()) corridor.push_back(Portal::along(portal.index() ^ 1));
            else if (portal.is_plain()) corridor.push_back(Portal::through(edges_[portal.index()].twin));
            else corridor.push_back(Portal::pinned(edges_[portal.index()].twin, 1 - portal.pin()));
        }
        if (!inward_) std::reverse(corridor.begin(), corridor.end());
    }

private:
    // One way into a polygon, through an entrance: an edge, or after all the edges, a crossing. Node 0 is the source.
    struct Node {
        SearchView view;
        float cost_a, cost_b;  // At the edge's ends.
        int32_t polygon, parent;
        int32_t earlier;  // Another node at the same entrance.
        Portal portal;
        bool outdone = false;
    };

    int32_t latest(int32_t entrance) const { return reached_.has(entrance) ? latest_[entrance] : -1; }

    bool is_outdone(int32_t entrance, float cost_a, float cost_b) const {
        float least_a = infinity, least_b = infinity;
        for (int32_t node = latest(entrance); node >= 0; node = nodes_[node].earlier)
            least_a = std::min(least_a, nodes_[node].cost_a), least_b = std::min(least_b, nodes_[node].cost_b);
        return (cost_a >= least_a - slack_) & (cost_b >= least_b - slack_);
    }

    void add(int32_t entrance, Node node, float key) {
        node.earlier = latest(entrance);
        for (int32_t other = node.earlier; other >= 0; other = nodes_[other].earlier)
            nodes_[other].outdone |=
                (node.cost_a <= nodes_[other].cost_a + slack_) & (node.cost_b <= nodes_[other].cost_b + slack_);
        reached_.add(entrance), latest_[entrance] = int32_t(nodes_.size());
        queue_.push(key, int32_t(nodes_.size()));
        nodes_.push_back(node);
    }

    const FilteredGraph* graph_ = nullptr;
    const Edge* edges_ = nullptr;
    Spot source_;
    bool inward_ = false;
    int64_t work_ = 0;
    int32_t first_crossing_ = 0;
    float slack_ = 0;  // Savings smaller than this are not worth another node.
    std::vector<Node> nodes_;
    std::vector<int32_t> latest_;  // By entrance.
    Marks reached_;
    Queue queue_;
};

// The guide for a search with no goal, which spreads evenly.
struct Everywhere {
    Estimate edge(const SearchView& view, const Edge& edge, float rate) const {
        const Vec2 side = edge.b - edge.a;
        const float fraction = clamp(dot(view.root - edge.a, side) / std::max(length_squared(side), 1e-12f), 0, 1);
        return {fraction, view.cost_at(edge.a + side * fraction, rate)};
    }
    float remaining(Spot) const { return 0; }
};

// Advances a search until nothing can better its way to `spot`, or until it has done `most_work` in all.
inline Search::Arrival search_to(Search& search, Spot spot, int64_t most_work = INT64_MAX) {
    constexpr int stride = 16;
    for (Everywhere guide;;) {
        const Search::Arrival arrival = search.arrival(spot);
        if (search.frontier() >= arrival.cost) return arrival;
        if (search.work() >= most_work) return {};
        for (int count = 0; count < stride; ++count) search.advance(guide);
    }
}

}  // namespace navai
