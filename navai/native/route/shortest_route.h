// The shortest route between two spots, or one that is nearly as short and is found sooner.
#pragma once

#include "mesh/walk.h"

namespace navai {

struct Waypoint {
    Spot spot;
    int32_t crossing = -1;  // The one that leads on from here.
};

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

enum class Precision {
    exact,   // A link counts as its own cost, whatever its area's.
    nearly,  // At most 5% longer. The graph must be uniform.
};

// Shortest as seen from above; `end` must be reachable. It fills in those of `corridor` and `waypoints` that are given,
// and returns the work done, or 0 if it gave up.
int64_t find_shortest_route(const FilteredGraph& graph, Spot start, Spot end, Precision precision, Corridor* corridor,
                            std::vector<Waypoint>* waypoints);

}  // namespace navai
