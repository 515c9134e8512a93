#include "mesh/spread.h"

#include <stdexcept>

namespace navai {
namespace {

constexpr float most_across = 1000;

struct Candidate {
    int32_t polygon, next;  // `next` is another storey's in the same square, or -1.
    Vec3 point;
    float error;
};

// A point on a polygon's edge might be taken to lie on what is beyond it.
Vec2 nudged_inward(const Surface& surface, int32_t polygon, Vec2 point) {
    const Polygon& shape = surface.polygons[polygon];
    Vec2 sum;
    for (int32_t edge = shape.first_edge; edge < shape.last_edge; ++edge) sum += surface.edges[edge].a - point;
    return point + limited(sum * (1 / float(shape.last_edge - shape.first_edge)), surface.layout.cell_size / 2);
}

}  // namespace

std::vector<Vec3> spread_places(const FilteredGraph& graph, Vec3 centre, float radius, float spacing) {
    if (!(radius > 0 && spacing > 0 && radius / spacing <= most_across))
        throw std::invalid_argument("a sample is too fine");
    const Surface& surface = graph.surface;
    const int reach = int(radius / spacing + 0.5f), side = 2 * reach + 1;
    const auto square_at = [&](float offset) { return int(clamp(std::round(offset / spacing), -reach, reach)); };
    std::vector<int32_t> firsts(size_t(side) * side, -1);
    std::vector<Candidate> candidates;
    const auto offer = [&](int32_t polygon, int x, int z) {
        const Vec2 middle = centre.flat() + Vec2{float(x), float(z)} * spacing;
        const Vec2 point = surface.closest_point(polygon, middle), miss = point - middle;
        if (std::max(std::abs(miss.x), std::abs(miss.z)) > spacing / 2 || distance(point, centre.flat()) > radius)
            return;
        int32_t& first = firsts[size_t(z + reach) * side + (x + reach)];
        Candidate fresh{polygon, first, raised(point, surface.rough_height(polygon, point)), length_squared(miss)};
        for (int32_t index = first; index >= 0; index = candidates[index].next) {
            Candidate& old = candidates[index];
            if (std::abs(old.point.y - fresh.point.y) > surface.layout.storey_gap()) continue;
            if (fresh.error < old.error) fresh.next = old.next, old = fresh;
            return;
        }
        first = int32_t(candidates.size());
        candidates.push_back(fresh);
    };
    const Box window = Box{centre, centre}.grown({radius, std::max(radius, surface.layout.agent_height), radius});
    surface.tile_tree.overlapping(window, [&](int32_t tile) {
        surface.tiles[tile]->tree.overlapping(window, [&](int32_t index) {
            const int32_t polygon = surface.starts[tile].polygon + index;
            if (!graph.open(polygon)) return;
            const Box& box = surface.tiles[tile]->boxes[index];
            const int west = square_at(box.low.x - centre.x), east = square_at(box.high.x - centre.x);
            for (int z = square_at(box.low.z - centre.z), last = square_at(box.high.z - centre.z); z <= last; ++z)
                for (int x = west; x <= east; ++x) offer(polygon, x, z);
        });
    });
    std::vector<Vec3> places;
    for (const auto& [polygon, next, point, error] : candidates) {
        const Vec2 spot = error > 0 ? nudged_inward(surface, polygon, point.flat()) : point.flat();
        if (distance(spot, centre.flat()) <= radius) places.push_back(surface.ground(polygon, spot).point);
    }
    return places;
}

}  // namespace navai
