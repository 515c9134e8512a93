// From a tile's voxels to the cells that can be stood on.
#pragma once

#include "bake/baker.h"
#include "bake/solid.h"

struct rcCompactHeightfield;

namespace navai {

// Fills an empty `floors` with the tops of the spans that have an area and headroom and are not ledges, each joined
// to those beside it. They are the very cells that `rcFilterLedgeSpans` and `rcBuildCompactHeightfield` give in
// Recast 1.5. Throws std::runtime_error if Recast cannot hold them.
void find_floor_cells(const VoxelSettings& voxels, const Solid& solid, rcCompactHeightfield& floors);

}  // namespace navai
