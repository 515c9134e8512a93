// Looking ahead. Of a fan of headings, an agent takes the one that gets it furthest along its route before it would
// hit a wall or another agent, given how the others are moving (after Moussaïd, Helbing and Theraulaz, 2011).
#include "crowd/walker.h"
#include "support/float4.h"

namespace navai {
namespace {

constexpr int fan_parts = 3;
constexpr float look_ahead = 1.5f;  // Seconds.
constexpr float personal_space = 1.05f;
constexpr float keep_right = 0.04f;              // Breaks the tie when two meet head on, and sorts traffic into lanes.
constexpr float steadiness = 0.18f;              // The cost of changing one's mind.
constexpr float widest_veer = 0.72f;             // The sine of the angle by which it bears right of oncoming traffic.
constexpr float hearsay = 0.85f, fading = 0.8f;  // What is left of that after each agent, and each decision.
constexpr float comfortable = 2.2f;    // In summed radii: the spacing that a group spreads out to, given room.
constexpr float spreading = 0.4f;      // The sine of the angle at which it does so.
constexpr float packing = 0.72f;       // The share of the ground that a settled group covers.
constexpr float longest_circling = 6;  // Seconds spent looking for a place nearer to a crowded goal.

struct DirectionFan {
    Float4 cosines[fan_parts], sines[fan_parts];

    DirectionFan() {
        constexpr float degrees[4 * fan_parts] = {0, 6, -6, 14, -14, 26, -26, 42, -42, 62, -62, 82};
        for (int index = 0; index < 4 * fan_parts; ++index) {
            // In double precision, so that the result does not depend on whether the compiler works it out.
            cosines[index / 4][index % 4] = float(std::cos(double(degrees[index] * pi / 180)));
            sines[index / 4][index % 4] = float(std::sin(double(degrees[index] * pi / 180)));
        }
    }
};

const DirectionFan fan;

}  // namespace

void Walker::look_round() {
    const float radius = body_.radius, widest = 5 * radius + look_ahead * (under_way() ? body_.max_speed : 0.5f);
    float range = std::min(body_.search_range, widest);
    body_.neighbour_count =
        uint8_t(context_.grid.find(slot_, self_, surface_.layout.agent_height, range, body_.neighbours));
    // In a throng the nearest few are all close by, so next time there is no need to look far.
    body_.search_range = std::max(range * (body_.neighbour_count == neighbour_limit ? 1.15f : 1.4f), 3 * radius);
    body_.walls[0] = body_.walls[1] = -1;
    body_.near_count = 0;
    for (int index = 0; index < body_.neighbour_count; ++index) {
        const NeighbourState& other = context_.agents[body_.neighbours[index]];
        const float closing =
            length(other.velocity - self_.velocity) + body_.acceleration * context_.settings.decision_interval;
        const float reach = other.radius + contact_range() + closing * context_.settings.decision_interval;
        if (length_squared(other.point - point_) < square(reach)) body_.near_count = index + 1;
    }
    if (!body_.near_count) return;

    thread_local std::vector<int32_t> seen;
    for_each_wall(graph_, {body_.polygon, point_}, 3 * radius, seen, [&](Spot closest, const Edge& edge) {
        if (orient(edge.a, edge.b, point_) < -1e-3 * edge.length) return;
        const Wall wall{&edge, length_squared(closest.point - point_)};
        int place = std::min(wall_count_, wall_limit - 1);
        if (wall_count_ == wall_limit && walls_[place].distance_squared <= wall.distance_squared) return;
        for (; place > 0 && walls_[place - 1].distance_squared > wall.distance_squared; --place)
            walls_[place] = walls_[place - 1];
        walls_[place] = wall, wall_count_ = std::min(wall_count_ + 1, wall_limit);
    });
    for (int index = 0; index < std::min(wall_count_, 2); ++index)
        if (walls_[index].distance_squared < square(radius))
            body_.walls[index] = int32_t(walls_[index].edge - surface_.edges.data());
}

// Handles meeting those who have already stopped at this agent's goal. True if it is waiting behind them, or is
// going round them to where the group is thinner.
bool Walker::join_queue() {
    const GoalTally::Count& count = context_.tally.of(self_.goal_key);
    const Vec2 to_end = body_.end - point_;
    const float range = length(to_end);
    const Vec2 onward = body_.settled ? unit(to_end) : body_.heading;
    const NeighbourState* ahead = nullptr;
    bool taken = false;
    for (int index = 0; index < body_.neighbour_count && !ahead; ++index) {
        const NeighbourState* other = neighbour(index);
        if (!other || other->kind == NeighbourState::moving) continue;
        const Vec2 offset = other->point - point_;
        const float touching = body_.radius + other->radius;
        if (length_squared(offset) > square((body_.settled ? 1.5f : 1.2f) * touching)) break;
        const bool same_goal = other->goal_key == self_.goal_key && other->kind == NeighbourState::settled;
        // Someone with business of their own may be standing on the spot.
        taken = !same_goal && other->kind == NeighbourState::external && body_.on_last_leg &&
                distance(other->point, body_.end) < touching && body_.order == Order::move;
        if (taken || (same_goal && dot(offset, onward) > (body_.settled ? 0 : 0.4f) * length(offset))) ahead = other;
    }
    if (body_.settled) return ahead;
    // Time in the throng round the goal counts too, or each rank would begin its search only when the last had ended.
    const float thronged = 1.5f * body_.radius * std::sqrt(float(count.all) / packing);
    const bool waiting = ahead || (count.settled && range < thronged && body_.search_range < 6 * body_.radius);
    if (waiting) body_.circling_for += context_.settings.decision_interval;
    if (!count.settled) body_.circling_for = 0;
    if (!ahead) return false;
    if (body_.planning == Planning::urgent || distance(surface_.origin.to_local(body_.goal), body_.planned_goal) >
                                                  drift_allowed(body_, raised(point_, 0), raised(body_.end, 0)))
        return false;
    const float group_radius =
        std::sqrt(square(stopping_distance()) + square(body_.radius) * float(count.settled) / packing);
    const bool walled = wall_count_ && walls_[0].distance_squared < square(0.25f * body_.radius);
    if (taken || range < group_radius + 1.5f * body_.radius || body_.circling_for > (walled ? 1 : longest_circling) ||
        body_.blocked_for > 1.5f) {
        body_.planned_goal = surface_.origin.to_local(body_.goal);
        settle(true);
        return true;
    }
    const Vec2 towards = unit(ahead->point - point_), sideways = left_of(onward);
    const float drift = dot(body_.velocity.flat(), sideways) - 0.2f * body_.max_speed * dot(towards, sideways);
    body_.preferred = (left_of(towards) * (drift < 0 ? -1.0f : 1.0f) + towards * 0.1f) * body_.max_speed;
    return true;
}

// From 0 to 1. Word of oncoming traffic passes back through those going the same way, so that a whole group bears
// right before it meets the other, and the two pass in lanes instead of stopping face to face.
float Walker::sense_oncoming() {
    float met = 0, heard = 0;
    for (int index = 0; index < body_.neighbour_count; ++index) {
        const NeighbourState* other = neighbour(index);
        if (!other || other->kind != NeighbourState::moving) continue;
        // Two who close on one corner from either side are merging, not meeting.
        const bool ahead = dot(other->point - point_, body_.heading) > 0 && clear_ahead_ > 8 * body_.radius;

        if (dot(other->heading, body_.heading) > 0) heard = std::max(heard, hearsay * float(other->oncoming) / 255);
        else if (ahead && dot(other->heading, body_.heading) < -0.2f && other->goal_key != self_.goal_key) met += 0.4f;
    }
    const float oncoming = std::max({std::min(met, 1.0f), heard, fading * float(body_.oncoming) / 255});
    body_.oncoming = uint8_t(oncoming * 255);
    return oncoming;
}

// From -1 for the left to 1 for the right: the side on which fewer of those going its way are close by.
float Walker::elbow_room() const {
    float push = 0;
    for (int index = 0; index < body_.neighbour_count; ++index) {
        const NeighbourState* other = neighbour(index);
        if (!other || dot(other->heading, body_.heading) < 0.7f) continue;
        const Vec2 offset = (other->point - point_) * (1 / (body_.radius + other->radius));
        push += cross(body_.heading, offset) * std::max(1 - length_squared(offset) / square(comfortable), 0.0f);
    }
    return clamp(push, -1, 1);
}

void Walker::avoid() {
    const float speed = dot(body_.preferred, body_.heading);
    const float oncoming = sense_oncoming(), leeway = clamp(clear_ahead_ / (8 * body_.radius), 0, 1);
    const float veer = (widest_veer * oncoming + spreading * elbow_room() * (1 - oncoming) * square(leeway)) * leeway;
    if (!body_.neighbour_count || speed <= 0) return;
    const Vec2 forward = body_.heading, right = -left_of(forward);
    const Vec2 aim{std::sqrt(1 - square(veer)), veer};
    const auto local = [&](Vec2 vector) { return Vec2{dot(vector, forward), dot(vector, right)}; };
    const float horizon = clamp(clear_ahead_, 0.25f * body_.radius, std::max(speed * look_ahead, 4 * body_.radius));
    Float4 free[fan_parts] = {horizon, horizon, horizon};  // Metres, along each heading.
    bool hindered = false;
    for (int index = 0; index < body_.neighbour_count; ++index) {
        const NeighbourState* other = neighbour(index);
        if (!other || (body_.order == Order::follow && other->id == body_.target_id)) continue;
        const Vec2 offset = local(other->point - point_), motion = local(other->velocity) * (1 / speed);
        const float touching = body_.radius + other->radius;
        if (offset.x < -0.5f * touching) continue;  // Those behind look out for themselves.
        // One who is standing on the goal will be asked to move, or queued behind.
        if (other->kind != NeighbourState::moving && body_.on_last_leg &&
            length_squared(other->point - body_.end) < square(touching * personal_space))
            continue;
        const float excess = std::max(length_squared(offset) - square(touching * personal_space), 0.0f);
        for (int part = 0; part < fan_parts; ++part) {
            const Float4 x = fan.cosines[part] - motion.x, z = fan.sines[part] - motion.z;
            const Float4 closing = x * offset.x + z * offset.z - (excess > 0 ? 0 : 0.15f * touching);
            const Float4 discriminant = closing * closing - (x * x + z * z) * excess;
            const Float4 until = Float4(excess) / max(closing + sqrt(max(discriminant, 0.0f)), 1e-9f);
            free[part] = min(free[part], select(min(closing, discriminant), until, horizon));
        }
        hindered = true;
    }
    if (!hindered || (free[0][0] >= horizon && std::abs(veer) < 0.05f)) return;
    for (int index = 0; index < wall_count_; ++index) {
        const Vec2 a = local(walls_[index].edge->a - point_), b = local(walls_[index].edge->b - point_);
        const float gap = std::max(cross(b, a), 0.0f);
        for (int part = 0; part < fan_parts; ++part) {
            const Float4 side_a = fan.cosines[part] * a.z - fan.sines[part] * a.x,
                         side_b = fan.sines[part] * b.x - fan.cosines[part] * b.z;
            Float4 until = Float4(gap) / max(side_a + side_b, 1e-9f);
            if (part == 0) until[0] = horizon;  // The route's own heading may graze a wall, but is known to be clear.
            free[part] = min(free[part], select(min(side_a, side_b), until, horizon));
        }
    }
    const Vec2 current = local(body_.velocity.flat()) * (1 / speed);
    int best = 0;
    float least = infinity;
    for (int part = 0; part < fan_parts; ++part) {
        const Float4 share = free[part] * (1 / horizon), cosine = fan.cosines[part], sine = fan.sines[part];
        const Float4 agreement = cosine * aim.x + sine * aim.z;
        const Float4 shortfall = sqrt(max(Float4(1.0f) + share * (share - agreement * 2.0f), 0.0f));
        const Float4 cost = shortfall + (Float4(1.0f) - agreement) * (0.05f + std::abs(veer)) -
                            sine * share * keep_right - (cosine * current.x + sine * current.z) * steadiness;
        for (int lane = 0; lane < 4; ++lane)
            if (cost[lane] < least) least = cost[lane], best = 4 * part + lane;
    }
    const Vec2 direction = forward * fan.cosines[best / 4][best % 4] + right * fan.sines[best / 4][best % 4];
    // It never quite gives up, since others give way only to one who is trying to move.
    body_.preferred = direction * clamp(free[best / 4][best % 4] / 0.3f, 0.92f * speed, speed);
}

}  // namespace navai
