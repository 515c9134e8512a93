#include "route/shortest_route.h"

#include "route/landmarks.h"
#include "route/polyanya.h"

namespace navai {
namespace {

// Streets offer many routes of nearly one length. Overstating what remains picks one without trying all, and the route
// is too long by no more than the overstatement. The last stretch has little to choose from, so most is spent there.
constexpr float near_eagerness = 1.049f, far_eagerness = 1.025f;
constexpr float last_stretch = 0.45f;  // Of the straight line from the start.

template <Precision precision>
class ToGoal {
public:
    ToGoal(const FilteredGraph& graph, Spot start, Spot goal)
        : graph_(graph),
          landmarks_(graph.network.landmarks(1)),
          goal_(goal),
          span_(landmarks_.span_at(graph.surface, goal)),
          straight_(graph, goal.point),
          rate_(graph.cost_of(goal.polygon)),
          least_rate_(graph.least_cost / rate_),
          head_start_((near_eagerness - far_eagerness) * last_stretch * distance(start.point, goal.point)),
          by_short_cut_(leaning(straight_(infinity))) {}

    float cost = infinity;
    int32_t root = -1, step = -1;

    float enough() const { return cost; }
    bool wants(int32_t polygon) const { return polygon == goal_.polygon; }
    void expect(int32_t vertex) const { prefetch(&landmarks_.at_vertex(vertex)); }

    float link_cost(int32_t crossing) const {
        return precision == Precision::exact ? graph_.network.links[crossing / 2].cost
                                             : graph_.crossing_costs[crossing] / rate_;
    }

    void enter(const Polyanya& search, int32_t polygon, int32_t from, const Wedge& wedge, int32_t so_far) {
        if (polygon != goal_.polygon) return;
        const Polyanya::Root& corner = search.root(from);
        const float whole = corner.cost + distance(corner.spot.point, goal_.point);
        if (whole < cost && wedge.nearly_holds(corner.spot.point, goal_.point))
            cost = whole, root = from, step = so_far;
    }

    float key(float so_far, int32_t vertex, Vec2 point) const {
        return so_far + leaning(std::max(straight_(distance(point, goal_.point)), landmarks_.least(vertex, span_)));
    }

    float key(float so_far, Spot spot) const {
        return so_far + leaning(std::max(straight_(distance(spot.point, goal_.point)),
                                         landmarks_.span_at(graph_.surface, spot).least(span_)));
    }

    // Each of two bounds is least at one point of the interval. The straight line's is where it would cross, were the
    // goal mirrored to the far side. The landmarks' bound falls away from each end of the edge, and is least where the
    // two meet. A way by a short cut may lead anywhere, so that is least at the point nearest to the root.
    float key(float so_far, const Edge& edge, const Interval& seen) const {
        const float goal_along = dot(goal_.point - edge.a, seen.direction),
                    goal_off = std::abs(cross(seen.direction, goal_.point - edge.a));
        const float share = seen.root_off / std::max(seen.root_off + goal_off, 1e-12f);
        const float straight = clamp(seen.root_along + (goal_along - seen.root_along) * share, seen.first, seen.last);
        const float from_a = landmarks_.least(edge.vertex_a, span_),
                    from_b = landmarks_.least(edge.vertex_b, span_) - edge.length;
        const float meeting = clamp((from_a - from_b) / 2, seen.first, seen.last);
        const Float4 along(straight - seen.root_along, straight - goal_along, meeting - seen.root_along,
                           clamp(seen.root_along, seen.first, seen.last) - seen.root_along),
            off(seen.root_off, goal_off, seen.root_off, seen.root_off);
        const Float4 legs = sqrt(along * along + off * off);
        const float by_line = std::min(legs[0] + leaning(legs[1]), legs[3] + by_short_cut_),
                    by_landmarks = legs[2] + leaning(std::max(from_a - meeting, from_b + meeting));
        return so_far + std::max(by_line, by_landmarks);
    }

private:
    float leaning(float rest) const {
        if (precision == Precision::exact) return rest;
        return least_rate_ * std::min(rest * near_eagerness, rest * far_eagerness + head_start_);
    }

    const FilteredGraph& graph_;
    const Landmarks& landmarks_;
    const Spot goal_;
    const Landmarks::Span span_;
    const StraightBound straight_;
    const float rate_, least_rate_, head_start_, by_short_cut_;
};

template <Precision precision>
int64_t search_to(const FilteredGraph& graph, Spot start, Spot end, Corridor* corridor,
                  std::vector<Waypoint>* waypoints) {
    // Behind a pointer, or the compiler looks up the thread's storage at every use.
    thread_local const auto thread_search = std::make_unique<Polyanya>();
    Polyanya& search = *thread_search;
    ToGoal<precision> guide(graph, start, end);
    const bool done = search.run(graph, start, guide, corridor != nullptr);
    if (!done || guide.root < 0) return 0;
    if (corridor) search.trace(guide.step, *corridor);
    if (waypoints) {
        waypoints->assign(1, {end});
        for (int32_t index = guide.root; index >= 0; index = search.root(index).parent) {
            const Polyanya::Root& root = search.root(index);
            waypoints->push_back({root.spot});
            if (root.kind != Polyanya::Root::link) continue;
            const int32_t crossing = search.crossing_to(root);
            waypoints->push_back({graph.network.crossings[crossing].from, crossing});
        }
        std::reverse(waypoints->begin(), waypoints->end());
    }
    return search.work();
}

}  // namespace

int64_t find_shortest_route(const FilteredGraph& graph, Spot start, Spot end, Precision precision, Corridor* corridor,
                            std::vector<Waypoint>* waypoints) {
    return precision == Precision::exact ? search_to<Precision::exact>(graph, start, end, corridor, waypoints)
                                         : search_to<Precision::nearly>(graph, start, end, corridor, waypoints);
}

}  // namespace navai
