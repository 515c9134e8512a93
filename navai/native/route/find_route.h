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

}  // namespace navai
