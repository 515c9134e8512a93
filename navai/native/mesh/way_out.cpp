// Freeing an agent. It walks over the mesh as that was baked, where what now covers it is not yet cut out.
#include <queue>
#include <tuple>
#include <unordered_set>

#include "level/scene.h"
#include "mesh/nearest.h"
#include "mesh/walk.h"

namespace navai {
namespace {

class Escape {
public:
    Escape(const FilteredGraph& graph, const Network& baked, const Place& start)
        : graph_(graph), baked_(baked, {}), start_(start) {}

    Place find() {
        waiting_.push({0, 0, start_});
        std::unordered_set<int32_t> seen;
        while (!waiting_.empty() && waiting_.top().least < best_cost_) {
            const Visit visit = waiting_.top();
            waiting_.pop();
            if (!seen.insert(visit.entry.polygon).second) continue;
            try_pieces(visit);
            const Polygon& shape = baked_.surface.polygons[visit.entry.polygon];
            for (int32_t index = shape.first_edge; index < shape.last_edge; ++index)
                if (const Edge& edge = baked_.surface.edges[index]; edge.across >= 0 && !seen.count(edge.across))
                    go_through(visit, edge);
        }
        return best_;
    }

private:
    struct Visit {
        float least, cost;  // To anywhere in the polygon, and to `entry`.
        Place entry;

        // Libraries differ in which of two equals they take first, so only the same visit is equal.
        auto rank() const { return std::tuple(least, entry.polygon, cost, entry.point.x, entry.point.z); }
        bool operator<(const Visit& other) const { return rank() > other.rank(); }
    };

    // A line leaves the doors and obstacles that it starts in, and enters none.
    bool clear(Vec3 from, Vec3 to) const {
        const Vec3 lift{0, baked_.surface.layout.agent_height / 4, 0};
        return !graph_.filter.scene || graph_.filter.scene->clear_of_prisms(from + lift, to + lift, blocks_bodies);
    }

    // The walk to a point of the visit's polygon: straight from the start if it can be, or else by the entry.
    float cost_to(const Visit& visit, Vec3 point) const {
        if (clear(start_.point, point) && walk(baked_, start_, {visit.entry.polygon, point.flat()}).arrived)
            return distance(start_.point.flat(), point.flat());
        return clear(visit.entry.point, point) ? visit.cost + distance(visit.entry.point.flat(), point.flat())
                                               : infinity;
    }

    void go_through(const Visit& visit, const Edge& edge) {
        for (Vec2 point : {closest_on_segment(start_.point.flat(), edge.a, edge.b),
                           closest_on_segment(visit.entry.point.flat(), edge.a, edge.b), lerp(edge.a, edge.b, 0.5f),
                           edge.a, edge.b}) {
            const Place entry = baked_.surface.ground(edge.across, point);
            const float cost = cost_to(visit, entry.point);
            if (cost == infinity) continue;
            const Vec2 closest = closest_on_segment(start_.point.flat(), edge.a, edge.b);
            return waiting_.push({std::max(visit.least, cost - distance(point, closest)), cost, entry});
        }
    }

    // Tries the open pieces into which the visit's polygon has been cut.
    void try_pieces(const Visit& visit) {
        const Surface &surface = graph_.surface, &whole = baked_.surface;
        const int32_t source = visit.entry.polygon, tile = whole.polygons[source].tile;
        const float slack = whole.layout.cell_size / 8, gap = whole.layout.storey_gap();
        const Box window = whole.tiles[tile]->boxes[whole.index_in_tile(source)].grown({0, gap, 0});
        surface.tiles[tile]->tree.overlapping(window, [&](int32_t index) {
            const int32_t piece = surface.starts[tile].polygon + index;
            if (!graph_.open(piece)) return;
            surface.outline_of(piece, outline_);
            const Vec2 centre = middle(outline_);
            if (distance(whole.closest_point(source, centre), centre) > slack ||
                std::abs(whole.rough_height(source, centre) - surface.rough_height(piece, centre)) > gap)
                return;
            outline_.push_back(surface.closest_point(piece, start_.point.flat()));
            outline_.push_back(surface.closest_point(piece, visit.entry.point.flat()));
            for (auto point = outline_.rbegin(); point != outline_.rend(); ++point) {
                if (distance(start_.point.flat(), *point) >= best_cost_) continue;
                const Place place = surface.ground(piece, *point);
                if (const float cost = cost_to(visit, place.point); cost < best_cost_) best_cost_ = cost, best_ = place;
            }
        });
    }

    const FilteredGraph& graph_;
    const FilteredGraph baked_;
    const Place start_;
    std::priority_queue<Visit> waiting_;
    Outline outline_;
    Place best_;
    float best_cost_ = infinity;
};

}  // namespace

Place way_out(const FilteredGraph& graph, Vec3 position) {
    const TileLayout& layout = graph.surface.layout;
    const Snap underfoot{layout.cell_size / 8, layout.storey_gap()};
    const auto open = [&](int32_t polygon) { return graph.open(polygon); };
    if (const Place place = nearest_where(graph.surface, position, underfoot, nullptr, open)) return place;

    const Network& baked = graph.network.unedited ? *graph.network.unedited : graph.network;
    const Place start = nearest_where(*baked.surface, position, underfoot, nullptr, [](int32_t) { return true; });
    Place place = start ? Escape(graph, baked, start).find() : nearest(graph, position, {});
    // All of its island is taken, so it steps down or across to another, if one is at hand.
    if (!place) place = nearest_in_view(graph, position, Snap::usual(layout));
    return place ? place : Place{-1, position};
}

}  // namespace navai
