#include "mesh/drape.h"

#include "mesh/nearest.h"
#include "mesh/walk.h"

namespace navai {
namespace {

// Appends the bends strictly between two places.
void add_bends(const Access& access, const Place& from, const Place& to, std::vector<Vec3>& points) {
    const Surface& surface = access.surface;
    const float span = distance(from.point.flat(), to.point.flat()), height = surface.layout.agent_height;
    if (span < height / 6 || (from.polygon == to.polygon && surface.polygons[to.polygon].flat)) return;
    const Vec3 straight = lerp(from.point, to.point, 0.5f);
    const Walk half = walk(access, from, {-1, straight.flat()});
    if (!half.arrived) return;
    const Place middle = surface.ground(half.end.polygon, half.end.point);
    const bool strays = std::abs(middle.point.y - straight.y) > height / 60;
    if (!strays && span < height) return;
    const size_t before = points.size();
    add_bends(access, from, middle, points);
    points.push_back(middle.point);
    add_bends(access, middle, to, points);
    if (!strays && points.size() == before + 1) points.pop_back();
}

}  // namespace

void drape(const Access& access, Vec3 from, Vec3 to, std::vector<Vec3>& points) {
    const Layout& layout = access.surface.layout;
    const Snap snap{layout.cell_size, layout.storey_gap()};
    const Place start = nearest(access, from, snap), end = start ? nearest(access, to, snap) : Place{};
    if (end && walk(access, start, end).arrived) add_bends(access, start, end, points);
    points.push_back(to);
}

}  // namespace navai
