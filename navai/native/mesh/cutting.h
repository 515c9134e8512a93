// Areas, doors and obstacles, cut into baked polygons. An area or a door only divides polygons and labels the pieces,
// and an obstacle only takes pieces away, so no edit can part ground that it does not stand on, or add any.
#pragma once

#include "mesh/stamp.h"
#include "mesh/surface.h"

namespace navai {

// `current`, with the `changed` tiles as they are in `uncut` and then cut. A later area lies on top of an earlier.
// To `pack` the result takes time in proportion to the whole surface.
SurfacePointer cut_tiles(const Surface& uncut, const Surface& current, const std::vector<TileCoordinates>& changed,
                         const std::vector<Stamp>& stamps, bool pack, int threads);

}  // namespace navai
