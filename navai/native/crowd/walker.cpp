#include "crowd/walker.h"

namespace navai {

void Walker::go() {
    if (body_.external) return watch_host(raised(point_, self_.y));
    if (body_.link && body_.alive) return cross_link();
    if (!body_.alive || body_.polygon < 0) {
        body_.velocity = {}, body_.reeling = body_.escaping = false;
        if (body_.alive && body_.travelling()) body_.status = MoveStatus::unreachable;
        return;
    }
    body_.since_plan += dt_;
    if (body_.reeling) return reel();
    body_.until_decision -= dt_;
    const bool due = body_.until_decision <= 0;
    if (due) body_.until_decision = std::max(body_.until_decision + context_.settings.decision_interval, 0.0f);
    const bool undecided = body_.has_route && !body_.settled && body_.heading == Vec2{};
    if (due && under_way() && body_.has_route) check_progress(std::max(context_.settings.decision_interval, dt_));
    if (due || (undecided && context_.prompt)) decide();
    Vec2 wanted = approach();
    if (body_.clearance == 0 && body_.grade != 0)  // Its top speed is along the ground, and not as seen from above.
        wanted = limited(wanted, body_.max_speed / std::sqrt(1 + square(body_.grade)));
    wanted = accelerate(wanted);
    advance(body_.near_count || body_.jitter > 0 ? steadied(wanted) : wanted);
    if (under_way()) watch_progress();
    turn(body_.velocity.flat());
}

void Walker::watch_host(Vec3 position) {
    constexpr float teleport_speed = 50;  // A faster move is a jump to somewhere else, and says nothing of the next.
    const Vec3 velocity = (position - body_.last_position) * (1 / dt_);
    body_.velocity = length(velocity) < teleport_speed ? velocity : Vec3{};
    body_.last_position = position;
}

void Walker::cross_link() {
    if (!body_.animates_links) body_.link_elapsed += dt_;
    const bool done = body_.link_elapsed > 0 && body_.link_elapsed >= body_.link_duration;
    if (!done && body_.animates_links) return;
    const float share = done ? 1 : body_.link_elapsed / body_.link_duration;
    Vec3 position = lerp(body_.link_start, body_.link_end, share);
    // It stays near the higher end's level for longer, and so clears that end's lip.
    const float rise = body_.link_end.y - body_.link_start.y;
    position.y += std::abs(rise) * share * (1 - share);
    const Vec2 onward = (body_.link_end - body_.link_start).flat();
    constexpr float top_speed = 1e9f;  // The host may have left it any distance away.
    const Vec3 moved = position - raised(point_, self_.y);
    body_.velocity = moved * std::min(1 / dt_, top_speed / std::max(length(moved), 1e-9f));
    turn(onward);
    if (done) {
        const Place place = nearest(graph_, position, {});
        if (place) position = place.point;
        const bool fits = size_t(body_.next_portal) >= corridor_.size() || corridor_[body_.next_portal].is_link() ||
                          surface_.owner(corridor_[body_.next_portal].index()) == place.polygon;
        if (!fits && body_.travelling()) body_.planning = Planning::urgent;
        body_.polygon = place.polygon, body_.link = 0, body_.event_flags |= left_link;
        body_.velocity = raised(unit(onward) * std::min(length(body_.velocity.flat()), body_.max_speed), 0);
        body_.until_decision = body_.clearance = 0, body_.anchor = position.flat(), body_.blocked_for = 0,
        body_.search_range = infinity;
    }
    body_.set_ground(surface_.origin, position);
}

void Walker::decide() {
    if (body_.travelling()) follow_goal();
    look_round();
    body_.waits_for = 0, body_.escaping = graph_.gated && leave_hazard();
    if (body_.escaping) return;
    if (body_.order == Order::steer) {
        body_.heading = unit(Origin{}.to_local(body_.goal).flat());
    } else if (under_way() && body_.has_route) {
        steer();
        if (!join_queue() && !skirt()) avoid();
        if (body_.time_gap > 0) keep_time_gap();
    } else if (!under_way()) {
        keep_place();
    }
}

void Walker::advance(Vec2 velocity) {
    if (velocity == Vec2{} || (body_.altitude > 0 && !fits_after(velocity * dt_))) {
        body_.velocity = {};
        return;
    }
    if (const float stride = length(velocity) * dt_; stride < body_.clearance) {
        body_.clearance -= stride, body_.velocity = raised(velocity, 0);
        point_ += velocity * dt_;
        body_.set_ground(surface_.origin, raised(point_, self_.y));
        return;
    }
    const Spot spot = slide(
        graph_, {body_.polygon, point_}, velocity * dt_,
        [&](int32_t edge) { note_crossing(surface_, body_, corridor_, edge); }, barred());
    const Vec3 position = surface_.ground(spot.polygon, spot.point).point;
    // Far from the origin a step's worth of movement is only a few floats wide, so it is measured only when a wall cut
    // it.
    if (spot.point != point_ + velocity * dt_) velocity = limited((spot.point - point_) * (1 / dt_), length(velocity));
    body_.velocity = raised(velocity, clamp((position.y - self_.y) / dt_, -body_.max_speed, body_.max_speed));
    // The grade is averaged over a stride or two, so that stairs count as a ramp.
    const float run = distance(spot.point, point_), span = std::max(2 * body_.radius, run);
    if (position.y != self_.y || body_.grade != 0) {
        body_.grade = clamp(body_.grade + (position.y - self_.y - body_.grade * run) / span, -3, 3);
        if (std::abs(body_.grade) < 0.02f && position.y == self_.y) body_.grade = 0;
    }
    body_.polygon = spot.polygon, body_.clearance = body_.grade == 0 ? clearance_at(spot) : 0, point_ = spot.point;
    body_.set_ground(surface_.origin, position);
}

float Walker::clearance_at(Spot spot) const {
    const Polygon& polygon = surface_.polygons[spot.polygon];
    if (!polygon.flat || polygon.slope != Vec2{}) return 0;
    float least = infinity;
    for (const Edge* edge = &surface_.edges[polygon.first_edge]; edge != surface_.edges.data() + polygon.last_edge;
         ++edge)
        least = std::min(least, cross(edge->b - edge->a, spot.point - edge->a) / std::max(edge->length, 1e-9f));
    return 0.9f * least;  // The rest allows for rounding.
}

void note_crossing(const Surface& surface, Body& body, Corridor& corridor, int32_t edge) {
    if (!body.has_route) return;
    constexpr size_t lookahead = 8;
    constexpr float shoved_replan_after = 4;  // Seconds. Until then, cutting across mends the route.
    const int32_t entered = surface.edges[edge].across;
    auto next = size_t(body.next_portal);
    for (size_t index = next; index < std::min(next + lookahead, corridor.size()) && !corridor[index].is_link();
         ++index) {
        if (surface.edges[corridor[index].index()].across != entered) continue;
        body.next_portal = int32_t(index + 1);
        return;
    }
    const bool out_of_room = next == 0;
    if (out_of_room) corridor.insert(corridor.begin(), next = 4, Portal());
    corridor[next - 1] = Portal::through(surface.edges[edge].twin);
    body.next_portal = int32_t(next - 1);
    body.on_last_leg = false;
    // The way back may no longer be the best way on.
    if (out_of_room && !body.settled && body.planning == Planning::none && body.since_plan > shoved_replan_after)
        body.planning = Planning::refresh;
}

// Where it turns to as it walks. Among others, or on the heels of a leader, its velocity swings several times a
// second, and its facing follows only the mean. Being driven back does not turn it.
Vec2 Walker::way_ahead(Vec2 velocity) const {
    constexpr float steadying = 0.3f;         // Seconds.
    constexpr float closing = 8, beside = 3;  // In radii, from the end of a follower's route.
    constexpr float slight = 0.05f;           // Radians that are not worth a turn.
    constexpr size_t few_portals = 8;
    Vec2 wanted = velocity + body_.heading * (0.25f * body_.max_speed);
    const bool ending = body_.order == Order::follow && !body_.keeps_station &&
                        corridor_.size() <= size_t(body_.next_portal) + few_portals;
    const float left = ending ? length_squared(body_.end - point_) : infinity;
    if (!body_.neighbour_count && left > square(closing * body_.radius)) return wanted;
    const NeighbourState* target =
        left < square(beside * body_.radius) ? agent(body_.target, body_.target_id) : nullptr;
    if (target) wanted = target->point - point_;
    else wanted -= body_.heading * std::min(dot(velocity, body_.heading), 0.0f);
    const Vec2 facing = body_.facing.flat();
    const float along = dot(facing, wanted), across = cross(facing, wanted);
    if (std::abs(across) < slight * along) return {};
    // It turns by a share of the angle, which this is near enough to without a square root.
    const float share = std::min(dt_ / steadying, 1.0f) / (along + 0.5f * std::abs(across));
    return along > 0 ? facing + left_of(facing) * (across * share) : wanted;
}

void Walker::turn(Vec2 velocity) {
    Vec2 wanted = velocity;
    if (body_.look == Look::direction || body_.look == Look::direction_until_ordered) wanted = body_.look_at.flat();
    else if (body_.look == Look::point) wanted = body_.look_at.flat() - point_;
    else if (const NeighbourState* target =
                 body_.look == Look::agent ? agent(body_.look_target, body_.look_target_id) : nullptr)
        wanted = target->point - point_;
    else if (!body_.link && !under_way()) return;  // Being nudged does not turn it.
    else if (!body_.link) wanted = way_ahead(velocity);
    if (length_squared(wanted) < 1e-8f) return;
    wanted = unit(wanted);
    const Vec2 facing = body_.facing.flat();
    if (facing == wanted) return;
    const float half = std::min(body_.turn_rate * dt_ * (pi / 360), 1.5f);
    const float tangent = half * (1 + square(half) / 3), scale = 1 / (1 + square(tangent));
    const float cosine = (1 - square(tangent)) * scale, sine = 2 * tangent * scale;
    if (dot(facing, wanted) < cosine)
        wanted = unit(facing * cosine + left_of(facing) * (cross(facing, wanted) < 0 ? -sine : sine));
    body_.facing = raised(wanted, 0);
}

}  // namespace navai
