#include "mesh/walk.h"

#include "support/marks.h"

namespace navai {
namespace {

struct Visit {
    int32_t polygon, edge, parent;  // The edge that it came through, and the visit that it came from.
};

struct WalkScratch {
    Marks seen;
    std::vector<Visit> visits;
    std::vector<int32_t> waiting;
};

}  // namespace

// Routes run from corner to corner and along walls, so lines through vertices are the common case. Rather than
// pick one exit from each polygon, this tries every open edge that the line touches, the furthest first.
Walk walk(const FilteredGraph& graph, Spot from, Spot to, Corridor* corridor) {
    const Surface& surface = graph.surface;
    if (corridor) corridor->clear();
    if (from.polygon == to.polygon) return {true, to};
    thread_local WalkScratch thread_scratch;
    auto& [seen, visits, waiting] = thread_scratch;
    seen.reset(surface.polygons.size());
    seen.add(from.polygon);
    visits.assign(1, {from.polygon, -1, -1});
    waiting.assign(1, 0);

    const double dx = double(to.point.x) - from.point.x, dz = double(to.point.z) - from.point.z;
    const double whole = std::sqrt(dx * dx + dz * dz);
    const double ux = whole > 0 ? dx / whole : 1, uz = whole > 0 ? dz / whole : 0;
    const double slack = 1e-4 + 4e-7 * (std::abs(from.point.x) + std::abs(from.point.z));
    const auto side = [&](Vec2 p) { return ux * (double(p.z) - from.point.z) - uz * (double(p.x) - from.point.x); };
    const auto along = [&](Vec2 p) { return ux * (double(p.x) - from.point.x) + uz * (double(p.z) - from.point.z); };

    double furthest = 0;
    int32_t furthest_polygon = from.polygon;
    while (!waiting.empty()) {
        const int32_t current = waiting.back(), polygon = visits[current].polygon;
        waiting.pop_back();
        const size_t first_child = waiting.size();
        double best_child = -infinity;
        bool leaves = false;
        const Polygon& shape = surface.polygons[polygon];
        double side_b = side(surface.edges[shape.first_edge].a);
        for (int32_t index = shape.first_edge; index < shape.last_edge && polygon != to.polygon; ++index) {
            const Edge& edge = surface.edges[index];
            const double side_a = side_b;
            side_b = side(edge.b);
            if (std::min(side_a, side_b) > slack || std::max(side_a, side_b) < -slack) continue;
            double first = along(edge.a), last = along(edge.b);
            if (std::abs(side_a - side_b) > 1e-9) {  // Keep only the stretch of the edge that is on the line.
                const double scale = 1 / (side_a - side_b), span = last - first, start = first;
                first = start + span * std::clamp((side_a - slack) * scale, 0.0, 1.0);
                last = start + span * std::clamp((side_a + slack) * scale, 0.0, 1.0);
            }
            if (first > last) std::swap(first, last);
            if (last < -slack || first > whole + slack) continue;
            leaves = leaves || (side_a < -slack && side_b > slack && last < whole - slack);
            if (last > furthest) furthest = last, furthest_polygon = polygon;
            if (!graph.open(edge) || !seen.add(edge.across)) continue;
            waiting.push_back(int32_t(visits.size()));
            visits.push_back({edge.across, index, current});
            if (last < best_child && waiting.size() > first_child + 1)
                std::swap(waiting.back(), waiting[waiting.size() - 2]);
            best_child = std::max(best_child, last);
        }
        const bool arrived = to.polygon >= 0
                                 ? polygon == to.polygon
                                 : !leaves && distance(surface.closest_point(polygon, to.point), to.point) <= slack;
        if (!arrived) continue;
        if (corridor) {
            for (int32_t visit = current; visit > 0; visit = visits[visit].parent)
                corridor->push_back(Portal::through(visits[visit].edge));
            std::reverse(corridor->begin(), corridor->end());
        }
        return {true, {polygon, to.point}};
    }
    furthest = std::min(furthest, whole);
    const Vec2 stop{float(from.point.x + ux * furthest), float(from.point.z + uz * furthest)};
    return {false, {furthest_polygon, surface.closest_point(furthest_polygon, stop)}};
}

}  // namespace navai
