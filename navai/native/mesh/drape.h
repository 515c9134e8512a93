// Straight lines laid on the ground, for drawing.
#pragma once

#include "mesh/filtered_graph.h"

namespace navai {

// Appends the points that follow `from`, up to `to`, at which the line must bend to stay on the ground.
// A line that cannot be walked, such as a link, stays straight.
void drape(const FilteredGraph& graph, Vec3 from, Vec3 to, std::vector<Vec3>& points);

}  // namespace navai
