// From a point in space to a place on the mesh.
#pragma once

#include "mesh/access.h"

namespace navai {

// How far a point may be from the mesh and still count as on it.
struct Snap {
    float sideways = infinity, vertical = infinity;

    static Snap usual(const Layout& layout) { return {3 * layout.agent_radius, 2 * layout.agent_height}; }
};

// The nearest place on a polygon that `accept` passes, all of which lie in `within` if that is given.
// A floor overhead counts as one agent's height further off, since a point in a room belongs to the floor beneath.
template <class Accept>
Place nearest_where(const Surface& surface, Vec3 point, Snap snap, const Box* within, Accept accept) {
    const Layout& layout = surface.layout;
    const float sideways_squared = square(snap.sideways);
    float best = infinity;  // Squared.
    int32_t best_polygon = -1;
    Vec2 best_point;
    const auto bound = [&](const Box& box) {
        const Vec3 gap = box.gap_to(point);
        const float flat = length_squared(gap.flat());
        if (flat > sideways_squared || gap.y > snap.vertical || (within && !box.overlaps(*within))) return infinity;
        return flat + square(gap.y);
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
            if (rise > layout.max_climb) score = square(std::sqrt(score) + layout.agent_height);
            if (score < best && std::abs(rise) <= snap.vertical)
                best = score, best_polygon = polygon, best_point = closest;
        });
    });
    return best_polygon < 0 ? Place{} : surface.ground(best_polygon, best_point);
}

inline Place nearest(const Access& access, Vec3 point, Snap snap) {
    return nearest_where(access.surface, point, snap, nullptr, [&](int32_t polygon) { return access.open(polygon); });
}

inline Place nearest_reachable(const Access& access, int32_t from, Vec3 point) {
    const Reach reach(access, from);
    return nearest_where(access.surface, point, {}, &reach.box,
                         [&](int32_t polygon) { return reach.contains(polygon); });
}

}  // namespace navai
