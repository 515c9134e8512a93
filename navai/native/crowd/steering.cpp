// Where an agent's route leads.
#include "crowd/walker.h"

namespace navai {
namespace {

constexpr size_t portals_in_view = 16;
constexpr float straight_range = 30;   // In radii: a goal this near is first tried in a straight line.
constexpr float oldest_route = 3;      // Seconds for which a route may lead to where the goal was.
constexpr float corner_margin = 0.5f;  // In radii: the berth given to a corner.
constexpr float widest_lane = 12;      // In radii: the same in a crowd, for the agent that swings widest.

Vec2 rotated(Vec2 direction, float sine) { return direction * std::sqrt(1 - square(sine)) + left_of(direction) * sine; }

}  // namespace

float Walker::stopping_distance() const {
    const NeighbourState* target = body_.order == Order::follow ? agent(body_.target, body_.target_id) : nullptr;
    if (target && body_.keeps_station) return 0;
    const float wanted = std::max(body_.stopping_distance, target ? 1.1f * (body_.radius + target->radius) : 0);
    // It is counted from the goal itself, which the route's end may fall short of.
    return wanted > 0 ? std::max(wanted - distance(body_.end, body_.planned_goal.flat()), 0.0f) : 0;
}

// A goal in the middle of a tower is as near from this side as from the side that its route happens to end on.
void Walker::face_goal_off_mesh() {
    const Vec3 goal = body_.planned_goal;
    const float short_by = distance(body_.end, goal.flat());
    if (short_by < 0.1f * body_.radius || short_by >= body_.stopping_distance ||
        distance(point_, goal.flat()) > body_.stopping_distance + straight_range * body_.radius)
        return;
    thread_local Corridor crossed;
    const Spot here{body_.polygon, point_}, reached = walk(graph_, here, {-1, goal.flat()}).end;
    if (distance(reached.point, goal.flat()) >
            std::min(1.5f * short_by + 0.1f * body_.radius, body_.stopping_distance) ||
        std::abs(surface_.rough_height(reached.polygon, reached.point) - goal.y) > surface_.layout.agent_height ||
        !walk(graph_, here, reached, &crossed).arrived)
        return;
    corridor_.assign(crossed.begin(), crossed.end());
    body_.next_portal = 0, body_.end = reached.point;
}

// Keeps the route's end with a goal that moves.
void Walker::follow_goal() {
    Vec3 goal = surface_.origin.to_local(body_.goal);
    if (body_.order == Order::follow) {
        const NeighbourState* target = agent(body_.target, body_.target_id);
        if (!target) {
            body_.order = Order::none, body_.goal_key = 0, body_.status = MoveStatus::idle,
            body_.planning = Planning::none;
            body_.has_route = body_.settled = body_.in_queue = body_.on_last_leg = false;
            corridor_.clear(), body_.next_portal = 0;
            return;
        }
        goal = body_.place_beside(raised(target->point, target->y));
        surface_.origin.to_world(goal, body_.goal);
    }
    if (!body_.has_route) return;
    if (body_.has_lead() && distance(point_, body_.end) < body_.lead_margin()) body_.planning = Planning::ending_lead;
    const Vec3 position = raised(point_, self_.y);
    const float drift = distance(goal, body_.planned_goal);
    if (body_.settled) {
        const bool left_behind =
            !body_.in_queue && body_.complete && distance(point_, body_.end) > stopping_distance() + body_.radius;
        if (body_.order != Order::follow || (drift < 0.5f * body_.radius && !left_behind)) return;
        set_off_again();
    }
    if (drift == 0 || go_straight(goal) || body_.planning != Planning::none || body_.since_plan < body_.replan_interval)
        return;
    if (drift > drift_allowed(body_, position, goal) || body_.since_plan > oldest_route || body_.on_last_leg)
        body_.planning = Planning::refresh;
}

bool Walker::go_straight(Vec3 goal) {
    if (!graph_.uniform || length_squared(goal.flat() - point_) > square(straight_range * body_.radius)) return false;
    thread_local Corridor crossed;
    const Walk line = walk(graph_, {body_.polygon, point_}, {-1, goal.flat()}, &crossed);
    if (!line.arrived ||
        std::abs(surface_.rough_height(line.end.polygon, line.end.point) - goal.y) > surface_.layout.storey_gap())
        return false;
    corridor_.assign(crossed.begin(), crossed.end());
    body_.next_portal = 0, body_.end = goal.flat(), body_.planned_goal = goal, body_.since_plan = 0;
    body_.complete = true, body_.planning = Planning::none;
    if (body_.status == MoveStatus::unreachable) body_.status = MoveStatus::moving;
    return true;
}

// A route read from a field, or patched after a shove, may bend where polygons meet though no wall is there.
bool Walker::cut_across(const Corner& corner) {
    if (corner.kind > Corner::right || !graph_.uniform) return false;
    const int32_t first = corridor_[corner.portal].index();
    int32_t edge = first;
    do {
        const int32_t polygon = surface_.edges[edge].across, twin = surface_.edges[edge].twin;
        edge = corner.kind == Corner::left ? surface_.previous_edge(polygon, twin) : surface_.next_edge(polygon, twin);
        if (!graph_.open(surface_.edges[edge])) return false;
    } while (edge != first);

    const Corner next =
        next_corner(graph_.network, corridor_, corner.portal + 1, corner.point, body_.end, portals_in_view);
    thread_local Corridor crossed;
    const Spot target{surface_.edges[corridor_[next.portal - 1].index()].across, next.point};
    if (!walk(graph_, {body_.polygon, point_}, target, &crossed).arrived) return false;
    corridor_.erase(corridor_.begin(), corridor_.begin() + ptrdiff_t(next.portal));
    corridor_.insert(corridor_.begin(), crossed.begin(), crossed.end());
    body_.next_portal = 0;
    return true;
}

// Most decisions are on the last leg, and it is quicker to check a straight line than to pull one taut.
Corner Walker::first_corner() const {
    const auto first = size_t(body_.next_portal);
    if (body_.on_last_leg && corridor_.size() - first <= portals_in_view) {
        const Vec2 line = body_.end - point_;
        float margin = infinity;
        size_t index = first;
        for (; index < corridor_.size() && corridor_[index].is_plain(); ++index) {
            const Edge& edge = surface_.edges[corridor_[index].index()];
            margin = std::min(margin, std::min(cross(edge.a - point_, line), cross(line, edge.b - point_)));
        }
        if (index == corridor_.size() && margin > 0) return {body_.end, index, Corner::end};
    }
    return next_corner(graph_.network, corridor_, first, point_, body_.end, portals_in_view);
}

// Sets the heading, and the preferred velocity as it would be with nobody about. Returns how far its way is clear.
float Walker::steer() {
    const Network& network = graph_.network;
    const float radius = body_.radius;
    if (body_.stopping_distance > 0) face_goal_off_mesh();
    Corner corner = first_corner();
    const bool at_pin = corner.kind == Corner::pin && distance(corner.point, point_) < radius;
    if (at_pin) corridor_[corner.portal] = Portal::through(corridor_[corner.portal].index());
    if (at_pin || cut_across(corner)) corner = first_corner();
    const float range = distance(corner.point, point_);
    Vec2 heading = range > 0 ? (corner.point - point_) * (1 / range) : body_.facing.flat();
    float speed = body_.pace > 0 ? std::min(body_.pace, body_.max_speed) : body_.max_speed;
    if (graph_.gated) speed = approach_gate(speed);
    body_.on_last_leg = corner.kind == Corner::end;
    const float clear_ahead = body_.on_last_leg ? range - stopping_distance() : range + radius;

    if (corner.kind == Corner::link) {
        const Link& link = network.links[corridor_[corner.portal].index() / 2];
        const bool busy =
            link.single_file && std::binary_search(context_.busy_links.begin(), context_.busy_links.end(), link.id);
        if (busy && range < 4 * radius) {
            speed =
                range < 2.5f * radius ? -speed / 2 : 0;  // It waits clear of the foot, where the other may step off.
            body_.blocked_for = body_.stalled_for = body_.lost_ground = 0;
        } else if (range <= radius + speed * context_.settings.decision_interval) {
            body_.next_portal = int32_t(corner.portal), body_.at_link = true;
        }
    } else if (corner.kind <= Corner::right) {
        // Aim to pass the corner at a distance. In a crowd each agent has its own, so that they fill the street.
        const float side = corner.kind == Corner::left ? -1.0f : 1.0f;
        float margin = corner_margin * radius;
        if (body_.neighbour_count == neighbour_limit && self_.goal_key && context_.tally.of(self_.goal_key).all > 32)
            margin += widest_lane * radius * float(uint32_t(body_.id) * 2654435769u >> 24) / 256;
        const Vec2 other = unit(corner.other_side - point_);
        const float half_opening = std::sqrt(std::max(1 - dot(heading, other), 0.0f) / 2);
        const Vec2 straight = heading;
        heading = rotated(heading, side * std::min({margin / std::max(range, 1e-3f), half_opening, 0.6f}));
        // Slow down for a sharp turn, so as not to swing into the far wall.
        if (range < square(speed) / (2 * body_.acceleration) + radius) {
            const Corner next =
                next_corner(network, corridor_, corner.portal + 1, corner.point, body_.end, portals_in_view);
            const float sharpness = 1 - dot(straight, unit(next.point - corner.point));
            const float at_corner = std::sqrt(body_.acceleration * 2 * radius / std::max(sharpness, 1e-3f));
            speed = std::min(speed, std::sqrt(square(at_corner) + 2 * body_.acceleration * range));
        }
    }
    // One that is at its station goes its leader's way, on whichever side of the place it happens to be.
    if (const NeighbourState* target = body_.keeps_station ? agent(body_.target, body_.target_id) : nullptr)
        if (body_.on_last_leg && range < radius && length_squared(target->velocity) > square(slowest_leader))
            heading = unit(target->velocity);
    body_.heading = heading, body_.preferred = heading * speed;
    return clear_ahead;
}

}  // namespace navai
