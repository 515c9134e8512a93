#include "crowd/planner.h"

#include <atomic>
#include <iterator>
#include <map>
#include <stdexcept>
#include <tuple>

#include "crowd/lead.h"
#include "route/find_route.h"
#include "support/collect.h"
#include "support/prefetch.h"

namespace navai {
namespace {

constexpr int32_t fewest_sharing = 16;  // Fewer agents than this are served sooner by a search each.
constexpr size_t most_fields = 8;
constexpr size_t ahead = 8;  // Bodies are asked for this many turns before they are read.
constexpr int32_t steps_until_spare = 12;
constexpr int64_t usual_work = 512;   // What a search is taken to cost, until some have been made.
constexpr int64_t reading_work = 6;   // What copying one route out of a field counts as.
constexpr int64_t refresh_share = 6;  // Agents that already have a route get this fraction of the budget.
constexpr size_t short_queue = 512;

// A queue that would take more steps than this is a backlog: those in it set off on leads.
constexpr int64_t longest_wait = 128;
constexpr float radii_per_work = 2.5f;  // What a route is likely to cost, by its straight length.
constexpr float far_goal = 100;         // In radii. A nearer one has its route for little more than a lead costs.

constexpr float recently = 0.25f;                        // Seconds.
constexpr float least_shunning = 8, most_shunning = 40;  // Metres.

Vec3 goal_of(const Planner::Task& task, const Body& body) {
    const Body* target = body.order == Order::follow ? task.bodies.find(body.target, body.target_id) : nullptr;
    const Origin& origin = task.graphs[0]->surface.origin;
    return target ? body.place_beside(target->ground(origin)) : origin.to_local(body.goal);
}

// The end of a route, and whether that is the goal. The foot of a pillar that the goal is on top of is not.
std::pair<Place, bool> destination_of(const FilteredGraph& graph, const Body& body, Vec3 goal) {
    const Surface& surface = graph.surface;
    const auto [end, status] = find_destination(graph, body.polygon, goal, Snap::usual(surface.layout));
    const float height = surface.layout.agent_height;
    const bool aloft =
        goal.y - end.point.y > height && surface.level &&
        surface.level->ground_under(goal, std::min(goal.y - end.point.y - height, height / 4)).triangle >= 0;
    return {end, status == PathStatus::complete && !aloft};
}

bool minds_congestion(const Body& body) {
    return body.planning == Planning::detour || (body.shunned_for > 0 && !body.has_lead());
}

// Edits on every step ask for route after route. Those must not keep an agent from arriving, or from taking a link.
bool is_harried(const Body& body) { return body.planning == Planning::refresh && body.since_plan < recently; }

void adopt(Body& body, Corridor& route, const Corridor& corridor, Vec3 goal, Vec2 end, bool complete) {
    const bool same_way = body.on_last_leg && is_harried(body) && end == body.end &&
                          size_t(body.next_portal) <= route.size() &&
                          std::equal(route.begin() + body.next_portal, route.end(), corridor.begin(), corridor.end(),
                                     [](Portal a, Portal b) { return a.is_plain() && b.is_edge(a.index()); });
    if (route.capacity() > 2 * corridor.size() + 16) Corridor().swap(route);
    route.assign(corridor.begin(), corridor.end());
    if (!complete && (body.complete || !body.has_route)) body.event_flags |= found_unreachable;
    // The new end may lie right over the old one, on another storey.
    const bool elsewhere = distance(end, body.end) > 0.1f * body.radius || complete != bool(body.complete);
    if (body.settled && elsewhere) body.settled = body.in_queue = false;
    if (!complete) body.status = MoveStatus::unreachable;
    else if (body.status != MoveStatus::stuck) body.status = body.settled ? MoveStatus::arrived : MoveStatus::moving;
    if (!same_way) body.leave_last_leg();
    if (!body.has_route) body.heading = {};
    else if (body.least_left == 0 && goal == body.planned_goal) body.least_left = 1e9f;  // It may be going to and fro.
    body.next_portal = 0, body.end = end, body.planned_goal = goal, body.since_plan = 0;
    body.has_route = true, body.complete = complete, body.at_link = false;
    body.planning = Planning::none, ++body.plan_count;
}

// What the planner has to know of an agent that wants a route.
struct Request {
    enum Kind : uint8_t { alone, with_tolls, shared, ending_lead };

    int32_t slot;
    Kind search;
    int16_t filter;
    uint32_t goal_key = 0;  // This and the island are given only for a shared search.
    int32_t island = 0;
};

Request request_of(const Planner::Task& task, int32_t slot) {
    const Body& body = task.bodies[slot];
    if (body.has_lead()) return {slot, Request::ending_lead, body.filter};
    if (minds_congestion(body)) return {slot, Request::with_tolls, body.filter};
    if (task.tally.of(body.goal_key).all < fewest_sharing) return {slot, Request::alone, body.filter};
    return {slot, Request::shared, body.filter, body.goal_key, task.graphs[body.filter]->island_of(body.polygon)};
}

// How many of a backlog are looked at in a step. It is more than can be served.
size_t most_heard(const Planner::Task& task) { return size_t(std::max<int64_t>(task.work / 8, 1024)); }

// The first `most` of some slots that are in order, starting at `first` and wrapping round.
std::vector<int32_t> queue_from(const std::vector<int32_t>& slots, int32_t first, size_t most) {
    const auto start = size_t(std::lower_bound(slots.begin(), slots.end(), first) - slots.begin());
    std::vector<int32_t> queue(std::min(slots.size(), most));
    const size_t before_end = std::min(queue.size(), slots.size() - start);
    const auto rest = std::copy_n(slots.begin() + ptrdiff_t(start), before_end, queue.begin());
    std::copy_n(slots.begin(), queue.size() - before_end, rest);
    return queue;
}

std::vector<Request> requests_from(const Planner::Task& task, int32_t first) {
    const std::vector<int32_t> slots =
        queue_from(task.planning, first, task.on_leads.empty() ? task.planning.size() : most_heard(task));
    return parallel_collect<Request>(
        slots.size(), 1024, task.threads, [&](size_t turn, std::vector<Request>& requests) {
            const Body& later = task.bodies[slots[std::min(turn + ahead, slots.size() - 1)]];
            prefetch(&later.planning), prefetch(&later.shunned_for);
            const Body& body = task.bodies[slots[turn]];
            if (!body.at_link || !is_harried(body)) requests.push_back(request_of(task, slots[turn]));
        });
}

// It is judged from a sample of those who want a search each.
bool is_backlog(const Planner::Task& task, const std::vector<int32_t>& slots) {
    const size_t stride = 1 + slots.size() / 64;
    double work = 0;
    for (size_t index = 0; index < slots.size(); index += stride) {
        const Body& body = task.bodies[slots[index]];
        if (body.has_route) continue;
        const Surface& surface = task.graphs[body.filter]->surface;
        const float range = distance(task.agents[slots[index]].point, goal_of(task, body).flat());
        work += std::min(range / (radii_per_work * surface.layout.agent_radius), float(surface.edges.size()));
    }
    return work * double(stride) > double(longest_wait) * double(task.work);
}

// What fields may spend for those who have no route. A field serves so many that this is more than the budget; but it
// spreads on one thread, so in a very large crowd it is less.
int64_t allowance_for_fields(const Planner::Task& task) {
    constexpr double even_crowd = 25'000;
    return int64_t(double(task.work) * std::clamp(even_crowd / double(task.bodies.count), 0.5, 2.0));
}

// An edit drops every field. The few whose routes it has cut are not worth spreading a new one far for.
void single_out(const Planner::Task& task, std::vector<int32_t>& group, std::vector<int32_t>& alone) {
    const auto urgent = [&](int32_t slot) { return task.agents[slot].has(NeighbourState::urgent); };
    if (std::count_if(group.begin(), group.end(), urgent) >= fewest_sharing) return;
    std::copy_if(group.begin(), group.end(), std::back_inserter(alone), urgent);
    group.erase(std::remove_if(group.begin(), group.end(), urgent), group.end());
}

}  // namespace

size_t Planner::plan(const Task& task) {
    new_routes_ = 0;
    for (auto& field : fields) field->record.idle_steps = std::min(field->record.idle_steps + 1, 1 << 20);
    std::map<std::tuple<uint32_t, int32_t, int32_t>, std::vector<int32_t>> groups;  // By goal, filter and island.
    std::vector<int32_t> alone;
    bool pays_tolls = false, any_leads = !task.on_leads.empty();
    int32_t prepared = -1;
    auto group = groups.end();
    const size_t count = task.bodies.count;
    for (const Request& request : requests_from(task, next_slot)) {
        if (request.filter != prepared) task.graphs[prepared = request.filter]->network.landmarks(task.threads);
        pays_tolls |= request.search == Request::with_tolls;
        any_leads |= request.search == Request::ending_lead;
        if (request.search != Request::shared) {
            alone.push_back(request.slot);
            continue;
        }
        const decltype(groups)::key_type key{request.goal_key, request.filter, request.island};
        if (group == groups.end() || group->first != key) group = groups.try_emplace(key).first;
        group->second.push_back(request.slot);
    }
    if (alone.empty() && groups.empty() && !any_leads) return 0;
    if (pays_tolls) congestion_.count(task.bodies, task.agents, task.queuing);
    int64_t shared = 0;
    const bool afresh = fields.empty();
    for (auto& [key, slots] : groups) {
        if (afresh) single_out(task, slots, alone);
        if (!slots.empty()) shared += plan_together(task, slots, shared, afresh, alone);
    }
    // Agents that wait for a route cost little to move, so more is spent while more are waiting, and steps stay even.
    if (any_leads || is_backlog(task, alone)) {
        const auto work = int64_t(double(task.work) * (0.3 + 0.25 * double(task.planning.size()) / double(count)));
        clear_backlog(task, alone, std::max(work - shared, work / 4));
    } else {
        const auto work = int64_t(double(task.work) * (0.75 + 0.75 * double(alone.size()) / double(count)));
        plan_alone(task, alone, std::max(work - shared, work / 4));
    }
    return new_routes_;
}

int64_t Planner::plan_together(const Task& task, const std::vector<int32_t>& group, int64_t spent, bool afresh,
                               std::vector<int32_t>& alone) {
    const int64_t allowance = allowance_for_fields(task);
    if (spent >= 2 * allowance) return 0;
    const Body& leader = task.bodies[group[0]];
    const FilteredGraph& graph = *task.graphs[leader.filter];
    const Vec3 goal = goal_of(task, leader);
    Place end;
    bool complete;
    std::tie(end, complete) = destination_of(graph, leader, goal);

    // Fields that lead to where the goal was serve those far enough away. The furthest spread is tried first.
    std::vector<std::pair<Field*, float>> usable;
    for (auto& field : fields) {
        const FieldRecord& record = field->record;
        const float drift = std::max(distance(record.goal, goal), distance(record.point, end.point));
        if (record.filter == leader.filter && bool(record.complete) == complete &&
            walk(graph, {record.polygon, record.point.flat()}, end).arrived)
            usable.emplace_back(field.get(), drift);
    }
    std::stable_sort(usable.begin(), usable.end(),
                     [](auto a, auto b) { return a.first->search.work() > b.first->search.work(); });

    struct Reading {
        int32_t slot, node;
        Field* field;
    };
    std::vector<Reading> readings;
    int64_t done = 0;
    for (size_t turn = 0; turn < group.size(); ++turn) {
        if (turn + ahead < group.size()) {
            const Body& later = task.bodies[group[turn + ahead]];
            prefetch(&later.radius), prefetch(&later.planning), prefetch(&later.target);
        }
        const int32_t slot = group[turn];
        const Body& body = task.bodies[slot];
        const NeighbourState& agent = task.agents[slot];
        const int64_t limit = (body.planning == Planning::urgent ? allowance : task.work / refresh_share) - spent;
        if (done >= 2 * limit) continue;  // Searching stops at the limit; reading what is already known goes on.
        if (!(goal_of(task, body) == goal)) {
            alone.push_back(slot);
            continue;
        }
        const float allowed = drift_allowed(body, raised(agent.point, agent.y), goal) / 2;
        const auto found =
            std::find_if(usable.begin(), usable.end(), [&](auto each) { return each.second <= allowed; });
        Field* field = found != usable.end() ? found->first : nullptr;
        // A lone agent's goal may only have been tallied with a crowd's.
        if (!field && (group.size() > 1 || body.order == Order::follow)) {
            field = start_field(graph, {goal, end.point, end.polygon, leader.filter, complete, 0, 0, 0});
            usable.erase(std::remove_if(usable.begin(), usable.end(), [&](auto each) { return each.first == field; }),
                         usable.end());
            if (field) usable.emplace_back(field, 0.0f);
        }
        if (!field) {
            alone.push_back(slot);
            continue;
        }
        field->record.idle_steps = 0;
        const int64_t before = field->search.work();
        const bool too_far =
            done >= limit && graph.short_cuts.empty() &&
            field->search.frontier() < 0.9f * graph.least_cost * distance(agent.point, field->record.point.flat());
        const int32_t node =
            too_far ? -1
                    : search_to(field->search, {body.polygon, agent.point}, before + std::max<int64_t>(limit - done, 0))
                          .node;
        done += field->search.work() - before;
        if (node >= 0) readings.push_back({slot, node, field}), done += reading_work, new_routes_ += !body.has_route;
        else if (field->search.frontier() == infinity || (afresh && (body.on_last_leg || !body.has_route)))
            alone.push_back(slot);
    }
    parallel_for(readings.size(), 64, task.threads, [&](size_t index) {
        thread_local Corridor corridor;
        const auto [slot, node, field] = readings[index];
        field->search.trace(node, corridor);
        adopt(task.bodies[slot], task.routes[slot], corridor, field->record.goal, field->record.point.flat(), complete);
    });
    return done;
}

// Null if every field is in use.
Field* Planner::start_field(const FilteredGraph& graph, const FieldRecord& record) {
    const auto idlest = std::max_element(fields.begin(), fields.end(),
                                         [](auto& a, auto& b) { return a->record.idle_steps < b->record.idle_steps; });
    const int32_t idle = idlest == fields.end() ? 0 : (*idlest)->record.idle_steps;
    Field* field = nullptr;
    if (idle >= (fields.size() < most_fields ? steps_until_spare : 2)) field = idlest->get();
    else if (fields.size() < most_fields) field = fields.emplace_back(new Field).get();
    if (field) field->record = record, field->search.start(graph, {record.polygon, record.point.flat()}, true);
    return field;
}

void Planner::plan_alone(const Task& task, const std::vector<int32_t>& slots, int64_t work) {
    std::vector<int32_t> urgent, rest;
    for (const int32_t slot : slots) (task.agents[slot].has(NeighbourState::urgent) ? urgent : rest).push_back(slot);
    // They stand until they are served, so a long queue of them gets more.
    const int64_t haste =
        urgent.size() > short_queue ? task.work * int64_t(urgent.size()) / int64_t(task.bodies.count) : 0;
    const int64_t done = serve(task, urgent, work + haste, usual_work, false);
    serve(task, rest, work / 4 - done, usual_work, false);
}

// It lasts many seconds, so those who want a better route than they have keep their share throughout. Those on leads
// are in no hurry, and take what is left.
void Planner::clear_backlog(const Task& task, const std::vector<int32_t>& slots, int64_t work) {
    std::vector<int32_t> pressing, rest;
    for (const int32_t slot : slots) {
        const bool presses = task.agents[slot].has(NeighbourState::urgent) || task.bodies[slot].awaits_route();
        (presses ? pressing : rest).push_back(slot);
    }
    int64_t done = serve(task, rest, work / 4, 4 * usual_work, false);
    done += serve(task, pressing, work - done, usual_work / 8, true);
    serve(task, queue_from(task.on_leads, next_slot, most_heard(task)), work - done, 4 * usual_work, false);
}

// Searches run in batches, and the budget is checked only between them, so it runs out at the same agent on any number
// of threads. The first batch is sized for searches that each take `guess`. Returns the work done.
int64_t Planner::serve(const Task& task, const std::vector<int32_t>& queue, int64_t work, int64_t guess,
                       bool may_lead) {
    int64_t done = 0;
    for (size_t first = 0; first < queue.size() && done < work;) {
        const int64_t likely = first ? (work - done) * int64_t(first) / done + 1 : work / guess;
        const size_t count = std::min(queue.size() - first, size_t(std::max<int64_t>(likely, 2)));
        std::atomic<int64_t> spent{0};
        std::atomic<size_t> fresh{0};
        parallel_for(count, 1, task.threads, [&](size_t index) {
            const int32_t slot = queue[first + index];
            fresh += !task.bodies[slot].has_route;
            spent += plan_one(task, slot, may_lead);
        });
        done += spent, new_routes_ += fresh, first += count;
        next_slot = queue[first - 1] + 1;
    }
    return done;
}

// Returns the work done.
int64_t Planner::plan_one(const Task& task, int32_t slot, bool may_lead) const {
    thread_local Corridor corridor;
    thread_local std::vector<Toll> tolls;
    Body& body = task.bodies[slot];
    const FilteredGraph& graph = *task.graphs[body.filter];
    const Vec3 goal = goal_of(task, body);
    const Spot start{body.polygon, task.agents[slot].point};
    const auto [end, complete] = destination_of(graph, body, goal);
    int64_t work = 8;
    if (may_lead && distance(start.point, end.point.flat()) > far_goal * graph.surface.layout.agent_radius) {
        const Lead lead = find_lead(graph, start, end, 3 * body.lead_margin(), corridor);
        work += lead.work;
        if (lead.found) {
            adopt(body, task.routes[slot], corridor, goal, lead.end, complete);
            body.planning = Planning::on_lead;
            return work;
        }
    }
    if (!minds_congestion(body)) {
        work += find_route(graph, start, end, &corridor);
    } else {
        congestion_.tolls_for(body, start.point, tolls);
        work += find_route(graph, start, end, tolls, corridor);
        const auto queues_there = [&](Portal portal) {
            return !portal.is_link() && tolls.front().covers(graph.surface, graph.surface.edges[portal.index()]);
        };
        if (body.bottleneck.width && !tolls.empty() && std::none_of(corridor.begin(), corridor.end(), queues_there)) {
            body.shunned = body.bottleneck,
            body.shunned_for = clamp(tolls.front().metres, least_shunning, most_shunning);
            body.next_portal = 0, body.bottleneck = find_bottleneck(graph, body, corridor, start.point);
        }
    }
    adopt(body, task.routes[slot], corridor, goal, end.point.flat(), complete);
    return work;
}

std::vector<FieldRecord> Planner::save() const {
    std::vector<FieldRecord> records;
    for (const auto& field : fields) {
        records.push_back(field->record);
        records.back().work = int32_t(field->search.work()),
        records.back().finished = field->search.frontier() == infinity;
    }
    return records;
}

void Planner::restore(const std::vector<FieldRecord>& records,
                      const std::vector<std::shared_ptr<const FilteredGraph>>& graphs) {
    fields.clear();
    for (const FieldRecord& record : records) {
        if (fields.size() == most_fields || size_t(record.filter) >= graphs.size() ||
            size_t(record.polygon) >= graphs[record.filter]->surface.polygons.size() ||
            !graphs[record.filter]->surface.polygons[record.polygon].zone)
            throw std::invalid_argument("a shared search does not fit the navmesh");
        Field& field = *fields.emplace_back(new Field{record, {}});
        field.search.start(*graphs[record.filter], {record.polygon, record.point.flat()}, true);
        for (Everywhere guide;
             (record.finished || field.search.work() < record.work) && field.search.advance(guide) >= 0;)
            continue;
    }
}

}  // namespace navai
