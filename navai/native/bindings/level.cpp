#include "bindings/arrays.h"
#include "level/scene.h"
#include "support/parallel.h"

namespace navai {
namespace {

void make_tree(GeometryTree* tree, Point at, Points vertices, Input<int32_t, 3> triangles, Input<uint8_t> blocks) {
    nb::gil_scoped_release released;
    const Origin origin{at[0], at[1], at[2]};
    std::vector<std::array<int32_t, 3>> corners(triangles.shape(0));
    for (size_t row = 0; row < corners.size(); ++row)
        corners[row] = {triangles(row, 0), triangles(row, 1), triangles(row, 2)};
    new (tree) GeometryTree(origin, local_points(origin, vertices), std::move(corners), to_vector(blocks));
}

void make_prism(Prism* prism, Point origin, Input<double, 2> outline, double bottom, double top) {
    if (outline.shape(0) < 3) throw std::invalid_argument("a prism needs three corners");
    new (prism) Prism{{}, float(bottom - origin[1]), float(top - origin[1])};
    for (size_t row = 0; row < outline.shape(0); ++row)
        prism->outline.push_back({float(outline(row, 0) - origin[0]), float(outline(row, 1) - origin[2])});
}

auto cast_rays(const Scene& scene, Points origins, Points directions, Input<double> reaches, uint8_t kinds,
               int threads) {
    const size_t count = common_length(origins, directions, reaches);
    Output<double> distances(count);
    Output<double, 3> points(count), normals(count);
    Output<int32_t> triangles(count), prisms(count);
    {
        nb::gil_scoped_release released;
        parallel_for(count, 512, threads, [&](size_t row) {
            const double *from = origins.data() + 3 * row, *along = directions.data() + 3 * row;
            const double size = std::sqrt(along[0] * along[0] + along[1] * along[1] + along[2] * along[2]);
            if (!(size > 0)) throw std::invalid_argument("a direction has no length");
            const double heading[3] = {along[0] / size, along[1] / size, along[2] / size};
            const float reach = float(std::min(reaches(row), 1e15));
            const SceneHit hit =
                scene.first_hit(local_point(scene.level->origin, from), Origin{}.to_local(heading), reach, kinds);
            distances[row] = hit.distance, triangles[row] = hit.triangle, prisms[row] = hit.prism;
            for (int axis = 0; axis < 3; ++axis) {
                points.row(row)[axis] = hit.distance < infinity ? from[axis] + heading[axis] * hit.distance : NAN;
                normals.row(row)[axis] = hit.distance < infinity ? hit.normal[axis] : NAN;
            }
        });
    }
    return tuple_of(distances.release(), points.release(), normals.release(), triangles.release(), prisms.release());
}

auto clear_lines(const Scene& scene, Points starts, Points ends, uint8_t kinds, int threads) {
    Output<bool> clear(common_length(starts, ends));
    {
        nb::gil_scoped_release released;
        const Origin& origin = scene.level->origin;
        parallel_for(starts.shape(0), 512, threads, [&](size_t row) {
            clear[row] = scene.clear(local_point(origin, starts, row), local_point(origin, ends, row), kinds);
        });
    }
    return clear.release();
}

auto overlapping(const GeometryTree& tree, Point low, Point high, uint8_t kinds) {
    std::vector<int32_t> found;
    tree.overlapping({local_point(tree.origin, low.data()), local_point(tree.origin, high.data())}, kinds, found);
    std::sort(found.begin(), found.end());
    return to_array(found);
}

}  // namespace

void bind_level(nb::module_& module) {
    module.attr("BLOCKS_BODIES") = int(blocks_bodies);
    module.attr("BLOCKS_SIGHT") = int(blocks_sight);
    module.attr("BLOCKS_RAYS") = int(blocks_rays);
    nb::class_<GeometryTree>(module, "GeometryTree").def("__init__", make_tree).def("overlapping", overlapping);
    nb::class_<Prism>(module, "Prism").def("__init__", make_prism);
    nb::class_<Scene>(module, "Scene")
        .def(nb::init<std::shared_ptr<const GeometryTree>, std::vector<Prism>, std::vector<uint8_t>>())
        .def("cast_rays", cast_rays)
        .def("clear_lines", clear_lines);
}

}  // namespace navai
