// Narrow ways between walls, measured on the level's own triangles.
//
// Voxels thicken each jamb of a doorway by up to a cell's diagonal, which closes one that the agent fits through.
// Elsewhere that costs only a strip along a wall, so only necks are worth the time of an exact answer.
#pragma once

#include "bake/baker.h"
#include "bake/floor_graph.h"
#include "bake/solid.h"

namespace navai {

// Adds to `kept` the cells in and round necks where the agent really fits. `to_edge` is from the ground's edge cells.
void open_necks(const Baker& baker, const Solid& solid, const rcCompactHeightfield& floors, const FloorGraph& graph,
                const Distances& to_edge, std::vector<uint8_t>& kept);

}  // namespace navai
