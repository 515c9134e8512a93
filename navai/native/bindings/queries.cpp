#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include "bindings/arrays.h"
#include "level/scene.h"
#include "mesh/drape.h"
#include "mesh/sampler.h"
#include "mesh/spread.h"
#include "route/path.h"
#include "route/refuge.h"
#include "support/parallel.h"

namespace navai {
namespace {

constexpr size_t grain = 128;

// Runs `work(row)` for each row, on several threads, without the GIL.
template <class Work>
void for_rows(size_t count, size_t run, int threads, Work work) {
    nb::gil_scoped_release released;
    parallel_for(count, run, threads, work);
}

// A negative distance means the usual one.
Snap snap_of(const FilteredGraph& graph, float sideways) {
    const Snap usual = Snap::usual(graph.surface.layout);
    return sideways < 0 ? usual : Snap{sideways, std::max(sideways, usual.vertical)};
}

Place place_of(const FilteredGraph& graph, const Points& points, size_t row, float snap) {
    return nearest(graph, local_point(graph.surface.origin, points, row), snap_of(graph, snap));
}

void write(const FilteredGraph& graph, const Place& place, double* out) {
    graph.surface.origin.to_world(place ? place.point : Vec3{NAN, NAN, NAN}, out);
}

void make_graph(FilteredGraph* graph, const Network& network, std::array<float, area_limit> costs,
                std::vector<uint8_t> shut_doors, std::vector<uint8_t> disabled_links,
                std::shared_ptr<const Scene> scene, std::map<int32_t, std::pair<uint8_t, float>> gates) {
    QueryFilter filter;
    filter.scene = std::move(scene), filter.gates = std::move(gates);
    filter.area_costs = costs, filter.shut_doors = std::move(shut_doors),
    filter.disabled_links = std::move(disabled_links);
    new (graph) FilteredGraph(network, std::move(filter));
}

// The points found, and their polygons.
auto nearest_points(const FilteredGraph& graph, Points points, float reach, std::optional<Point> from, int threads) {
    const size_t count = points.shape(0);
    const Origin& origin = graph.surface.origin;
    Output<double, 3> found(count);
    Output<int32_t> polygons(count);
    const Place home = from ? nearest(graph, local_point(origin, from->data()), snap_of(graph, -1)) : Place{};
    // The search goes by rough heights, which beside a step can be out by more than a short reach.
    const Snap snap{reach, reach + graph.surface.layout.storey_gap()};
    const std::optional<Reach> within = home ? std::optional(Reach(graph, home.polygon)) : std::nullopt;
    for_rows(count, grain, threads, [&](size_t row) {
        const Vec3 point = local_point(origin, points, row);
        const auto in_reach = [&](int32_t polygon) { return within->contains(polygon); };
        Place place = from && !within ? Place{} : nearest(graph, point, snap);
        if (within && !(place && in_reach(place.polygon)))
            place = nearest_where(graph.surface, point, snap, &within->box, in_reach);
        if (place && distance(place.point, point) > reach) place = {};
        write(graph, place, found.row(row));
        polygons[row] = graph.surface.listed(place.polygon);
    });
    return tuple_of(found.release(), polygons.release());
}

// Each point's polygon and island, or -1.
auto locate(const FilteredGraph& graph, Points points, float snap, int threads) {
    Output<int32_t> polygons(points.shape(0)), islands(points.shape(0));
    for_rows(points.shape(0), grain, threads, [&](size_t row) {
        const Place place = place_of(graph, points, row, snap);
        polygons[row] = graph.surface.listed(place.polygon), islands[row] = place ? graph.island_of(place.polygon) : -1;
    });
    return tuple_of(polygons.release(), islands.release());
}

auto polygon_islands(const FilteredGraph& graph) {
    Output<int32_t> islands{size_t(graph.surface.listed_count())};
    graph.surface.for_each_polygon([&](int32_t polygon, int32_t row) { islands[row] = graph.island_of(polygon); });
    return islands.release();
}

// For each polygon, whether it can be reached from any of `points`.
auto polygons_in_reach(const FilteredGraph& graph, Points points) {
    const int32_t count = graph.surface.listed_count();
    Output<bool> reached{size_t(count)};
    std::fill_n(reached.row(0), count, false);
    for (size_t row = 0; row < points.shape(0); ++row) {
        const Place place = place_of(graph, points, row, -1);
        if (!place || reached[graph.surface.listed(place.polygon)]) continue;
        const Reach reach(graph, place.polygon);
        graph.surface.for_each_polygon(
            [&](int32_t polygon, int32_t listed) { reached[listed] = reached[listed] || reach.contains(polygon); });
    }
    return reached.release();
}

auto are_reachable(const FilteredGraph& graph, Points starts, Points goals, float snap, int threads) {
    Output<bool> answers(common_length(starts, goals));
    for_rows(starts.shape(0), grain, threads, [&](size_t row) {
        const Place start = place_of(graph, starts, row, snap);
        const Vec3 goal = local_point(graph.surface.origin, goals, row);
        answers[row] =
            start && find_destination(graph, start.polygon, goal, snap_of(graph, snap)).second == PathStatus::complete;
    });
    return answers.release();
}

auto walk_lines(const FilteredGraph& graph, Points starts, Points goals, float snap, int threads) {
    const size_t count = common_length(starts, goals);
    const Surface& surface = graph.surface;
    Output<bool> clear(count);
    Output<double, 3> ends(count);
    for_rows(count, grain, threads, [&](size_t row) {
        Place end = place_of(graph, starts, row, snap);
        clear[row] = false;
        if (end) {
            const Vec3 goal = local_point(surface.origin, goals, row);
            const Walk line = walk(graph, end, {-1, goal.flat()});
            end = surface.ground(line.end.polygon, line.end.point);
            // Getting beneath or above the goal is not getting to it.
            const Place meant = line.arrived ? nearest(graph, goal, snap_of(graph, snap)) : Place{};
            clear[row] = meant && std::abs(meant.point.y - end.point.y) <= surface.layout.storey_gap();
        }
        write(graph, end, ends.row(row));
    });
    return tuple_of(clear.release(), ends.release());
}

auto slide_points(const FilteredGraph& graph, Points starts, Points goals, float snap, int threads) {
    Output<double, 3> ends(common_length(starts, goals));
    for_rows(starts.shape(0), 32, threads, [&](size_t row) {
        Place place = place_of(graph, starts, row, snap);
        if (place) {
            const Vec2 goal = local_point(graph.surface.origin, goals, row).flat();
            Spot end = walk(graph, place, {-1, goal}).end;
            end = slide(graph, end, goal - end.point, [](int32_t) {});
            place = graph.surface.ground(end.polygon, end.point);
        }
        write(graph, place, ends.row(row));
    });
    return ends.release();
}

// Segments, and the line that each is part of.
auto drape_lines(const FilteredGraph& graph, Points starts, Points ends) {
    const Origin& origin = graph.surface.origin;
    Shapes<2> segments;
    {
        nb::gil_scoped_release released;
        std::vector<Vec3> points;
        for (size_t row = 0, count = common_length(starts, ends); row < count; ++row) {
            points.assign(1, local_point(origin, starts, row));
            drape(graph, points[0], local_point(origin, ends, row), points);
            for (size_t at = 1; at < points.size(); ++at) segments.add(origin, row, {points[at - 1], points[at]});
        }
    }
    return segments.release();
}

auto nearest_walls(const FilteredGraph& graph, Points points, float limit, float snap, int threads) {
    const size_t count = points.shape(0);
    Output<double> distances(count);
    Output<double, 3> found(count), normals(count);
    for_rows(count, grain, threads, [&](size_t row) {
        thread_local std::vector<int32_t> seen;
        const Place from = place_of(graph, points, row, snap);
        Place wall;
        Vec3 normal{NAN, NAN, NAN};
        float reach = limit;
        if (from)
            for_each_wall(graph, from, reach, seen, [&](Spot closest, const Edge& edge) {
                const Vec2 away = from.point.flat() - closest.point;
                reach = length(away), wall = graph.surface.ground(closest.polygon, closest.point);
                normal = raised(unit(reach > 1e-3f ? away : left_of(edge.b - edge.a)), 0);
            });
        distances[row] = wall ? reach : from ? infinity : NAN;
        write(graph, wall, found.row(row));
        Origin{}.to_world(normal, normals.row(row));
    });
    return tuple_of(distances.release(), found.release(), normals.release());
}

// No rows if there is no ground to choose from.
auto random_points(const FilteredGraph& graph, size_t count, uint64_t seed, std::optional<Point> from, Point centre,
                   float radius, int threads) {
    const Origin& origin = graph.surface.origin;
    const Place home = from ? nearest(graph, local_point(origin, from->data()), snap_of(graph, -1)) : Place{};
    if (from && !home) return Output<double, 3>(0).release();
    const std::optional<Reach> reach = home ? std::optional(Reach(graph, home.polygon)) : std::nullopt;
    const Sampler sampler(graph, reach ? &*reach : nullptr, local_point(origin, centre.data()), radius);
    if (sampler.empty()) count = 0;
    Output<double, 3> points(count);
    for_rows(count, 8 * grain, threads, [&](size_t row) {
        Random random(seed, row);
        write(graph, sampler.pick(random), points.row(row));
    });
    return points.release();
}

auto spread(const FilteredGraph& graph, Point centre, float radius, float spacing) {
    const Origin& origin = graph.surface.origin;
    std::vector<Vec3> places;
    {
        nb::gil_scoped_release released;
        places = spread_places(graph, local_point(origin, centre.data()), radius, spacing);
    }
    Output<double, 3> points(places.size());
    for (size_t row = 0; row < places.size(); ++row) origin.to_world(places[row], points.row(row));
    return points.release();
}

// Where each fugitive should go, and the edges searched to find it. `sizes` holds `Flight`'s `enough` and `aim`.
auto refuges(const FilteredGraph& graph, Points starts, Points facings, Points threats, Input<double, 2> sizes,
             int threads) {
    const size_t count = common_length(starts, facings, threats, sizes);
    const Origin& origin = graph.surface.origin;
    Output<double, 3> goals(count);
    Output<int64_t> work(count);
    for_rows(count, 16, threads, [&](size_t row) {
        Refuge refuge;
        if (const Place start = place_of(graph, starts, row, -1))
            refuge = find_refuge(graph, {start, local_point({}, facings, row).flat(), local_point(origin, threats, row),
                                         float(sizes(row, 0)), float(sizes(row, 1))});
        write(graph, refuge.place, goals.row(row));
        work[row] = refuge.work;
    });
    return tuple_of(goals.release(), work.release());
}

// Status, length, points, and the links from them; None where it takes no link.
auto describe(const FilteredGraph& graph, const Path& path) {
    Output<double, 3> points(path.points.size());
    for (size_t index = 0; index < path.points.size(); ++index)
        graph.surface.origin.to_world(path.points[index], points.row(index));
    const bool linked = std::any_of(path.links.begin(), path.links.end(), [](int32_t link) { return link >= 0; });
    OrNone<Array<int32_t>> links = nb::none();
    if (linked) links = to_array(path.links);
    return tuple_of(int(path.status), path.length, points.release(), std::move(links));
}

auto one_path(const FilteredGraph& graph, Point start, Point goal, float snap, bool exact, bool follow_ground,
              int threads, float clearance) {
    const Vec3 from = local_point(graph.surface.origin, start.data()),
               to = local_point(graph.surface.origin, goal.data());
    Path path;
    {
        nb::gil_scoped_release released;
        graph.network.landmarks(threads);
        path = find_path(graph, from, to, {snap_of(graph, snap), exact, follow_ground, clearance});
    }
    return describe(graph, path);
}

auto many_paths(const FilteredGraph& graph, Points starts, Points goals, float snap, bool exact, bool follow_ground,
                int threads, float clearance) {
    const size_t count = common_length(starts, goals);
    const Origin& origin = graph.surface.origin;
    std::vector<Path> paths(count);
    Output<int8_t> statuses(count);
    Output<double> lengths(count);
    Output<int64_t> offsets(count + 1);
    {
        nb::gil_scoped_release released;
        graph.network.landmarks(threads);
        std::vector<std::pair<Vec3, Vec3>> ends(count);
        for (size_t row = 0; row < count; ++row)
            ends[row] = {local_point(origin, starts, row), local_point(origin, goals, row)};
        const std::vector<uint32_t> order = order_by_place(ends);
        parallel_for(count, 8, threads, [&](size_t turn) {
            const size_t row = order[turn];
            paths[row] = find_path(graph, ends[row].first, ends[row].second,
                                   {snap_of(graph, snap), exact, follow_ground, clearance});
        });
    }
    offsets[0] = 0;
    for (size_t row = 0; row < count; ++row) offsets[row + 1] = offsets[row] + int64_t(paths[row].points.size());
    Output<double, 3> points(offsets[count]);
    Output<int32_t> links(offsets[count]);
    for (size_t row = 0; row < count; ++row) {
        const Path& path = paths[row];
        statuses[row] = int8_t(path.status), lengths[row] = path.length;
        std::copy(path.links.begin(), path.links.end(), links.row(offsets[row]));
        for (size_t index = 0; index < path.points.size(); ++index)
            origin.to_world(path.points[index], points.row(offsets[row] + index));
    }
    return tuple_of(statuses.release(), lengths.release(), offsets.release(), points.release(), links.release());
}

auto path_to_nearest(const FilteredGraph& graph, Point start, Points goals, float snap, bool follow_ground, int threads,
                     float clearance) {
    const Origin& origin = graph.surface.origin;
    std::pair<Path, int64_t> found;
    {
        nb::gil_scoped_release released;
        graph.network.landmarks(threads);
        found = find_path_to_nearest(graph, local_point(origin, start.data()), local_points(origin, goals),
                                     {snap_of(graph, snap), false, follow_ground, clearance});
    }
    return tuple_of(found.second, describe(graph, found.first));
}

auto distances(const FilteredGraph& graph, Point start, Points goals, float limit, float snap, int threads) {
    const Origin& origin = graph.surface.origin;
    Output<double> lengths(goals.shape(0));
    {
        nb::gil_scoped_release released;
        find_distances(graph, local_point(origin, start.data()), local_points(origin, goals), snap_of(graph, snap),
                       limit, threads, lengths.row(0));
    }
    return lengths.release();
}

}  // namespace

void bind_queries(nb::module_& module) {
    module.attr("LATCHED") = Gate::latched;
    module.attr("HAZARD") = Gate::hazard;
    nb::class_<FilteredGraph>(module, "FilteredGraph")
        .def("__init__", make_graph, nb::arg("network"), nb::arg("costs"), nb::arg("shut_doors"),
             nb::arg("disabled_links"), nb::arg("scene").none() = nb::none(), nb::arg("gates") = nb::dict(),
             nb::keep_alive<1, 2>())
        .def("nearest", nearest_points, nb::arg("points"), nb::arg("reach"), nb::arg("reachable_from").none(),
             nb::arg("threads"))
        .def("locate", locate)
        .def("polygon_islands", polygon_islands)
        .def("polygons_in_reach", polygons_in_reach)
        .def("reachable", are_reachable)
        .def("walk", walk_lines)
        .def("slide", slide_points)
        .def("drape", drape_lines)
        .def("nearest_walls", nearest_walls)
        .def("random_points", random_points, nb::arg("count"), nb::arg("seed"), nb::arg("reachable_from").none(),
             nb::arg("centre"), nb::arg("radius"), nb::arg("threads"))
        .def("spread", spread)
        .def("refuges", refuges)
        .def("find_path", one_path)
        .def("find_paths", many_paths)
        .def("find_path_to_nearest", path_to_nearest)
        .def("distances", distances);
}

}  // namespace navai
