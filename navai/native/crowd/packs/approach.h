// The velocity that an agent makes for on each step, between its decisions.
#pragma once

#include "crowd/packs/contact.h"

namespace navai::NAVAI_LANES {

constexpr float pacing_time = 0.5f;  // Seconds in which a follower closes the gap to one who is moving.

// Whoever each follows.
struct Leaders {
    Mask found;
    Mask pacing;  // It is on the move, so it is kept pace with from where it is now, not where it was at the last
                  // decision.
    Mask stationed;
    Vec2s mark, velocity;
    Floats radius;
};

NAVAI_INLINE Leaders leaders_of(const Pack& pack, Mask following, Vec2s end) {
    if (!any(following)) return {following, following, following, end, {0.0f, 0.0f}, 0.0f};
    const Others leader = pack.agent(&Body::target, &Body::target_id, following);
    const Mask stationed = leader.found & pack.is(&Body::keeps_station);
    const Vec2s mark = leader[&State::point] + only(stationed, pack[&Body::offset]),
                velocity = leader[&State::velocity];
    const Mask pacing = leader.found & (length_squared(velocity) > slowest_leader * slowest_leader) &
                        (end == pack[&Body::planned_goal]) &
                        (length(end - mark) < pack[&Body::radius] + 0.3f * length(velocity));
    return {leader.found, pacing, stationed, select(pacing, mark, end), velocity, leader[&State::radius]};
}

// As `Walker::stopping_distance`.
NAVAI_INLINE Floats stopping_distance(const Pack& pack, const Leaders& leaders, Vec2s end) {
    const Floats wanted =
        max(pack[&Body::stopping_distance], only(leaders.found, 1.1f * (pack[&Body::radius] + leaders.radius)));
    const Mask stops_short = (wanted > 0.0f) & ~leaders.stationed;
    if (!any(stops_short)) return 0.0f;
    return only(stops_short, max(wanted - length(pack[&Body::planned_goal] - end), 0.0f));
}

// For those who are close behind a leader on the move.
NAVAI_INLINE Vec2s keep_pace(const Pack& pack, const Leaders& leaders, Vec2s to_end, Floats left, Floats closing) {
    const Floats most = length(pack[&Body::preferred]);
    const Vec2s onward = unit(leaders.velocity), wanted = leaders.velocity + to_end * (1 / pacing_time);
    const Vec2s beside = limited(wanted - onward * min(dot(wanted, onward), 0.0f), most);
    const Vec2s towards = to_end * (1.0f / length(to_end));
    const Mask coming = dot(leaders.velocity, towards) < -0.5f * length(leaders.velocity);
    const Vec2s along = only(~coming, leaders.velocity * clamp(1.0f + left / pack[&Body::radius], 0.0f, 1.0f));
    return select(leaders.stationed, beside, limited(along + towards * closing, min(pack[&Body::max_speed], most)));
}

// On the last leg the velocity is worked out afresh each time, to stop on the spot. Those who are there settle.
NAVAI_INLINE Vec2s approach(const Pack& pack, Mask ending, Vec2s usual) {
    const float dt = pack.context.dt;
    const Vec2s end = pack[&Body::end], preferred = pack[&Body::preferred], heading = pack[&Body::heading];
    const Vec2s current = pack[&Body::velocity];
    const Floats radius = pack[&Body::radius], acceleration = pack[&Body::acceleration],
                 top_speed = pack[&Body::max_speed];
    const Mask brakes = pack.is(&Body::brakes);
    const Leaders leaders = leaders_of(pack, ending & (pack[&Body::order] == Order::follow), end);
    const Vec2s to_end = leaders.mark - pack.selves()[&State::point];
    const Floats range = length(to_end), left = range - stopping_distance(pack, leaders, end);
    const Floats room = max(left, 0.0f), preferred_speed = length(preferred);
    const Floats closing = min(sqrt(1.4f * acceleration * room), room / select(leaders.pacing, pacing_time, dt));
    Floats most = closing;
    if (any(leaders.found)) {
        const Mask chasing = leaders.found & pack.is(&Body::complete) & (left > -radius);
        most = most + only(chasing, max(dot(leaders.velocity, heading), 0.0f));
    }
    const Mask straight = (dot(preferred, heading) > 0.999f * preferred_speed) & (range > 0.0f);
    Vec2s velocity = limited(select(straight, to_end * (preferred_speed / range), preferred), min(most, top_speed));
    const Mask paces = leaders.pacing & (left < pacing_time * top_speed) & (leaders.stationed | (range > 0.0f));
    if (any(paces)) velocity = select(paces, keep_pace(pack, leaders, to_end, left, closing), velocity);
    velocity = select(ending & brakes, velocity, usual);

    const Floats speed = length(current);
    const Mask there =
        ending & ~leaders.pacing &
        select(brakes, (left <= 0.05f * radius) & (speed <= 4.0f * acceleration * dt), left <= radius + speed * dt);
    if (!any(there)) return velocity;
    for (int lane : pack.distinct_in(there)) Walker(pack.context, pack.slot[lane]).arrive();
    return select(there & pack.is(&Body::settled), only(~brakes, current), velocity);
}

NAVAI_INLINE Vec2s desired_velocity(const Pack& pack) {
    const Mask ordered = ~pack.is(&Body::escaping), steered = ordered & (pack[&Body::order] == Order::steer);
    const Mask ending = ordered & ~steered & pack.under_way() & pack.is(&Body::on_last_leg);
    const Floats top_speed = pack[&Body::max_speed], grade = pack[&Body::grade];
    Vec2s velocity = pack[&Body::preferred];
    if (any(steered)) {
        SpreadVectors each(velocity);
        for (int lane : lanes_in(steered)) each.set(lane, Origin{}.to_local(pack.at(lane).goal).flat());
        velocity = each.vectors();
    }
    velocity = limited(velocity, top_speed);
    if (any(ending)) velocity = approach(pack, ending, velocity);
    // Its top speed is along the ground, and not as seen from above.
    if (const Mask sloping = grade != 0.0f; any(sloping))
        velocity = select(sloping, limited(velocity, top_speed / sqrt(1.0f + square(grade))), velocity);
    return velocity;
}

// Between two looks at its neighbours, it makes for what the last one allowed.
inline void accelerate(const StepContext& context, const SlotList& list, SlotList& touching, SlotRange upcoming) {
    for (size_t first = 0; first < list.count; first += width) {
        const Pack pack(context, list, first);
        fetch_line(context, upcoming, first, 0);
        const Vec2s desired = desired_velocity(pack), current = pack[&Body::velocity];
        fetch_line(context, upcoming, first, 1);
        const Mask moving = pack.under_way(), free = (pack[&Body::near_count] == 0) | pack.stands_fast();
        const Mask braking = pack.is(&Body::on_last_leg) & moving &
                             (length_squared(desired) < 0.99f * length_squared(pack[&Body::preferred]));
        const Floats until_contact = pack[&Body::until_contact] - context.dt;
        const Mask looks = ~free & ((until_contact < 1e-4f) | braking);
        const Vec2s wanted = select(free, desired, pack[&Body::wanted]),
                    intent = select(free | looks, desired, pack[&Body::intent]);
        const Vec2s change = limited(wanted - current, pack[&Body::acceleration] * context.dt);
        if (any(free)) {
            const Ints rank = only(moving, own_rank(pack));
            const Ints authority = select(free, rank, pack[&Body::authority]);
            pack.set_where(free, &Body::rank, rank), pack.set(&Body::authority, authority);
            pack.set(&Body::wanted, wanted);
        }
        pack.set(&Body::intent, intent);
        pack.set(&Body::velocity, select(looks, current, current + change));
        pack.set(&Body::until_contact, select(looks, contact_interval, only(~free, until_contact)));
        pack.add_to(touching, looks);
    }
}

}  // namespace navai::NAVAI_LANES
