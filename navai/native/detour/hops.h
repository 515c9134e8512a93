// Links as Detour's off-mesh connections, each of which must end in the tile where it starts or in one beside it.
// A longer link becomes a chain of hops between stepping stones: small polygons that touch nothing else.
#pragma once

#include <map>

#include "mesh/network.h"

namespace navai {

constexpr unsigned reference_bits = 22;  // For a tile and a polygon. Detour keeps the other 10 to tell stale ones.

using TilePlace = std::pair<int32_t, int32_t>;  // z, then x, which is the order of a surface's tiles.

struct Hop {
    Vec3 from, to;
    int32_t link;
};

struct Stone {
    Triangle corners;  // Facing up.
    int32_t link;
};

struct TileHops {
    std::vector<Hop> leaving;
    std::vector<Stone> stones;
    size_t arriving = 0;
};

// Links that did not attach are left out. Throws std::length_error if there would be too many stones.
std::map<TilePlace, TileHops> plan_hops(const Network& network);

}  // namespace navai
