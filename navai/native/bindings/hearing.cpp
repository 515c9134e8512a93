#include "bindings/records.h"
#include "senses/meters.h"
#include "support/parallel.h"

namespace navai {
namespace {

// The living agents within a radius of any of some points, seen from above. Sifting a crowd is slow in numpy.
auto agents_near(Bytes bytes, Points points, double radius) {
    const Bodies bodies = bodies_in(bytes);
    std::vector<int32_t> slots;
    for (size_t slot = 0; slot < bodies.count; ++slot)
        for (size_t row = 0; row < points.shape(0); ++row) {
            const double x = bodies[slot].position[0] - points(row, 0), z = bodies[slot].position[2] - points(row, 2);
            if (x * x + z * z > radius * radius) continue;
            if (bodies[slot].alive) slots.push_back(int32_t(slot));
            break;
        }
    return to_array(slots);
}

// Who hears which sound: a row of the sound's index and the listener's slot, and the least radius that would do.
auto earshot(const Acoustics& acoustics, const Scene& scene, Bytes bytes, Slots slots, Points sources,
             Input<double> radii, Bytes anatomy, float through_door, int threads) {
    const Bodies bodies = bodies_in(bytes, slots);
    const auto shape = settings_in<Anatomy>(anatomy);
    struct Heard {
        std::vector<int32_t> slots;
        std::vector<float> distances;
    };
    std::vector<Heard> heard(common_length(sources, radii));
    std::vector<int32_t> pairs;
    std::vector<double> distances;
    {
        nb::gil_scoped_release released;
        const Origin& origin = scene.level->origin;
        std::vector<Listener> all(slots.shape(0));
        for (size_t row = 0; row < all.size(); ++row) all[row] = Listener::of(origin, bodies[slots(row)], shape);
        parallel_for(heard.size(), 8, threads, [&](size_t sound) {
            const Vec3 source = local_point(origin, sources, sound);
            const auto radius = float(radii(sound));
            Heard& own = heard[sound];
            std::vector<Listener> near;
            for (size_t row = 0; row < all.size(); ++row)
                if (length_squared((all[row].feet - source).flat()) <= square(radius))
                    near.push_back(all[row]), own.slots.push_back(slots(row));
            own.distances.resize(near.size());
            acoustics.measure(scene, source, radius, through_door, near.data(), near.size(), own.distances.data());
        });
        for (size_t sound = 0; sound < heard.size(); ++sound)
            for (size_t index = 0; index < heard[sound].slots.size(); ++index) {
                if (heard[sound].distances[index] == infinity) continue;
                pairs.insert(pairs.end(), {int32_t(sound), heard[sound].slots[index]});
                distances.push_back(heard[sound].distances[index]);
            }
    }
    return tuple_of(to_array<2>(pairs), to_array(distances));
}

// Gives each slot a report, in order. `targets` holds slots, ids and marks.
void take_reports(Bytes memory_bytes, ExtraTracks& extra, Slots slots, Points positions, Input<int32_t, 3> targets,
                  Input<double> least, Input<bool> ally_is_nearer, float rise, float most_suspicion, double now,
                  bool felt) {
    const auto [memories, count] = records_in<Memory>(memory_bytes);
    extra.cover(count);
    for (size_t row = 0, rows = common_length(slots, positions, targets, least, ally_is_nearer); row < rows; ++row) {
        if (size_t(slots(row)) >= count || size_t(targets(row, 0)) >= count) throw std::out_of_range("no such agent");
        const Report report{positions.data() + 3 * row,
                            targets(row, 0),
                            targets(row, 1),
                            rise,
                            float(least(row)),
                            ally_is_nearer(row),
                            felt,
                            int16_t(targets(row, 2))};
        take_report(memories[slots(row)], extra.lists[slots(row)], report, most_suspicion, now);
    }
}

}  // namespace

void bind_hearing(nb::module_& module) {
    module.attr("UNKNOWN_SOURCE") = unknown_source;
    nb::class_<Acoustics>(module, "Acoustics")
        .def(nb::init<std::shared_ptr<const Network>, std::vector<uint8_t>>())
        .def("earshot", earshot);
    module.def("agents_near", agents_near);
    module.def("take_reports", take_reports);
}

}  // namespace navai
