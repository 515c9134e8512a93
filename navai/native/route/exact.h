// The true shortest route, after Cui, Harabor and Grastien's Polyanya ("Compromise-free Pathfinding on a
// Navigation Mesh", IJCAI 2017).
#pragma once

#include "route/path.h"

namespace navai {

// Shortest as seen from above. Barred ground is avoided, but other areas' costs are ignored. `end` must be reachable.
// It can fail, returning false, where a modelled mesh winds more than a full turn round one vertex.
bool find_exact_route(const FilteredGraph& graph, Spot start, Spot end, std::vector<Waypoint>& waypoints);

}  // namespace navai
