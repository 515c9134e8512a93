// From a point in space to a place on the mesh.
#pragma once

#include "mesh/filtered_graph.h"

namespace navai {

// How far a point may be from the mesh and still count as on it.
struct Snap {
    float sideways = infinity, vertical = infinity;

    static Snap usual(const TileLayout& layout) { return {3 * layout.agent_radius, 2 * layout.agent_height}; }
};

// On slopes and steps a neighbour's edge can be nearer in space than the ground underfoot. This crosses from `polygon`
// towards the point, and moves there if an agent standing on that ground would hold the point.
template <class Accept>
void move_underfoot(const Surface& surface, Vec3 point, Snap snap, Accept accept, int32_t& polygon, Vec2& closest) {
    constexpr int most_hops = 8;
    int32_t at = polygon;
    for (int hops = 0; hops < most_hops; ++hops) {
        int32_t next = -1;
        float least = infinity;
        for (int32_t index = surface.polygons[at].first_edge; index < surface.polygons[at].last_edge; ++index) {
            const Edge& edge = surface.edges[index];
            if (orient(edge.a, edge.b, point.flat()) >= 0) continue;
            const int32_t across = edge.across >= 0 && accept(edge.across) ? edge.across : -1;
            const float gap = length_squared(closest_on_segment(point.flat(), edge.a, edge.b) - point.flat()) *
                              (across >= 0 ? 0.999f : 1.0f);  // Openings win ties.
            if (gap < least) least = gap, next = across;
        }
        if (next < 0) break;
        at = next;
    }
    if (at == polygon) return;
    const Vec2 there = surface.closest_point(at, point.flat());
    const float rise = surface.rough_height(at, there) - point.y;
    if (rise <= std::min(surface.layout.storey_gap(), snap.vertical) &&
        -rise <= std::min(surface.layout.agent_height, snap.vertical) &&
        length_squared(there - point.flat()) < length_squared(closest - point.flat()))
        polygon = at, closest = there;
}

// The nearest place on a polygon that `accept` passes, all of which lie in `within` if that is given.
// A floor overhead counts as one agent's height further off, since a point in a room belongs to the floor beneath.
// Ground on which an agent would hold the point counts as nearer, so that a chest-high point stays off a table beside
// it.
template <class Accept>
Place nearest_where(const Surface& surface, Vec3 point, Snap snap, const Box* within, Accept accept) {
    const TileLayout& layout = surface.layout;
    const float sideways_squared = square(snap.sideways);
    constexpr float underfoot_share = 0.25f;
    float best = infinity;  // Squared.
    int32_t best_polygon = -1;
    Vec2 best_point;
    const auto bound = [&](const Box& box) {
        const Vec3 gap = box.gap_to(point);
        const float flat = length_squared(gap.flat());
        if (flat > sideways_squared || gap.y > snap.vertical || (within && !box.overlaps(*within))) return infinity;
        return flat + square(flat == 0 && gap.y <= layout.agent_height ? underfoot_share * gap.y : gap.y);
    };
    surface.tile_tree.search(best, bound, [&](int32_t tile) {
        surface.tiles[tile]->tree.search(best, bound, [&](int32_t index) {
            const int32_t polygon = surface.starts[tile].polygon + index;
            if (!accept(polygon)) return;
            const Vec2 closest = surface.closest_point(polygon, point.flat());
            const float flat = length_squared(closest - point.flat());
            if (flat > sideways_squared || flat >= best) return;
            const float rise = surface.rough_height(polygon, closest) - point.y;
            float score = flat + square(rise);
            if (flat == 0 && rise < 0 && -rise <= layout.agent_height) score = square(underfoot_share * rise);
            if (rise > layout.max_climb) score = square(std::sqrt(score) + layout.agent_height);
            if (score < best && std::abs(rise) <= snap.vertical)
                best = score, best_polygon = polygon, best_point = closest;
        });
    });
    if (best_polygon < 0) return {};
    if (best_point != point.flat()) move_underfoot(surface, point, snap, accept, best_polygon, best_point);
    return surface.ground(best_polygon, best_point);
}

inline Place nearest(const FilteredGraph& graph, Vec3 point, Snap snap) {
    return nearest_where(graph.surface, point, snap, nullptr, [&](int32_t polygon) { return graph.open(polygon); });
}

inline Place nearest_reachable(const FilteredGraph& graph, int32_t from, Vec3 point) {
    const Reach reach(graph, from);
    return nearest_where(graph.surface, point, {}, &reach.box,
                         [&](int32_t polygon) { return reach.contains(polygon); });
}

}  // namespace navai
