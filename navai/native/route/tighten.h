// Turning a searched route into the shortest one near it.
#pragma once

#include "route/funnel.h"

namespace navai {

// Removes each bend that no wall or change of cost calls for, and leaves the route's corners in `corners`.
void tighten(const FilteredGraph& graph, Spot start, Spot end, Corridor& corridor, std::vector<Corner>& corners);

}  // namespace navai
