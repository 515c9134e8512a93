// What comes before an agent's order: being knocked back, getting out of a hazard, and waiting at a door or a fire.
#include "crowd/kernels.h"

namespace navai {

// It slides, and brakes at its acceleration. Walls and bodies take the part of its velocity that runs into them.
void Walker::reel() {
    if ((body_.until_decision -= dt_) <= 0) {
        body_.until_decision = context_.settings.decision_interval, body_.search_range = infinity;
        find_neighbours();
        SlotList alone;
        alone.add_if(true, slot_);
        context_.kernels.count_near(context_, alone);
        body_.walls[0] = body_.walls[1] = -1;
    }
    Vec2 velocity = body_.velocity.flat();
    velocity = limited(velocity, std::max(length(velocity) - body_.acceleration * dt_, 0.0f));
    for (int index = 0; index < body_.neighbour_count; ++index)
        if (const NeighbourState* other = neighbour(index)) {
            const Vec2 offset = other->point - point_, normal = unit(offset);
            const float room = std::max(length(offset) - 0.85f * (body_.radius + other->radius), 0.0f);
            velocity -= normal * std::max(dot(velocity - other->velocity, normal) - room / dt_, 0.0f);
        }
    advance(velocity);
    body_.intent = body_.wanted = body_.velocity.flat();
    body_.displaced = !under_way() && (body_.stands_fast() || body_.order == Order::move);
    body_.reeling = body_.wanted != Vec2{};
    if (!body_.reeling) body_.until_decision = 0;
}

// Makes for the nearest safe ground, favouring the side that its route leads to. False if it is in no hazard.
bool Walker::leave_hazard() {
    if (!body_.leaves_hazards || !(graph_.gates_of(body_.polygon) & Gate::hazard)) return false;
    constexpr size_t most_polygons = 64;
    thread_local std::vector<int32_t> seen;
    const Spot here{body_.polygon, point_};
    Vec2 best;
    float least = infinity;
    seen.assign(1, body_.polygon);
    for (size_t next = 0; next < std::min(seen.size(), most_polygons); ++next) {
        const Polygon& polygon = surface_.polygons[seen[next]];
        for (int32_t index = polygon.first_edge; index < polygon.last_edge; ++index) {
            const Edge& edge = surface_.edges[index];
            if (!graph_.open(edge, Gate::latched)) continue;
            if (graph_.gates_beyond(edge) & Gate::hazard) {
                if (!std::count(seen.begin(), seen.end(), edge.across)) seen.push_back(edge.across);
                continue;
            }
            const Vec2 along = unit(edge.b - edge.a), margin = along * std::min(0.5f * body_.radius, edge.length / 2);
            const Vec2 exit = closest_on_segment(point_, edge.a + margin, edge.b - margin);
            float cost = distance(point_, exit) + (body_.has_route ? 0.3f * distance(exit, body_.end) : 0);
            if (cost < least && !walk(graph_, here, {-1, exit}).arrived) cost += 20 * body_.radius;
            if (cost < least) least = cost, best = exit - left_of(along) * (0.5f * body_.radius);
        }
    }
    if (least == infinity) return false;
    body_.forget_delays();
    body_.heading = unit(best - point_), body_.preferred = body_.heading * body_.max_speed;
    body_.anchor = point_;
    return true;
}

// The speed at which it can stop before the next gate on its route. It notes one that it has come to.
float Walker::approach_gate(float speed) {
    constexpr size_t portals_ahead = 6;
    const float knocking = 2.5f * body_.radius;
    const size_t last = std::min(corridor_.size(), size_t(body_.next_portal) + portals_ahead);
    for (auto index = size_t(body_.next_portal); index < last && !corridor_[index].is_link(); ++index) {
        const Edge& edge = surface_.edges[corridor_[index].index()];
        const uint8_t gates = graph_.gates_beyond(edge) & barred();
        if (!gates) continue;
        const float range = distance(point_, closest_on_segment(point_, edge.a, edge.b));
        if (range < knocking) {
            body_.waits_for = edge.across + 1;
            if (gates == Gate::latched) body_.blocked_for = body_.stalled_for = 0;
        }
        const float room =
            std::max(range - 0.5f * body_.radius - speed * context_.settings.decision_interval / 2, 0.0f);
        return std::min(speed, std::sqrt(body_.acceleration * room));
    }
    return speed;
}

}  // namespace navai
