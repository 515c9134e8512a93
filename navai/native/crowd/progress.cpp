// Whether an agent is getting anywhere, and what it does when it has got there.
#include <utility>

#include "crowd/congestion.h"
#include "crowd/walker.h"

namespace navai {
namespace {

constexpr float check_interval = 2;  // Seconds between measurements of the walk that is left.
constexpr float held_up = 0.6f;      // The share of its top speed under which it is being held up.
constexpr float off_its_place = 3;   // In radii: one that is pushed further than this from its goal has not arrived.
constexpr float longest_return = 8;  // Seconds for which one with no order tries in vain to get back to where it stood.
constexpr float forgetting = 1.0f;   // Metres of toll for each second since it turned away from a bottleneck.
constexpr int32_t most_rerouting = 1000;  // More than these with one goal take turns to look for another way.

}  // namespace

void Walker::mind_blockage() {
    const CrowdSettings& settings = context_.settings;
    if (body_.blocked_for == 0 && body_.status == MoveStatus::stuck && body_.stalled_for <= 2 * settings.stuck_after)
        body_.status = MoveStatus::moving;
    if (body_.blocked_for > settings.replan_after && body_.since_plan > settings.replan_after &&
        body_.planning == Planning::none && !body_.bottleneck.width)
        body_.planning = Planning::refresh;
    if (body_.blocked_for > settings.stuck_after) report_stuck();
}

void Walker::report_stuck() {
    if (body_.status == MoveStatus::moving) body_.status = MoveStatus::stuck, body_.event_flags |= got_stuck;
}

// On each decision. The walk that is left is measured only once it has been held up, since that takes the whole route.
void Walker::check_progress() {
    if (!under_way() || !body_.has_route) return;
    const float elapsed = std::max(context_.settings.decision_interval, dt_);
    body_.lost_ground = std::max(body_.lost_ground - dot(body_.velocity.flat(), body_.heading) * elapsed, 0.0f);
    if ((body_.since_check += elapsed) < check_interval || !body_.travelling()) return;
    const float seconds = std::exchange(body_.since_check, 0.0f), free_walk = body_.max_speed * seconds;
    const bool slow = distance(std::exchange(body_.checked_at, point_), point_) < held_up * free_walk;
    body_.shunned_for = std::max(body_.shunned_for - forgetting * seconds, 0.0f);

    body_.bottleneck = {};
    const int32_t turns = 1 + context_.tally.of(self_.goal_key).all / most_rerouting;
    const bool its_turn = (uint32_t(body_.id) + uint32_t(body_.since_plan / check_interval)) % uint32_t(turns) == 0;
    if ((slow && body_.near_count && its_turn) || body_.shunned_for > 0)
        body_.bottleneck = find_bottleneck(graph_, body_, corridor_, point_);
    if (slow && body_.bottleneck.width && body_.planning == Planning::none) body_.planning = Planning::detour;

    // Keeping up with a goal that moves is progress enough.
    const bool goal_moved = distance(std::exchange(body_.checked_end, body_.end), body_.end) > body_.radius;
    if (goal_moved || (!slow && body_.lost_ground == 0 && body_.least_left == 0)) {
        body_.least_left = body_.stalled_for = 0;
        return;
    }
    const float left = walk_left(), gain = std::exchange(body_.last_left, left) - left;
    if (body_.least_left == 0 || left < body_.least_left - 0.5f * body_.radius) {
        const bool on_its_way = !slow && body_.stalled_for == 0 && body_.since_plan > context_.settings.stuck_after;
        body_.least_left = body_.least_left != 0 && on_its_way ? 0 : std::max(left, 1e-3f);
        body_.stalled_for = 0;
    } else if (gain > held_up * free_walk) {  // It is making up ground, or going a longer way round.
        const float patience = 2 * context_.settings.stuck_after;
        if (body_.since_plan > patience)  // Having kept to one route for so long, it is stuck no more.
            body_.stalled_for = std::min(body_.stalled_for, patience - check_interval);
    } else if ((body_.stalled_for += seconds) > 2 * context_.settings.stuck_after) {
        report_stuck();
    }
}

float Walker::walk_left() const {
    const Network& network = graph_.network;
    float left = 0;
    Vec2 from = point_;
    for (auto first = size_t(body_.next_portal);;) {
        const Corner corner = next_corner(network, corridor_, first, from, body_.end);
        left += distance(from, corner.point);
        if (corner.kind == Corner::end) return left;
        from = beyond(network, corridor_, corner).point, first = corner.portal + 1;
        left += distance(from, corner.point);  // Along a link.
    }
}

// Its route may lead to where the goal no longer is.
void Walker::arrive() {
    if (!body_.awaits_route() &&
        distance(surface_.origin.to_local(body_.goal), body_.planned_goal) <= 0.5f * body_.radius)
        settle(false);
}

void Walker::settle(bool in_queue) {
    body_.settled = true, body_.in_queue = in_queue;
    body_.heading = body_.preferred = {};
    body_.forget_delays();
    if (body_.complete) body_.status = MoveStatus::arrived, body_.event_flags |= arrived;
}

void Walker::set_off_again() {
    body_.settled = body_.in_queue = false;
    body_.forget_delays();
    if (body_.complete) body_.status = MoveStatus::moving;
}

bool Walker::place_is_taken() const {
    for (int index = 0; index < body_.neighbour_count; ++index)
        if (const NeighbourState* other = neighbour(index))
            if (distance(other->point, body_.end) < 1.5f * (body_.radius + other->radius)) return true;
    return false;
}

// The decision of one that has arrived, or has no order.
void Walker::keep_place(const Outlook& outlook) {
    body_.heading = body_.preferred = {};
    const bool placed = body_.order == Order::move && body_.brakes;
    const bool pushed_off = placed && distance(point_, body_.end) > stopping_distance() + off_its_place * body_.radius;
    bool alone = true;
    for (int index = 0; pushed_off && index < body_.neighbour_count; ++index)
        if (const NeighbourState* other = neighbour(index)) alone &= other->goal_key != self_.goal_key;
    if (pushed_off && !alone) body_.in_queue = true;  // It has moved up for others who have the same goal.
    if (body_.in_queue && body_.settled) {
        // Near enough is good enough in a crush, where whoever is on its spot changes from moment to moment.
        if (join_queue(outlook) ||
            (placed && !pushed_off && body_.near_count && (body_.returns >= 2 || place_is_taken())))
            return;
    }
    if (pushed_off || (body_.in_queue && body_.settled)) {
        set_off_again();
        if (placed) body_.returns = uint8_t(std::min<int>(body_.returns, 99) + 1);
        if (!pushed_off || !alone) return;  // Those ahead have gone, so it closes up.
        // Being pushed off again and again, or into a crush, is getting no nearer.
        if (body_.returns >= 5 || body_.near_count >= 6) report_stuck();
        body_.planning = std::max(body_.planning, Planning::refresh);
        return;
    }
    const Vec2 back = body_.anchor - point_;
    const float range = length(back);
    if (!body_.displaced || body_.order == Order::follow || body_.circling_for > longest_return ||
        (range < 0.25f * body_.radius && body_.circling_for > 0)) {
        body_.anchor = point_, body_.displaced = false, body_.circling_for = 0;
        return;
    }
    // It steps back once whoever it made way for has gone by.
    for (int index = 0; index < body_.neighbour_count; ++index)
        if (const NeighbourState* other = neighbour(index)) {
            const float touching = body_.radius + other->radius;
            const bool passing = other->kind >= NeighbourState::moving;
            const Vec2 nearest = passing ? closest_on_segment(other->point, point_, body_.anchor) : body_.anchor;
            if (distance(other->point, nearest) < (passing ? 1.3f : 0.9f) * touching) return;
            const bool far = range > off_its_place * body_.radius;
            if (far && distance(other->point, point_ + back * (touching / range)) < 0.7f * touching) return;
        }
    const bool gaining = dot(body_.velocity.flat(), back) > 0.2f * body_.max_speed * range;
    body_.circling_for += gaining ? 1e-4f : std::max(context_.settings.decision_interval, dt_);
    body_.preferred = limited(back * 3, 0.6f * body_.max_speed);
}

}  // namespace navai
