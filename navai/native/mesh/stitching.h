// The steps by which a surface joins its tiles. Each works on some tiles, and leaves the rest as they are.
#pragma once

#include "mesh/surface.h"

namespace navai {

// Appends a tile's polygons and edges, numbering the edges by their places in `edges`. They have no twins or zones yet.
void stitch_tile(const Surface& surface, int32_t tile, std::vector<Polygon>& polygons, std::vector<Edge>& edges);

// Gives a newly stitched tile's edges their twins, and those theirs. One that has none becomes a wall.
void pair_edges(Surface& surface, int32_t tile);

// Brings the zones up to date. `stitched` must hold the neighbours of each tile whose polygons have changed.
void find_zones(Surface& surface, std::vector<int32_t> stitched);

}  // namespace navai
