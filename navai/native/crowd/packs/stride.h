// The end of an agent's step: it moves at the velocity that it has chosen, and turns.
#pragma once

#include "crowd/packs/pack.h"

namespace navai::NAVAI_LANES {

// One that has turned back several times in a moment stands still for a little, as a person does in such a dance.
NAVAI_INLINE Vec2s steadied(const Pack& pack, Vec2s velocity, Mask moving) {
    constexpr float calming = 2, most_jitter = 2.2f;  // Turns a second, and turns.
    constexpr float slowest = 0.1f;                   // Metres a second.
    const Ints near_count = pack[&Body::near_count];
    const Floats before = pack[&Body::jitter];
    const Mask watched = (near_count != 0) | (before > 0.0f);
    if (!any(watched)) return velocity;
    const Floats jitter = max(before - calming * pack.context.dt, 0.0f), speed_squared = length_squared(velocity);
    const Vec2s swing = pack[&Body::swing];
    const Mask rests = jitter > most_jitter, counts = watched & ~rests & (speed_squared >= slowest * slowest);
    const Mask turns_back = dot(velocity, swing) < 0.0f, on_the_spot = ~moving | (pack[&Body::blocked_for] > 0.15f);
    const Mask crushed = near_count > 4;  // It is by shuffling that a crush comes loose.
    const Floats raised = select(jitter + 1.0f > most_jitter, most_jitter, jitter) + 1.0f;
    pack.set(&Body::jitter, select(counts & turns_back & on_the_spot & ~crushed, raised, jitter));
    // It is renewed only on turning back or on speeding up, or a turn by small steps would never count.
    pack.set(&Body::swing, select(counts & (turns_back | (speed_squared > length_squared(swing))), velocity, swing));
    return only(~rests, velocity);
}

// Most strides are known to end on the same level polygon, and need no look at the mesh.
NAVAI_INLINE void advance(const Pack& pack, Vec2s& point, Vec2s& velocity) {
    const StepContext& context = pack.context;
    const Vec2s next = point + velocity * context.dt;
    const Floats clearance = pack[&Body::clearance], run = length(velocity) * context.dt;
    const Floats edge_gap = pack[&Body::edge_gap] + dot(next - point, pack[&Body::edge_normal]);
    const Mask moves = ~is_zero(velocity);
    const Mask clear = moves & (run < clearance) & (edge_gap >= 0.0f) & (pack[&Body::altitude] <= 0.0f);
    pack.set(&Body::clearance, clearance - only(clear, run));
    pack.set_where(clear, &Body::edge_gap, edge_gap);
    velocity = only(moves, velocity), point = select(clear, next, point);
    pack.set(&Body::velocity, velocity);

    SpreadVectors points(point);
    const Origin origin = context.graphs[0]->surface.origin;
    double unused[3];
    for (unsigned lane = 0, bits = bits_of(clear); lane < width; ++lane) {
        double* const choices[2] = {unused, pack.at(int(lane)).position};
        double* position = choices[bits >> lane & 1];
        position[0] = origin.x + points.x[int(lane)], position[2] = origin.z + points.z[int(lane)];
    }
    const Mask slides = moves & ~clear;
    if (!any(slides)) return;
    for (int lane : lanes_in(slides))
        points.set(lane, pack.distinct >> lane & 1
                             ? Walker(context, pack.slot[lane]).advance(pack.at(lane).velocity.flat())
                             : points.get(lane - 1));
    point = points.vectors(), velocity = pack[&Body::velocity];
}

// It has two clocks. `blocked_for` runs while it hardly moves, and `stalled_for` while it gets no nearer.
NAVAI_INLINE void watch_progress(const Pack& pack, Vec2s point, Mask moving) {
    const Ints order = pack[&Body::order];
    const Floats top_speed = pack[&Body::max_speed];
    const Mask watched =
        moving & ((order == Order::move) | (order == Order::follow)) & pack.is(&Body::has_route) & (top_speed != 0.0f);
    const Mask stuck = pack[&Body::status] == MoveStatus::stuck;
    const Vec2s anchor = pack[&Body::anchor];
    const Mask gone_on =
        watched & (length_squared(point - anchor) > square(min(2.0f * pack[&Body::radius], 0.5f * top_speed)));
    const Floats blocked_for = only(~gone_on, pack[&Body::blocked_for] + only(watched, pack.context.dt));
    pack.set(&Body::anchor, select(gone_on, point, anchor)), pack.set(&Body::blocked_for, blocked_for);
    const CrowdSettings& settings = pack.context.settings;
    for (int lane :
         pack.distinct_in(watched & (stuck | (blocked_for > std::min(settings.replan_after, settings.stuck_after)))))
        Walker(pack.context, pack.slot[lane]).mind_blockage();
}

// Where it turns to as it walks. Among others, or on the heels of a leader, its velocity swings several times a
// second, and its facing follows only the mean. Being driven back does not turn it.
NAVAI_INLINE Vec2s way_ahead(const Pack& pack, Vec2s point, Vec2s velocity, Vec2s facing) {
    constexpr float steadying = 0.3f;         // Seconds.
    constexpr float closing = 8, beside = 3;  // In radii, from the end of a follower's route.
    constexpr float slight = 0.05f;           // Radians that are not worth a turn.
    constexpr size_t few_portals = 8;
    const Vec2s heading = pack[&Body::heading], onward = velocity + heading * (0.25f * pack[&Body::max_speed]);
    Vec2s wanted = onward - heading * min(dot(velocity, heading), 0.0f);
    Mask steadies = pack[&Body::neighbour_count] != 0;
    if (const Mask following = (pack[&Body::order] == Order::follow) & ~pack.is(&Body::keeps_station); any(following)) {
        const Floats radius = pack[&Body::radius];
        Spread<float> lefts(length_squared(pack[&Body::end] - point));
        const Mask near = following & (lefts.floats() <= square(closing * radius));
        for (int lane : lanes_in(near))
            if (pack.context.routes[size_t(pack.slot[lane])].size() > size_t(pack.at(lane).next_portal) + few_portals)
                lefts[lane] = infinity;
        const Floats left = lefts.floats();
        steadies = steadies | (near & (left < infinity));
        if (const Mask at_heel = near & (left < square(beside * radius)); any(at_heel)) {
            const Others leader = pack.agent(&Body::target, &Body::target_id, at_heel);
            wanted = select(leader.found, leader[&State::point] - point, wanted);
        }
    }
    const Floats along = dot(facing, wanted), across = cross(facing, wanted);
    // It turns by a share of the angle, which this is near enough to without a square root.
    const Floats share = std::min(pack.context.dt / steadying, 1.0f) / (along + 0.5f * abs(across));
    wanted = select(along > 0.0f, facing + left_of(facing) * (across * share), wanted);
    return select(steadies, only(~(abs(across) < slight * along), wanted), onward);
}

// Towards what it has been told to look at, or else towards `usual`. Zero leaves it as it is.
NAVAI_INLINE void turn(const Pack& pack, Vec2s point, Vec2s facing, Vec2s usual) {
    Vec2s wanted = usual;
    if (const Ints look = pack[&Body::look]; any(look != Look::ahead)) {
        const Vec2s look_at = pack[&Body::look_at];
        wanted = select((look == Look::direction) | (look == Look::direction_until_ordered), look_at, wanted);
        wanted = select(look == Look::point, look_at - point, wanted);
        if (any(look == Look::agent)) {
            const Others target = pack.agent(&Body::look_target, &Body::look_target_id, look == Look::agent);
            wanted = select(target.found, target[&State::point] - point, wanted);
        }
    }
    Mask turns = length_squared(wanted) >= 1e-8f;
    if (!any(turns)) return;
    const Mask rightwards = cross(facing, wanted) < 0.0f;
    wanted = unit(wanted), turns = turns & ~(facing == wanted);
    const Floats half = min(pack[&Body::turn_rate] * pack.context.dt * (pi / 360), 1.5f);
    const Floats tangent = half * (1.0f + square(half) / 3.0f), scale = 1.0f / (1.0f + square(tangent));
    const Floats cosine = (1.0f - square(tangent)) * scale, sine = 2.0f * tangent * scale;
    const Vec2s furthest = unit(facing * cosine + left_of(facing) * select(rightwards, -sine, sine));
    wanted = select(dot(facing, wanted) < cosine, furthest, wanted);
    pack.set(&Body::facing, select(turns, wanted, facing), only(~turns, pack.height_of(&Body::facing)));
}

inline void stride(const StepContext& context, const SlotList& list, SlotRange upcoming) {
    for (size_t first = 0; first < list.count; first += width) {
        const Pack pack(context, list, first);
        fetch_line(context, upcoming, first, 2);
        const Mask moving = pack.under_way();
        Vec2s point = pack.selves()[&State::point], velocity = steadied(pack, pack[&Body::velocity], moving);
        advance(pack, point, velocity);
        fetch_line(context, upcoming, first, 3);
        watch_progress(pack, point, moving);
        const Vec2s facing = pack[&Body::facing];
        fetch_line(context, upcoming, first, 4);
        turn(pack, point, facing,
             only(moving, way_ahead(pack, point, velocity, facing)));  // Being nudged does not turn it.
    }
}

inline void turn_on_link(const StepContext& context, int32_t slot, Vec2 onward) {
    const int32_t slots[width] = {slot};
    const Pack pack(context, slots, 1);
    turn(pack, pack.selves()[&State::point], pack[&Body::facing], {onward.x, onward.z});
}

}  // namespace navai::NAVAI_LANES
