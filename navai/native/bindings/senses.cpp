#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include <map>

#include <cstring>

#include "bindings/records.h"
#include "senses/choice.h"
#include "senses/meters.h"
#include "senses/neighbours.h"
#include "senses/visible_ground.h"
#include "support/collect.h"
#include "support/prefetch.h"

namespace navai {
namespace {

constexpr size_t vision_length = sizeof(Vision) / sizeof(float);

nb::list track_fields() {
    nb::list fields;
#define FIELD(name, format) NAVAI_FIELD(fields, Track, name, format)
    FIELD(last_known, "3f8"), FIELD(target, "i4"), FIELD(target_id, "i4"), FIELD(awareness, "f4"),
        FIELD(unseen_for, "f4");
    FIELD(visible, "i4"), FIELD(clear_rays, "i4"), FIELD(distance, "f4");
    FIELD(heard_at, "f8"), FIELD(heard, "i1"), FIELD(ally_is_nearer, "i1"), FIELD(marked, "i2");
#undef FIELD
    return fields;
}

// One behaviour's observers, and all that they sense with. Python keeps what it refers to alive, and unchanged.
class Watch {
    const Slots slots_;
    const Anatomy shape_;
    const Vision eyes_;
    const Hearing ears_;
    const Bodies bodies_;
    const std::pair<Clue*, size_t> clues_;
    std::optional<TargetGrid> clue_grid_;

public:
    Senses senses;

    Watch(const Scene& scene, const Relations& relations, const Acoustics& acoustics, Bytes bytes, Bytes memory_bytes,
          ExtraTracks& extra, Bytes clue_bytes, Slots slots, Bytes anatomy, Bytes vision, Bytes hearing, double now)
        : slots_(slots),
          shape_(settings_in<Anatomy>(anatomy)),
          eyes_(settings_in<Vision>(vision)),
          ears_(settings_in<Hearing>(hearing)),
          bodies_(bodies_in(bytes, slots)),
          clues_(records_in<Clue>(clue_bytes)),
          senses{scene, relations,    acoustics,     shape_,
                 eyes_, ears_,        bodies_,       rows_in<Memory>(memory_bytes, bodies_),
                 extra, clues_.first, clues_.second, now} {
        extra.cover(bodies_.count);
        constexpr size_t few = 8;
        if (slots.shape(0) > few && clues_.second > few) senses.clue_grid = &clue_grid_.emplace(senses.grid_of_clues());
    }

    // Calls `visit(row, targets, list)` for each observer, and returns the list.
    template <class Item, class Visit>
    std::vector<Item> collect(Roster& roster, int threads, Visit visit) const {
        nb::gil_scoped_release released;
        // A few teams have a grid each, of their enemies alone. More than that share one, of any of theirs.
        constexpr size_t most_grids = 4, ahead = 8;
        const size_t count = slots_.shape(0);
        const std::vector<int16_t> teams = roster.of(bodies_).teams_of(slots_.data(), count);
        const bool shared = teams.size() > most_grids;
        const float reach = senses.reach({true, true, true});
        std::map<int16_t, TargetGrid> targets;
        for (const int16_t team : shared ? std::vector{no_team} : teams) {
            const Hostility hostility(senses.relations, shared ? teams : std::vector{team});
            senses.watch_feet(
                targets.try_emplace(team, senses.scene.level->origin, hostility, roster, bodies_, reach, threads)
                    .first->second);
        }
        return parallel_collect<Item>(count, 64, threads, [&](size_t row, std::vector<Item>& list) {
            if (row + ahead < count) fetch(slots_(row + ahead));
            visit(row, targets.at(shared ? no_team : bodies_[slots_(row)].team), list);
        });
    }

private:
    void fetch(int32_t slot) const {
        const Memory& memory = senses.memories[slot];
        prefetch(&bodies_[slot].position), prefetch(&bodies_[slot].facing), prefetch(&bodies_[slot].team);
        prefetch(&memory.focus.target_id), prefetch(&memory.sensed_at), prefetch(&memory.pitch);
        for (const Track& track : memory.tracks) prefetch(&track.target_id);
    }
};

// Returns a row for each piece of `News`: the observer's slot, the track's target and its id, and the kind.
// Given `clear`, the names of some of the `sight_lines`, it sees along those alone.
auto sense(const Scene& scene, const Relations& relations, const Acoustics& acoustics, Bytes bytes, Bytes memory_bytes,
           ExtraTracks& extra, Bytes clue_bytes, Slots slots, Bytes anatomy, Bytes vision, Bytes hearing, double now,
           Roster& roster, int threads, std::optional<Input<int32_t, 3>> clear) {
    Watch watch(scene, relations, acoustics, bytes, memory_bytes, extra, clue_bytes, slots, anatomy, vision, hearing,
                now);
    std::vector<LineName> names(clear ? clear->shape(0) : 0);
    for (size_t row = 0; row < names.size(); ++row) names[row] = {(*clear)(row, 0), (*clear)(row, 1), (*clear)(row, 2)};
    const ClearLines lines(std::move(names));
    if (clear) watch.senses.clear_lines = &lines;
    return to_array<4>(watch.collect<int32_t>(roster, threads, [&](size_t row, const TargetGrid& targets, auto& rows) {
        for (const auto& [target, id, kind] : watch.senses.sense(slots(row), targets))
            rows.insert(rows.end(), {slots(row), target, id, kind});
    }));
}

// The lines that `sense` may want and the scene leaves clear: their names, and their ends with their observers' rows.
auto sight_lines(const Scene& scene, const Relations& relations, const Acoustics& acoustics, Bytes bytes,
                 Bytes memory_bytes, ExtraTracks& extra, Bytes clue_bytes, Slots slots, Bytes anatomy, Bytes vision,
                 Bytes hearing, double now, Roster& roster, int threads) {
    const Watch watch(scene, relations, acoustics, bytes, memory_bytes, extra, clue_bytes, slots, anatomy, vision,
                      hearing, now);
    const auto lines = watch.collect<std::pair<size_t, SightLine>>(
        roster, threads, [&](size_t row, const TargetGrid& targets, auto& list) {
            for (const SightLine& line : watch.senses.sight_lines(slots(row), targets)) list.emplace_back(row, line);
        });
    std::vector<int32_t> names;
    Shapes<2> ends;
    for (const auto& [row, line] : lines) {
        names.insert(names.end(), line.name.begin(), line.name.end());
        ends.add(scene.level->origin, row, {line.from, line.to});
    }
    return tuple_of(to_array<3>(names), ends.release());
}

// The `wanted` bits of each pair's `SightCheck`s. Only the rays in `allowed` can be clear.
nb::any sight_checks(const Scene& scene, Bytes bytes, Bytes memory_bytes, Integers observers, Integers targets,
                     Bytes anatomy, Bytes vision, uint8_t wanted, Integers allowed, int threads) {
    const Bodies bodies = bodies_in(bytes, observers, targets);
    const Memory* memories = rows_in<Memory>(memory_bytes, bodies);
    const auto shape = settings_in<Anatomy>(anatomy);
    const auto eyes = settings_in<Vision>(vision);
    allowed.require(observers.size());
    return answer_each(observers, 64, threads, [&](size_t row) {
        const int32_t observer = observers[row], target = targets[row];
        const Eye eye(scene, shape, bodies, bodies[observer], memories[observer]);
        return check_sight(scene, shape, eyes, bodies[observer], eye, bodies[target], memories[target].dimness, wanted,
                           uint8_t(allowed[row]));
    });
}

// The same for an agent of some height who would stand at each place.
auto place_checks(const Scene& scene, Bytes bytes, Bytes memory_bytes, Slots observers, Points places, float height,
                  Bytes anatomy, Bytes vision, uint8_t wanted, Integers allowed, int threads) {
    const Bodies bodies = bodies_in(bytes, observers);
    const Memory* memories = rows_in<Memory>(memory_bytes, bodies);
    const auto shape = settings_in<Anatomy>(anatomy);
    const auto eyes = settings_in<Vision>(vision);
    Output<uint8_t> bits(common_length(observers, places));
    allowed.require(observers.shape(0));
    {
        nb::gil_scoped_release released;
        parallel_for(observers.shape(0), 64, threads, [&](size_t row) {
            const Body& observer = bodies[observers(row)];
            Body target{};
            std::copy_n(&places(row, 0), 3, target.position), target.height = height, target.stance = 1;
            const Eye eye(scene, shape, bodies, observer, memories[observers(row)]);
            bits[row] = check_sight(scene, shape, eyes, observer, eye, target, 0, wanted, uint8_t(allowed[row]));
        });
    }
    return bits.release();
}

// The lowest and highest angles of one agent's gaze, in radians up.
std::pair<float, float> gaze(const Scene& scene, Bytes bytes, Bytes memory_bytes, Integers slot, Bytes anatomy) {
    if (!slot.is_one()) throw std::invalid_argument("it takes one agent");
    const Bodies bodies = bodies_in(bytes, slot, slot);
    const auto shape = settings_in<Anatomy>(anatomy);
    const auto [lowest, highest] =
        Eye(scene, shape, bodies, bodies[slot[0]], rows_in<Memory>(memory_bytes, bodies)[slot[0]]).gaze();
    return {lowest, highest};
}

// Triangles and the observers' rows, then the same for the outline's segments. `visions` has a row for each observer.
auto visible_ground(const Scene& scene, const Surface& surface, Bytes bytes, Bytes memory_bytes, Slots observers,
                    Bytes anatomy, Input<float, vision_length> visions, float height, uint8_t stance, int threads) {
    const Bodies bodies = bodies_in(bytes, observers);
    const Memory* memories = rows_in<Memory>(memory_bytes, bodies);
    if (stance >= stance_count) throw std::invalid_argument("no such stance");
    Shapes<3> triangles;
    Shapes<2> outline;
    {
        nb::gil_scoped_release released;
        const auto shape = settings_in<Anatomy>(anatomy);
        Body target{};
        target.height = height, target.stance = stance;
        std::vector<VisibleGround> grounds(common_length(observers, visions));
        parallel_for(grounds.size(), 2, threads, [&](size_t row) {
            Vision eyes;
            std::memcpy(&eyes, &visions(row, 0), sizeof eyes);
            const int32_t slot = observers(row);
            const Eye eye(scene, shape, bodies, bodies[slot], memories[slot]);
            grounds[row] = find_visible_ground(scene, surface, shape, eyes, bodies[slot], eye, target);
        });
        for (size_t row = 0; row < grounds.size(); ++row) {
            for (const auto& [a, b, c] : grounds[row].triangles) triangles.add(scene.level->origin, row, {a, b, c});
            for (const auto& ends : grounds[row].outline) outline.add(scene.level->origin, row, ends);
        }
    }
    return tuple_of(triangles.release(), outline.release());
}

nb::any nearest_enemies(const Scene& scene, const Relations& relations, Proximity& proximity, Bytes bytes,
                        Integers slots, int threads) {
    const Bodies bodies = bodies_in(bytes, slots, slots);
    const Origin& origin = scene.level->origin;
    std::vector<const Neighbourhood*> trees(slots.size());
    const auto enemies = [&](size_t row) { return Among{nullptr, bodies.count, &relations, bodies[slots[row]].team}; };
    for (size_t row = 0; row < trees.size(); ++row)
        trees[row] = proximity.tree_for(origin, bodies, enemies(row), trees.size());
    return answer_each(slots, 512, threads, [&](size_t row) {
        int32_t found;
        NearestFew nearest(infinity, 1, &found, trees.size() <= Proximity::few);
        offer_near(origin, bodies, enemies(row), trees[row], slots[row], nearest);
        return found;
    });
}

// The slot of each one's enemy, or -1. With `keep`, its choice is written back.
nb::any choose(const Scene& scene, const Relations& relations, std::map<int16_t, const FilteredGraph*> graphs,
               Bytes bytes, Bytes memory_bytes, ExtraTracks& extra, Bytes choice_bytes, Integers slots,
               Numbers weapon_ranges, Bytes anatomy, double now, bool keep, int threads) {
    const Bodies bodies = bodies_in(bytes, slots, slots);
    const auto [choices, count] = records_in<Choice>(choice_bytes);
    if (count < bodies.count) throw std::invalid_argument("each agent needs a choice");
    for (const auto& [filter, graph] : graphs)
        if (!graph) throw std::invalid_argument("a graph is missing");
    weapon_ranges.require(slots.size());
    const auto shape = settings_in<Anatomy>(anatomy);
    std::vector<Chooser> choosers(slots.size());
    for (size_t row = 0; row < slots.size(); ++row)
        choosers[row] = {slots[row], float(weapon_ranges[row]), choices[slots[row]]};
    extra.cover(bodies.count);
    choose_enemies({scene, relations, graphs, shape, bodies, rows_in<Memory>(memory_bytes, bodies), extra, now},
                   choosers, threads);
    if (keep)
        for (const Chooser& chooser : choosers) choices[chooser.slot] = chooser.choice;
    return answer_each(slots, 4096, 1,
                       [&](size_t row) { return choosers[row].choice.enemy_id ? choosers[row].choice.enemy : -1; });
}

// Whether the agent that each has in mind is still there and alive; with `in_sight`, and was seen when it last looked.
nb::any have_targets(Bytes bytes, Bytes memory_bytes, Integers slots, bool in_sight, int threads) {
    const Bodies bodies = bodies_in(bytes, slots, slots);
    const Memory* memories = rows_in<Memory>(memory_bytes, bodies);
    return answer_each(slots, 512, threads, [&](size_t row) {
        const Track& focus = memories[slots[row]].focus;
        return focus.living_target(bodies) && (focus.visible || !in_sight);
    });
}

nb::any just_sensed(Bytes bytes, Bytes memory_bytes, Integers slots, int threads) {
    const Memory* memories = rows_in<Memory>(memory_bytes, bodies_in(bytes, slots, slots));
    return answer_each(slots, 512, threads, [&](size_t row) { return memories[slots[row]].just_sensed(); });
}

void forget_extra(ExtraTracks& extra, Integers slots) {
    for (size_t row = 0; row < slots.size(); ++row)
        if (size_t(slots[row]) < extra.lists.size()) extra.lists[slots[row]] = std::vector<Track>();
}

// Has one team's members forget whom of another they had marked.
void unmark(ExtraTracks& extra, Bytes bytes, Bytes memory_bytes, int16_t team, int16_t other) {
    const Bodies bodies = bodies_in(bytes);
    Memory* memories = rows_in<Memory>(memory_bytes, bodies);
    extra.cover(bodies.count);
    const auto clear = [&](Track& track) { track.marked = track.marked == other + 1 ? 0 : track.marked; };
    for (size_t slot = 0; slot < bodies.count; ++slot)
        if (bodies[slot].team == team)
            Tracks(memories[slot], extra.lists[slot]).for_each(clear), clear(memories[slot].focus);
}

// For each pair of teams, the `Relation` of the first to the second.
nb::any relations_between(const Relations& relations, Integers teams, Integers others) {
    others.require(teams.size());
    return answer_each(teams, 4096, 1, [&](size_t row) { return uint8_t(relations.between(teams[row], others[row])); });
}

void set_relation(Relations& relations, int16_t team, int16_t other, uint8_t relation) {
    if (team < 0 || other < 0 || relation > uint8_t(Relation::friendly))
        throw std::invalid_argument("no such relation");
    relations.set(team, other, Relation(relation));
}

// Copies each one's track for an id into its row of `found`, which is left alone where there is none.
void find_tracks(ExtraTracks& extra, Bytes memory_bytes, Slots slots, Integers ids, Bytes found) {
    const auto [memories, count] = records_in<Memory>(memory_bytes);
    const auto [tracks, rows] = records_in<Track>(found);
    if (rows != slots.shape(0)) throw std::invalid_argument("arrays differ in length");
    ids.require(rows), extra.cover(count);
    for (size_t row = 0; row < rows; ++row) {
        if (size_t(slots(row)) >= count) throw std::out_of_range("no such agent");
        const Track* track = Tracks(memories[slots(row)], extra.lists[slots(row)]).find(ids[row]);
        if (track && track->target_id) tracks[row] = *track;
    }
}

// Each track's observer, and the bytes of them all.
auto save_extra(const ExtraTracks& extra) {
    std::vector<int32_t> owners;
    for (size_t slot = 0; slot < extra.lists.size(); ++slot)
        owners.insert(owners.end(), extra.lists[slot].size(), int32_t(slot));
    Output<uint8_t> bytes(owners.size() * sizeof(Track));
    uint8_t* next = bytes.row(0);
    for (const std::vector<Track>& list : extra.lists)
        next = std::copy_n(reinterpret_cast<const uint8_t*>(list.data()), list.size() * sizeof(Track), next);
    return tuple_of(to_array(owners), bytes.release());
}

void load_extra(ExtraTracks& extra, Slots owners, Bytes bytes, size_t slots) {
    const auto [tracks, count] = records_in<Track>(bytes);
    if (count != owners.shape(0)) throw std::invalid_argument("arrays differ in length");
    extra.lists.assign(slots, {});
    for (size_t row = 0; row < count; ++row) {
        if (size_t(owners(row)) >= slots) throw std::invalid_argument("a track has no observer");
        std::vector<Track>& list = extra.lists[owners(row)];
        if (!tracks[row].target_id || (!list.empty() && list.back().target_id >= tracks[row].target_id))
            throw std::invalid_argument("the tracks are out of order");
        list.push_back(tracks[row]);
    }
}

// `most` slots for each row, padded with -1. Without `listed`, everybody counts.
auto neighbours(const Scene& scene, Proximity& proximity, Bytes bytes, Slots slots, std::optional<Slots> listed,
                float radius, size_t most, int threads) {
    const Bodies bodies = bodies_in(bytes, slots);
    if (listed) bodies_in(bytes, *listed);
    if (!most || most > NearestFew::limit) throw std::invalid_argument("too many or too few neighbours");
    const Origin& origin = scene.level->origin;
    const Among among = listed ? Among{listed->data(), listed->shape(0)} : Among{nullptr, bodies.count};
    const size_t askers = slots.shape(0);
    const Neighbourhood* tree = listed ? nullptr : proximity.tree_for(origin, bodies, among, askers);
    Output<int32_t> found(askers * most);
    {
        nb::gil_scoped_release released;
        std::optional<Neighbourhood> of_listed;
        if (listed && askers > Proximity::few) tree = &of_listed.emplace(origin, bodies, among);
        parallel_for(askers, 256, threads, [&](size_t row) {
            NearestFew nearest(radius, most, &found[row * most], askers <= Proximity::few);
            offer_near(origin, bodies, among, tree, slots(row), nearest);
        });
    }
    return found.release();
}

}  // namespace

void bind_senses(nb::module_& module) {
    static_assert(sizeof(Memory) == (1 + tracks_in_memory) * sizeof(Track) + 6 * sizeof(double) + 2 * sizeof(float));
    module.attr("TRACK_FIELDS") = track_fields();
    module.attr("TRACK_SIZE") = sizeof(Track);
    module.attr("TRACKS_IN_MEMORY") = tracks_in_memory;
    module.attr("VISION_LENGTH") = vision_length;
    nb::class_<ExtraTracks>(module, "ExtraTracks")
        .def(nb::init<>())
        .def("forget", forget_extra)
        .def("unmark", unmark)
        .def("find", find_tracks)
        .def("save", save_extra)
        .def("load", load_extra);
    nb::class_<Relations>(module, "Relations")
        .def(nb::init<>())
        .def("between", relations_between)
        .def("set", set_relation);
    module.def("place_checks", place_checks);
    module.def("sense", sense, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
               nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg("clear") = nb::none());
    module.def("sight_lines", sight_lines);
    module.def("sight_checks", sight_checks);
    module.def("gaze", gaze);
    module.def("have_targets", have_targets);
    module.def("just_sensed", just_sensed);
    nb::class_<Roster>(module, "Roster").def(nb::init<>()).def("forget", &Roster::forget);
    module.def("choose_enemies", choose);
    module.def("visible_ground", visible_ground);
    nb::class_<Proximity>(module, "Proximity").def(nb::init<>()).def("forget", &Proximity::forget);
    module.def("nearest_enemies", nearest_enemies);
    module.attr("NEIGHBOUR_LIMIT") = NearestFew::limit;
    module.def("neighbours", neighbours, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
               nb::arg(), nb::arg());
}

}  // namespace navai
