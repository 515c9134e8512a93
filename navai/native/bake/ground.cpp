#include "bake/ground.h"

#include "support/portable.h"

namespace navai {
namespace {

// Whether a ray leaves more solids than it has entered. Faces that touch are counted together.
bool starts_inside(const GeometryTree& level, Vec3 point, Vec3 direction) {
    constexpr float touching = 1e-3f;
    thread_local std::vector<RayHit> hits;
    level.all_hits(point, direction, 1e9f, blocks_bodies, hits);
    int depth = 0;
    for (size_t i = 0; i < hits.size(); ++i) {
        depth += dot(level.triangle(hits[i].triangle).normal(), direction) > 0 ? 1 : -1;
        if (depth > 0 && (i + 1 == hits.size() || hits[i + 1].distance > hits[i].distance + touching)) return true;
    }
    return false;
}

Vec2 slope_of(Vec3 normal) { return normal.flat() * (-1 / normal.y); }

}  // namespace

bool fit_plane(const GeometryTree& level, const TileLayout& layout, const std::vector<Vec3>& corners,
               const Outline& outline, TilePolygon& polygon) {
    const float gap = layout.storey_gap(), tolerance = layout.agent_height / 200;
    Box box;
    Vec3 centre = raised(middle(outline), 0);
    for (Vec3 corner : corners) box.add(corner), centre.y += corner.y / float(corners.size());
    const RayHit under = level.ground_under(centre, gap);
    if (under.triangle < 0) return false;
    const Triangle ground = level.triangle(under.triangle);
    const Vec2 slope = slope_of(ground.normal());
    const auto plane = [&](Vec2 point) { return ground.a.y + dot(slope, point - ground.a.flat()); };
    for (Vec3 corner : corners)
        if (!(std::abs(plane(corner.flat()) - corner.y) <= gap)) return false;

    thread_local std::vector<int32_t> near;
    level.overlapping(box.grown({0, gap, 0}), blocks_bodies, near);
    std::sort(near.begin(), near.end());  // The sum below must not depend on the shape of the tree.
    Outline part;
    float covered = 0;
    bool lower_ground = false;
    for (int32_t index : near) {
        const Triangle triangle = level.triangle(index);
        const Vec3 normal = triangle.normal();
        if (normal.y <= 0.05f * length(normal)) continue;
        part = {triangle.c.flat(), triangle.b.flat(), triangle.a.flat()};
        clip(part, outline);
        const float area = signed_area(part);
        if (area < 0.01f * square(layout.cell_size)) continue;
        float least = infinity, most = -infinity;
        for (Vec2 point : part) {
            const float rise = triangle.a.y + dot(slope_of(normal), point - triangle.a.flat()) - plane(point);
            least = std::min(least, rise), most = std::max(most, rise);
        }
        if (least > gap || most < -gap) continue;
        if (most > tolerance) return false;
        if (least < -tolerance) lower_ground = true;
        else covered += area;
    }
    // Lower ground does not matter where the plane hides all of it, as a slab does the terrain beneath.
    if (lower_ground && std::abs(covered - signed_area(outline)) > 0.25f * square(layout.cell_size)) return false;
    polygon.height = plane(outline[0]), polygon.slope = slope;
    return true;
}

bool inside_solid(const GeometryTree& level, Vec3 point) {
    // The directions are a little askew, so that they miss the seams of square buildings.
    constexpr int directions = 8, misses_allowed = 2;
    if (!starts_inside(level, point, {0.0137f, 1, 0.0071f})) return false;
    int misses = 0;
    for (int index = 0; index < directions; ++index) {
        const float angle = 0.21f + 2 * pi * float(index) / directions;
        if (!starts_inside(level, point, {portable::cos(angle), 0, portable::sin(angle)}) && ++misses > misses_allowed)
            return false;
    }
    return true;
}

}  // namespace navai
