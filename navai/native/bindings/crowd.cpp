#include "crowd/crowd.h"
#include "crowd/shortcuts.h"

#include <cstring>
#include <optional>

#include "bindings/records.h"
#include "crowd/airspace.h"
#include "support/parallel.h"

namespace navai {
namespace {

// Padding would make two equal worlds hash differently.
static_assert(sizeof(Body) == 512 && offsetof(Body, swoops) == 508 && offsetof(Body, goal) == 5 * 64);

nb::list body_fields() {
    nb::list fields;
#define FIELD(name, format) NAVAI_FIELD(fields, Body, name, format)
    FIELD(position, "3f8"), FIELD(goal, "3f8"), FIELD(velocity, "3f4"), FIELD(facing, "3f4");
    FIELD(radius, "f4"), FIELD(height, "f4"), FIELD(max_speed, "f4"), FIELD(acceleration, "f4"), FIELD(turn_rate, "f4");
    FIELD(stopping_distance, "f4"), FIELD(replan_interval, "f4");
    FIELD(id, "i4"), FIELD(target, "i4"), FIELD(target_id, "i4"), FIELD(polygon, "i4");
    FIELD(team, "i2"), FIELD(filter, "i2"), FIELD(priority, "i1"), FIELD(stance, "u1"), FIELD(order, "u1"),
        FIELD(status, "u1");
    FIELD(alive, "?"), FIELD(external, "?"), FIELD(squeezes, "?"), FIELD(brakes, "?"), FIELD(animates_links, "?"),
        FIELD(look, "u1");
    FIELD(planning, "u1"), FIELD(has_route, "?"), FIELD(complete, "?"), FIELD(settled, "?"), FIELD(on_last_leg, "?");
    FIELD(at_link, "?"), FIELD(event_flags, "u1"), FIELD(neighbour_count, "u1"), FIELD(in_queue, "?"),
        FIELD(oncoming, "u1");
    FIELD(next_portal, "i4"), FIELD(end, "2f4"), FIELD(planned_goal, "3f4"), FIELD(since_plan, "f4");
    FIELD(until_decision, "f4"), FIELD(search_range, "f4"), FIELD(heading, "2f4"), FIELD(preferred, "2f4");
    FIELD(neighbours, "8i4"), FIELD(walls, "2i4"), FIELD(intent, "2f4"), FIELD(rank, "u4"), FIELD(authority, "u4");
    FIELD(goal_key, "u4"), FIELD(clearance, "f4"), FIELD(wanted, "2f4"), FIELD(until_contact, "f4"),
        FIELD(near_count, "u1");
    FIELD(anchor, "2f4"), FIELD(blocked_for, "f4"), FIELD(circling_for, "f4");
    FIELD(look_at, "3f4"), FIELD(look_target, "i4"), FIELD(look_target_id, "i4");
    FIELD(link, "i4"), FIELD(last_link, "i4"), FIELD(link_start, "3f4"), FIELD(link_end, "3f4");
    FIELD(link_elapsed, "f4"), FIELD(link_duration, "f4"), FIELD(last_position, "3f4"), FIELD(plan_count, "i4");
    FIELD(time_gap, "f4"), FIELD(grade, "f4"), FIELD(lost_ground, "f4"), FIELD(since_check, "f4");
    FIELD(stalled_for, "f4"), FIELD(least_left, "f4"), FIELD(last_left, "f4");
    FIELD(checked_at, "2f4"), FIELD(checked_end, "2f4"), FIELD(bottleneck, "4f4"), FIELD(shunned, "4f4");
    FIELD(shunned_for, "f4"), FIELD(swing, "2f4"), FIELD(jitter, "f4"), FIELD(returns, "u1"), FIELD(displaced, "u1"),
        FIELD(skirting, "i1");
    FIELD(hover_height, "f4"), FIELD(altitude, "f4"), FIELD(wanted_altitude, "f4"), FIELD(swoops, "i4");
    FIELD(offset, "3f4"), FIELD(pace, "f4"), FIELD(waits_for, "i4"), FIELD(disguise, "i2");
    FIELD(keeps_station, "?"), FIELD(reeling, "?"), FIELD(holds_position, "?"), FIELD(anchored, "?");
    FIELD(edge_normal, "2f4"), FIELD(edge_gap, "f4"), FIELD(leaves_hazards, "?"), FIELD(escaping, "?");
#undef FIELD
    return fields;
}

// Puts agents on the mesh near points. If one is too far from it, nobody is moved and its row is returned; else -1.
// With `anywhere`, they are at those points already, and walk as far as they must to open ground.
// Otherwise one that hovers is left in the air at its point.
int64_t place(Crowd& crowd, Bytes bytes, Slots slots, Points points, bool anywhere, int threads) {
    const Bodies bodies = bodies_in(bytes, slots);
    const size_t count = common_length(slots, points);
    nb::gil_scoped_release released;
    std::vector<Place> places(count);
    parallel_for(count, 256, threads, [&](size_t row) {
        const Body& body = bodies[slots(row)];
        const FilteredGraph& graph = crowd.graph(body.filter);
        Vec3 point = local_point(crowd.surface().origin, points, row);
        if (body.flies() && !anywhere) point = beneath(graph, point, body.height);
        places[row] = anywhere ? way_out(graph, point) : nearest(graph, point, Snap::usual(graph.surface.layout));
    });
    for (size_t row = 0; row < count; ++row)
        if (!places[row] && !anywhere) return int64_t(row);
    for (size_t row = 0; row < count; ++row) {
        Body& body = bodies[slots(row)];
        if (body.flies() && !anywhere) {
            const float above = local_point(crowd.surface().origin, points, row).y - places[row].point.y;
            body.wanted_altitude = body.altitude = std::max(above, 0.0f), body.position[1] = points(row, 1);
        }
        crowd.put(bodies, slots(row), places[row]);
    }
    return -1;
}

// Where `place` would look for ground for each, on a graph that the crowd need not know yet.
auto points_to_place(const FilteredGraph& graph, Bytes bytes, Slots slots, Points points) {
    const Bodies bodies = bodies_in(bytes, slots);
    Output<double, 3> found(common_length(slots, points));
    for (size_t row = 0; row < slots.shape(0); ++row) {
        const Body& body = bodies[slots(row)];
        const Vec3 point = local_point(graph.surface.origin, points, row);
        graph.surface.origin.to_world(body.flies() ? beneath(graph, point, body.height) : point, found.row(row));
    }
    return found.release();
}

void correct(Crowd& crowd, Bytes bytes, Slots slots, Points points) {
    const Bodies bodies = bodies_in(bytes, slots);
    const size_t count = common_length(slots, points);
    nb::gil_scoped_release released;
    for (size_t row = 0; row < count; ++row)
        crowd.correct(bodies, slots(row), local_point(crowd.surface().origin, points, row));
}

void bring_down(const FilteredGraph& graph, double* point, float slack) {
    const Vec3 local = graph.surface.origin.to_local(point);
    point[1] -= local.y - beneath(graph, local, slack).y;
}

auto points_beneath(const FilteredGraph& graph, Points points) {
    constexpr float slack = 0.1f;
    Output<double, 3> lowered(points.shape(0));
    for (size_t row = 0; row < points.shape(0); ++row) {
        std::copy_n(&points(row, 0), 3, lowered.row(row));
        bring_down(graph, lowered.row(row), slack);
    }
    return lowered.release();
}

auto ground_points(Bytes bytes, Integers slots) {
    const Bodies bodies = bodies_in(bytes, slots, slots);
    Output<double, 3> points(slots.size());
    for (size_t row = 0; row < slots.size(); ++row)
        std::copy_n(bodies[slots[row]].world_ground().data(), 3, points.row(row));
    return points.release();
}

// Agents that cannot move are passed over.
void give_orders(Crowd& crowd, Bytes bytes, Integers slots, uint8_t kind, PointRows goals, Integers targets,
                 bool brakes) {
    const auto order = Order(kind);
    if (order > Order::steer) throw std::invalid_argument("an order is invalid");
    const Bodies bodies = bodies_in(bytes, slots, order == Order::follow ? targets : slots);
    goals.require(slots.size());
    std::optional<nb::gil_scoped_release> released;
    if (!slots.is_one()) released.emplace();
    for (size_t row = 0; row < slots.size(); ++row) {
        Body& body = bodies[slots[row]];
        if (order != Order::none && (body.external || !body.alive)) continue;
        bool same = body.order == order && !body.keeps_station;
        body.keeps_station = body.anchored = false, body.pace = 0, body.swoops = 0;
        if (order == Order::follow) {
            const Body& target = bodies[targets[row]];
            if (same && body.target_id == target.id) continue;
            body.target = targets[row], body.target_id = target.id, same = false;
            std::copy_n(target.world_ground().data(), 3, body.goal);
        } else if (order != Order::none) {
            std::copy_n(goals[row].data(), 3, body.goal);
            if (order == Order::move && body.flies()) bring_down(crowd.graph(body.filter), body.goal, body.height);
        }
        body.order = order, body.brakes = brakes;
        crowd.take_order(bodies, slots[row], same);
    }
}

// Has agents follow a place beside their targets. To move that place keeps the route.
void keep_stations(Crowd& crowd, Bytes bytes, Integers slots, Integers targets, PointRows offsets) {
    const Bodies bodies = bodies_in(bytes, slots, targets);
    offsets.require(slots.size());
    for (size_t row = 0; row < slots.size(); ++row) {
        Body& body = bodies[slots[row]];
        const Body& target = bodies[targets[row]];
        if (body.external || !body.alive) continue;
        const Point offset = offsets[row];
        body.offset = Origin{}.to_local(offset.data());
        if (body.order == Order::follow && body.keeps_station && body.target_id == target.id) continue;
        body.order = Order::follow, body.target = targets[row], body.target_id = target.id;
        body.keeps_station = body.brakes = true, body.anchored = false, body.pace = 0, body.swoops = 0;
        for (size_t axis = 0; axis < 3; ++axis) body.goal[axis] = target.world_ground()[axis] + offset[axis];
        crowd.take_order(bodies, slots[row], false);
    }
}

OrNone<Array<int32_t>> move(Crowd& crowd, Bytes bytes, std::array<float, 3> times, float dt, int threads) {
    std::vector<CrowdEvent> events;
    {
        nb::gil_scoped_release released;
        events = crowd.move(bodies_in(bytes), {times[0], times[1], times[2]}, dt, threads);
    }
    if (events.empty()) return nb::none();
    Output<int32_t, 3> rows(events.size());
    std::memcpy(rows.row(0), events.data(), events.size() * sizeof(CrowdEvent));
    return rows.release();
}

// The corners still to come, from where the agent stands.
std::vector<Vec3> route_points(const Crowd& crowd, Bodies bodies, int32_t slot) {
    const Body& body = bodies[slot];
    const Network& network = crowd.graph(body.filter).network;
    const Surface& surface = *network.surface;
    std::vector<Vec3> points{body.ground(surface.origin)};
    if (body.link) points.push_back(body.link_end);
    if (body.has_route && !body.settled) {
        const Corridor corridor(crowd.routes[slot].begin() + body.next_portal, crowd.routes[slot].end());
        std::vector<Corner> corners;
        find_corners(network, corridor, points.back().flat(), body.end, corners);
        int32_t last = body.polygon;
        if (!corridor.empty())
            last = beyond(network, corridor,
                          {{}, corridor.size() - 1, corridor.back().is_link() ? Corner::link : Corner::pin})
                       .polygon;
        for (const Corner& corner : corners) {
            if (corner.kind == Corner::link)
                points.push_back(network.crossings[corridor[corner.portal].index()].from.point);
            const Spot spot = corner.kind == Corner::end ? Spot{last, corner.point} : beyond(network, corridor, corner);
            points.push_back(spot.polygon < 0 ? raised(spot.point, points.back().y)
                                              : surface.ground(spot.polygon, spot.point).point);
        }
    }
    return points;
}

// The segments between each agent's corners, and the row of the agent that each belongs to.
auto route_segments(const Crowd& crowd, Bytes bytes, Slots slots) {
    const Bodies bodies = bodies_in(bytes, slots);
    Shapes<2> segments;
    for (size_t row = 0; row < slots.shape(0); ++row) {
        const std::vector<Vec3> points = route_points(crowd, bodies, slots(row));
        for (size_t at = 1; at < points.size(); ++at)
            segments.add(crowd.surface().origin, row, {points[at - 1], points[at]});
    }
    return segments.release();
}

void seek_shortcuts(const Crowd& crowd, Bytes bytes, Points lows, Points highs) {
    const Origin& origin = crowd.surface().origin;
    std::vector<Box> windows(common_length(lows, highs));
    for (size_t row = 0; row < windows.size(); ++row)
        windows[row] = {local_point(origin, lows, row), local_point(origin, highs, row)};
    look_for_shortcuts(crowd, bodies_in(bytes), windows);
}

// The area that each agent stands on, or -1.
auto areas_underfoot(const Crowd& crowd, Bytes bytes) {
    const Bodies bodies = bodies_in(bytes);
    Output<int8_t> areas(bodies.count);
    for (size_t slot = 0; slot < bodies.count; ++slot) {
        const Body& body = bodies[slot];
        areas[slot] = -1;
        if (!body.id || body.polygon < 0) continue;
        const Surface& surface = crowd.graph(body.filter).surface;
        areas[slot] = int8_t(surface.zones[surface.polygons[body.polygon].zone].area);
    }
    return areas.release();
}

auto save(const Crowd& crowd, size_t count) {
    std::vector<int32_t> lengths(count);
    for (size_t slot = 0; slot < std::min(count, crowd.routes.size()); ++slot)
        lengths[slot] = int32_t(crowd.routes[slot].size());
    Output<uint32_t> corridor(std::accumulate(lengths.begin(), lengths.end(), size_t(0)));
    for (size_t slot = 0, next = 0; slot < count; next += size_t(lengths[slot++]))
        if (lengths[slot])
            std::memcpy(corridor.row(next), crowd.routes[slot].data(), size_t(lengths[slot]) * sizeof(Portal));
    const std::vector<FieldRecord> records = crowd.planner.save();
    const auto* first = reinterpret_cast<const uint8_t*>(records.data());
    return tuple_of(to_array(lengths), corridor.release(),
                    to_array(std::vector<uint8_t>(first, first + records.size() * sizeof(FieldRecord))),
                    crowd.planner.next_slot);
}

void restore(Crowd& crowd, Bytes bytes, Input<int32_t> lengths, Input<uint32_t> corridor, Bytes fields,
             int32_t next_slot) {
    nb::gil_scoped_release released;
    crowd.routes.assign(lengths.shape(0), {});
    size_t next = 0;
    for (size_t slot = 0; slot < lengths.shape(0); next += size_t(lengths(slot++))) {
        if (size_t(lengths(slot)) > corridor.shape(0) - next)
            throw std::invalid_argument("a route runs past the end of its array");
        crowd.routes[slot].resize(size_t(lengths(slot)));
        if (lengths(slot))
            std::memcpy(static_cast<void*>(crowd.routes[slot].data()), corridor.data() + next,
                        size_t(lengths(slot)) * sizeof(Portal));
    }
    crowd.check(bodies_in(bytes));
    const auto [first, count] = records_in<FieldRecord>(fields);
    crowd.planner.restore(std::vector<FieldRecord>(first, first + count), crowd.graphs());
    crowd.planner.next_slot = next_slot;
}

// `column[slots]` as float64. numpy takes several times as long over short rows that lie far apart.
template <class Number>
auto gather_points(const nb::ndarray<const Number, nb::shape<-1, 3>, nb::device::cpu>& column, Integers slots) {
    const auto rows = column.view();
    Output<double, 3> points(slots.size());
    for (size_t row = 0; row < slots.size(); ++row) {
        const auto slot = size_t(slots[row]);
        if (slot >= rows.shape(0)) throw std::out_of_range("there is no such slot");
        for (size_t axis = 0; axis < 3; ++axis) points.row(row)[axis] = rows(slot, axis);
    }
    return points.release();
}

// Whether a value can be given as `PointRows` for so many agents as it is, and lies within a limit.
bool are_plain_points(nb::handle value, size_t count, double limit) {
    ViewCaster<PointRows> caster;
    PointRows points;
    if (!caster.fill(points, value) || !(points.is_one() || points.size() == count)) return false;
    for (size_t row = 0; row < points.size(); ++row)
        for (double coordinate : points[row])
            if (!(std::abs(coordinate) <= limit)) return false;
    return true;
}

nb::any distances_to_points(Bytes bytes, Integers slots, PointRows points) {
    const Bodies bodies = bodies_in(bytes, slots, slots);
    points.require(slots.size());
    return answer_each(slots, 4096, 1, [&](size_t row) { return bodies[slots[row]].distance_to(points[row].data()); });
}

nb::any distances_to_agents(Bytes bytes, Integers slots, Integers others) {
    const Bodies bodies = bodies_in(bytes, slots, others);
    return answer_each(slots, 4096, 1,
                       [&](size_t row) { return bodies[slots[row]].distance_to(bodies[others[row]].position); });
}

}  // namespace

void bind_crowd(nb::module_& module) {
    module.def("gather_points", gather_points<double>, nb::arg().noconvert(), nb::arg());
    module.def("gather_points", gather_points<float>, nb::arg().noconvert(), nb::arg());
    module.def("ground_points", ground_points);
    module.def("points_beneath", points_beneath);
    module.def("are_plain_points", are_plain_points, nb::arg().none(), nb::arg(), nb::arg());
    module.def("points_to_place", points_to_place);
    module.def("distances_to_points", distances_to_points);
    module.def("distances_to_agents", distances_to_agents);
    const auto unlocked = nb::call_guard<nb::gil_scoped_release>();
    module.attr("BODY_FIELDS") = body_fields();
    module.attr("BODY_SIZE") = sizeof(Body);
    nb::class_<Crowd>(module, "Crowd")
        .def(nb::init<Crowd::FilteredGraphs>())
        .def("change_mesh",
             [](Crowd& crowd, const Bytes& bytes, Crowd::FilteredGraphs graphs, bool improved, int threads) {
                 const Crowd::FilteredGraphs old =
                     crowd.graphs();  // They are Python's objects, to be let go only with the GIL.
                 nb::gil_scoped_release released;
                 crowd.change_mesh(bodies_in(bytes), std::move(graphs), improved, threads);
             })
        .def("set_graphs", &Crowd::set_graphs)
        .def("place", place)
        .def("correct", correct)
        .def("give_orders", give_orders)
        .def("keep_stations", keep_stations)
        .def("finish_links",
             [](Crowd& crowd, Bytes bytes, Slots slots) {
                 const Bodies bodies = bodies_in(bytes, slots);
                 for (size_t row = 0; row < slots.shape(0); ++row) crowd.finish_link(bodies, slots(row));
             })
        .def(
            "plan",
            [](Crowd& crowd, const Bytes& bytes, int64_t work, float squeeze_after, int threads) {
                crowd.plan(bodies_in(bytes), work, squeeze_after, threads);
            },
            unlocked)
        .def("move", move)
        .def("look_for_shortcuts", seek_shortcuts)
        .def("areas_underfoot", areas_underfoot)
        .def("route_segments", route_segments)
        .def("save", save)
        .def("restore", restore);
}

}  // namespace navai
