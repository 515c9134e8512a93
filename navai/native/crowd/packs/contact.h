// Close quarters. Of any two agents one has right of way. The other must keep out of the way of where the first
// *means* to go, while the first only avoids walking into it. Nobody presses on anybody, so crowds do not compress,
// and since a claim passes on to whoever is in the way of those it moves, the strongest always gets through.
#pragma once

#include "crowd/packs/pack.h"

namespace navai::NAVAI_LANES {

constexpr float easing = 0.13f;  // Seconds in which a gap may be closed.
constexpr float contact_interval = 1.0f / 30;
constexpr float firm_share = 0.9f;    // Of the summed radii: how near one with right of way may come.
constexpr float queue_share = 0.93f;  // How near those going one way come.
constexpr float hard_share = 0.83f;   // How near anyone may come.
constexpr float squeezed_share = 0.3f;
constexpr float furthest_driven_back = 2;  // Metres.
constexpr uint32_t longest_push = 10;      // Agents through whom a shove is passed on.

// In each limit, the velocity along `normal` may be at most `most`, which is infinite in the lanes that it spares.
class Limits {
public:
    NAVAI_INLINE void add(Mask test, Vec2s normal, Floats most) {
        items_[count_] = {normal, select(test, most, infinity)};
        count_ += any(test);
    }

    // Returns the lanes that it has changed.
    NAVAI_INLINE Mask apply(Mask test, Vec2s& velocity) const {
        Vec2s kept = velocity;
        Floats most = 0.0f;
        for (const Limit* limit = items_; limit != items_ + count_; ++limit) {
            const Floats excess = dot(kept, limit->normal) - limit->most;
            kept = kept - only(excess > 0.0f, limit->normal * excess), most = max(most, excess);
        }
        velocity = select(test, kept, velocity);
        return test & (most > 1e-3f);
    }

    // How much of a velocity keeps within them all, and `slack` more, without turning.
    NAVAI_INLINE Floats share_allowed(Vec2s velocity, float slack) const {
        Floats share = 1.0f;
        for (const Limit* limit = items_; limit != items_ + count_; ++limit) {
            const Floats speed = dot(velocity, limit->normal), most = limit->most + slack;
            share = min(share, select(speed > most, most / speed, 1.0f));
        }
        return share;
    }

private:
    struct Limit {
        Vec2s normal;
        Floats most;
    };

    Limit items_[neighbour_limit];
    int count_ = 0;
};

// Priority first; then those who have yet to arrive at all; then size; and then an order that is arbitrary but lasting,
// so that a stand-off has one winner throughout.
NAVAI_INLINE Ints own_rank(const Pack& pack) {
    const Floats radius = pack[&Body::radius];
    const Ints size = Ints(0) - as_bits(radius > 0.6f) - as_bits(radius > 1.2f) - as_bits(radius > 2.4f);
    return (pack[&Body::priority] + 128) << 24 | only(pack[&Body::returns] == 0, Ints(1 << 23)) | size << 21 |
           (pack[&Body::id] * 2654435769u >> 17) << 6 | hop_mask;
}

NAVAI_INLINE Mask is_pushed(Ints authority) { return (authority != 0) & ((authority & hop_mask) < pushed_hops); }

NAVAI_INLINE Floats contact_range(const Pack& pack) {
    return pack[&Body::radius] + 1.5f * easing * max(pack[&Body::max_speed], 2.0f);
}

// Two on one spot part along a line that only they share.
inline Vec2 parting_line(int32_t own_id, int32_t other_id) {
    const uint32_t mixed = (uint32_t(own_id) + uint32_t(other_id)) * uint32_t(own_id ^ other_id) * 2654435769u;
    return unit(Vec2{float(mixed >> 24) - 127.5f, float(mixed >> 16 & 255) - 127.5f}) *
           (own_id < other_id ? 1.0f : -1.0f);
}

class Contact {
public:
    NAVAI_INLINE explicit Contact(const Pack& pack) : pack_(pack) {
        const Rows<State> self = pack.selves();
        point_ = self[&State::point], heading_ = self[&State::heading], goal_key_ = self[&State::goal_key];
        authority_ = self[&State::authority], traits_ = self[&State::traits];
        radius_ = pack[&Body::radius], reach_ = contact_range(pack), priority_ = pack[&Body::priority];
        moving_ = pack.under_way(), squeezes_ = pack.is(&Body::squeezes);
        stands_firm_ = squeezes_ & (pack[&Body::lost_ground] > furthest_driven_back);
        rank_ = only(moving_, own_rank(pack)), pushed_by_ = 0, blocked_for_ = pack[&Body::blocked_for];
        apart_ = aside_ = {0.0f, 0.0f}, hemmed_ = no_lanes();
        hard_rate_ = 1 / (2 * std::max(pack.context.dt, contact_interval));
    }

    // Each one's `intent` holds the velocity that it prefers.
    NAVAI_INLINE void run() {
        const Ints count = pack_[&Body::near_count];
        for (int index = 0; any(Ints(index) < count); ++index) meet(pack_.neighbour(index, count));
        if (any(stands_firm_)) {
            const Vec2s heading = pack_[&Body::heading];
            apart_ = apart_ - only(stands_firm_, heading * min(dot(apart_, heading), 0.0f));
        }
        pack_.set(&Body::blocked_for, blocked_for_);
        pack_.set(&Body::rank, rank_), pack_.set(&Body::authority, unsigned_max(rank_, pushed_by_));
        choose_velocity(hemmed_ | ~is_zero(apart_));
    }

private:
    NAVAI_INLINE void meet(const Others& other) {
        const Vec2s offset = other[&State::point] - point_;
        const Floats radius = other[&State::radius], range_squared = length_squared(offset);
        const Mask near = other.found & (range_squared <= square(reach_ + radius));
        if (!any(near)) return;
        const Floats range = sqrt(range_squared);
        Vec2s normal = offset * (1.0f / max(range, 1e-9f));
        if (const Mask piled = near & (range < 1e-4f); any(piled)) {
            SpreadVectors normals(normal);
            for (int lane : lanes_in(piled)) normals.set(lane, parting_line(pack_.at(lane).id, other.at(lane).id));
            normal = normals.vectors();
        }
        const Ints kind = other[&State::kind], priority = other[&State::priority], traits = other[&State::traits];
        const Ints rank = other[&State::rank], authority = other[&State::authority];
        const Vec2s heading = other[&State::heading], intent = other[&State::intent];
        const Mask both_moving = moving_ & (kind == State::moving), external = kind == State::external;
        const Mask same_goal = (goal_key_ != 0) & (other[&State::goal_key] == goal_key_);
        const Mask together = both_moving & ((dot(heading_, heading) > 0.3f) | same_goal);
        Floats touching = radius_ + radius;
        const Mask close = near & both_moving & (range < 1.5f * touching);
        rank_ = unsigned_max(rank_, only(close & together & ((rank & hop_mask) > pushed_hops), rank - 1));
        // Waiting for one who is getting somewhere is not being stuck.
        blocked_for_ = select(close, min(blocked_for_, other[&State::blocked_for] + 0.2f), blocked_for_);

        // How near two may come is a share of the smaller one's width, so that a giant swallows nobody.
        Floats give = 2.0f * min(radius_, radius);
        // One that only gets no nearer waits for those who do, and squeezes past the rest.
        const Ints either = traits_ | traits;
        const Mask gridlocked = has(select(both_moving, traits_ & traits, either), State::stalled);
        const Mask squeezed = ~together & ~external & squeezes_ & (has(either, State::may_squeeze) | gridlocked);
        touching = touching - only(squeezed, (1 - squeezed_share) * give);
        give = select(squeezed, give * squeezed_share, give);
        const Floats gap = range - touching;

        const Mask moves_up = ~both_moving & has(either, State::presses_in);
        const Mask unpushed = ~is_pushed(authority_) & ~is_pushed(authority);
        const Mask peers = (together | same_goal) & ~moves_up & (priority == priority_) & unpushed;
        const Mask in_file = both_moving & (peers | (((authority >> 6) == (authority_ >> 6)) & unpushed));
        Mask yields = select(in_file, dot(normal, heading_ + heading) > 0.0f,
                             select(peers, moving_, unsigned_less(authority_, authority)));
        // One that has been driven back far enough stands its ground.
        yields = yields & ~(stands_firm_ & ~external & ~(priority > priority_));

        const Floats receding = dot(other[&State::velocity], normal), pressing = dot(intent, normal);
        const Floats parting = (touching - range) * select(yields, 1.0f, 0.5f) * (1 / easing);
        apart_ = apart_ - only(near & (gap + (1 - 0.97f) * give < 0.0f), normal * parting);
        const Mask limits = near & (range >= 0.6f * touching);  // They would only keep a pile from coming apart.
        hemmed_ = hemmed_ | limits;
        hard_.add(limits, normal, max(receding, 0.0f) + max(gap + (1 - hard_share) * give, 0.0f) * hard_rate_);

        // With right of way it keeps to its line, and waits for one of a lower priority to step out of it.
        const Floats firmly = max(receding, 0.0f) + max(gap + (1 - firm_share) * give, 0.0f) * (1 / easing);
        const Mask outranks = (priority < priority_) & (blocked_for_ < 1.0f);
        waiting_.add(limits & ~yields & outranks, normal, firmly);
        firm_.add(limits & ~yields & ~outranks, normal, firmly);

        const Floats most =
            min(receding, pressing) + max(gap + only(together, (1 - queue_share) * give), 0.0f) * (1 / easing);
        yielding_.add(limits & yields, normal, most);
        Mask pressed = limits & yields & ~peers & (pressing < -0.1f);
        if (any(pressed & ~moving_)) pressed = pressed & (moving_ | leave_place(other, pressed & ~moving_));
        pressed = pressed & (~moving_ | (most < 0.0f));
        if (!any(pressed)) return;

        // Stepping aside clears the way sooner than backing off.
        const Vec2s sideways = left_of(unit(intent));
        const Floats off_line = -dot(offset, sideways);
        const Floats urge = select(off_line < 0.0f, -1.0f, 1.0f) * (1.2f - abs(off_line) / touching) * -pressing;
        aside_ = aside_ + only(pressed & (abs(off_line) < touching), sideways * urge);
        const Ints hops = select(is_pushed(authority), authority & hop_mask, Ints(longest_push + 1));
        pushed_by_ =
            unsigned_max(pushed_by_, only(pressed & (most < 0.0f) & (hops > 1), (authority & ~hop_mask) | (hops - 1)));
    }

    // Which of those who stand make way. None does for its own follower, who would only come after it.
    NAVAI_INLINE Mask leave_place(const Others& other, Mask asked) const {
        Spread<int32_t> leaves(Ints(0));
        for (int lane : lanes_in(asked))
            if (Body& body = pack_.at(lane); other.at(lane).goal_key != key_of_followers(body.id))
                body.displaced = true, leaves[lane] = 1;
        return leaves.ints() != 0;
    }

    NAVAI_INLINE void add_walls(Mask test) {
        static constexpr Edge nothing{};
        for (int index = 0; index < 2; ++index) {
            const Mask walled = test & ~(pack_.item(&Body::walls, index) < 0);
            if (!any(walled)) continue;
            Rows<Edge> edge;
            for (int lane = 0; lane < width; ++lane) edge.point(lane, nothing);
            for (int lane : lanes_in(walled)) {
                const Body& body = pack_.at(lane);
                edge.point(lane, pack_.context.graphs[size_t(body.filter)]->surface.edges[size_t(body.walls[index])]);
            }
            const Vec2s start = edge[&Edge::a], side = edge[&Edge::b] - start;
            const Floats size = edge[&Edge::length], along = dot(point_ - start, side);
            const Vec2s outward = left_of(side) * (-1.0f / size);
            walls_.add((along > 0.0f) & (along < square(size)), outward,
                       max(dot(start - point_, outward), 0.0f) * hard_rate_);
        }
    }

    NAVAI_INLINE Vec2s kept_within(const Limits& limits, int rounds, Mask unsettled, Vec2s velocity) const {
        for (int round = 0; round < rounds && any(unsettled); ++round) {
            const Mask changed = limits.apply(unsettled, velocity);
            unsettled = changed | walls_.apply(unsettled, velocity);
        }
        return velocity;
    }

    NAVAI_INLINE void choose_velocity(Mask hemmed) {
        add_walls(hemmed);
        const Vec2s preferred = pack_[&Body::intent], current = pack_[&Body::velocity];
        const Floats top_speed = pack_[&Body::max_speed];
        const Vec2s intent =
            limited(kept_within(yielding_, 3, hemmed, limited(preferred + aside_, top_speed)), top_speed);
        Vec2s wanted = kept_within(firm_, 2, hemmed, limited(intent + apart_, top_speed));
        wanted = select(hemmed, wanted * waiting_.share_allowed(wanted, 0), preferred);

        // Only to avoid a collision may it brake harder than its acceleration.
        const Vec2s eased = current + limited(wanted - current, pack_[&Body::acceleration] * pack_.context.dt);
        Vec2s velocity = kept_within(hard_, 2, hemmed, eased);
        const Mask stops = hemmed & ~moving_ & (length_squared(velocity) < 1e-4f);
        velocity = only(~stops, velocity * hard_.share_allowed(velocity, 0.02f));
        pack_.set(&Body::intent, select(hemmed, intent, preferred));
        pack_.set(&Body::wanted, select(velocity == eased, wanted, velocity));
        pack_.set(&Body::velocity, velocity);
    }

    const Pack& pack_;
    Vec2s point_, heading_, apart_, aside_;
    Floats radius_, reach_, blocked_for_, hard_rate_;
    Ints goal_key_, authority_, traits_, priority_, rank_, pushed_by_;
    Mask moving_, squeezes_, stands_firm_, hemmed_;
    Limits yielding_, waiting_, firm_, hard_, walls_;
};

inline void give_way(const StepContext& context, const SlotList& list) {
    for (size_t first = 0; first < list.count; first += width) {
        for (size_t next = first + width; next < std::min(first + 2 * width, list.count); ++next) {
            const Body& body = context.bodies[size_t(list.slots[next])];
            fetch_neighbours(context, body, body.near_count);
        }
        const Pack pack(context, list, first);
        Contact(pack).run();
    }
}

inline void count_near(const StepContext& context, const SlotList& list) {
    const float interval = context.settings.decision_interval;
    for (size_t first = 0; first < list.count; first += width) {
        const Pack pack(context, list, first);
        const Rows<State> self = pack.selves();
        const Vec2s point = self[&State::point], velocity = self[&State::velocity];
        const Floats range = contact_range(pack), gain = pack[&Body::acceleration] * interval;
        const Ints count = pack[&Body::neighbour_count];
        Ints near = 0;
        for (int index = 0; any(Ints(index) < count); ++index) {
            const Others other(context, pack.item(&Body::neighbours, index), Ints(index) < count, pack.slots);
            const Floats closing = length(other[&State::velocity] - velocity) + gain;
            const Floats reach = other[&State::radius] + range + closing * interval;
            near = select(other.found & (length_squared(other[&State::point] - point) < square(reach)), Ints(index + 1),
                          near);
        }
        pack.set(&Body::near_count, near);
    }
}

}  // namespace navai::NAVAI_LANES
