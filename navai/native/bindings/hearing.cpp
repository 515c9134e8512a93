#include "bindings/records.h"
#include "senses/meters.h"
#include "support/parallel.h"

namespace navai {
namespace {

// The living in the `wanted` runs of a roster that are within a radius of any of some points, seen from above.
template <class Wanted>
std::vector<int32_t> agents_near(Roster& roster, Bodies bodies, const std::vector<Point>& points, double radius,
                                 int threads, Wanted wanted) {
    constexpr size_t ahead = 16;
    nb::gil_scoped_release released;
    double low[2] = {infinity, infinity}, high[2] = {-infinity, -infinity};
    const double margin = 1.01 * radius + 1;  // With room for rounding.
    for (const Point& point : points)
        for (const size_t axis : {0, 1})
            low[axis] = std::min(low[axis], point[2 * axis] - margin),
            high[axis] = std::max(high[axis], point[2 * axis] + margin);
    return roster.of(bodies).collect<int32_t>(threads, wanted, [&](int32_t slot, std::vector<int32_t>& found) {
        if (size_t(slot) + ahead < bodies.count) prefetch(&bodies[size_t(slot) + ahead].position);
        const double x = bodies[slot].position[0], z = bodies[slot].position[2];
        if (!((x >= low[0]) & (x <= high[0]) & (z >= low[1]) & (z <= high[1]))) return;
        const auto is_near = [&](const Point& point) {
            return (x - point[0]) * (x - point[0]) + (z - point[2]) * (z - point[2]) <= radius * radius;
        };
        if (std::any_of(points.begin(), points.end(), is_near) && bodies[slot].alive) found.push_back(slot);
    });
}

// Those near a noise who take its source for an enemy; or all of them, for a source of -1.
auto listeners_near(const Relations& relations, Roster& roster, Bytes bytes, Point point, double radius, int32_t source,
                    int threads) {
    const Bodies bodies = bodies_in(bytes);
    if (source >= 0 && size_t(source) >= bodies.count) throw std::out_of_range("no such agent");
    return to_array(agents_near(roster, bodies, {point}, radius, threads, [&](const Roster::Run& run) {
        return source < 0 || relations.takes_for_enemy(run.team, bodies[source]);
    }));
}

// Those near any of some points who are a team's friends, and have yet to detect anyone. One that has detected an enemy
// has nothing to gain from a shout, and in a battle that is nearly everyone.
auto unaware_friends_near(const Relations& relations, Roster& roster, Bytes bytes, Bytes memory_bytes, Points points,
                          double radius, int16_t team, int threads) {
    const Bodies bodies = bodies_in(bytes);
    const Memory* memories = rows_in<Memory>(memory_bytes, bodies);
    std::vector<Point> places(points.shape(0));
    for (size_t row = 0; row < places.size(); ++row) places[row] = {points(row, 0), points(row, 1), points(row, 2)};
    std::vector<int32_t> slots = agents_near(roster, bodies, places, radius, threads, [&](const Roster::Run& run) {
        return relations.between(run.team, team) == Relation::friendly;
    });
    const auto is_aware = [&](int32_t slot) { return memories[slot].focus.awareness >= 1; };
    slots.erase(std::remove_if(slots.begin(), slots.end(), is_aware), slots.end());
    return to_array(slots);
}

// A copy of the bytes of each one's focus, as it would shout it: of an unknown source, if its target has gone.
auto news_of(Bytes bytes, Bytes memory_bytes, Integers slots) {
    const Bodies bodies = bodies_in(bytes, slots, slots);
    const Memory* memories = rows_in<Memory>(memory_bytes, bodies);
    std::vector<Track> news;
    for (size_t row = 0; row < slots.size(); ++row) {
        Track& track = news.emplace_back(memories[slots[row]].focus);
        if (!track.living_target(bodies)) track.target = 0, track.target_id = unknown_source, track.marked = 0;
    }
    return to_bytes(news);
}

// Tells each of `slots` the `news_of` the caller that its row of `sounds` names. Allies of another team take up only
// the quarrels that are theirs too. Returns the slots and sounds of those who heeded it, and its targets, ids and
// places.
auto take_shouts(const Relations& relations, Bytes bytes, Bytes memory_bytes, ExtraTracks& extra, Integers callers,
                 Bytes news_bytes, Integers sounds, Integers slots, float most_suspicion, double now) {
    const Bodies bodies = bodies_in(bytes, slots, slots);
    Memory* memories = rows_in<Memory>(memory_bytes, bodies);
    const auto [news, count] = records_in<Track>(news_bytes);
    bodies_in(bytes, callers, callers), callers.require(count), sounds.require(slots.size());
    extra.cover(bodies.count);
    std::vector<int32_t> heeding, heeded, targets, ids;
    std::vector<double> places;
    for (size_t row = 0; row < slots.size(); ++row) {
        const int32_t slot = slots[row], sound = sounds[row];
        if (size_t(sound) >= count || size_t(news[sound].target) >= bodies.count)
            throw std::out_of_range("no such agent");
        const Track& told = news[sound];
        const int16_t team = bodies[slot].team;
        const bool concerned = team == bodies[callers[sound]].team || told.target_id < 0 ||
                               relations.between(team, bodies[told.target].team) == Relation::hostile;
        if (slot == callers[sound] || !concerned) continue;
        const Report report{told.last_known, told.target, told.target_id, 0, told.awareness, false, false, told.marked};
        take_report(memories[slot], extra.lists[slot], report, most_suspicion, now);
        heeding.push_back(slot), heeded.push_back(sound), targets.push_back(told.target), ids.push_back(told.target_id);
        places.insert(places.end(), told.last_known, told.last_known + 3);
    }
    return tuple_of(to_array(heeding), to_array(heeded), to_array(targets), to_array(ids), to_array<3>(places));
}

// What each of the hurt puts its pain down to: the living enemy that did it, however disguised, or else its own place.
// Returns the places, and targets for `take_reports`.
auto blame_for_pain(const Relations& relations, Bytes bytes, Integers slots, Integers sources, Integers source_ids) {
    const Bodies bodies = bodies_in(bytes, slots, sources);
    source_ids.require(slots.size());
    Output<double, 3> places(slots.size());
    Output<int32_t, 3> targets(slots.size());
    for (size_t row = 0; row < slots.size(); ++row) {
        const Body &hurt = bodies[slots[row]], *source = bodies.find(sources[row], source_ids[row]);
        const bool blamed = source && source->alive &&
                            (relations.between(hurt.team, source->team) == Relation::hostile ||
                             relations.takes_for_enemy(hurt.team, *source));
        std::copy_n(blamed ? source->position : hurt.position, 3, places.row(row));
        int32_t* target = targets.row(row);
        target[0] = blamed ? sources[row] : 0, target[1] = blamed ? source->id : unknown_source;
        target[2] = blamed ? source->team + 1 : 0;
    }
    return tuple_of(places.release(), targets.release());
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
        parallel_for(heard.size(), 1, threads, [&](size_t sound) {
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
    module.def("listeners_near", listeners_near);
    module.def("unaware_friends_near", unaware_friends_near);
    module.def("blame_for_pain", blame_for_pain);
    module.def("news_of", news_of);
    module.def("take_shouts", take_shouts);
    module.def("take_reports", take_reports);
}

}  // namespace navai
