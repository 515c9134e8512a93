#include "crowd/mending.h"

#include "route/search.h"

namespace navai {
namespace {

constexpr int64_t most_work = 256;
constexpr float most_stretch = 1.25f;  // Times the straight line.
constexpr float most_swerve = 10;      // In radii, on top of that.

struct Straight {
    Vec2 goal;
    float least_cost;

    Estimate edge(const SearchView& view, const Edge& edge, float rate) const {
        const Vec2 side = edge.b - edge.a, root = view.root - edge.a, end = goal - edge.a;
        const float before = std::abs(cross(side, root)), after = std::abs(cross(side, end));
        const Vec2 passing = lerp(root, end, before / std::max(before + after, 1e-9f));
        const float fraction = clamp(dot(passing, side) / std::max(length_squared(side), 1e-12f), 0, 1);
        const Vec2 point = edge.a + side * fraction;
        return {fraction, view.cost_at(point, rate) + least_cost * distance(point, goal)};
    }
    float remaining(Spot spot) const { return least_cost * distance(spot.point, goal); }
};

std::optional<Corridor> find_way(const FilteredGraph& graph, Spot from, Spot to) {
    if (!graph.open(from.polygon) || !graph.open(to.polygon)) return {};
    const float metres =
        most_stretch * distance(from.point, to.point) + most_swerve * graph.surface.layout.agent_radius;
    const float most_cost = metres * std::min(graph.cost_of(from.polygon), graph.cost_of(to.polygon));
    thread_local Search search;
    search.start(graph, from, false);
    Straight guide{to.point, graph.least_cost};
    Search::Arrival best;
    while (search.frontier() < std::min(best.cost, most_cost) && search.work() < most_work) {
        const int32_t node = search.advance(guide);
        if (node < 0 || search.polygon_of(node) != to.polygon) continue;
        if (const Search::Arrival arrival = search.arrival_by(node, to); arrival.cost < best.cost) best = arrival;
    }
    if (!(best.cost <= most_cost)) return {};
    Corridor corridor;
    search.trace(best.node, corridor);
    return corridor;
}

}  // namespace

const Corridor* Mending::way(Spot from, Spot to) {
    const std::lock_guard<std::mutex> held(lock_);
    const auto [entry, fresh] =
        ways_.try_emplace({from.polygon, to.polygon, from.point.x, from.point.z, to.point.x, to.point.z});
    if (fresh) entry->second = find_way(graph_, from, to);
    return entry->second ? &*entry->second : nullptr;
}

}  // namespace navai
