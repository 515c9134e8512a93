// Joining a tile's polygons into larger convex ones, so that searches cross fewer.
#pragma once

#include "mesh/tile.h"

namespace navai {

// Neighbours are joined if they have the same area and doors, and either lie in one plane or both have triangles for
// their heights. The ground that is covered, and its heights, stay the same.
TilePointer with_merged_polygons(const Tile& tile, const TileLayout& layout);

}  // namespace navai
