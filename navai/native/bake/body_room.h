// Leaving room for the agent's body: beside walls and ledges, and under low ceilings.
#pragma once

#include "bake/baker.h"
#include "bake/floor_graph.h"
#include "bake/solid.h"

struct rcCompactHeightfield;

namespace navai {

// Clears the floors within a radius of an edge, and marks those within a radius of a ceiling too low to stand under.
void leave_room(const Baker& baker, const Solid& solid, const FloorGraph& graph, rcCompactHeightfield& floors);

}  // namespace navai
