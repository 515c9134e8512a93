// Carrying a crowd over to an edited mesh.
#include <deque>
#include <stdexcept>
#include <utility>

#include "crowd/crowd.h"
#include "crowd/mending.h"
#include "crowd/renumbering.h"
#include "mesh/nearest.h"
#include "support/parallel.h"
#include "support/prefetch.h"

namespace navai {
namespace {

constexpr size_t grain = 256;
constexpr size_t most_mended_tiles = 64;  // After a larger edit, routes are found afresh within the planner's budget.

Vec2 middle_of(const Edge& edge) { return lerp(edge.a, edge.b, 0.5f); }

// What an edit means to the routes of those with one area filter.
class RouteCarrier {
public:
    RouteCarrier(const FilteredGraph& old_graph, const FilteredGraph& graph)
        : renumbering(old_graph, graph),
          old_network_(old_graph.network),
          old_(old_graph.surface),
          graph_(graph),
          mending_(graph) {}

    const Renumbering renumbering;

    // A route that cannot be mended is cut at the first portal that has gone or shut, and serves that far.
    void carry(Body& body, Corridor& corridor, size_t next) {
        for (;;) {
            const Portal* first = corridor.data();
            next = size_t(renumbering.first_in_doubt(first + next, first + corridor.size()) - first);
            if (next == corridor.size()) return;
            const Portal portal = corridor[next];
            const int32_t number = renumbering.portal(portal);
            Spot spot;
            int32_t old_polygon = -1;
            if (number < 0) {
                spot = spot_before(portal);
            } else {
                corridor[next++] = portal.renumbered(number);
                if (!portal.is_link()) continue;
                old_polygon = old_network_.crossings[portal.index()].to.polygon;
                if (renumbering.polygon(old_polygon) >= 0) continue;
                spot = graph_.network.crossings[number].to;
            }
            if (mend(body, corridor, next, spot, old_polygon)) continue;
            body.end = spot.point;
            corridor.resize(next);
            body.leave_last_leg();
            if (!body.settled) body.planning = Planning::urgent;
            return;
        }
    }

    // Replaces the run of lost portals at `next` with a way from a spot, and moves `next` past that. The run may be
    // empty if `old_polygon`, where it starts, is given.
    bool mend(Body& body, Corridor& corridor, size_t& next, Spot from, int32_t old_polygon) {
        if (body.settled || from.polygon < 0 || renumbering.changed_tiles > most_mended_tiles) return false;
        size_t last = next;
        for (; last < corridor.size() && renumbering.portal(corridor[last]) < 0; ++last) {
            if (corridor[last].is_link()) return false;
            old_polygon = old_.edges[corridor[last].index()].across;
            // What has shut is not a matter of new polygons, and the best way round it may begin far back.
            if (const int32_t kept = renumbering.polygon(old_polygon); kept >= 0 && !graph_.open(kept)) return false;
        }
        const Spot to = last < corridor.size() ? spot_before(corridor[last]) : end_of(body, old_polygon);
        const Corridor* way = to.polygon < 0 ? nullptr : mending_.way(from, to);
        if (!way) return false;

        // Where the way begins by going back through the last portal, or ends by coming through the next, both go.
        auto begin = way->begin(), end = way->end();
        const auto undoes = [&](Portal portal, int32_t edge) {
            return portal.is_edge(graph_.surface.edges[edge].twin);
        };
        while (begin != end && next > size_t(body.next_portal) && !begin->is_link() &&
               undoes(corridor[next - 1], begin->index()))
            ++begin, --next;
        for (; begin != end && last < corridor.size() && !corridor[last].is_link(); --end, ++last)
            if (const int32_t edge = renumbering.portal(corridor[last]); edge < 0 || !undoes(end[-1], edge)) break;
        const auto count = size_t(end - begin);
        if (count && next == size_t(body.next_portal)) body.at_link = false;
        if (count > last - next) corridor.insert(corridor.begin() + ptrdiff_t(last), count - (last - next), Portal());
        else corridor.erase(corridor.begin() + ptrdiff_t(next + count), corridor.begin() + ptrdiff_t(last));
        std::copy(begin, end, corridor.begin() + ptrdiff_t(next));
        next += count;
        if (body.planning == Planning::none) body.planning = Planning::refresh;
        return true;
    }

private:
    // Where an old portal is entered, on the new mesh.
    Spot spot_before(Portal portal) const {
        if (!portal.is_link())
            return {renumbering.polygon(old_.owner(portal.index())), middle_of(old_.edges[portal.index()])};
        if (const int32_t number = renumbering.portal(portal); number >= 0)
            return graph_.network.crossings[number].from;
        const Place& start = old_network_.crossings[portal.index()].from;
        return {renumbering.polygon(start.polygon), start.point.flat()};
    }

    // On no polygon, if the route's end has been covered.
    Spot end_of(const Body& body, int32_t old_polygon) const {
        if (const int32_t kept = renumbering.polygon(old_polygon); kept >= 0) return {kept, body.end};
        const Vec3 point = raised(body.end, old_.rough_height(old_polygon, body.end));
        const Place place = nearest_where(graph_.surface, point, {1e-3f, old_.layout.storey_gap()}, nullptr,
                                          [&](int32_t polygon) { return graph_.open(polygon); });
        return {place.polygon, body.end};
    }

    const Network& old_network_;
    const Surface& old_;
    const FilteredGraph& graph_;
    Mending mending_;
};

}  // namespace

void Crowd::set_graphs(size_t first, const FilteredGraphs& graphs) {
    if (!first || first > graphs_.size()) throw std::invalid_argument("an area filter is missing");
    for (const auto& each : graphs)
        if (each->network.links.size() != graphs_[0]->network.links.size())
            throw std::invalid_argument("an area filter is of another mesh");
    if (first < graphs_.size()) planner.fields.clear();
    graphs_.resize(first);
    graphs_.insert(graphs_.end(), graphs.begin(), graphs.end());
}

void Crowd::change_mesh(Bodies bodies, FilteredGraphs graphs, bool improved, int threads) {
    if (graphs.size() < graphs_.size()) throw std::invalid_argument("an area filter is missing");
    const FilteredGraphs old_graphs = std::exchange(graphs_, std::move(graphs));
    std::deque<RouteCarrier> carriers;
    for (size_t filter = 0; filter < old_graphs.size(); ++filter)
        carriers.emplace_back(*old_graphs[filter], *graphs_[filter]);
    planner.fields.clear();
    routes.resize(std::max(routes.size(), bodies.count));
    parallel_for(bodies.count, grain, threads, [&](size_t index) {
        if (index + 12 < bodies.count) {
            const Body& later = bodies[index + 12];
            prefetch(&later.radius), prefetch(&later.next_portal), prefetch(&later.planned_goal), prefetch(later.walls),
                prefetch(&later.waits_for);
        }
        if (const size_t later = index + 4; later < bodies.count && index % grain + 4 < grain)
            for (auto at = size_t(bodies[later].next_portal); at < routes[later].size(); at += 16)
                prefetch(&routes[later][at]);
        const auto slot = int32_t(index);
        Body& body = bodies[slot];
        if (!body.id || body.external) return;
        const FilteredGraph& filtered = graph(body.filter);
        if (size_t(body.filter) >= old_graphs.size())
            return put(bodies, slot, way_out(filtered, body.ground(filtered.surface.origin)));
        const Surface& mesh = filtered.surface;
        RouteCarrier& carrier = carriers[size_t(body.filter)];
        Corridor& corridor = routes[slot];
        auto next = size_t(body.next_portal);
        body.walls[0] = body.walls[1] = -1, body.waits_for = 0;
        const bool fell_short = distance(body.end, body.planned_goal.flat()) > 0.1f * body.radius;
        const bool reconsiders = !body.complete || (improved && (!body.settled || fell_short));
        const int32_t old_polygon = body.polygon;
        const bool stays = carrier.renumbering.surely_stays(body.polygon);
        if (!stays && body.polygon >= 0) body.polygon = carrier.renumbering.polygon(body.polygon);
        if (!stays && !body.link && (body.polygon < 0 || !filtered.open(body.polygon))) {
            // It steps out from under an obstacle, or out of a door, by the shortest way.
            body.clearance = 0;
            const Vec3 position = body.ground(mesh.origin);
            const Place place = way_out(filtered, position);
            if (place && place.point.flat() == position.flat() && body.settled) {
                body.polygon = place.polygon, body.next_portal = 0, routes[slot].clear();
                if (std::abs(place.point.y - position.y) > mesh.layout.cell_size / 4)
                    body.set_ground(mesh.origin, place.point);
                if (body.complete && body.travelling())
                    body.status = MoveStatus::arrived;  // It may have had no ground.
                if (reconsiders) body.planning = Planning::refresh;
                return;
            }
            if (body.has_route && old_polygon >= 0 && body.polygon < 0 &&
                carrier.mend(body, corridor, next, place, old_polygon)) {
                body.set_ground(mesh.origin, place.point);
                body.polygon = place.polygon;
                return carrier.carry(body, corridor, next);
            }
            const Vec2 preferred = body.preferred;
            const bool done = body.settled && body.complete && body.order == Order::move;
            put(bodies, slot, place);
            body.preferred = preferred;
            if (done)
                body.settled = body.has_route = true, body.planning = Planning::none, body.status = MoveStatus::arrived;
            return;
        }
        if (!body.has_route) return;
        carrier.carry(body, corridor, next);
        if (reconsiders && body.planning == Planning::none && old_polygon >= 0) body.planning = Planning::refresh;
    });
}

}  // namespace navai
