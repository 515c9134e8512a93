// What is over and under a body that hovers.
#pragma once

#include "mesh/filtered_graph.h"

namespace navai {

// The height of the lowest thing that hangs over a disc on the ground, between `low` and `high`; else infinity.
// What reaches below `low` is no ceiling, and nor is a wall that the navmesh keeps agents from.
float ceiling_over(const FilteredGraph& graph, Vec3 ground, float radius, float low, float high);

// Where a point in the air would come down. One that is within `slack` of the navmesh, or over nothing, stays.
Vec3 beneath(const FilteredGraph& graph, Vec3 point, float slack);

}  // namespace navai
