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

// Calls `visit(score, polygon, closest)` for the polygons that `accept` passes and that score under `limit`, which
// `visit` may lower. They all lie in `within`, if that is given. A score is a squared distance, but for two things.
// A floor overhead counts as one agent's height further off, since a point in a room belongs to the floor beneath.
// Ground on which an agent would hold the point counts as nearer, so that a chest-high point stays off a table beside
// it.
template <class Accept, class Visit>
void for_each_near(const Surface& surface, Vec3 point, Snap snap, const Box* within, const float& limit, Accept accept,
                   Visit visit) {
    const TileLayout& layout = surface.layout;
    const float sideways_squared = square(snap.sideways);
    constexpr float underfoot_share = 0.25f;
    const auto bound = [&](const Box& box) {
        const Vec3 gap = box.gap_to(point);
        const float flat = length_squared(gap.flat());
        if (flat > sideways_squared || gap.y > snap.vertical || (within && !box.overlaps(*within))) return infinity;
        return flat + square(flat == 0 && gap.y <= layout.agent_height ? underfoot_share * gap.y : gap.y);
    };
    surface.tile_tree.search(limit, bound, [&](int32_t tile) {
        surface.tiles[tile]->tree.search(limit, bound, [&](int32_t index) {
            const int32_t polygon = surface.starts[tile].polygon + index;
            if (!accept(polygon)) return;
            const Vec2 closest = surface.closest_point(polygon, point.flat());
            const float flat = length_squared(closest - point.flat());
            if (flat > sideways_squared || flat >= limit) return;
            const float rise = surface.rough_height(polygon, closest) - point.y;
            float score = flat + square(rise);
            if (flat == 0 && rise < 0 && -rise <= layout.agent_height) score = square(underfoot_share * rise);
            if (rise > layout.max_climb) score = square(std::sqrt(score) + layout.agent_height);
            if (score < limit && std::abs(rise) <= snap.vertical) visit(score, polygon, closest);
        });
    });
}

// The place with the least score, whatever lies between.
template <class Accept>
Place nearest_where(const Surface& surface, Vec3 point, Snap snap, const Box* within, Accept accept) {
    float best = infinity;
    int32_t best_polygon = -1;
    Vec2 best_point;
    for_each_near(surface, point, snap, within, best, accept, [&](float score, int32_t polygon, Vec2 closest) {
        best = score, best_polygon = polygon, best_point = closest;
    });
    if (best_polygon < 0) return {};
    if (best_point != point.flat()) move_underfoot(surface, point, snap, accept, best_polygon, best_point);
    return surface.ground(best_polygon, best_point);
}

// The nearest open place with nothing solid between it and the point. A point that is inside a solid leaves that one.
// If it is walled off from all ground, there is none; but a search with no limit then gives the nearest regardless.
Place nearest(const FilteredGraph& graph, Vec3 point, Snap snap);

// Likewise, but there is none for a point that is inside a solid or walled off.
Place nearest_in_view(const FilteredGraph& graph, Vec3 point, Snap snap);

// As `nearest`, on ground that is open or not. `scene` may be null.
Place nearest_of_all(const Surface& surface, const Scene* scene, Vec3 point, Snap snap);

// Where an agent stands after its ground may have been covered, shut or forbidden: the open place that it can walk to
// soonest. If it is shut in, it stays at `position`, on no polygon.
Place way_out(const FilteredGraph& graph, Vec3 position);

// As near as one can get from a polygon, whatever lies between there and the point.
Place nearest_reachable(const FilteredGraph& graph, int32_t from, Vec3 point);

}  // namespace navai
