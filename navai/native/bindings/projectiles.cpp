#include "combat/projectiles.h"

#include "bindings/records.h"
#include "combat/rays.h"
#include "support/portable.h"

namespace navai {
namespace {

// A row of the world's log.
struct Event {
    double value;
    int32_t kind, slot, id, other, other_id, link;
    WorldVector point, normal;
    int32_t name, projectile;
};

Event event_of(const Projectile& shot, int32_t kind) {
    return {0, kind, int32_t(shot.shooter), int32_t(shot.shooter_id), 0, 0, 0, shot.position, {}, 0, int32_t(shot.id)};
}

// The bytes of a shot for each agent, like `pattern`, from its eye. Each one's `direction` is the whole way to its aim,
// and with `past_aim`, its reach counts from there.
auto aim_shots(Bytes bytes, Integers slots, PointRows eyes, PointRows aims, Bytes pattern, bool past_aim) {
    const Bodies bodies = bodies_in(bytes, slots, slots);
    eyes.require(slots.size()), aims.require(slots.size());
    std::vector<Projectile> shots(slots.size(), settings_in<Projectile>(pattern));
    for (size_t row = 0; row < shots.size(); ++row) {
        const Body& body = bodies[slots[row]];
        Projectile& shot = shots[row];
        shot.position = WorldVector::of(eyes[row].data());
        shot.direction = aims[row] == eyes[row] ? WorldVector{body.facing.x, body.facing.y, body.facing.z}
                                                : WorldVector::of(aims[row].data()) - shot.position;
        shot.team = body.team, shot.shooter = slots[row], shot.shooter_id = body.id;
        if (past_aim) shot.reach += shot.direction.length();
    }
    return to_bytes(shots);
}

// Spreads shots evenly over a cone round each one's direction, given three random fractions each.
void scatter_shots(Bytes shot_bytes, double half_angle, PointRows fractions) {
    const auto [shots, count] = records_in<Projectile>(shot_bytes);
    fractions.require(count);
    for (size_t row = 0; row < count; ++row) {
        const auto [share, height, turn] = fractions[row];
        const double y = 2 * height - 1, level = std::sqrt(1 - y * y), bearing = 2 * double(pi) * turn;
        const WorldVector on_sphere{level * portable::cos(bearing), y, level * portable::sin(bearing)};
        shots[row].deflect(half_angle * std::sqrt(share), on_sphere);
    }
}

// Gives shots the ids that follow `last`, which wrap round after `most`.
void number_shots(Bytes shot_bytes, int64_t last, int64_t most) {
    const auto [shots, count] = records_in<Projectile>(shot_bytes);
    for (size_t row = 0; row < count; ++row) shots[row].id = (last + int64_t(row)) % most + 1;
}

// The bytes of an event for each shot, where it is now.
auto shot_events(Bytes shot_bytes, int32_t kind) {
    const auto [shots, count] = records_in<Projectile>(shot_bytes);
    std::vector<Event> events;
    for (size_t row = 0; row < count; ++row) events.push_back(event_of(shots[row], kind));
    return to_bytes(events);
}

// Moves shots by sweeps, so that no wall is too thin: for `dt` seconds or, if that is 0, as far as they reach. Returns
// where each started, whom it hit or -1, whether it stopped, and the normal there.
auto sweep_shots(const Scene& scene, const Relations& relations, Roster& roster, Bytes bytes,
                 std::array<float, 3> stance_heights, Bytes shot_bytes, double dt, int threads) {
    const Bodies bodies = bodies_in(bytes);
    const std::pair<Projectile*, size_t> shots = records_in<Projectile>(shot_bytes);
    const size_t count = shots.second;
    Output<double, 3> starts(count), normals(count);
    Output<int32_t> struck(count);
    Output<bool> stopped(count);
    {
        nb::gil_scoped_release released;
        const auto reach_of = [&](const Projectile& shot) {
            return dt > 0 ? std::min(shot.speed * dt, shot.reach) : shot.reach;
        };
        std::vector<Shot> sweeps(count);
        for (size_t row = 0; row < count; ++row) {
            Projectile& shot = shots.first[row];
            shot.fall(dt / 2);  // Half before and half after keeps it on the true parabola.
            sweeps[row] = {local_point(scene.level->origin, shot.position.array().data()),
                           local_point(Origin{}, shot.direction.array().data()),
                           float(std::min(reach_of(shot), 1e15)),
                           float(shot.size / 2),
                           shot.spared_team(),
                           int32_t(shot.shooter_id)};
        }
        const Targets targets(scene, relations, blocks_bodies, roster.of(bodies), bodies, stance_heights, sweeps,
                              threads);
        parallel_for(count, 64, threads, [&](size_t row) {
            Projectile& shot = shots.first[row];
            const Impact impact = targets.first(sweeps[row]);
            const double flown = std::min(double(impact.distance), reach_of(shot));
            std::copy_n(shot.position.array().data(), 3, starts.row(row));
            struck[row] = impact.slot, stopped[row] = impact.distance < infinity;
            for (int axis = 0; axis < 3; ++axis) normals.row(row)[axis] = stopped[row] ? impact.normal[axis] : 0;
            shot.position = shot.position + shot.direction * flown, shot.reach -= flown;
            shot.fall(dt / 2);
        });
    }
    return tuple_of(starts.release(), struck.release(), stopped.release(), normals.release());
}

// What shots have done to those that they hit, with a row for each.
struct Hits {
    std::vector<int32_t> slots, sources, source_ids;
    std::vector<double> amounts, points;

    void add(const Projectile& shot, int32_t slot) {
        slots.push_back(slot), amounts.push_back(shot.damage);
        sources.push_back(int32_t(shot.shooter)), source_ids.push_back(int32_t(shot.shooter_id));
        points.insert(points.end(), {shot.position.x, shot.position.y, shot.position.z});
    }

    auto arrays() const {
        return tuple_of(to_array(slots), to_array(amounts), to_array(sources), to_array(source_ids),
                        to_array<3>(points));
    }
};

// Acts on what `sweep_shots` found, takes `burnt` seconds from the fuses, and moves the shots that fly on to the front.
// What explodes does its harm by the blast alone, and one that has only run out of range does not explode.
// Returns how many fly on; and, each if there are any, the bytes of the events, the `Hits` and the shots that explode.
auto land_shots(Bytes bytes, Bytes shot_bytes, Integers struck, Integers stopped, PointRows normals, double burnt,
                int32_t impact_kind, int32_t missed_kind) {
    const Bodies bodies = bodies_in(bytes);
    const auto [shots, count] = records_in<Projectile>(shot_bytes);
    struck.require(count), stopped.require(count), normals.require(count);
    std::vector<Event> events, misses;
    std::vector<Projectile> bursts;
    Hits hits;
    size_t flying = 0;
    for (size_t row = 0; row < count; ++row) {
        Projectile shot = shots[row];
        const WorldVector normal = WorldVector::of(normals[row].data());
        int32_t victim = struck[row];
        if (victim >= 0 && size_t(victim) >= bodies.count) throw std::out_of_range("no such agent");
        bool ends = stopped[row], spent = shot.reach <= 1e-3;
        if (ends && shot.strikes_hard(normal)) {
            Event& event = events.emplace_back(event_of(shot, impact_kind));
            event.normal = normal;
            if (victim >= 0) event.other = victim, event.other_id = bodies[victim].id;
        }
        if (shot.fuse > 0) {
            if (ends) shot.bounce_from(normal);
            shot.fuse -= burnt;
            ends = shot.fuse <= 1e-4, spent = false, victim = -1;
        }
        if (!ends && !spent) shots[flying++] = shot;
        else if (ends && shot.blast_radius > 0) bursts.push_back(shot);
        else if (victim >= 0) hits.add(shot, victim);
        else misses.push_back(event_of(shot, missed_kind));
    }
    events.insert(events.end(), misses.begin(), misses.end());
    return tuple_of(flying, events.empty() ? std::nullopt : std::optional(to_bytes(events)),
                    hits.slots.empty() ? std::nullopt : std::optional(hits.arrays()),
                    bursts.empty() ? std::nullopt : std::optional(to_bytes(bursts)));
}

}  // namespace

void bind_projectiles(nb::module_& module) {
    module.attr("PROJECTILE_SKIN") = Projectile::skin;
    module.def("aim_shots", aim_shots);
    module.def("scatter_shots", scatter_shots);
    module.def("number_shots", number_shots);
    module.def("shot_events", shot_events);
    module.def("sweep_shots", sweep_shots);
    module.def("land_shots", land_shots);
}

}  // namespace navai
