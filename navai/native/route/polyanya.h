// The search for true shortest distances, after Cui, Harabor and Grastien's Polyanya ("Compromise-free Pathfinding on a
// Navigation Mesh", IJCAI 2017). It avoids barred ground, and counts all other ground alike.
//
// As in the paper, a node is an interval of an edge, all of which is visible from a root. A root that is reached at no
// less cost than before is pruned, and an interval with one successor goes on without a turn in the queue. Two things
// differ. Turning at a corner is a node of its own, which makes all its successors at once, and most corners are never
// expanded. And an interval is pruned if it is quicker to reach all of it from an end of its edge, which is Xin and
// Wang's filter for geodesics ("Improving Chen and Han's Algorithm on the Discrete Geodesic Problem", 2009).
#pragma once

#include "mesh/walk.h"
#include "route/wedge.h"
#include "support/bucket_queue.h"
#include "support/prefetch.h"

namespace navai {

// A guide leads the search, and sees what it finds:
//   enter(search, polygon, root, wedge, step)  the root sees this much of a polygon
//   key(cost, edge, interval), key(cost, vertex, point), key(cost, spot)  the likely cost of a route that way
//   enough()  keys from this one up are not wanted
//   link_cost(crossing)
//   wants(polygon)  whether to enter it even if it leads nowhere
//   expect(vertex)  a hint that its key may soon be wanted
class Polyanya {
public:
    // A point where a route starts, turns, or leaves a link.
    struct Root {
        Spot spot;
        float cost;
        int32_t parent = -1;
        int32_t place = 0;  // In `turn_costs_`: an edge that starts here, or after all the edges, the crossing.
        enum Kind : int32_t { source, link, left_turn, right_turn } kind = source;
    };

    // False if it gave up, which a mesh with many slightly dented polygons could make it do. Only a run that
    // is `traced` can give a corridor.
    template <class Guide>
    bool run(const FilteredGraph& graph, Spot source, Guide& guide, bool traced = false) {
        traced_ = traced;
        begin(graph, source);
        spread_from(0, -1, guide);
        const auto most_work = std::min<int64_t>(256 * int64_t(first_crossing_) + 4096, 1 << 27);
        while (!queue_.empty()) {
            const auto [index, floor] = queue_.pop();
            if (floor >= guide.enough()) break;
            if (work_ > most_work) return false;
            const Node& node = nodes_[index];
            const Root& root = roots_[node.root];
            if (node.root && turn_costs_[root.place] < root.cost) continue;
            if (!node.is_interval) {
                if (root.kind == Root::link) spread_from(node.root, node.step, guide);
                else turn_round(node, guide);
            } else if (work_ < unfiltered_work || !is_outdone(node)) {
                pass_through(node, guide);
            }
        }
        return true;
    }

    // The polygons that it has looked across.
    int64_t work() const { return work_; }

    const Root& root(int32_t index) const { return roots_[index]; }
    int32_t crossing_to(const Root& root) const { return root.place - first_crossing_; }

    // The portals between the source and a step.
    void trace(int32_t step, Corridor& corridor) const {
        corridor.clear();
        for (; step >= 0; step = steps_[step].before) corridor.push_back(steps_[step].portal);
        std::reverse(corridor.begin(), corridor.end());
    }

private:
    static constexpr int64_t unfiltered_work = 512;  // In a shorter search the filter costs more than it saves.
    static constexpr int most_hops = 6;  // Without a turn in the queue. More would follow a bad line too far.

    struct Step {
        Portal portal;
        int32_t before;
    };

    // An interval of `edge`; or a root, which if it is a corner casts its shadow over `edge`.
    struct alignas(64) Node {
        Wedge wedge;
        int32_t root, edge, step;
        bool is_interval;
    };

    // Costs that are all infinite at the start of a search.
    class Costs {
    public:
        void reset(size_t size) {
            for (int32_t index : written_) costs_[index] = infinity;
            written_.clear();
            if (costs_.size() < size) costs_.resize(size, infinity);
        }
        float operator[](int32_t index) const { return costs_[index]; }
        void lower(int32_t index, float cost) {
            written_.push_back(index), costs_[index] = std::min(costs_[index], cost);
        }

    private:
        std::vector<float> costs_;
        std::vector<int32_t> written_;
    };

    void begin(const FilteredGraph& graph, Spot source) {
        graph_ = &graph, edges_ = graph.surface.edges.data(), polygons_ = graph.surface.polygons.data();
        first_crossing_ = int32_t(graph.surface.edges.size()), work_ = 0;
        end_costs_.reset(size_t(first_crossing_));
        turn_costs_.reset(size_t(first_crossing_) + graph.network.crossings.size());
        queue_.clear(), nodes_.clear(), steps_.clear();
        roots_.assign(1, {source, 0});
    }

    int32_t add_step(Portal portal, int32_t before) {
        if (!traced_) return -1;
        steps_.emplace_back() = {portal, before};
        return int32_t(steps_.size() - 1);
    }

    // Every polygon that touches the source, or a link's end, is wholly visible from it.
    template <class Guide>
    void spread_from(int32_t root, int32_t step, Guide& guide) {
        const Vec2 point = roots_[root].spot.point;
        const float slack = square(rounding_at(point));
        touching_.assign(1, {roots_[root].spot.polygon, step});
        for (size_t next = 0; next < touching_.size(); ++next) {
            const auto [polygon, so_far] = touching_[next];
            enter(root, polygon, Wedge(), so_far, guide);
            for (int32_t index = polygons_[polygon].first_edge; index < polygons_[polygon].last_edge; ++index) {
                const Edge& edge = edges_[index];
                const auto is_beyond = [&](auto each) { return each.first == edge.across; };
                if (length_squared(closest_on_segment(point, edge.a, edge.b) - point) > slack)
                    queue_intervals(look(root, polygon, index, 1, Wedge(), so_far, guide), root, Wedge(), so_far,
                                    guide);
                else if (graph_->open(edge) && std::none_of(touching_.begin(), touching_.end(), is_beyond))
                    touching_.emplace_back(edge.across, add_step(Portal::through(index), so_far));
            }
        }
    }

    // A corner sees what its shadow covers of the polygon that it was met in, and all of each from there to the wall.
    template <class Guide>
    void turn_round(const Node& corner, Guide& guide) {
        const Surface& surface = graph_->surface;
        const Node node = corner;  // Queuing may move it.
        const bool to_right = roots_[node.root].kind == Root::right_turn;
        Wedge wedge = node.wedge;
        for (int32_t polygon = roots_[node.root].spot.polygon, side = node.edge, step = node.step;;) {
            enter(node.root, polygon, wedge, step, guide);
            const int32_t leaving = to_right ? side : surface.next_edge(polygon, side);
            const int32_t far_sides = polygons_[polygon].last_edge - polygons_[polygon].first_edge - 2;
            const int count =
                look(node.root, polygon, surface.next_edge(polygon, leaving), far_sides, wedge, step, guide);
            queue_intervals(count, node.root, wedge, step, guide);
            if (!graph_->open(edges_[side])) return;
            step = add_step(Portal::through(side), step), wedge = Wedge();
            polygon = edges_[side].across, side = next_in_fan(side, to_right);
        }
    }

    // The edge that comes after an open one, going round its start if `to_right`, and otherwise round its end.
    int32_t next_in_fan(int32_t side, bool to_right) const {
        const Edge& edge = edges_[side];
        return to_right ? graph_->surface.next_edge(edge.across, edge.twin)
                        : graph_->surface.previous_edge(edge.across, edge.twin);
    }

    // Whether all of an interval is reached sooner from an end of its edge.
    bool is_outdone(const Node& node) {
        const Root& root = roots_[node.root];
        const Edge& edge = edges_[node.edge];
        const Interval seen = node.wedge.interval_of(root.spot.point, edge);
        const float at_first = root.cost + seen.from_root(seen.first), at_last = root.cost + seen.from_root(seen.last);
        constexpr float tie = 1 - 1e-5f;
        if ((at_last * tie > end_costs_[node.edge] + seen.last) |
            (at_first * tie > end_costs_[edge.twin] + (edge.length - seen.first)))
            return true;
        end_costs_.lower(node.edge, at_first + seen.first);
        end_costs_.lower(edge.twin, at_last + (edge.length - seen.last));
        return false;
    }

    template <class Guide>
    void pass_through(const Node& node, Guide& guide) {
        const int32_t root = node.root;
        const Vec2 from = roots_[root].spot.point;
        Wedge wedge = node.wedge;
        for (int32_t index = node.edge, step = node.step, hops = 0;; ++hops) {
            const Edge& entry = edges_[index];
            const Polygon& shape = polygons_[entry.across];
            step = add_step(Portal::through(index), step);
            enter(root, entry.across, wedge, step, guide);
            int count = look(root, entry.across, graph_->surface.next_edge(entry.across, entry.twin),
                             shape.last_edge - shape.first_edge - 1, wedge, step, guide);
            if (!shape.convex) count = keep_exits_beyond(entry, count, from, wedge);
            if (count != 1 || hops == most_hops) return queue_intervals(count, root, wedge, step, guide);
            index = exits_[0], wedge = wedge.through(from, edges_[index]);
        }
    }

    // A line that grazes a dent leaves the polygon and enters it again. Going back to the first place would never end.
    int keep_exits_beyond(const Edge& entry, int count, Vec2 from, const Wedge& wedge) {
        const auto is_behind = [&](int32_t index) {
            const Edge& edge = edges_[index];
            const Interval seen = wedge.interval_of(from, edge);
            const double share = (double(seen.first) + seen.last) / 2 / edge.length;
            return (1 - share) * orient(entry.b, entry.a, edge.a) + share * orient(entry.b, entry.a, edge.b) <= 0;
        };
        return int(std::remove_if(exits_.begin(), exits_.begin() + count, is_behind) - exits_.begin());
    }

    template <class Guide>
    void enter(int32_t root, int32_t polygon, const Wedge& wedge, int32_t step, Guide& guide) {
        ++work_;
        guide.enter(*this, polygon, root, wedge, step);
        if (graph_->network.first_crossing(polygon) >= 0) queue_links(root, polygon, wedge, step, guide);
    }

    template <class Guide>
    void queue_links(int32_t root, int32_t polygon, Wedge wedge, int32_t step, Guide& guide) {
        const Network& network = graph_->network;
        for (int32_t next = network.first_crossing(polygon); next >= 0; next = network.crossings[next].next) {
            const Crossing& crossing = network.crossings[next];
            const Vec2 from = roots_[root].spot.point, start = crossing.from.point.flat();
            if (graph_->crossing_costs[next] == infinity || !wedge.nearly_holds(from, start)) continue;
            const float cost = roots_[root].cost + distance(from, start) + guide.link_cost(next);
            if (!(cost < turn_costs_[first_crossing_ + next])) continue;
            queue_root({crossing.to, cost, root, first_crossing_ + next, Root::link}, {}, -1,
                       add_step(Portal::along(next), step), guide.key(cost, crossing.to));
        }
    }

    // Looks at `count` of a polygon's edges in turn. It queues the corners that cast a shadow there, lists in `exits_`
    // the open edges that are in view, and returns their number. Which those are is unpredictable, so it does not
    // branch.
    template <class Guide>
    int look(int32_t root, int32_t polygon, int32_t index, int32_t count, const Wedge& wedge, int32_t step,
             Guide& guide) {
        if (exits_.size() <= size_t(count)) exits_.resize(size_t(count) + 1), shadows_.resize(size_t(count) + 1);
        int32_t *const exits = exits_.data(), *const shadows = shadows_.data();
        const int32_t first_edge = polygons_[polygon].first_edge, last_edge = polygons_[polygon].last_edge;
        const float* const zone_costs = graph_->zone_costs.data();
        const Vec2 from = roots_[root].spot.point;
        int exit_count = 0, shadow_count = 0;
        Ray a = Ray::between(from, edges_[index].a);
        int a_inside = wedge.inside(a).positive(), a_outside = wedge.inside(a).negative();
        for (; count > 0; --count, index = index + 1 < last_edge ? index + 1 : first_edge) {
            const Edge& edge = edges_[index];
            prefetch(polygons_ + std::max(edge.across, 0)), prefetch(edges_ + std::max(edge.twin, 0));
            guide.expect(edge.vertex_b);
            const Ray b = Ray::between(from, edge.b);
            const double facing = cross(a, b);
            const int b_inside = wedge.inside(b).positive(), b_outside = wedge.inside(b).negative();
            const int open = zone_costs[edge.zone] < infinity, faces_root = facing > 0, faces_away = facing < 0;
            exits[exit_count] = index, exit_count += open & faces_root & b_inside & a_inside >> 1;
            shadows[shadow_count] = index,
            shadow_count += (!a_outside | !b_outside) & (faces_away | (open & ~faces_root));
            a = b, a_inside = b_inside, a_outside = b_outside;
        }
        for (int next = 0; next < shadow_count; ++next) queue_corner(root, polygon, shadows[next], wedge, step, guide);
        int kept = 0;
        for (int next = 0; next < exit_count; ++next) {
            const int32_t beyond = edges_[exits[next]].across;
            exits[kept] = exits[next];
            kept += !polygons_[beyond].dead_end | guide.wants(beyond) | (graph_->network.first_crossing(beyond) >= 0);
        }
        return kept;
    }

    // `side` faces away from the root, so its nearer end is a corner, unless there is ground all the way round that.
    template <class Guide>
    void queue_corner(int32_t root, int32_t polygon, int32_t side, const Wedge& wedge, int32_t step, Guide& guide) {
        const Edge& edge = edges_[side];
        const Vec2 from = roots_[root].spot.point;
        const Ray a = Ray::between(from, edge.a), b = Ray::between(from, edge.b);
        const bool to_right = wedge.holds(a) && (!wedge.holds(b) || a.length_squared() < b.length_squared());
        int32_t wall = side, last = polygon;
        while (graph_->open(edges_[wall])) {
            last = edges_[wall].across, wall = next_in_fan(wall, to_right);
            if (wall == side) return;
        }
        const int32_t place = to_right ? wall : graph_->surface.next_edge(last, wall);
        const Vec2 corner = to_right ? edge.a : edge.b;
        const float cost = roots_[root].cost + distance(from, corner);
        if (!(cost < turn_costs_[place])) return;
        queue_root({{polygon, corner}, cost, root, place, to_right ? Root::right_turn : Root::left_turn},
                   to_right ? Wedge::right_of(a) : Wedge::left_of(b), side, step,
                   guide.key(cost, to_right ? edge.vertex_a : edge.vertex_b, corner));
    }

    void queue_root(const Root& root, const Wedge& wedge, int32_t side, int32_t step, float key) {
        turn_costs_.lower(root.place, root.cost);
        nodes_.emplace_back() = {wedge, int32_t(roots_.size()), side, step, false};
        roots_.emplace_back() = root, queue_.push(key);
    }

    template <class Guide>
    void queue_intervals(int count, int32_t root, const Wedge& wedge, int32_t step, Guide& guide) {
        const Vec2 from = roots_[root].spot.point;
        const float cost = roots_[root].cost;
        for (int next = 0; next < count; ++next) {
            const int32_t index = exits_[next];
            const Edge& edge = edges_[index];
            nodes_.emplace_back() = {wedge.through(from, edge), root, index, step, true};
            queue_.push(guide.key(cost, edge, wedge.interval_of(from, edge)));
        }
    }

    const FilteredGraph* graph_ = nullptr;
    const Edge* edges_ = nullptr;
    const Polygon* polygons_ = nullptr;
    int32_t first_crossing_ = 0;
    int64_t work_ = 0;
    bool traced_ = false;
    std::vector<Root> roots_;
    std::vector<Node> nodes_;
    std::vector<Step> steps_;
    BucketQueue queue_;
    Costs end_costs_;   // By edge: the least so far at its start, of the ways that cross it.
    Costs turn_costs_;  // By a root's `place`.
    std::vector<std::pair<int32_t, int32_t>> touching_;  // Polygons, and the steps into them.
    std::vector<int32_t> exits_, shadows_;
};

}  // namespace navai
