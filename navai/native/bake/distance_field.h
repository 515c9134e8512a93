// The distance field from which Recast grows its regions.
#pragma once

#include "bake/floor_graph.h"

namespace navai {

// Gives `floors` the very field that `rcBuildDistanceField` would, several times as fast since the cells' neighbours
// are known. Returns false, having done nothing, if a distance is too long for a `FloorGraph`.
bool fill_distance_field(const FloorGraph& graph, rcCompactHeightfield& floors);

}  // namespace navai
