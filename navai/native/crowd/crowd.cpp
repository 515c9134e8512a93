#include "crowd/crowd.h"

#include <cstring>
#include <stdexcept>

#include "crowd/airspace.h"
#include "crowd/kernels.h"
#include "crowd/run.h"
#include "support/random.h"

namespace navai {
namespace {

uint32_t goal_key_of(const Body& body) {
    if (body.keeps_station && body.order == Order::follow) return goal_key_from(uint64_t(body.id), 2, 2);
    if (body.order != Order::move) return body.order == Order::follow ? key_of_followers(body.target_id) : 0;
    uint64_t bits[3];
    std::memcpy(bits, body.goal, sizeof bits);
    return goal_key_from(bits[0], bits[1], bits[2]);
}

void wake(Body& body) {
    body.settled = body.in_queue = false;
    body.status = body.complete || !body.has_route ? MoveStatus::moving : MoveStatus::unreachable;
    body.forget_delays();
}

}  // namespace

Crowd::Crowd(FilteredGraphs graphs) : graphs_(std::move(graphs)) {
    if (graphs_.empty()) throw std::invalid_argument("a crowd needs a graph");
}

void Crowd::forget_route(Bodies bodies, int32_t slot) {
    Body& body = bodies[slot];
    routes.resize(std::max(routes.size(), bodies.count));
    Corridor().swap(routes[slot]);
    body.next_portal = 0;
    body.has_route = body.on_last_leg = body.at_link = false, body.waits_for = 0;
    if (!body.escaping) body.heading = body.preferred = {};
    body.planning = body.travelling() ? Planning::urgent : Planning::none;
    body.forget_delays();
    if (body.travelling()) wake(body);
}

void Crowd::put(Bodies bodies, int32_t slot, const Place& place) {
    Body& body = bodies[slot];
    if (body.altitude > 0) {  // It stays as high as it was, if there is room over its new ground.
        const float feet = surface().origin.to_local(body.position).y;
        const float ceiling = ceiling_over(graph(body.filter), place.point, place.point.y, feet + body.height);
        body.altitude = std::max(std::min(feet, ceiling - body.height - 0.01f) - place.point.y, 0.0f);
        body.wanted_altitude = std::min(body.wanted_altitude, body.altitude), body.until_decision = 0;
    }
    body.set_ground(surface().origin, place.point);
    body.polygon = place.polygon, body.anchor = place.point.flat();
    body.waits_for = 0, body.reeling = body.escaping = false;
    body.link = 0, body.clearance = 0, body.near_count = body.neighbour_count = 0, body.search_range = infinity;
    body.walls[0] = body.walls[1] = -1;
    forget_route(bodies, slot);
}

void Crowd::take_order(Bodies bodies, int32_t slot, bool same_kind) {
    Body& body = bodies[slot];
    const uint32_t goal_key = goal_key_of(body);
    if (body.look == Look::direction_until_ordered) body.look = Look::ahead;
    if (goal_key != body.goal_key) body.goal_key = goal_key, body.returns = 0;
    if (!body.travelling()) {
        forget_route(bodies, slot);
        body.settled = false;
        body.status = body.order == Order::steer ? MoveStatus::moving : MoveStatus::idle;
        return;
    }
    // A goal that has only drifted keeps its route, so that setting one on every frame is cheap.
    const Origin& origin = surface().origin;
    const Vec3 goal = origin.to_local(body.goal), position = body.ground(origin);
    const float drift = distance(goal, body.planned_goal);
    if (!same_kind || !body.has_route || drift > 0.5f * distance(goal, position) + 2 * body.radius)
        forget_route(bodies, slot);
    else if (body.settled && (drift > 0.1f * body.radius ||
                              (!body.in_queue && body.complete &&
                               distance(position.flat(), body.end) > body.stopping_distance + 2 * body.radius))) {
        wake(body);
        body.planning = Planning::urgent;
    }
}

void Crowd::finish_link(Bodies bodies, int32_t slot) {
    if (bodies[slot].link) bodies[slot].link_elapsed = infinity;
}

void Crowd::plan(Bodies bodies, int64_t work, float squeeze_after, int threads) {
    routes.resize(std::max(routes.size(), bodies.count));
    survey_.take(bodies, surface().origin, surface().layout.agent_radius, squeeze_after, threads);
    new_routes_ = planner.plan({bodies, routes, graphs_, survey_.agents, survey_.tally, survey_.planning,
                                survey_.on_leads, survey_.queuing, work, threads});
}

// Done in slot order on one thread, since who gets a ladder first must not depend on timing.
void Crowd::admit_to_links(Bodies bodies) {
    std::vector<int32_t> waiting;
    busy_links_.clear();
    for (int32_t slot : survey_.at_links) {
        if (bodies[slot].link) busy_links_.push_back(bodies[slot].link);
        else waiting.push_back(slot);
    }
    for (int32_t slot : waiting) {
        Body& body = bodies[slot];
        body.at_link = false;
        const Corridor& corridor = routes[slot];
        if (size_t(body.next_portal) >= corridor.size() || !corridor[body.next_portal].is_link()) continue;
        const Network& network = graph(body.filter).network;
        const int32_t crossing = corridor[body.next_portal].index();
        const Link& link = network.links[crossing / 2];
        if (link.single_file && std::count(busy_links_.begin(), busy_links_.end(), link.id)) continue;
        busy_links_.push_back(link.id);
        body.link = body.last_link = link.id, body.polygon = -1, ++body.next_portal;
        body.link_start = body.ground(surface().origin), body.link_end = network.crossings[crossing].to.point;
        body.link_elapsed = 0;
        body.link_duration = link.duration >= 0
                                 ? link.duration
                                 : distance(body.link_start, body.link_end) / std::max(body.max_speed, 0.01f);
        body.event_flags |= entered_link;
    }
    std::sort(busy_links_.begin(), busy_links_.end());
}

std::vector<CrowdEvent> Crowd::move(Bodies bodies, const CrowdSettings& settings, float dt, int threads) {
    if (survey_.agents.size() != bodies.count) throw std::invalid_argument("move must follow plan");
    if (!graphs_[0]->network.links.empty()) admit_to_links(bodies);
    const bool prompt = new_routes_ <= 128 + bodies.count / 64;
    const StepContext context{chosen_kernels(),
                              bodies,
                              routes,
                              graphs_,
                              survey_.agents,
                              survey_.spans,
                              survey_.grid,
                              survey_.large_grid,
                              survey_.largest_radius,
                              survey_.tally,
                              busy_links_,
                              settings,
                              dt,
                              prompt};
    return step_runs(context, threads);
}

void Crowd::check(Bodies bodies) const {
    const auto require = [](bool condition) {
        if (!condition) throw std::invalid_argument("an agent does not fit the navmesh");
    };
    const auto sound = [](std::initializer_list<double> values) {
        return std::all_of(values.begin(), values.end(), [](double value) { return std::abs(value) <= 1e13; });
    };
    require(routes.size() >= bodies.count);
    for (size_t slot = 0; slot < bodies.count; ++slot) {
        const Body& body = bodies[slot];
        if (!body.id) continue;
        require(
            sound({body.position[0], body.position[1], body.position[2], body.goal[0], body.goal[1], body.goal[2],
                   body.velocity.x, body.velocity.z, body.radius, body.max_speed, body.acceleration, body.altitude}) &&
            body.radius > 0);
        require(size_t(body.filter) < graphs_.size() && body.stance < 3);
        const Surface& mesh = graph(body.filter).surface;
        require(size_t(body.polygon + 1) <= mesh.polygons.size() && size_t(body.waits_for) <= mesh.polygons.size());
        require(body.polygon < 0 || graph(body.filter).open(body.polygon));
        require(size_t(body.next_portal) <= routes[slot].size() && body.neighbour_count <= neighbour_limit &&
                body.near_count <= body.neighbour_count);
        for (int32_t wall : body.walls) require(size_t(wall + 1) <= mesh.edges.size());
        for (size_t index = size_t(body.next_portal); index < routes[slot].size(); ++index) {
            const Portal portal = routes[slot][index];
            const auto number = size_t(portal.index());
            const std::vector<float>& crossings = graph(body.filter).crossing_costs;
            require(portal.is_link() ? number < crossings.size() && crossings[number] < infinity
                                     : number < mesh.edges.size() && mesh.edges[number].twin >= 0);
        }
    }
}

}  // namespace navai
