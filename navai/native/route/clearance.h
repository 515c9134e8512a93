// Keeping a path away from walls where there is room.
#pragma once

#include "route/shortest_route.h"

namespace navai {

// Moves a path up to `clearance` metres from the navmesh's edge, or to the middle of a passage that is narrower. Its
// ends, its links and the side on which it passes each thing stay as they are.
void keep_clear(const FilteredGraph& graph, float clearance, std::vector<Waypoint>& waypoints);

}  // namespace navai
