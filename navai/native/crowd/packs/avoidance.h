// Looking ahead. Of a fan of headings, an agent takes the one that gets it furthest along its route before it would
// hit a wall or another agent, given how the others are moving (after Moussaïd, Helbing and Theraulaz, 2011).
#pragma once

#include "crowd/packs/pack.h"

namespace navai::NAVAI_LANES {

constexpr float foresight = 2.3f;  // Seconds for which it plays out each heading.
constexpr float personal_space = 1.03f;
constexpr float keep_right = 0.04f;              // Breaks the tie when two meet head on, and sorts traffic into lanes.
constexpr float steadiness = 0.07f;              // The cost of changing one's mind.
constexpr float widest_veer = 0.72f;             // The sine of the angle by which it bears right of oncoming traffic.
constexpr float hearsay = 0.85f, fading = 0.8f;  // What is left of that after each agent, and each decision.
constexpr float comfortable = 2.2f;  // In summed radii: the spacing that a group spreads out to, given room.
constexpr float spreading = 0.4f;    // The sine of the angle at which it does so.

// Straight on; 6, 14, 26, 42 and 62 degrees to each side; and 82 degrees to the right.
constexpr int fan_size = 12;
constexpr float fan_cosines[fan_size] = {1,           0.9945219f, 0.9945219f, 0.9702957f, 0.9702957f, 0.89879405f,
                                         0.89879405f, 0.7431448f, 0.7431448f, 0.4694715f, 0.4694715f, 0.1391731f};
constexpr float fan_sines[fan_size] = {0,           0.104528464f, -0.104528464f, 0.24192192f, -0.24192192f,
                                       0.43837118f, -0.43837118f, 0.6691306f,    -0.6691306f, 0.8829476f,
                                       -0.8829476f, 0.99026805f};

class Avoidance {
public:
    NAVAI_INLINE Avoidance(const Pack& pack, const Outlook* outlooks) : pack_(pack) {
        for (int lane = 0; lane < width; ++lane) outlooks_.point(lane, outlooks[size_t(pack.slot[lane]) % run_length]);
        const Rows<State> self = pack.selves();
        point_ = self[&State::point], goal_key_ = self[&State::goal_key];
        forward_ = pack[&Body::heading], right_ = {forward_.z, -forward_.x};
        radius_ = pack[&Body::radius], speed_ = dot(pack[&Body::preferred], forward_), slowness_ = 1.0f / speed_;
        clear_ahead_ = outlooks_[&Outlook::clear_ahead];
        horizon_ = clamp(clear_ahead_, 0.25f * radius_, max(speed_ * foresight, 4.0f * radius_));
        for (Floats& free : free_) free = horizon_;
        met_ = heard_ = crossing_ = push_ = 0.0f, hindered_ = no_lanes();
        priority_ = pack[&Body::priority], time_gap_ = pack[&Body::time_gap];
        following_ = pack[&Body::order] == Order::follow;
        leader_id_ = only(following_ & ~pack.is(&Body::keeps_station), pack[&Body::target_id]);
        on_last_leg_ = pack.is(&Body::on_last_leg), end_ = pack[&Body::end];
    }

    NAVAI_INLINE void run() {
        const Ints count = pack_[&Body::neighbour_count];
        for (int index = 0; any(Ints(index) < count); ++index) {
            const Others other = pack_.neighbour(index, count);
            const Seen seen{other[&State::point], other[&State::point] - point_, radius_ + other[&State::radius],
                            other[&State::kind] == State::moving, other[&State::goal_key] == goal_key_};
            note_traffic(other, seen);
            note_obstacle(other, seen);
        }
        const Floats oncoming = sense_oncoming(), leeway = clamp(clear_ahead_ / (8.0f * radius_), 0.0f, 1.0f);
        const Floats elbow_room = clamp(push_, -1.0f, 1.0f);
        const Floats veer =
            (widest_veer * oncoming + spreading * elbow_room * (1.0f - oncoming) * square(leeway)) * leeway;
        const Mask swerves = hindered_ & (speed_ > 0.0f) & ~((free_[0] >= horizon_) & (abs(veer) < 0.05f));
        if (!any(swerves)) return;
        const Ints walls = only(swerves, outlooks_[&Outlook::wall_count]);
        for (int index = 0; any(Ints(index) < walls); ++index) note_wall(index, Ints(index) < walls);
        pack_.set_where(swerves, &Body::preferred, best_velocity(veer));
    }

private:
    struct Seen {
        Vec2s point, offset;
        Floats touching;
        Mask moving, same_goal;
    };

    NAVAI_INLINE Vec2s local(Vec2s vector) const { return {dot(vector, forward_), dot(vector, right_)}; }

    NAVAI_INLINE void note_traffic(const Others& other, const Seen& seen) {
        const Floats alignment = dot(other[&State::heading], forward_);
        const Mask moving = other.found & seen.moving, along = alignment > 0.2f;
        // Two who close on one corner from either side are merging, not meeting.
        const Mask ahead = (dot(seen.offset, forward_) > 0.0f) & (clear_ahead_ > 8.0f * radius_);
        const Mask meeting = ahead & (alignment < -0.3f) & ~seen.same_goal;
        heard_ = max(heard_, only(moving & along, to_floats(other[&State::oncoming])));
        met_ = met_ + only(moving & meeting, 0.4f);
        crossing_ = crossing_ + only(moving & ~along & ~meeting & (abs(alignment) < 0.7f), 1.0f);
        const Vec2s beside = seen.offset * (1.0f / seen.touching);
        const Floats closeness = max(1.0f - length_squared(beside) / (comfortable * comfortable), 0.0f);
        push_ = push_ + only(other.found & (alignment >= 0.7f), cross(forward_, beside) * closeness);
    }

    // From 0 to 1. Word of oncoming traffic passes back through those going the same way, so that a whole group bears
    // right before it meets the other, and the two pass in lanes instead of stopping face to face.
    NAVAI_INLINE Floats sense_oncoming() const {
        // Lanes are no use in a thin crowd that goes every way.
        const Floats thinness = clamp(0.5f * pack_[&Body::search_range] / radius_ - 2.2f, 0.0f, 1.0f);
        const Floats orderly = max(1.0f - 0.5f * crossing_ * thinness, 0.0f);
        const Floats fresh = max(orderly * min(met_, 1.0f), orderly * (hearsay * heard_ / 255.0f));
        const Floats oncoming = max(fresh, fading * to_floats(pack_[&Body::oncoming]) / 255.0f);
        pack_.set(&Body::oncoming, truncated(oncoming * 255.0f));
        return oncoming;
    }

    NAVAI_INLINE void note_obstacle(const Others& other, const Seen& seen) {
        const Floats touching = seen.touching, spacing = square(touching * personal_space);
        const Mask makes_way = (other[&State::priority] < priority_) & (other[&State::kind] != State::external) &
                               ~has(other[&State::traits], State::fixed);
        Mask counts = other.found & ~makes_way;
        if (any(following_)) counts = counts & (other[&State::id] != leader_id_);
        Vec2s offset = local(seen.offset);
        const Vec2s motion = local(other[&State::velocity]) * slowness_;
        // It would be slowed as soon as it came within its time gap, so that is when it must pull out to overtake.
        const Mask overtakes =
            (time_gap_ > 0.0f) & (motion.x > 0.0f) & (offset.x > touching) & ~(following_ & seen.same_goal);
        offset.x = select(overtakes, max(offset.x - time_gap_ * speed_ * motion.x, touching), offset.x);
        // Those behind look out for themselves. One who is standing on the goal will be asked to move, or queued
        // behind.
        const Mask on_goal = ~seen.moving & on_last_leg_ & (length_squared(seen.point - end_) < spacing);
        counts = counts & ~(offset.x < -0.5f * touching) & ~on_goal;
        if (!any(counts)) return;
        hindered_ = hindered_ | counts;
        const Floats excess = max(length_squared(offset) - spacing, 0.0f),
                     slack = only(excess <= 0.0f, 0.15f * touching);
        for (int way = 0; way < fan_size; ++way) {
            const Vec2s relative = Vec2s{fan_cosines[way], fan_sines[way]} - motion;
            const Floats closing = dot(relative, offset) - slack;
            const Floats discriminant = closing * closing - length_squared(relative) * excess;
            const Floats until = excess / max(closing + sqrt(max(discriminant, 0.0f)), 1e-9f);
            free_[way] = min(free_[way], select(counts & (min(closing, discriminant) >= 0.0f), until, horizon_));
        }
    }

    NAVAI_INLINE void note_wall(int index, Mask counts) {
        Rows<Outlook::Wall> wall;
        for (int lane = 0; lane < width; ++lane) wall.point(lane, outlooks_.at(lane).walls[index]);
        const Vec2s a = local(wall[&Outlook::Wall::a] - point_), b = local(wall[&Outlook::Wall::b] - point_);
        const Floats gap = max(cross(b, a), 0.0f);
        // The route's own heading may graze a wall, but is known to be clear.
        for (int way = 1; way < fan_size; ++way) {
            const Vec2s direction{fan_cosines[way], fan_sines[way]};
            const Floats side_a = cross(direction, a), side_b = cross(b, direction);
            const Floats until = gap / max(side_a + side_b, 1e-9f);
            free_[way] = min(free_[way], select(counts & (min(side_a, side_b) >= 0.0f), until, horizon_));
        }
    }

    NAVAI_INLINE Vec2s best_velocity(Floats veer) const {
        const Vec2s aim{sqrt(1.0f - square(veer)), veer}, current = local(pack_[&Body::velocity]) * slowness_;
        const Floats scale = 1.0f / horizon_, straying = 0.05f + abs(veer);
        Vec2s best{1.0f, 0.0f};
        Floats least = infinity, free = free_[0];
        for (int way = 0; way < fan_size; ++way) {
            const Vec2s direction{fan_cosines[way], fan_sines[way]};
            const Floats share = free_[way] * scale, agreement = dot(direction, aim);
            const Floats shortfall = sqrt(max(1.0f + share * (share - agreement * 2.0f), 0.0f));
            const Floats cost = shortfall + (1.0f - agreement) * straying - direction.z * share * keep_right -
                                dot(direction, current) * steadiness;
            const Mask better = cost < least;
            least = min(least, cost), best = select(better, direction, best), free = select(better, free_[way], free);
        }
        // It never quite gives up, since others give way only to one who is trying to move.
        return (forward_ * best.x + right_ * best.z) * clamp(free / 0.3f, 0.92f * speed_, speed_);
    }

    const Pack& pack_;
    Rows<Outlook> outlooks_;
    Vec2s point_, forward_, right_, end_;
    Floats radius_, speed_, slowness_, time_gap_, clear_ahead_, horizon_;
    Ints goal_key_, priority_, leader_id_;
    Mask following_, on_last_leg_, hindered_;
    Floats met_, heard_, crossing_;
    Floats push_;            // Towards the side on which fewer of those going its way are close by; right is positive.
    Floats free_[fan_size];  // Metres, along each heading.
};

inline void avoid(const StepContext& context, const SlotList& list, const Outlook* outlooks) {
    for (size_t first = 0; first < list.count; first += width) {
        const Pack pack(context, list, first);
        Avoidance(pack, outlooks).run();
    }
}

}  // namespace navai::NAVAI_LANES
