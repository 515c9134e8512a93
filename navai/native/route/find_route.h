// Finding one route, by whichever search suits the ground.
#pragma once

#include "route/funnel.h"
#include "route/shortest_route.h"

namespace navai {

// The cheapest route, or nearly, from `start` to `end`, which must be reachable. It fills in those of `corridor` and
// `waypoints` that are given, and returns the work done. An exact one is the shortest, whatever its areas cost.
int64_t find_route(const FilteredGraph& graph, Spot start, Spot end, Corridor* corridor,
                   std::vector<Waypoint>* waypoints = nullptr, Precision precision = Precision::nearly);

// The waypoints along a corridor that has these corners.
void list_waypoints(const Network& network, Spot start, Spot end, const Corridor& corridor,
                    const std::vector<Corner>& corners, std::vector<Waypoint>& waypoints);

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

// A route that minds tolls. The corridor is not tightened, since that could pull it back through one.
int64_t find_route(const FilteredGraph& graph, Spot start, Spot end, const std::vector<Toll>& tolls,
                   Corridor& corridor);

}  // namespace navai
