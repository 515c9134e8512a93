#include "brushes/brushes.h"

#include "bindings/arrays.h"

namespace navai {
namespace {

// Polygons as their corners end to end, and how many each has.
struct Outlines {
    std::vector<double> corners;
    std::vector<int32_t> counts;

    void add(const Winding& winding) {
        for (const Corner& corner : winding) corners.insert(corners.end(), corner.begin(), corner.end());
        counts.push_back(int32_t(winding.size()));
    }
};

void make_brushes(Brushes* brushes, Points normals, Input<double> distances, Input<int32_t> counts, double reach) {
    nb::gil_scoped_release released;
    std::vector<Plane> planes(common_length(normals, distances));
    for (size_t row = 0; row < planes.size(); ++row)
        planes[row] = {{normals(row, 0), normals(row, 1), normals(row, 2)}, distances(row)};
    new (brushes) Brushes(std::move(planes), to_vector(counts), reach);
}

auto faces(const Brushes& brushes) {
    Outlines outlines;
    for (const Winding& face : brushes.faces()) outlines.add(face);
    return tuple_of(to_array<3>(outlines.corners), to_array(outlines.counts));
}

// Corners and counts of what is neither buried nor outside; the face of each, and whether it is covered.
auto surface(const Brushes& brushes, Input<int32_t> groups, Input<bool> fixed, Input<bool> covers, Points starts,
             Points markers, int64_t budget) {
    Outlines outlines;
    std::vector<int32_t> sources;
    std::vector<uint8_t> covered;
    {
        nb::gil_scoped_release released;
        std::vector<BrushRole> roles(common_length(groups, fixed, covers));
        for (size_t row = 0; row < roles.size(); ++row) roles[row] = {groups(row), fixed(row), covers(row)};
        std::vector<Fragment> fragments = brushes.exposed(roles, budget);
        drop_outside(fragments, brushes, roles, local_points({}, starts), local_points({}, markers));
        for (const Fragment& each : fragments)
            outlines.add(each.winding), sources.push_back(each.face), covered.push_back(each.covered);
    }
    return tuple_of(to_array<3>(outlines.corners), to_array(outlines.counts), to_array(sources), to_array(covered));
}

}  // namespace

void bind_brushes(nb::module_& module) {
    nb::class_<Brushes>(module, "Brushes").def("__init__", make_brushes).def("faces", faces).def("surface", surface);
}

}  // namespace navai
