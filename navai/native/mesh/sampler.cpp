#include "mesh/sampler.h"

#include "support/portable.h"

namespace navai {

Sampler::Sampler(const FilteredGraph& graph, const Reach* reach, Vec3 centre, float radius) : surface_(graph.surface) {
    constexpr int circle_sides = 64;
    Outline circle, outline;
    Box window{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};
    if (radius < infinity) {
        for (int side = 0; side < circle_sides; ++side) {
            const float angle = 2 * pi * float(side) / circle_sides;
            circle.push_back(centre.flat() + Vec2{portable::cos(angle), portable::sin(angle)} * radius);
        }
        window = Box{centre, centre}.grown({radius, std::max(radius, surface_.layout.agent_height), radius});
    }
    double total = 0;
    surface_.tile_tree.overlapping(window, [&](int32_t tile) {
        surface_.tiles[tile]->tree.overlapping(window, [&](int32_t index) {
            const int32_t polygon = surface_.starts[tile].polygon + index;
            if (!graph.open(polygon) || (reach && !reach->contains(polygon))) return;
            surface_.outline_of(polygon, outline);
            if (!circle.empty()) clip(outline, circle);
            for (size_t i = 2; i < outline.size(); ++i) {
                const double area = orient(outline[0], outline[i - 1], outline[i]);
                if (area > 0) pieces_.push_back({total += area, polygon, outline[0], outline[i - 1], outline[i]});
            }
        });
    });
}

Place Sampler::pick(Random& random) const {
    const double wanted = random.precise_fraction() * pieces_.back().area_so_far;
    const Piece& piece = *std::partition_point(pieces_.begin(), pieces_.end() - 1,
                                               [&](const Piece& each) { return each.area_so_far <= wanted; });
    float u = random.fraction(), v = random.fraction();
    if (u + v > 1) u = 1 - u, v = 1 - v;
    return surface_.ground(piece.polygon, piece.a + (piece.b - piece.a) * u + (piece.c - piece.a) * v);
}

}  // namespace navai
