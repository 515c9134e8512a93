// Heightfield filters: checks and corrections of Recast's voxels.
#pragma once

#include "bake/baker.h"

struct rcHeightfield;
struct rcCompactHeightfield;

namespace navai {

// In cells. A tile must see this much further than Recast needs, to agree with its neighbours.
inline int widest_bevel(const VoxelSettings& voxels) { return voxels.radius_cells; }

// Recast steps over an upright riser but takes any steep face that fills a cell for a wall, so fine cells would part
// a floor at every bevelled joint. This makes a steep strip walkable if it is no wider than the agent's radius, has
// ground on both sides, and lies within one climb.
void step_over_bevels(const VoxelSettings& voxels, rcHeightfield& solid);

// Clears floors with too little headroom, and returns the most that are left in one column. It stands in for
// rcFilterWalkableLowHeightSpans, whose limit differs by a layer between versions of Recast.
int filter_low_spans(const VoxelSettings& voxels, rcHeightfield& solid);

// Floors that were joined over more than the climb stay so only on a slope, where the ground beside rises too.
void part_at_high_steps(const VoxelSettings& voxels, rcCompactHeightfield& floors);

// Of two faces within a climb of each other, Recast keeps the higher area code, so a low walkway would take the area
// of the mud that it stands in. This gives each marked cell the area of the face on top.
void take_areas_from_top_faces(const Baker& baker, rcCompactHeightfield& floors);

// Less one for each island after the first, so it is only a guide to the work ahead.
int holes_in_the_ground(const rcCompactHeightfield& floors);

int most_holes_in_a_region(const rcCompactHeightfield& floors);

}  // namespace navai
