#include "bake/patch.h"

#include "bindings/arrays.h"
#include "mesh/nearest.h"

namespace navai {
namespace {

std::vector<TileCoordinates> tiles_in(Input<int32_t, 2> rows) {
    std::vector<TileCoordinates> tiles;
    for (size_t row = 0; row < rows.shape(0); ++row) tiles.push_back({rows(row, 0), rows(row, 1)});
    return tiles;
}

void make_patch(Patch* patch, const Baker& baker, const Surface& first, Input<int32_t, 2> changed, const Patch* earlier,
                Input<int32_t, 2> stale, const std::vector<Stamp>& stamps, float least_area, bool keep_enclosed,
                Points link_ends, int threads) {
    const auto changed_tiles = tiles_in(changed), stale_tiles = tiles_in(stale);
    const JunkRule rule{least_area, keep_enclosed, local_points(first.origin, link_ends)};
    nb::gil_scoped_release released;
    new (patch) Patch(baker, first, changed_tiles, earlier, stale_tiles, stamps, rule, threads);
}

// The nearest open ground within `reach` that is no more than a step above or below each point; NaN if there is none.
auto level_ground(const FilteredGraph& graph, Points points, float reach) {
    const Surface& surface = graph.surface;
    const Snap snap{reach, std::max(surface.layout.max_climb, surface.layout.cell_size)};
    Output<double, 3> found(points.shape(0));
    for (size_t row = 0; row < points.shape(0); ++row)
        if (const Place place = nearest(graph, local_point(surface.origin, points, row), snap))
            surface.origin.to_world(place.point, found.row(row));
        else std::fill_n(found.row(row), 3, NAN);
    return found.release();
}

}  // namespace

void bind_patch(nb::module_& module) {
    module.def("level_ground", level_ground);
    nb::class_<Patch>(module, "Patch")
        .def("__init__", make_patch, nb::arg("baker"), nb::arg("first"), nb::arg("changed"), nb::arg("earlier").none(),
             nb::arg("stale"), nb::arg("stamps"), nb::arg("least_area"), nb::arg("keep_enclosed"), nb::arg("link_ends"),
             nb::arg("threads"))
        .def_prop_ro("surface", [](const Patch& patch) { return patch.surface; })
        .def("rebaked", &Patch::rebaked);
}

}  // namespace navai
