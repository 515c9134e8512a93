// The true height of the ground, from a rough one.
#include "mesh/surface.h"

namespace navai {
namespace {

// The first ground to one side that is less than `depth` beneath the point, were it to carry on that far.
RayHit ledge_beside(const GeometryTree& level, const TileLayout& layout, Vec3 point, Vec2 side, float depth) {
    // Voxels close gaps of up to two cells.
    for (float cells : {0.25f, 0.5f, 1.0f, 1.5f, 2.0f}) {
        const Vec2 offset = side * (cells * layout.cell_size);
        RayHit hit = level.ground_under(point + raised(offset, 0), layout.storey_gap());
        if (hit.triangle < 0 || hit.distance >= depth) continue;
        const Vec3 normal = level.triangle(hit.triangle).normal();
        hit.distance -= dot(normal.flat(), offset) / normal.y;
        return hit.distance < depth && std::abs(hit.distance) <= layout.max_climb + layout.agent_height / 10 ? hit
                                                                                                             : RayHit{};
    }
    return {};
}

}  // namespace

RayHit footing(const GeometryTree& level, const TileLayout& layout, Vec3 point) {
    const float gap = layout.storey_gap(), slight = layout.agent_height / 12;
    RayHit hit = level.ground_under(point, gap);
    if (hit.triangle >= 0 && -hit.distance > layout.max_climb) {
        const RayHit above = level.first_hit(point, {0, 1, 0}, -hit.distance, blocks_bodies);
        if (above.triangle >= 0 && level.triangle(above.triangle).normal().y < 0) {
            const float reach = (gap + above.distance) / 2 - slight / 8, middle = above.distance - slight / 8 - reach;
            RayHit under = level.ground_under(point + Vec3{0, middle, 0}, reach);
            under.distance -= middle;
            if (under.triangle >= 0 && std::abs(under.distance) < -hit.distance) hit = under;
        }
    }
    if (hit.distance <= slight) return hit;
    for (Vec2 side : {Vec2{1, 0}, Vec2{0, 1}}) {
        const float depth = hit.distance - slight / 2;
        const RayHit first = ledge_beside(level, layout, point, side, depth);
        if (first.triangle < 0) continue;
        const RayHit second = ledge_beside(level, layout, point, -side, depth);
        if (second.triangle >= 0) return first.distance > second.distance ? first : second;
    }
    return hit;
}

RayHit far_footing(const GeometryTree& level, const TileLayout& layout, Vec3 point) {
    for (Vec2 side : {Vec2{1, 0}, Vec2{-1, 0}, Vec2{0, 1}, Vec2{0, -1}})
        if (std::abs(ledge_beside(level, layout, point, side, infinity).distance) <= layout.agent_height / 6) return {};
    const float gap = layout.storey_gap();
    RayHit nearest;
    for (float gaps : {-1.5f, 1.5f, -2.5f, 2.5f}) {
        RayHit hit = level.ground_under(point + Vec3{0, gaps * gap, 0}, gap / 2);
        hit.distance -= gaps * gap;
        if (hit.triangle >= 0 && std::abs(hit.distance) < std::abs(nearest.distance)) nearest = hit;
    }
    return nearest;
}

}  // namespace navai
