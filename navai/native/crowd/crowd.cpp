#include "crowd/crowd.h"

#include <atomic>
#include <cstring>
#include <stdexcept>

#include "crowd/airspace.h"
#include "crowd/walker.h"
#include "support/large_pages.h"
#include "support/parallel.h"
#include "support/prefetch.h"
#include "support/random.h"

namespace navai {
namespace {

constexpr size_t grain = 128;
constexpr float large = 1.5f;  // Times the smallest radius.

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

void Crowd::survey(Bodies bodies, float squeeze_after, int threads) {
    routes.resize(std::max(routes.size(), bodies.count));
    reserve_large(agents_, bodies.count);
    agents_.resize(bodies.count);
    const Origin origin = surface().origin;
    std::atomic<bool> any_flies{false};
    parallel_for(bodies.count, 8 * grain, threads, [&](size_t slot) {
        const Body& body = bodies[slot];
        NeighbourState& agent = agents_[slot] = {};
        if (!body.id) return;
        const Vec3 position = body.ground(origin);
        if (body.flies()) any_flies.store(true, std::memory_order_relaxed);
        agent.point = position.flat(), agent.y = position.y, agent.radius = body.radius, agent.id = body.id;
        agent.has_link_business = body.alive && (body.link || body.at_link);
        if (!body.alive || body.link) return;
        agent.velocity = body.velocity.flat();
        if (body.external) {
            agent.kind = NeighbourState::external, agent.intent = agent.velocity, agent.authority = external_authority;
            agent.fixed = length_squared(agent.velocity) < 0.01f;
            return;
        }
        agent.kind = body.settled                ? NeighbourState::settled
                     : body.order == Order::none ? NeighbourState::resting
                                                 : NeighbourState::moving;
        agent.intent = body.intent, agent.heading = body.heading, agent.oncoming = body.oncoming;
        agent.rank = body.rank, agent.authority = body.authority;
        agent.goal_key = body.goal_key, agent.blocked_for = body.blocked_for;
        agent.priority = body.priority;
        if (body.polygon >= 0) agent.planning = uint8_t(body.planning) & 3;
        agent.is_queuing = body.bottleneck.width > 0, agent.fixed = body.max_speed == 0;
        agent.presses_in = body.presses_in();
        if (body.escaping) agent.kind = NeighbourState::moving;
        else if (body.stands_fast()) agent.fixed = true, agent.authority = external_authority, agent.intent = {};
        agent.may_squeeze = body.blocked_for > squeeze_after || body.stalled_for > 8 * squeeze_after;
        agent.stalled = body.stalled_for > 3 * squeeze_after;
    });
    tally_.build(agents_);
    spans_.clear();
    if (any_flies) measure_spans(bodies);
}

void Crowd::measure_spans(Bodies bodies) {
    for (size_t slot = 0; slot < bodies.count; ++slot) {
        const Body& body = bodies[slot];
        const float floor = agents_[slot].y, wanted = body.flies() ? body.wanted_altitude : 0;
        spans_.push_back({floor + body.altitude, body.height, floor + std::min(body.altitude, wanted),
                          floor + std::max(body.altitude, wanted) + body.height, body.flies()});
    }
}

void Crowd::plan(Bodies bodies, int64_t work, float squeeze_after, int threads) {
    survey(bodies, squeeze_after, threads);
    new_routes_ = planner.plan({bodies, routes, graphs_, agents_, tally_, work, threads});
}

// Done in slot order on one thread, since who gets a ladder first must not depend on timing.
void Crowd::admit_to_links(Bodies bodies) {
    std::vector<int32_t> waiting;
    busy_links_.clear();
    for (size_t slot = 0; slot < bodies.count; ++slot) {
        if (!agents_[slot].has_link_business) continue;
        if (bodies[slot].link) busy_links_.push_back(bodies[slot].link);
        else waiting.push_back(int32_t(slot));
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

// Neighbours, routes and edges lie all over memory, and waiting for them is most of a step. This asks for what the
// next few agents will need, in two stages since a route must be read to know its edges.
void Crowd::fetch_ahead(Bodies bodies, size_t slot, float dt) const {
    const Body &later = bodies[slot + 3], &next = bodies[slot + 1];
    const bool decides = later.until_decision <= dt;
    const int count = decides ? later.neighbour_count : later.until_contact < 1.1f * dt ? later.near_count : 0;
    for (int index = 0; index < count; ++index)
        prefetch(agents_.data() + std::min(size_t(later.neighbours[index]), agents_.size()));
    if (later.id && later.polygon >= 0) prefetch(&graphs_[later.filter]->surface.polygons[later.polygon]);
    if (decides) prefetch(routes[slot + 3].data() + later.next_portal);
    // A free slot's polygon is 0, which a mesh with no ground left does not have.
    if (!next.id || next.polygon < 0 || (next.until_decision > dt && next.clearance > next.max_speed * dt)) return;
    const Surface& mesh = graphs_[next.filter]->surface;
    const Polygon& polygon = mesh.polygons[next.polygon];
    for (int32_t edge = polygon.first_edge; edge < polygon.last_edge; ++edge) prefetch(&mesh.edges[edge]);
    if (next.until_decision > dt) return;
    const Corridor& corridor = routes[slot + 1];
    for (size_t portal = size_t(next.next_portal); portal < std::min(corridor.size(), size_t(next.next_portal) + 6);
         ++portal)
        if (!corridor[portal].is_link()) prefetch(&mesh.edges[corridor[portal].index()]);
}

std::vector<CrowdEvent> Crowd::move(Bodies bodies, const CrowdSettings& settings, float dt, int threads) {
    if (agents_.size() != bodies.count) throw std::invalid_argument("move must follow plan");
    if (!graphs_[0]->network.links.empty()) admit_to_links(bodies);
    grid_.build(agents_, 5 * surface().layout.agent_radius);
    float least = infinity, most = 0;
    for (const NeighbourState& agent : agents_)
        if (agent.kind != NeighbourState::absent)
            least = std::min(least, agent.radius), most = std::max(most, agent.radius);
    if (most <= large * least) most = 0;
    else large_grid_.build(agents_, 2 * most, large * least);
    event_flags_.resize(bodies.count);
    const StepContext context{graphs_,
                              agents_,
                              spans_,
                              grid_,
                              large_grid_,
                              most,
                              tally_,
                              busy_links_,
                              settings,
                              dt,
                              new_routes_ <= 128 + bodies.count / 64};
    parallel_for(bodies.count, grain, threads, [&](size_t slot) {
        Body& body = bodies[slot];
        if (slot + 3 < bodies.count && slot % grain + 3 < grain) fetch_ahead(bodies, slot, dt);
        if (body.id) Walker(context, body, int32_t(slot), routes[slot]).step();
        event_flags_[slot] = body.event_flags, body.event_flags = 0;
    });
    std::vector<CrowdEvent> events;
    for (size_t slot = 0; slot < bodies.count; ++slot)
        for (int bit = 1; bit <= event_flags_[slot]; bit *= 2)
            if (event_flags_[slot] & bit)
                events.push_back({int32_t(slot), bit, bit >= entered_link ? bodies[slot].last_link : 0});
    return events;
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
                size_t(body.near_count) <= body.neighbour_count);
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
