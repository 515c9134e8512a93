// Heightfield filters: checks and corrections of a tile's voxels.
#pragma once

#include "bake/baker.h"
#include "bake/floor_graph.h"
#include "bake/solid.h"

struct rcCompactHeightfield;

namespace navai {

// In cells. A tile must see this much further than Recast needs, to agree with its neighbours.
inline int widest_bevel(const VoxelSettings& voxels) { return voxels.radius_cells; }

// Makes a span walkable if its top is within a climb of walkable ground straight below it.
void step_onto_kerbs(const VoxelSettings& voxels, Solid& solid);

// An upright riser is stepped over, but any steep face that fills a cell is taken for a wall, so fine cells would part
// a floor at every bevelled joint. This makes a steep strip walkable if it is no wider than the agent's radius, has
// ground on both sides, and lies within one climb.
void step_over_bevels(const VoxelSettings& voxels, Solid& solid);

// Floors that were joined over more than the climb stay so only on a slope, where the ground beside rises too.
void part_at_high_steps(const VoxelSettings& voxels, rcCompactHeightfield& floors);

// Of two faces within a climb of each other, Recast keeps the higher area code, so a low walkway would take the area
// of the mud that it stands in. This gives each marked cell the area of the face on top.
void take_areas_from_top_faces(const Baker& baker, rcCompactHeightfield& floors);

// Less one for each island after the first, so it is only a guide to the work ahead.
int holes_in_the_ground(const FloorGraph& graph, const rcCompactHeightfield& floors);

int most_holes_in_a_region(const FloorGraph& graph, const rcCompactHeightfield& floors);

}  // namespace navai
