#include "mesh/drape.h"

#include "mesh/nearest.h"
#include "mesh/walk.h"

namespace navai {
namespace {

// Appends the bends strictly between two places.
void add_bends(const FilteredGraph& graph, const Place& from, const Place& to, std::vector<Vec3>& points) {
    const Surface& surface = graph.surface;
    const float span = distance(from.point.flat(), to.point.flat()), height = surface.layout.agent_height;
    if (span < height / 6 || (from.polygon == to.polygon && surface.polygons[to.polygon].flat)) return;
    const Vec3 straight = lerp(from.point, to.point, 0.5f);
    const Walk half = walk(graph, from, {-1, straight.flat()});
    if (!half.arrived) return;
    const Place middle = surface.ground(half.end.polygon, half.end.point);
    const bool strays = std::abs(middle.point.y - straight.y) > height / 60;
    if (!strays && span < height) return;
    const size_t before = points.size();
    add_bends(graph, from, middle, points);
    points.push_back(middle.point);
    add_bends(graph, middle, to, points);
    if (!strays && points.size() == before + 1) points.pop_back();
}

}  // namespace

void drape(const FilteredGraph& graph, Vec3 from, Vec3 to, std::vector<Vec3>& points) {
    const TileLayout& layout = graph.surface.layout;
    const Snap snap{layout.cell_size, layout.storey_gap()};
    const Place start = nearest(graph, from, snap), end = start ? nearest(graph, to, snap) : Place{};
    if (end && walk(graph, start, end).arrived) add_bends(graph, start, end, points);
    points.push_back(to);
}

}  // namespace navai
