// Keeping behind others: at a goal that they share, and on the way.
#include "crowd/congestion.h"
#include "crowd/walker.h"

namespace navai {
namespace {

constexpr float slowest_shuffle = 0.1f;  // Metres a second: even with no gap, it must be seen to want to move.
constexpr float packing = 0.72f;         // The share of the ground that a settled group covers.
constexpr float longest_circling = 7;    // Seconds spent looking for a place nearer to a crowded goal.

}  // namespace

// Handles meeting those who have already stopped at this agent's goal. True if it is waiting behind them, or is
// going round them to where the group is thinner.
bool Walker::join_queue(const Outlook& outlook) {
    const Vec2 to_end = body_.end - point_;
    const float range = length(to_end);
    const Vec2 onward = body_.settled ? unit(to_end) : body_.heading;
    const NeighbourState* ahead = nullptr;
    const bool weary = body_.stalled_for >= longest_circling;
    const float in_front = body_.settled || weary ? 0 : 0.4f;
    bool taken = false;
    for (int index = 0; index < body_.neighbour_count && !ahead; ++index) {
        const NeighbourState* other = neighbour(index);
        if (!other || other->kind == NeighbourState::moving) continue;
        const Vec2 offset = other->point - point_;
        const float touching = body_.radius + other->radius;
        if (length_squared(offset) > square((body_.settled || weary ? 1.5f : 1.2f) * touching)) break;
        const bool same_goal = other->goal_key == self_.goal_key && other->kind == NeighbourState::settled;
        // Someone with business of their own may be standing on the spot.
        const bool stays = other->kind == NeighbourState::external || other->has(NeighbourState::fixed) ||
                           (other->kind == NeighbourState::settled && other->priority >= body_.priority);
        // How near is near enough is measured along the slope that they stand on.
        const float stretch =
            std::sqrt(1 + square(other->y - self_.y) / std::max(length_squared(offset), square(touching)));
        taken = !same_goal && stays && body_.on_last_leg && distance(other->point, body_.end) < 0.9f * touching &&
                range < stopping_distance() + 1.75f * touching / stretch && body_.order == Order::move;
        if (taken || (same_goal && dot(offset, onward) > in_front * length(offset))) ahead = other;
    }
    if (body_.settled) return ahead;
    const bool packed = body_.search_range < 6 * body_.radius;
    if (!ahead && !packed && body_.circling_for == 0) return false;
    const GoalTally::Count& count = context_.tally.of(self_.goal_key);
    // Time in the throng round the goal counts too, or each rank would begin its search only when the last had ended.
    const float thronged = 1.5f * body_.radius * std::sqrt(float(count.all) / packing);
    const bool waiting = ahead || (count.settled && range < thronged && packed);
    if (waiting) body_.circling_for += context_.settings.decision_interval;
    if (!count.settled) body_.circling_for = 0;
    if (!ahead || (body_.presses_in() && !taken)) return false;
    if (body_.awaits_route() || distance(surface_.origin.to_local(body_.goal), body_.planned_goal) >
                                    drift_allowed(body_, raised(point_, 0), raised(body_.end, 0)))
        return false;
    const float group_radius =
        std::sqrt(square(stopping_distance()) + square(body_.radius) * float(count.settled) / packing);
    const bool walled = outlook.wall_count && outlook.walls[0].distance_squared < square(0.25f * body_.radius);
    if (taken || weary || range < group_radius + 1.5f * body_.radius ||
        body_.circling_for > (walled ? 1 : longest_circling) || body_.blocked_for > 1.5f) {
        if (!walk(graph_, {body_.polygon, point_}, {-1, ahead->point}).arrived && body_.blocked_for < 1.5f)
            return false;  // That one may be on the other side of a wall.
        if (!taken && body_.order == Order::move) {
            body_.bottleneck = find_bottleneck(graph_, body_, corridor_, point_);
            if (body_.presses_in()) return false;
        }
        body_.planned_goal = surface_.origin.to_local(body_.goal);
        settle(true);
        return true;
    }
    const Vec2 towards = unit(ahead->point - point_), sideways = left_of(onward);
    const float drift = dot(body_.velocity.flat(), sideways) - 0.2f * body_.max_speed * dot(towards, sideways);
    body_.preferred = (left_of(towards) * (drift < 0 ? -1.0f : 1.0f) + towards * 0.1f) * body_.max_speed;
    return true;
}

// The speed at which it would take `time_gap` to reach whoever is in its way (after Tordeux, Chraibi and Seyfried,
// 2016).
void Walker::keep_time_gap() {
    const float speed = length(body_.preferred);
    if (speed == 0) return;
    const Vec2 forward = body_.preferred * (1 / speed);
    const NeighbourState* leader = body_.order == Order::follow ? agent(body_.target, body_.target_id) : nullptr;
    const float pace = leader ? length(leader->velocity) : 0;
    float most = speed;
    for (int index = 0; index < body_.neighbour_count; ++index) {
        const NeighbourState* other = neighbour(index);
        if (!other || other->kind != NeighbourState::moving || dot(other->heading, body_.heading) <= 0) continue;
        const Vec2 offset = other->point - point_;
        const float touching = body_.radius + other->radius;
        // Those who follow one leader do not race each other.
        if (pace > 0.2f && other->goal_key == self_.goal_key && dot(offset, body_.heading) > 0)
            most = std::min(most, pace + 0.1f * length(offset) / body_.time_gap);
        // Of two who are side by side, only one may count the other as ahead.
        if (dot(offset, forward) <= 0 || dot(offset, body_.heading + other->heading) <= 0 ||
            std::abs(cross(forward, offset)) > touching)
            continue;
        most = std::min(most, std::max(length(offset) - touching, 0.0f) / body_.time_gap);
    }
    const float least = std::max(slowest_shuffle, 0.7f * pace);  // A follower that is cut in on drops back gently.
    body_.preferred = forward * std::max(most, std::min(least, speed));
}

}  // namespace navai
