// Short-range movement over the mesh: straight lines, sliding along walls, and finding walls.
#pragma once

#include "mesh/filtered_graph.h"
#include "mesh/portal.h"

namespace navai {

// A place whose height is not needed.
struct Spot {
    int32_t polygon = -1;
    Vec2 point;

    Spot() = default;
    Spot(int32_t on, Vec2 at) : polygon(on), point(at) {}
    Spot(const Place& place) : polygon(place.polygon), point(place.point.flat()) {}
};

struct Walk {
    bool arrived = false;
    Spot end;  // The furthest that it got.
};

// Walks a straight line over open ground. It arrives only on `to.polygon`, so a goal
// overhead is not reached; with no polygon, any will do. On arrival `corridor`, if given, holds the edges crossed.
Walk walk(const FilteredGraph& graph, Spot from, Spot to, Corridor* corridor = nullptr);

// Moves towards a point no more than an agent's radius away, sliding along walls. Calls `crossed(edge)` on the way.
// The kinds of gate in `barred` are walls too.
template <class Crossed>
Spot shuffle(const FilteredGraph& graph, int32_t polygon, Vec2 to, Crossed crossed, uint8_t barred = 0) {
    const Surface& surface = graph.surface;
    for (int hops = 0;; ++hops) {
        int32_t exit = -1;
        Vec2 closest = to;
        float least = infinity;
        for (int32_t index = surface.polygons[polygon].first_edge; index < surface.polygons[polygon].last_edge;
             ++index) {
            const Edge& edge = surface.edges[index];
            if (orient(edge.a, edge.b, to) >= 0) continue;
            const Vec2 candidate = closest_on_segment(to, edge.a, edge.b);
            const float gap =
                length_squared(candidate - to) * (graph.open(edge, barred) ? 0.999f : 1.0f);  // Openings win ties.
            if (gap < least) least = gap, closest = candidate, exit = index;
        }
        if (exit < 0 || hops == 32) return {polygon, closest};
        if (graph.open(surface.edges[exit], barred)) {
            crossed(exit);
            polygon = surface.edges[exit].across;
            continue;
        }
        // At a wall's end the way on may lie round it, through edges that `to` is not beyond.
        const bool at_start = closest == surface.edges[exit].a;
        if (!at_start && closest != surface.edges[exit].b) return {polygon, closest};
        int32_t fan[32], count = 0, beyond = polygon;
        for (int32_t edge = exit;
             count == 0 || length_squared(surface.closest_point(beyond, to) - to) >= 0.999f * least;) {
            edge = at_start ? surface.previous_edge(beyond, edge) : surface.next_edge(beyond, edge);
            if (!graph.open(surface.edges[edge], barred) || count == 32) return {polygon, closest};
            fan[count++] = edge, beyond = surface.edges[edge].across, edge = surface.edges[edge].twin;
        }
        std::for_each(fan, fan + count, crossed);
        polygon = beyond;
    }
}

// Moves by any distance, sliding along walls.
template <class Crossed>
Spot slide(const FilteredGraph& graph, Spot from, Vec2 movement, Crossed crossed, uint8_t barred = 0) {
    const float steps = std::ceil(length(movement) / graph.surface.layout.agent_radius);
    if (steps <= 1) return shuffle(graph, from.polygon, from.point + movement, crossed, barred);
    const Vec2 stride = movement * (1 / steps);
    for (float step = 0; step < std::min(steps, 1e6f); ++step) {
        const Spot next = shuffle(graph, from.polygon, from.point + stride, crossed, barred);
        if (next.point == from.point) return next;
        from = next;
    }
    return from;
}

// Calls `visit(polygon, edge)` for each wall that can be walked to within `reach`, which `visit` may shorten.
// Ground that costs `dearest` or more is behind a wall too.
template <class Visit>
void for_each_wall(const FilteredGraph& graph, Spot from, const float& reach, std::vector<int32_t>& seen, Visit visit,
                   float dearest = infinity) {
    const Surface& surface = graph.surface;
    seen.assign(1, from.polygon);
    for (size_t next = 0; next < seen.size(); ++next) {
        const int32_t polygon = seen[next];
        for (int32_t index = surface.polygons[polygon].first_edge; index < surface.polygons[polygon].last_edge;
             ++index) {
            const Edge& edge = surface.edges[index];
            if (std::abs(cross(edge.b - edge.a, from.point - edge.a)) > reach * edge.length) continue;
            const Vec2 closest = closest_on_segment(from.point, edge.a, edge.b);
            if (length_squared(closest - from.point) > square(reach)) continue;
            if (graph.cost_beyond(edge) >= dearest) visit(Spot{polygon, closest}, edge);
            else if (std::find(seen.rbegin(), seen.rend(), edge.across) == seen.rend()) seen.push_back(edge.across);
        }
    }
}

}  // namespace navai
