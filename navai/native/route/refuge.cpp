#include "route/refuge.h"

#include "route/funnel.h"
#include "route/search.h"

namespace navai {
namespace {

constexpr int64_t most_work = 4000;
// In metres of walking: for each metre that the way closes on the threat, and that its end falls short of the aim.
constexpr float closing_cost = 4, shortfall_cost = 3;
// Where nowhere is far enough, the metres of distance that a metre of walking must gain.
constexpr float worth_of_walking = 0.02f;

float distance_to_segment(Vec3 point, Vec3 a, Vec3 b) {
    const Vec3 along = b - a;
    return distance(point, lerp(a, b, clamp(dot(point - a, along) / std::max(dot(along, along), 1e-12f), 0, 1)));
}

class RefugeSearch {
public:
    RefugeSearch(const FilteredGraph& graph, const Flight& flight, Search& search)
        : graph_(graph),
          surface_(graph.surface),
          flight_(flight),
          search_(search),
          now_(distance(flight.start.point, flight.threat)),
          furthest_(flight.start),
          furthest_worth_(now_) {
        away_ = unit((flight.start.point - flight.threat).flat());
        if (away_ == Vec2{}) away_ = unit(flight.facing);
    }

    Refuge run() {
        search_.start(graph_, flight_.start, false);
        while (search_.frontier() < best_cost_ * graph_.least_cost && search_.work() < most_work) {
            const int32_t node = search_.advance(*this);
            if (node < 0) break;
            try_polygon(node);
        }
        const Place& found = best_ ? best_ : furthest_;
        return {surface_.ground(found.polygon, found.point.flat()), search_.work()};
    }

    // These two guide the search outwards.
    Estimate edge(const SearchView& view, const Edge& edge, float rate) const {
        Estimate estimate = Everywhere().edge(view, edge, rate);
        estimate.key += std::min(remaining({edge.across, edge.a}), remaining({edge.across, edge.b}));
        return estimate;
    }
    float remaining(Spot spot) const {
        const float gap = distance(at(spot.polygon, spot.point), flight_.threat);
        return std::max(flight_.aim - gap, 0.0f) * graph_.least_cost;
    }

private:
    Vec3 at(int32_t polygon, Vec2 point) const { return raised(point, surface_.rough_height(polygon, point)); }

    // Tries the polygon's corners, the points where its edges are at the aim, and the point straight away.
    void try_polygon(int32_t node) {
        const int32_t polygon = search_.polygon_of(node);
        const Polygon& shape = surface_.polygons[polygon];
        const Vec3 threat = flight_.threat;
        bool reaches_aim = false;
        Vec3 a = at(polygon, surface_.edges[shape.first_edge].a);
        for (int32_t index = shape.first_edge; index < shape.last_edge; ++index) {
            const Vec3 b = at(polygon, surface_.edges[index].b), along = b - a, out = a - threat;
            try_place(node, {polygon, a});
            reaches_aim = reaches_aim || dot(out, out) >= square(flight_.aim);
            const float whole = dot(along, along), half = dot(out, along);
            const float root = std::sqrt(square(half) - whole * (dot(out, out) - square(flight_.aim)));
            for (float share : {(-half - root) / whole, (-half + root) / whole})
                if (share > 0 && share < 1) try_place(node, {polygon, at(polygon, lerp(a, b, share).flat())});
            a = b;
        }
        if (!reaches_aim) return;
        Vec3 point = at(polygon, surface_.closest_point(polygon, flight_.start.point.flat()));
        try_place(node, {polygon, point});
        for (int round = 0; round < 3; ++round) {  // Each round corrects for the slope.
            const float reach = std::sqrt(std::max(square(flight_.aim) - square(point.y - threat.y), 0.0f));
            point = at(polygon, surface_.closest_point(polygon, threat.flat() + away_ * reach));
            try_place(node, {polygon, point});
            if (shape.flat && shape.slope == Vec2{}) break;
        }
    }

    void try_place(int32_t node, const Place& place) {
        const float gap = distance(place.point, flight_.threat);
        if (gap < flight_.enough && (best_ || gap <= furthest_worth_)) return;
        const float walk = search_.arrival_by(node, place).cost / graph_.least_cost;
        if (gap < flight_.enough) {
            if (const float worth = gap - worth_of_walking * walk; worth > furthest_worth_)
                furthest_worth_ = worth, furthest_ = place;
            return;
        }
        float cost = walk + shortfall_cost * std::max(flight_.aim - gap, 0.0f);
        if (cost >= best_cost_) return;
        cost += closing_cost * (now_ - closest_approach(node, place));
        if (cost < best_cost_) best_cost_ = cost, best_ = place;
    }

    float closest_approach(int32_t node, const Place& end) const {
        thread_local Corridor corridor;
        thread_local std::vector<Corner> corners;
        search_.trace(node, corridor);
        find_corners(graph_.network, corridor, flight_.start.point.flat(), end.point.flat(), corners);
        float least = now_;
        Vec3 from = flight_.start.point;
        const auto go_to = [&](Vec3 to) {
            least = std::min(least, distance_to_segment(flight_.threat, from, to)), from = to;
        };
        for (const Corner& corner : corners) {
            if (corner.kind == Corner::link)
                go_to(graph_.network.crossings[corridor[corner.portal].index()].from.point);
            const Spot spot = corner.kind == Corner::end ? Spot(end) : beyond(graph_.network, corridor, corner);
            go_to(at(spot.polygon, spot.point));
        }
        return least;
    }

    const FilteredGraph& graph_;
    const Surface& surface_;
    const Flight& flight_;
    Search& search_;
    const float now_;
    Vec2 away_;
    Place best_, furthest_;
    float best_cost_ = infinity, furthest_worth_;
};

}  // namespace

Refuge find_refuge(const FilteredGraph& graph, const Flight& flight) {
    thread_local Search search;
    return RefugeSearch(graph, flight, search).run();
}

}  // namespace navai
