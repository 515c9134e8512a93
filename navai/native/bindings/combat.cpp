#include "bindings/records.h"
#include "combat/footprints.h"
#include "combat/rays.h"
#include "senses/vision.h"
#include "support/parallel.h"
#include "support/portable.h"

namespace navai {
namespace {

// Casts shots along unit directions. Each passes through one team's friends and one agent's id, where -1 means none.
// Returns, with a row for each impact: its shot, distance, normal, triangle, prism and agent's slot. Without `every`,
// each shot has one row, whose distance is infinite for a miss.
auto cast_shots(const Scene& scene, const Relations& relations, Roster& roster, Bytes bytes,
                std::array<float, 3> stance_heights, Points origins, Points directions, Input<double> reaches,
                Input<double> radii, Input<int32_t> spared_teams, Input<int32_t> spared_ids, uint8_t kinds, bool every,
                int threads) {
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
        const Targets targets(scene, relations, kinds, roster.of(bodies), bodies, stance_heights, flights, threads);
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
    return tuple_of(to_array(shots), distances.release(), normals.release(), triangles.release(), prisms.release(),
                    slots.release());
}

constexpr int head = 0, chest = 1;

// For each pair, 1 if nothing solid lies between the shooter's eye and the target's chest, plus 2 for its head, which
// is tried only if the chest is hidden or `both` is set. Given a range, it is 0 beyond that, or if either is dead.
nb::any clear_shots(const Scene& scene, Bytes bytes, Integers shooters, Integers targets, Bytes anatomy,
                    std::optional<double> range, bool both, int threads) {
    const Bodies bodies = bodies_in(bytes, shooters, targets);
    const auto shape = settings_in<Anatomy>(anatomy);
    const Origin& origin = scene.level->origin;
    return answer_each(shooters, 256, threads, [&](size_t row) {
        const Body &shooter = bodies[shooters[row]], &target = bodies[targets[row]];
        if (range && !(shooter.alive && target.alive && shooter.distance_to(target.position) <= *range))
            return uint8_t(0);
        const auto reaches = [&](int part) {
            return scene.clear(shape.point(origin, shooter, head), shape.point(origin, target, part), blocks_bodies);
        };
        const bool open = reaches(chest);
        return uint8_t(open + 2 * ((both || !open) && reaches(head)));
    });
}

// For each pair that is `wanted`: whether the bodies are within reach, with nothing solid between their chests.
nb::any in_contact(const Scene& scene, Bytes bytes, Integers slots, Integers others, Bytes anatomy, Numbers reaches,
                   Integers wanted, int threads) {
    const Bodies bodies = bodies_in(bytes, slots, others);
    const auto shape = settings_in<Anatomy>(anatomy);
    const Origin& origin = scene.level->origin;
    reaches.require(slots.size()), wanted.require(slots.size());
    return answer_each(slots, 2048, threads, [&](size_t row) {
        if (!wanted[row]) return false;
        const Body &body = bodies[slots[row]], &other = bodies[others[row]];
        const double x = other.position[0] - body.position[0], z = other.position[2] - body.position[2];
        const double apart = std::sqrt(x * x + z * z) - body.radius - other.radius;
        const double rise = other.position[1] - body.position[1],
                     over = std::max(rise - body.height, -rise - other.height);
        const bool near = body.altitude > 0 || other.altitude > 0
                              ? portable::hypot(std::max(apart, 0.0), std::max(over, 0.0)) <= reaches[row]
                              : apart <= reaches[row] && std::abs(rise) <= 0.75f * body.height;
        return near && scene.clear(shape.point(origin, body, chest), shape.point(origin, other, chest), blocks_bodies);
    });
}

// A row for each box and living agent whose body may reach into it: the box's number, and the agent's row in `slots`.
// With no `slots` it tries everybody, and gives their slots. With `from_ground`, one that hovers reaches down to that.
auto bodies_in_boxes(Bytes bytes, std::optional<Slots> slots, Points lows, Points highs, bool from_ground,
                     int threads) {
    const Bodies bodies = slots ? bodies_in(bytes, *slots) : bodies_in(bytes);
    std::vector<Box> boxes(common_length(lows, highs));
    std::vector<int32_t> pairs;
    if (!boxes.empty()) {
        nb::gil_scoped_release released;
        const Origin origin{lows(0, 0), lows(0, 1), lows(0, 2)};
        for (size_t row = 0; row < boxes.size(); ++row)
            boxes[row] = {local_point(origin, lows, row), local_point(origin, highs, row)};
        const BoxTree tree(boxes);
        const Footprints footprints(boxes);
        const size_t count = slots ? slots->shape(0) : bodies.count;
        pairs = parallel_collect<int32_t>(count, 2048, threads, [&](size_t row, std::vector<int32_t>& found) {
            const Body& body = bodies[slots ? size_t((*slots)(row)) : row];
            if (!body.alive) return;
            const Vec3 feet = origin.to_local(body.position), side{body.radius, 0, body.radius};
            const Box own{(from_ground ? body.ground(origin) : feet) - side, feet + side + Vec3{0, body.height, 0}};
            if (!footprints.may_touch(own)) return;
            tree.overlapping(own, [&](int32_t index) { found.insert(found.end(), {index, int32_t(row)}); });
        });
    }
    return to_array<2>(pairs);
}

// Takes from each agent the sum of its `amounts`. Returns the last row of each that is left with none, in order of
// slot.
auto take_health(Bytes health_bytes, Integers slots, Numbers amounts) -> OrNone<Array<int32_t>> {
    const auto [health, count] = records_in<double>(health_bytes);
    amounts.require(slots.size());
    std::vector<std::pair<int32_t, int32_t>> hits;  // Slots and rows.
    for (size_t row = 0; row < slots.size(); ++row) {
        if (size_t(slots[row]) >= count) throw std::out_of_range("no such agent");
        hits.emplace_back(slots[row], int32_t(row));
    }
    std::sort(hits.begin(), hits.end());
    std::vector<int32_t> fatal;
    double sum = 0;
    for (size_t index = 0; index < hits.size(); ++index) {
        const auto [slot, row] = hits[index];
        sum += amounts[row];
        if (index + 1 < hits.size() && hits[index + 1].first == slot) continue;
        health[slot] = std::max(health[slot] - sum, 0.0), sum = 0;
        if (health[slot] == 0) fatal.push_back(row);
    }
    if (fatal.empty()) return nb::none();
    return to_array(fatal);
}

// The point at a share of each agent's height, in its present stance.
auto body_points(Bytes bytes, Integers slots, std::array<double, 3> stance_heights, Numbers shares) {
    const Bodies bodies = bodies_in(bytes, slots, slots);
    shares.require(slots.size());
    Output<double, 3> points(slots.size());
    for (size_t row = 0; row < slots.size(); ++row) {
        const Body& body = bodies[slots[row]];
        std::copy_n(body.position, 3, points.row(row));
        points.row(row)[1] += body.height * stance_heights.at(body.stance) * shares[row];
    }
    return points.release();
}

struct Trigger {
    double next_shot_at, held_until;
};

// Holds the trigger of each that is `able` until a time, and returns how many shots fall due now.
// Shots fall on turns. While the trigger is held, counting from when each was due keeps the rate exact.
nb::any pull_triggers(Bytes bytes, Integers slots, Integers able, double rate, double now, double rounding,
                      Numbers until) {
    const std::pair<Trigger*, size_t> triggers = records_in<Trigger>(bytes);
    able.require(slots.size()), until.require(slots.size());
    for (size_t row = 0; row < slots.size(); ++row)
        if (size_t(slots[row]) >= triggers.second) throw std::out_of_range("no such agent");
    return answer_each(slots, 4096, 1, [&](size_t row) {
        if (!able[row]) return int32_t(0);
        Trigger& trigger = triggers.first[slots[row]];
        const double due = trigger.held_until > now ? trigger.next_shot_at : std::max(trigger.next_shot_at, now);
        const double count = std::clamp(std::floor((now + rounding - due) * rate) + 1, 0.0, 1e6);
        trigger = {due + count / rate, until[row]};
        return int32_t(count);
    });
}

}  // namespace

void bind_combat(nb::module_& module) {
    module.def("cast_shots", cast_shots);
    module.def("clear_shots", clear_shots, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
               nb::arg(), nb::arg());
    module.def("bodies_in_boxes", bodies_in_boxes, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
               nb::arg("from_ground") = false, nb::arg("threads") = 1);
    module.def("take_health", take_health);
    module.def("body_points", body_points);
    module.def("in_contact", in_contact);
    module.def("pull_triggers", pull_triggers);
}

}  // namespace navai
