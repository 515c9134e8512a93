#include "crowd/airspace.h"

#include "level/scene.h"
#include "mesh/nearest.h"

namespace navai {
namespace {

constexpr float diagonal = 0.70710678f;
constexpr Vec2 compass[8] = {{1, 0},  {diagonal, diagonal},   {0, 1},  {-diagonal, diagonal},
                             {-1, 0}, {-diagonal, -diagonal}, {0, -1}, {diagonal, -diagonal}};

// The part of a triangle that is over the octagon round a disc. Rays would miss a lintel that has no thickness.
struct Overhang {
    static constexpr int room = 24;
    Vec3 corners[room];
    int count = 3;

    Overhang(const Triangle& triangle, Vec2 centre, float radius) : corners{triangle.a, triangle.b, triangle.c} {
        for (Vec2 outward : compass) {
            Vec3 kept[room];
            int size = 0;
            for (int i = 0, j = count - 1; i < count && size + 2 <= room; j = i++) {
                const float from = dot(corners[j].flat() - centre, outward) - radius,
                            to = dot(corners[i].flat() - centre, outward) - radius;
                if ((from > 0) != (to > 0)) kept[size++] = lerp(corners[j], corners[i], from / (from - to));
                if (to <= 0) kept[size++] = corners[i];
            }
            std::copy_n(kept, count = size, corners);
        }
    }

    float lowest() const {
        float least = infinity;
        for (int i = 0; i < count; ++i) least = std::min(least, corners[i].y);
        return least;
    }

    // Seen from above, the point of its outline that is nearest to another.
    Vec2 nearest_to(Vec2 point) const {
        Vec2 best = corners[0].flat();
        for (int i = 0, j = count - 1; i < count; j = i++) {
            const Vec2 each = closest_on_segment(point, corners[j].flat(), corners[i].flat());
            if (length_squared(each - point) < length_squared(best - point)) best = each;
        }
        return best;
    }
};

}  // namespace

float ceiling_over(const FilteredGraph& graph, Vec3 ground, float low, float high) {
    const Surface& surface = graph.surface;
    const TileLayout& layout = surface.layout;
    const float radius = footprint_of(layout);
    low = std::max(low, ground.y + std::min(layout.max_climb + layout.agent_radius, layout.agent_height / 2));
    float least = infinity;
    if (!surface.level || !(low < high)) return least;
    const Vec2 centre = ground.flat(), corner{radius, radius};
    const Vec3 waist = ground + Vec3{0, layout.agent_height / 2, 0};
    const auto is_wall = [&](const Triangle& triangle, const Overhang& part) {
        const bool upright = std::abs(triangle.normal().y) < 0.1f * length(triangle.normal());
        const Vec2 offset = part.nearest_to(centre) - centre;
        if (!upright && surface.level->any_hit(waist, {0, 1, 0}, part.lowest() + radius - waist.y, blocks_bodies))
            return false;
        const Vec3 under = raised(centre, std::min(waist.y, part.lowest() - radius / 8));
        return length_squared(offset) > square(radius / 4) &&
               surface.level->any_hit(under, raised(offset, 0), 1.1f, blocks_bodies);
    };
    thread_local std::vector<int32_t> found;
    found.clear();
    surface.level->overlapping({raised(centre - corner, low), raised(centre + corner, high)}, blocks_bodies, found);
    for (int32_t index : found) {
        const Triangle triangle = surface.level->triangle(index);
        const Overhang part(triangle, centre, radius);
        const float lowest = part.lowest();
        if (lowest >= low && lowest < std::min(least, high) && !is_wall(triangle, part)) least = lowest;
    }
    if (const Scene* scene = graph.filter.scene.get())
        for (int index = 0; index <= 8; index += 2) {  // Obstacles may hang in the air.
            const Vec3 from = raised(index < 8 ? centre + compass[index] * radius : centre, low);
            if (!scene->clear_of_prisms(from, raised(from.flat(), high), blocks_bodies))
                least = std::min(least, low + scene->first_hit(from, {0, 1, 0}, high - low, blocks_bodies).distance);
        }
    return least;
}

Vec3 beneath(const FilteredGraph& graph, Vec3 point, float slack) {
    const Surface& surface = graph.surface;
    slack = std::min(slack, surface.layout.max_climb);
    if (!surface.level || nearest_where(surface, point, {0, slack}, nullptr, [](int32_t) { return true; }))
        return point;
    if (surface.level->ground_under(point, slack).triangle >= 0) return point;
    const RayHit hit = surface.level->first_hit(point, {0, -1, 0}, 1e9f, blocks_bodies);
    return hit.triangle < 0 ? point : point - Vec3{0, hit.distance, 0};
}

}  // namespace navai
