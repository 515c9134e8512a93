#include "crowd/kernels.h"

namespace navai {

void Walker::be_carried() {
    if (body_.external) return watch_host(raised(point_, self_.y));
    if (body_.link && body_.alive) return cross_link();
    if (!body_.alive || body_.polygon < 0) {
        body_.velocity = {}, body_.reeling = body_.escaping = false;
        if (body_.alive && body_.travelling()) body_.status = MoveStatus::unreachable;
        return;
    }
    body_.since_plan += dt_;
    reel();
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
    context_.kernels.turn_on_link(context_, slot_, onward);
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

Decision Walker::decide(Outlook& outlook) {
    body_.waits_for = 0, body_.escaping = graph_.gated && leave_hazard();
    if (body_.escaping) return Decision::final;
    if (body_.order == Order::steer) {
        body_.heading = unit(Origin{}.to_local(body_.goal).flat());
    } else if (under_way() && body_.has_route) {
        outlook.clear_ahead = steer();
        return join_queue(outlook) || skirt(outlook.clear_ahead) ? Decision::directed : Decision::open;
    } else if (!under_way()) {
        keep_place(outlook);
    }
    return Decision::final;
}

Vec2 Walker::advance(Vec2 velocity) {
    if (velocity == Vec2{} || (body_.altitude > 0 && !fits_after(velocity * dt_))) {
        body_.velocity = {};
        return point_;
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
    body_.polygon = spot.polygon, point_ = spot.point;
    body_.set_ground(surface_.origin, position);
    measure_clearance();
    return point_;
}

// The nearest edge is kept apart from the rest, since routes run along edges.
void Walker::measure_clearance() {
    const Polygon& polygon = surface_.polygons[body_.polygon];
    body_.clearance = 0;
    if (body_.grade != 0 || !polygon.flat || polygon.slope != Vec2{}) return;
    float least = infinity, second = infinity;
    int32_t nearest = polygon.first_edge;
    for (int32_t index = polygon.first_edge; index < polygon.last_edge; ++index) {
        const Edge& edge = surface_.edges[index];
        const float gap = cross(edge.b - edge.a, point_ - edge.a) / std::max(edge.length, 1e-9f);
        nearest += (index - nearest) * (gap < least);
        second = std::min(second, std::max(gap, least)), least = std::min(least, gap);
    }
    const Edge& edge = surface_.edges[nearest];
    body_.edge_normal = left_of(edge.b - edge.a) * (1 / std::max(edge.length, 1e-9f));
    body_.edge_gap = 0.99f * least - 1e-4f, body_.clearance = 0.9f * second;  // The rest allows for rounding.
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
    body.leave_last_leg();
    // The way back may no longer be the best way on.
    if (out_of_room && !body.settled && body.planning == Planning::none && body.since_plan > shoved_replan_after)
        body.planning = Planning::refresh;
}

}  // namespace navai
