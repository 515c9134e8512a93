// What is over and under a body that hovers.
#pragma once

#include "mesh/filtered_graph.h"

namespace navai {

// As on the ground, only the navmesh's radius keeps a body from the level. The octagon round this radius fits in that.
inline float footprint_of(const TileLayout& layout) { return 0.92f * layout.agent_radius; }

// The height of the lowest thing that hangs over a footprint, between `low` and `high`; else infinity.
// What reaches below `low` is no ceiling, and nor is a step, a slope or a wall.
float ceiling_over(const FilteredGraph& graph, Vec3 ground, float low, float high);

// Where a point in the air would come down. One that is within `slack` of the navmesh, or over nothing, stays.
Vec3 beneath(const FilteredGraph& graph, Vec3 point, float slack);

}  // namespace navai
