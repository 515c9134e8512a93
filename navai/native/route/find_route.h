// The A* search for one route.
#pragma once

#include "route/funnel.h"

namespace navai {

// A straight line to the goal bounds a route's cost, except where a link is cheaper than walking its length.
class StraightBound {
public:
    StraightBound(const FilteredGraph& graph, Vec2 goal) {
        for (int32_t crossing : graph.short_cuts)
            ceiling_ = std::min(ceiling_, distance(graph.network.crossings[crossing].to.point.flat(), goal));
    }
    float operator()(float straight) const { return std::min(straight, ceiling_); }

private:
    float ceiling_ = infinity;
};

// Finds the tightened corridor and corners from `start` to `end`, which must be reachable. Returns the work done.
int64_t find_route(const FilteredGraph& graph, Spot start, Spot end, Corridor& corridor, std::vector<Corner>& corners);

// Metres that are charged once for passing through the edges that lie within a radius of a point.
struct Toll {
    Vec3 middle;
    float radius, metres;

    bool covers(const Surface& surface, const Edge& edge) const {
        return length_squared(edge.a - middle.flat()) <= square(radius) &&
               length_squared(edge.b - middle.flat()) <= square(radius) &&
               std::abs(surface.rough_height(edge.across, edge.a) - middle.y) < surface.layout.agent_height;
    }
};

// The same with tolls. The corridor is not tightened, since that could pull it back through one.
int64_t find_route(const FilteredGraph& graph, Spot start, Spot end, const std::vector<Toll>& tolls,
                   Corridor& corridor);

}  // namespace navai
