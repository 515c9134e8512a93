#include "bindings/records.h"
#include "combat/rays.h"
#include "support/parallel.h"

namespace navai {
namespace {

// Casts shots along unit directions. Each passes through one team and one agent's id, where -1 means none.
// Returns, with a row for each impact: its shot, distance, normal, triangle, prism and agent's slot. Without `every`,
// each shot has one row, whose distance is infinite for a miss.
nb::tuple cast_shots(const Scene& scene, Bytes bytes, std::array<float, 3> stance_heights, Points origins,
                     Points directions, Input<double> reaches, Input<double> radii, Input<int32_t> spared_teams,
                     Input<int32_t> spared_ids, uint8_t kinds, bool every, int threads) {
    const Bodies bodies = bodies_in(bytes);
    const size_t count = common_length(origins, directions, reaches, radii, spared_teams, spared_ids);
    std::vector<Impact> impacts(every ? 0 : count);
    std::vector<int32_t> shots(impacts.size());
    {
        nb::gil_scoped_release released;
        std::vector<Shot> flights(count);
        for (size_t row = 0; row < count; ++row)
            flights[row] = {local_point(scene.level->origin, origins, row),
                            local_point(Origin{}, directions, row),
                            float(std::min(reaches(row), 1e15)),
                            float(radii(row)),
                            spared_teams(row),
                            spared_ids(row)};
        const Targets targets(scene, kinds, bodies, stance_heights, flights);
        std::vector<std::vector<Impact>> lists(every ? count : 0);
        parallel_for(count, 128, threads, [&](size_t row) {
            const Shot& shot = flights[row];
            if (every) lists[row] = targets.all(shot);
            else impacts[row] = targets.first(shot), shots[row] = int32_t(row);
        });
        for (size_t row = 0; row < lists.size(); ++row) {
            impacts.insert(impacts.end(), lists[row].begin(), lists[row].end());
            shots.resize(impacts.size(), int32_t(row));
        }
    }
    Output<double> distances(impacts.size());
    Output<double, 3> normals(impacts.size());
    Output<int32_t> triangles(impacts.size()), prisms(impacts.size()), slots(impacts.size());
    for (size_t row = 0; row < impacts.size(); ++row) {
        const Impact& impact = impacts[row];
        distances[row] = impact.distance, triangles[row] = impact.triangle, prisms[row] = impact.prism;
        slots[row] = impact.slot;
        for (int axis = 0; axis < 3; ++axis)
            normals.row(row)[axis] = impact.distance < infinity ? impact.normal[axis] : NAN;
    }
    return nb::make_tuple(to_array(shots), distances.release(), normals.release(), triangles.release(),
                          prisms.release(), slots.release());
}

}  // namespace

void bind_combat(nb::module_& module) { module.def("cast_shots", cast_shots); }

}  // namespace navai
