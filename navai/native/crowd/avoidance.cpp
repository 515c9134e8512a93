// Looking ahead. Of a fan of headings, an agent takes the one that gets it furthest along its route before it would
// hit a wall or another agent, given how the others are moving (after Moussaïd, Helbing and Theraulaz, 2011).
#include "crowd/congestion.h"
#include "crowd/walker.h"
#include "support/float4.h"

namespace navai {
namespace {

constexpr int fan_parts = 3;
constexpr float look_ahead = 1.5f;  // Seconds of walking within which it looks for neighbours.
constexpr float foresight = 2.3f;   // Seconds for which it plays out each heading.
constexpr float personal_space = 1.03f;
constexpr float keep_right = 0.04f;              // Breaks the tie when two meet head on, and sorts traffic into lanes.
constexpr float steadiness = 0.07f;              // The cost of changing one's mind.
constexpr float widest_veer = 0.72f;             // The sine of the angle by which it bears right of oncoming traffic.
constexpr float hearsay = 0.85f, fading = 0.8f;  // What is left of that after each agent, and each decision.
constexpr float comfortable = 2.2f;      // In summed radii: the spacing that a group spreads out to, given room.
constexpr float spreading = 0.4f;        // The sine of the angle at which it does so.
constexpr float slowest_shuffle = 0.1f;  // Metres a second: even with no gap, it must be seen to want to move.
constexpr float packing = 0.72f;         // The share of the ground that a settled group covers.
constexpr float longest_circling = 7;    // Seconds spent looking for a place nearer to a crowded goal.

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
        uint8_t(context_.grid.find(slot_, self_, storey_height(), context_.spans, range, body_.neighbours));
    // In a throng the nearest few are all close by, so next time there is no need to look far.
    body_.search_range = std::max(range * (body_.neighbour_count == neighbour_limit ? 1.15f : 1.4f), 3 * radius);
    if (context_.largest_radius > 0) add_large_neighbours(widest);
    body_.walls[0] = body_.walls[1] = -1;
    body_.near_count = 0;
    for (int index = 0; index < body_.neighbour_count; ++index) {
        const NeighbourState& other = context_.agents[body_.neighbours[index]];
        const float closing =
            length(other.velocity - self_.velocity) + body_.acceleration * context_.settings.decision_interval;
        const float reach = other.radius + contact_range() + closing * context_.settings.decision_interval;
        if (length_squared(other.point - point_) < square(reach)) body_.near_count = index + 1;
    }
    if (body_.near_count || (body_.neighbour_count && !graph_.uniform)) find_walls();
}

// The nearest are then those whose bodies are, whatever their size.
void Walker::add_large_neighbours(float range) {
    int32_t slots[2 * neighbour_limit];
    std::pair<float, int32_t> ranked[2 * neighbour_limit];
    range += context_.largest_radius;
    int count = context_.large_grid.find(slot_, self_, storey_height(), context_.spans, range, slots);
    if (!count) return;
    for (int index = 0, large = count; index < body_.neighbour_count; ++index)
        if (!std::count(slots, slots + large, body_.neighbours[index])) slots[count++] = body_.neighbours[index];
    for (int index = 0; index < count; ++index) {
        const NeighbourState& other = context_.agents[slots[index]];
        const std::pair entry{distance(other.point, point_) - other.radius, slots[index]};
        int place = index;
        for (; place > 0 && entry < ranked[place - 1]; --place) ranked[place] = ranked[place - 1];
        ranked[place] = entry;
    }
    body_.neighbour_count = uint8_t(std::min(count, neighbour_limit));
    for (int index = 0; index < body_.neighbour_count; ++index) body_.neighbours[index] = ranked[index].second;
}

// Ground that is much dearer than any on the next stretch of its route counts as a wall.
void Walker::find_walls() {
    const float radius = body_.radius, reach = 3 * radius;
    float dearest = infinity;
    if (!graph_.uniform) {
        dearest = graph_.cost_of(body_.polygon);
        for (auto index = size_t(body_.next_portal); index < std::min(corridor_.size(), size_t(body_.next_portal) + 8);
             ++index)
            if (!corridor_[index].is_link())
                dearest = std::max(dearest, graph_.cost_beyond(surface_.edges[corridor_[index].index()]));
        dearest *= 1.5f;
    }
    thread_local std::vector<int32_t> seen;
    const auto visit = [&](Spot closest, const Edge& edge) {
        if (orient(edge.a, edge.b, point_) < -1e-3 * edge.length) return;
        const Wall wall{&edge, length_squared(closest.point - point_)};
        int place = std::min(wall_count_, wall_limit - 1);
        if (wall_count_ == wall_limit && walls_[place].distance_squared <= wall.distance_squared) return;
        for (; place > 0 && walls_[place - 1].distance_squared > wall.distance_squared; --place)
            walls_[place] = walls_[place - 1];
        walls_[place] = wall, wall_count_ = std::min(wall_count_ + 1, wall_limit);
    };
    for_each_wall(graph_, {body_.polygon, point_}, reach, seen, visit, dearest);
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
        const bool stays = other->kind == NeighbourState::external || other->fixed ||
                           (other->kind == NeighbourState::settled && other->priority >= body_.priority);
        taken = !same_goal && stays && body_.on_last_leg && distance(other->point, body_.end) < 0.9f * touching &&
                range < stopping_distance() + 1.75f * touching && body_.order == Order::move;
        if (taken || (same_goal && dot(offset, onward) > in_front * length(offset))) ahead = other;
    }
    if (body_.settled) return ahead;
    // Time in the throng round the goal counts too, or each rank would begin its search only when the last had ended.
    const float thronged = 1.5f * body_.radius * std::sqrt(float(count.all) / packing);
    const bool waiting = ahead || (count.settled && range < thronged && body_.search_range < 6 * body_.radius);
    if (waiting) body_.circling_for += context_.settings.decision_interval;
    if (!count.settled) body_.circling_for = 0;
    if (!ahead || (body_.presses_in() && !taken)) return false;
    if (body_.planning == Planning::urgent || distance(surface_.origin.to_local(body_.goal), body_.planned_goal) >
                                                  drift_allowed(body_, raised(point_, 0), raised(body_.end, 0)))
        return false;
    const float group_radius =
        std::sqrt(square(stopping_distance()) + square(body_.radius) * float(count.settled) / packing);
    const bool walled = wall_count_ && walls_[0].distance_squared < square(0.25f * body_.radius);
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

// From 0 to 1. Word of oncoming traffic passes back through those going the same way, so that a whole group bears
// right before it meets the other, and the two pass in lanes instead of stopping face to face.
float Walker::sense_oncoming() {
    float met = 0, heard = 0, crossing = 0;
    for (int index = 0; index < body_.neighbour_count; ++index) {
        const NeighbourState* other = neighbour(index);
        if (!other || other->kind != NeighbourState::moving) continue;
        // Two who close on one corner from either side are merging, not meeting.
        const bool ahead = dot(other->point - point_, body_.heading) > 0 && clear_ahead_ > 8 * body_.radius;

        if (dot(other->heading, body_.heading) > 0.2f) heard = std::max(heard, hearsay * float(other->oncoming) / 255);
        else if (ahead && dot(other->heading, body_.heading) < -0.3f && other->goal_key != self_.goal_key) met += 0.4f;
        else if (std::abs(dot(other->heading, body_.heading)) < 0.7f) crossing += 1;
    }
    // Lanes are no use in a thin crowd that goes every way.
    const float thinness = clamp(0.5f * body_.search_range / body_.radius - 2.2f, 0, 1);
    const float orderly = std::max(1 - 0.5f * crossing * thinness, 0.0f);
    const float oncoming =
        std::max({orderly * std::min(met, 1.0f), orderly * heard, fading * float(body_.oncoming) / 255});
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

void Walker::avoid() {
    const float speed = dot(body_.preferred, body_.heading);
    const float oncoming = sense_oncoming(), leeway = clamp(clear_ahead_ / (8 * body_.radius), 0, 1);
    const float veer = (widest_veer * oncoming + spreading * elbow_room() * (1 - oncoming) * square(leeway)) * leeway;
    if (!body_.neighbour_count || speed <= 0) return;
    const Vec2 forward = body_.heading, right = -left_of(forward);
    const Vec2 aim{std::sqrt(1 - square(veer)), veer};
    const auto local = [&](Vec2 vector) { return Vec2{dot(vector, forward), dot(vector, right)}; };
    const float horizon = clamp(clear_ahead_, 0.25f * body_.radius, std::max(speed * foresight, 4 * body_.radius));
    Float4 free[fan_parts] = {horizon, horizon, horizon};  // Metres, along each heading.
    bool hindered = false;
    for (int index = 0; index < body_.neighbour_count; ++index) {
        const NeighbourState* other = neighbour(index);
        if (!other || (body_.order == Order::follow && other->id == body_.target_id && !body_.keeps_station)) continue;
        if (other->priority < body_.priority && other->kind != NeighbourState::external && !other->fixed)
            continue;  // It will make way.
        Vec2 offset = local(other->point - point_);
        const Vec2 motion = local(other->velocity) * (1 / speed);
        const float touching = body_.radius + other->radius;
        // It would be slowed as soon as it came within its time gap, so that is when it must pull out to overtake.
        const bool fellow = body_.order == Order::follow && other->goal_key == self_.goal_key;
        if (body_.time_gap > 0 && motion.x > 0 && offset.x > touching && !fellow)
            offset.x = std::max(offset.x - body_.time_gap * speed * motion.x, touching);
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
