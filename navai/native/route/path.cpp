#include "route/path.h"

#include <numeric>

#include "route/clearance.h"
#include "route/find_route.h"
#include "route/search.h"
#include "route/tighten.h"
#include "support/parallel.h"

namespace navai {
namespace {

struct PathScratch {
    Corridor corridor;
    std::vector<Corner> corners;
    std::vector<Waypoint> waypoints;
};

PathScratch& thread_scratch() {
    thread_local PathScratch scratch;
    return scratch;
}

Search& thread_search() {
    thread_local Search search;
    return search;
}

// Drops waypoints that repeat the one before or lie on a straight line, as those along a wall do.
void drop_needless(std::vector<Waypoint>& waypoints) {
    size_t kept = 1;
    for (size_t index = 1; index + 1 < waypoints.size(); ++index) {
        const Vec2 from = waypoints[kept - 1].spot.point, point = waypoints[index].spot.point,
                   to = waypoints[index + 1].spot.point;
        const bool on_link = waypoints[index].crossing >= 0 || waypoints[kept - 1].crossing >= 0;
        if (on_link || length_squared(closest_on_segment(point, from, to) - point) > square(5e-5f))
            waypoints[kept++] = waypoints[index];
    }
    waypoints[kept] = waypoints.back();
    waypoints.resize(kept + 1);
}

// Keeps the samples between `first` and `last` without which the line would leave the ground.
void keep_height_changes(const std::vector<Vec3>& samples, size_t first, size_t last, float tolerance, Path& path) {
    std::vector<size_t> ends{last};
    while (!ends.empty()) {
        size_t worst = first;
        float error = tolerance;
        for (size_t index = first + 1; index < ends.back(); ++index) {
            const float share = float(index - first) / float(ends.back() - first);
            const float gap = std::abs(lerp(samples[first], samples[ends.back()], share).y - samples[index].y);
            if (gap > error) error = gap, worst = index;
        }
        if (worst != first) {
            ends.push_back(worst);
            continue;
        }
        first = ends.back(), ends.pop_back();
        if (first != last) path.points.push_back(samples[first]), path.links.push_back(-1);
    }
}

void add_ground_points(const FilteredGraph& graph, Spot from, Spot to, Path& path) {
    const Surface& surface = graph.surface;
    const auto steps = size_t(std::ceil(8 * distance(from.point, to.point) / surface.layout.agent_radius));
    std::vector<Vec3> samples{path.points.back()};
    Spot at = from;
    for (size_t step = 1; step <= steps; ++step) {
        const Vec2 point = lerp(from.point, to.point, float(step) / float(steps));
        at = step < steps ? walk(graph, at, {-1, point}).end : to;
        samples.push_back(surface.ground(at.polygon, at.point).point);
    }
    keep_height_changes(samples, 0, steps, surface.layout.agent_height / 100, path);
}

Path lay_on_ground(const FilteredGraph& graph, const Place& start, const Place& end, std::vector<Waypoint>& waypoints,
                   PathStatus status, bool follow_ground) {
    drop_needless(waypoints);
    Path path;
    path.status = status;
    path.points.reserve(waypoints.size()), path.links.reserve(waypoints.size());
    for (size_t index = 0; index < waypoints.size(); ++index) {
        const Spot spot = waypoints[index].spot;
        if (follow_ground && index && waypoints[index - 1].crossing < 0)
            add_ground_points(graph, waypoints[index - 1].spot, spot, path);
        path.points.push_back(!index                          ? start.point
                              : index + 1 == waypoints.size() ? end.point
                                                              : graph.surface.ground(spot.polygon, spot.point).point);
        const int32_t crossing = waypoints[index].crossing;
        path.links.push_back(crossing < 0 ? -1 : graph.network.links[crossing / 2].id);
    }
    for (size_t index = 1; index < path.points.size(); ++index)
        path.length += distance(path.points[index - 1], path.points[index]);
    return path;
}

Path path_between(const FilteredGraph& graph, const Place& start, const Place& end, PathStatus status,
                  const PathOptions& options) {
    PathScratch& scratch = thread_scratch();
    find_route(graph, start, end, nullptr, &scratch.waypoints, options.exact ? Precision::exact : Precision::nearly);
    if (options.clearance > 0)
        drop_needless(scratch.waypoints), keep_clear(graph, options.clearance, scratch.waypoints);
    return lay_on_ground(graph, start, end, scratch.waypoints, status, options.follow_ground);
}

// Each goal's place, or nowhere if it is off the mesh or cannot be reached.
std::vector<Place> place_goals(const FilteredGraph& graph, const Place& start, const std::vector<Vec3>& goals,
                               Snap snap, int threads) {
    std::vector<Place> places(goals.size());
    if (!start) return places;
    const Reach reach(graph, start.polygon);
    parallel_for(goals.size(), 256, threads, [&](size_t index) {
        if (const Place place = nearest(graph, goals[index], snap); place && reach.contains(place.polygon))
            places[index] = place;
    });
    return places;
}

}  // namespace

std::pair<Place, PathStatus> find_destination(const FilteredGraph& graph, int32_t from, Vec3 goal, Snap snap) {
    const Place place = nearest(graph, goal, snap);
    const auto on_any_ground = [&] { return nearest_of_all(graph.surface, graph.filter.scene.get(), goal, snap); };
    if (place && reachable(graph, from, place.polygon)) {
        // A goal on forbidden ground or in a shut door is not reached by stopping beside it.
        const bool moved = distance(place.point.flat(), goal.flat()) > graph.surface.layout.agent_radius;
        const Place actual = moved ? on_any_ground() : place;
        return {place, !actual || graph.open(actual.polygon) ? PathStatus::complete : PathStatus::unreachable};
    }
    if (place) return {nearest_reachable(graph, from, goal), PathStatus::unreachable};
    const Place beside = nearest(graph, goal, {});
    return {beside && reachable(graph, from, beside.polygon) ? beside : nearest_reachable(graph, from, goal),
            on_any_ground() ? PathStatus::unreachable : PathStatus::goal_off_mesh};
}

std::vector<uint32_t> order_by_place(const std::vector<std::pair<Vec3, Vec3>>& ends) {
    constexpr uint32_t cells = 8, keys = cells * cells * cells * cells;
    std::vector<uint32_t> order(ends.size());
    std::iota(order.begin(), order.end(), 0u);
    if (ends.size() < 256) return order;
    std::vector<uint32_t> key_of(ends.size()), next(keys + 1);
    float reach = 1;  // The origin is in the middle of the level.
    for (const auto& [start, goal] : ends) reach = std::max(reach, std::max(std::abs(start.x), std::abs(start.z)));
    const auto spread = [&](float value) {
        const auto cell = uint32_t(std::min(float(cells - 1), std::max(0.0f, (value / reach + 1) * cells / 2)));
        return (cell & 1) | (cell & 2) << 3 | (cell & 4) << 6;
    };
    for (size_t row = 0; row < ends.size(); ++row) {
        const auto& [start, goal] = ends[row];
        key_of[row] = spread(start.x) | spread(start.z) << 1 | spread(goal.x) << 2 | spread(goal.z) << 3;
        ++next[key_of[row] + 1];
    }
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (size_t row = 0; row < ends.size(); ++row) order[next[key_of[row]]++] = uint32_t(row);
    return order;
}

Path find_path(const FilteredGraph& graph, Vec3 start, Vec3 goal, const PathOptions& options) {
    const Place from = nearest(graph, start, options.snap);
    if (!from) return {};
    const auto [to, status] = find_destination(graph, from.polygon, goal, options.snap);
    return path_between(graph, from, to, status, options);
}

std::pair<Path, int64_t> find_path_to_nearest(const FilteredGraph& graph, Vec3 start, const std::vector<Vec3>& goals,
                                              const PathOptions& options) {
    const Place from = nearest(graph, start, options.snap);
    if (!from) return {{}, -1};
    const std::vector<Place> places = place_goals(graph, from, goals, options.snap, 1);
    std::vector<std::pair<int32_t, int64_t>> by_polygon;
    for (size_t index = 0; index < places.size(); ++index)
        if (places[index]) by_polygon.emplace_back(places[index].polygon, int64_t(index));
    std::sort(by_polygon.begin(), by_polygon.end());
    if (by_polygon.empty()) {
        const auto closest = std::min_element(goals.begin(), goals.end(),
                                              [&](Vec3 a, Vec3 b) { return distance(a, start) < distance(b, start); });
        return {find_path(graph, start, closest == goals.end() ? start : *closest, options), -1};
    }
    Search& search = thread_search();
    search.start(graph, from, false);
    float least = infinity;
    int64_t best = -1;
    for (Everywhere guide; search.frontier() < least;) {
        const int32_t node = search.advance(guide);
        if (node < 0) break;
        const int32_t polygon = search.polygon_of(node);
        auto goal = std::lower_bound(by_polygon.begin(), by_polygon.end(), std::pair<int32_t, int64_t>(polygon, 0));
        for (; goal != by_polygon.end() && goal->first == polygon; ++goal)
            if (const float cost = search.arrival_by(node, places[goal->second]).cost; cost < least)
                least = cost, best = goal->second;
    }
    return {path_between(graph, from, places.at(best), PathStatus::complete, options), best};
}

void find_distances(const FilteredGraph& graph, Vec3 start, const std::vector<Vec3>& goals, Snap snap, float limit,
                    int threads, double* lengths) {
    std::fill_n(lengths, goals.size(), infinity);
    const Place from = nearest(graph, start, snap);
    if (!from) return;
    const std::vector<Place> places = place_goals(graph, from, goals, snap, threads);
    Search& search = thread_search();
    search.start(graph, from, false);
    // The search's costs are rough, and are lengths only over uniform ground.
    const float furthest = graph.uniform && graph.network.links.empty() ? 1.1f * limit * graph.least_cost : infinity;
    Everywhere guide;
    for (const Place& place : places)
        while (place && search.frontier() < std::min(furthest, search.arrival(place).cost))
            for (int count = 0; count < 16; ++count) search.advance(guide);
    parallel_for(goals.size(), 64, threads, [&](size_t index) {
        const Place& to = places[index];
        const int32_t node = to ? search.arrival(to).node : -1;
        if (node < 0) return;
        PathScratch& scratch = thread_scratch();
        search.trace(node, scratch.corridor);
        tighten(graph, from, to, scratch.corridor, scratch.corners);
        list_waypoints(graph.network, from, to, scratch.corridor, scratch.corners, scratch.waypoints);
        const double length = lay_on_ground(graph, from, to, scratch.waypoints, PathStatus::complete, false).length;
        if (length <= limit) lengths[index] = length;
    });
}

}  // namespace navai
