// Places spread evenly over the ground.
#pragma once

#include "mesh/filtered_graph.h"

namespace navai {

// For each square of `spacing` and each storey, the open ground nearest the square's middle, if it has any within
// `radius` of `centre`.
std::vector<Vec3> spread_places(const FilteredGraph& graph, Vec3 centre, float radius, float spacing);

}  // namespace navai
