#include "crowd/lead.h"

#include "route/find_route.h"
#include "route/landmarks.h"
#include "route/search.h"

namespace navai {
namespace {

constexpr int64_t least_work = 16, most_work = 128;
constexpr float greed = 1.5f;  // It presses on along one good way, where a route's search would weigh them all.

// A guide that goes by the landmarks, and by the corner of the goal's polygon that is nearest to the goal.
class Onwards {
public:
    Onwards(const FilteredGraph& graph, Spot goal)
        : landmarks_(graph.network.landmarks(1)),
          goal_(goal.point),
          straight_(graph, goal.point),
          weight_(greed * graph.least_cost) {
        const Polygon& polygon = graph.surface.polygons[goal.polygon];
        const Edge* const edges = graph.surface.edges.data();
        const auto is_nearer = [&](const Edge& a, const Edge& b) {
            return distance(a.a, goal_) < distance(b.a, goal_);
        };
        goal_row_ = &landmarks_.at_vertex(
            std::min_element(edges + polygon.first_edge, edges + polygon.last_edge, is_nearer)->vertex_a);
    }

    Estimate edge(const SearchView& view, const Edge& edge, float rate) {
        const float from_a = landmarks_.at_vertex(edge.vertex_a).separation(*goal_row_),
                    from_b = landmarks_.at_vertex(edge.vertex_b).separation(*goal_row_);
        Estimate best{0, infinity};
        for (const float fraction : {0.0f, 0.5f, 1.0f}) {
            const Vec2 point = lerp(edge.a, edge.b, fraction);
            const float rest = std::max(straight_(distance(point, goal_)), from_a + (from_b - from_a) * fraction);
            const float key = view.cost_at(point, rate) + weight_ * rest;
            if (key < best.key) best = {fraction, key};
            least_rest = std::min(least_rest, rest);
        }
        return best;
    }

    float remaining(Spot spot) const { return weight_ * straight_(distance(spot.point, goal_)); }

    float least_rest = infinity;  // From any edge that it has been shown.

private:
    const Landmarks& landmarks_;
    const Landmarks::Row* goal_row_;
    const Vec2 goal_;
    const StraightBound straight_;
    const float weight_;
};

Vec2 middle_of(const Surface& surface, const Polygon& polygon) {
    Vec2 sum;
    for (int32_t edge = polygon.first_edge; edge < polygon.last_edge; ++edge) sum += surface.edges[edge].a;
    return sum * (1 / float(polygon.last_edge - polygon.first_edge));
}

}  // namespace

Lead find_lead(const FilteredGraph& graph, Spot start, Spot goal, float least_length, Corridor& corridor) {
    thread_local Search search;
    Onwards guide(graph, goal);
    search.start(graph, start, false);
    int32_t best = 0;
    Vec2 end = start.point;
    while (search.work() < least_work || !best || distance(end, start.point) < least_length) {
        const float before = guide.least_rest;
        const int32_t node = search.work() < most_work ? search.advance(guide) : -1;
        if (node < 0 || search.polygon_of(node) == goal.polygon) return {search.work(), false, {}};
        if (guide.least_rest < before)
            best = node, end = middle_of(graph.surface, graph.surface.polygons[search.polygon_of(node)]);
    }
    search.trace(best, corridor);
    return {search.work(), std::none_of(corridor.begin(), corridor.end(), [](Portal each) { return each.is_link(); }),
            end};
}

}  // namespace navai
