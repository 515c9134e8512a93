// One tile in Detour's own form, in world space.
#pragma once

#include "detour/hops.h"
#include "detour/pieces.h"

namespace navai {

// What Detour's filters see of each polygon of the surface, and of each link of the network.
struct DetourFlags {
    std::vector<uint16_t> polygons, links;
};

// A point as Detour holds it.
Vec3 in_world(const Surface& surface, Vec3 local);

// Its polygons are the pieces, then the stones, then the hops that leave it. Throws std::length_error if a Detour tile
// cannot hold them all.
std::vector<unsigned char> make_tile_data(const Network& network, TilePlace place, const TilePieces& cut,
                                          const TileHops& hops, const DetourFlags& flags);

}  // namespace navai
