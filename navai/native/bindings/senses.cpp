#include <cstring>

#include "bindings/records.h"
#include "senses/vision.h"
#include "support/parallel.h"

namespace navai {
namespace {

template <class Settings>
Settings settings_in(const Input<float>& values) {
    if (values.size() * sizeof(float) != sizeof(Settings))
        throw std::invalid_argument("the settings have the wrong length");
    Settings settings;
    std::memcpy(&settings, values.data(), sizeof settings);
    return settings;
}

nb::list track_fields() {
    nb::list fields;
#define FIELD(name, format) NAVAI_FIELD(fields, Track, name, format)
    FIELD(last_known, "3f8"), FIELD(target, "i4"), FIELD(target_id, "i4"), FIELD(awareness, "f4"),
        FIELD(unseen_for, "f4");
    FIELD(visible, "i4"), FIELD(clear_rays, "i4");
#undef FIELD
    return fields;
}

// Returns, for each observer, whether a meter has just filled.
nb::object sense(const Scene& scene, Bytes bytes, Bytes memory_bytes, Slots slots, Input<float> anatomy,
                 Input<float> vision, double now, int threads) {
    const Bodies bodies = bodies_in(bytes, slots);
    const auto memories = records_in<Memory>(memory_bytes);
    if (memories.second < bodies.count) throw std::invalid_argument("each agent needs a memory");
    Output<bool> detected(slots.shape(0));
    {
        nb::gil_scoped_release released;
        const Enemies enemies(scene.level->origin, bodies, slots.data(), slots.shape(0));
        const auto shape = settings_in<Anatomy>(anatomy);
        const auto eyes = settings_in<Vision>(vision);
        const Senses senses{scene, shape, eyes, bodies, enemies};
        parallel_for(slots.shape(0), 64, threads,
                     [&](size_t row) { detected[row] = senses.sense(slots(row), memories.first[slots(row)], now); });
    }
    return detected.release();
}

// For each pair: in range, in the frustum, in the radius, and whether the head, chest and waist are clear.
nb::object sightings(const Scene& scene, Bytes bytes, Slots observers, Slots targets, Input<float> anatomy,
                     Input<float> vision, int threads) {
    const Bodies bodies = bodies_in(bytes, observers);
    bodies_in(bytes, targets);
    Output<bool, 6> rows(common_length(observers, targets));
    {
        nb::gil_scoped_release released;
        const auto shape = settings_in<Anatomy>(anatomy);
        const auto eyes = settings_in<Vision>(vision);
        parallel_for(observers.shape(0), 64, threads, [&](size_t row) {
            const Body &observer = bodies[observers(row)], &target = bodies[targets(row)];
            const Sighting seen = frame(scene.level->origin, shape, eyes, observer, target);
            const int rays = cast_sight_rays(scene, shape, observer, target, sight_points);
            const bool answers[6] = {seen.in_range,  seen.in_frustum, seen.in_radius,
                                     bool(rays & 1), bool(rays & 2),  bool(rays & 4)};
            std::copy_n(answers, 6, rows.row(row));
        });
    }
    return rows.release();
}

nb::object nearest_enemies(const Scene& scene, Bytes bytes, Slots slots, int threads) {
    const Bodies bodies = bodies_in(bytes, slots);
    Output<int32_t> found(slots.shape(0));
    {
        nb::gil_scoped_release released;
        const Origin& origin = scene.level->origin;
        const Enemies enemies(origin, bodies, slots.data(), slots.shape(0));
        parallel_for(slots.shape(0), 512, threads,
                     [&](size_t row) { found[row] = nearest_enemy(origin, bodies, enemies, bodies[slots(row)]); });
    }
    return found.release();
}

}  // namespace

void bind_senses(nb::module_& module) {
    static_assert(sizeof(Memory) == (1 + track_limit) * sizeof(Track) + sizeof(double));
    module.attr("TRACK_FIELDS") = track_fields();
    module.attr("TRACK_SIZE") = sizeof(Track);
    module.attr("TRACK_LIMIT") = track_limit;
    module.def("sense", sense);
    module.def("sightings", sightings);
    module.def("nearest_enemies", nearest_enemies);
}

}  // namespace navai
