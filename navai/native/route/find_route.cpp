#include "route/find_route.h"

#include <stdexcept>

#include "route/landmarks.h"
#include "route/search.h"
#include "route/tighten.h"

namespace navai {
namespace {

// Streets offer many routes of nearly one length. Leaning a little towards the goal picks one without trying all.
constexpr float eagerness = 1.04f;

struct VertexBound {
    float distance;  // The best bound on what remains.
    float excess;    // How much of that a straight line does not account for.
};

struct RouteScratch {
    Search search;
    Marks bounded;
    std::vector<VertexBound> bounds;
    Corridor corridor;
    std::vector<Corner> corners;
};

class TowardsGoal {
public:
    TowardsGoal(const FilteredGraph& graph, Spot goal, RouteScratch& scratch)
        : surface_(graph.surface),
          landmarks_(graph.network.landmarks(1)),
          goal_(goal.point),
          goal_span_(landmarks_.span_at(surface_, goal)),
          straight_(graph, goal.point),
          weight_(graph.least_cost * eagerness),
          bounded_(scratch.bounded),
          bounds_(scratch.bounds) {
        const auto vertices = size_t(surface_.starts.back().vertex);
        bounded_.reset(vertices);
        if (bounds_.size() < vertices) bounds_.resize(vertices);
    }

    Estimate edge(const SearchView& view, const Edge& edge, float rate) {
        const VertexBound a = bound(edge.vertex_a, edge.a), b = bound(edge.vertex_b, edge.b);
        // In the edge's own frame, scaled by its length.
        const Vec2 side = edge.b - edge.a, root = view.root - edge.a;
        const float scale = 1 / std::max(length_squared(side), 1e-12f);
        const float root_along = dot(root, side) * scale, root_off = std::abs(cross(side, root)) * scale;
        float fraction;
        if (a.excess == 0 && b.excess == 0 && straight_(infinity) == infinity && rate * eagerness == weight_) {
            const float goal_along = dot(goal_ - edge.a, side) * scale,
                        goal_off = std::abs(cross(side, goal_ - edge.a)) * scale;
            fraction = root_along + (goal_along - root_along) * root_off / std::max(root_off + goal_off, 1e-9f);
        } else {
            // The best place to cross is where going further along the edge costs as much as it saves.
            const float saving =
                clamp((a.distance - b.distance) * weight_ * edge.length * scale / rate, -0.9999f, 0.9999f);
            fraction = root_along + root_off * saving / std::sqrt(1 - square(saving));
        }
        fraction = clamp(fraction, 0, 1);
        const Vec2 point = edge.a + side * fraction;
        const float rest = straight_(distance(point, goal_)) + a.excess + (b.excess - a.excess) * fraction;
        return {fraction, view.cost_at(point, rate) + weight_ * std::max(rest, 0.0f)};
    }

    float remaining(Spot spot) const {
        return weight_ *
               std::max(straight_(distance(spot.point, goal_)), landmarks_.span_at(surface_, spot).least(goal_span_));
    }

private:
    VertexBound bound(int32_t vertex, Vec2 point) {
        if (bounded_.add(vertex)) {
            const float straight = straight_(distance(point, goal_));
            const float best = std::max(straight, landmarks_.least(vertex, goal_span_));
            bounds_[vertex] = {best, best - straight};
        }
        return bounds_[vertex];
    }

    const Surface& surface_;
    const Landmarks& landmarks_;
    const Vec2 goal_;
    const Landmarks::Span goal_span_;
    const StraightBound straight_;
    const float weight_;
    Marks& bounded_;
    std::vector<VertexBound>& bounds_;
};

struct PastTolls : TowardsGoal {
    const Surface& surface;
    const std::vector<Toll>& tolls;

    float toll(const Edge* entry, const Edge& edge) const {
        float metres = 0;
        for (const Toll& each : tolls)
            if (each.covers(surface, edge) && !(entry && each.covers(surface, *entry))) metres += each.metres;
        return metres;
    }
};

thread_local RouteScratch thread_scratch;

}  // namespace

template <>
constexpr bool charges_tolls<PastTolls> = true;

template <class Guide>
static int64_t search_for(Search& search, Guide& guide, const FilteredGraph& graph, Spot start, Spot end,
                          Corridor& corridor) {
    search.start(graph, start, false);
    Search::Arrival best;
    while (search.frontier() < best.cost) {
        const int32_t node = search.advance(guide);
        if (node < 0 || search.polygon_of(node) != end.polygon) continue;
        if (const Search::Arrival arrival = search.arrival_by(node, end); arrival.cost < best.cost) best = arrival;
    }
    if (best.node < 0) throw std::logic_error("a reachable goal was not reached");
    search.trace(best.node, corridor);
    return search.work();
}

int64_t find_route(const FilteredGraph& graph, Spot start, Spot end, Corridor* corridor,
                   std::vector<Waypoint>* waypoints, Precision precision) {
    RouteScratch& scratch = thread_scratch;
    Corridor& portals = corridor ? *corridor : scratch.corridor;
    if (graph.uniform || precision == Precision::exact) {
        const bool has_cheaper_links = precision != Precision::exact && graph.least_cost < graph.cost_of(start.polygon);
        if (graph.short_cuts.empty() && !has_cheaper_links && walk(graph, start, end, corridor).arrived) {
            if (waypoints) *waypoints = {{start}, {end}};
            return 1 + int64_t(corridor ? corridor->size() : 0);
        }
        if (const int64_t work = find_shortest_route(graph, start, end, precision, corridor, waypoints)) return work;
    }
    TowardsGoal guide(graph, end, scratch);
    const int64_t work = search_for(scratch.search, guide, graph, start, end, portals);
    tighten(graph, start, end, portals, scratch.corners);
    if (waypoints) list_waypoints(graph.network, start, end, portals, scratch.corners, *waypoints);
    return work + int64_t(portals.size());
}

void list_waypoints(const Network& network, Spot start, Spot end, const Corridor& corridor,
                    const std::vector<Corner>& corners, std::vector<Waypoint>& waypoints) {
    waypoints.assign(1, {start});
    for (const Corner& corner : corners) {
        if (corner.kind == Corner::link) {
            const int32_t crossing = corridor[corner.portal].index();
            waypoints.push_back({network.crossings[crossing].from, crossing});
        }
        waypoints.push_back({corner.kind == Corner::end ? end : beyond(network, corridor, corner)});
    }
}

int64_t find_route(const FilteredGraph& graph, Spot start, Spot end, const std::vector<Toll>& tolls,
                   Corridor& corridor) {
    RouteScratch& scratch = thread_scratch;
    PastTolls guide{{graph, end, scratch}, graph.surface, tolls};
    return search_for(scratch.search, guide, graph, start, end, corridor) + int64_t(corridor.size());
}

}  // namespace navai
