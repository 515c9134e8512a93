// One tile in Detour's own form, in world space.
#pragma once

#include "detour/pieces.h"
#include "mesh/network.h"

namespace navai {

// What Detour's filters see of each polygon of the surface, and of each link of the network.
struct DetourFlags {
    std::vector<uint16_t> polygons, links;
};

// A point as Detour holds it.
Vec3 in_world(const Surface& surface, Vec3 local);

// The links must be attached and start in this tile. Throws std::length_error if a Detour tile cannot hold it all.
std::vector<unsigned char> make_tile_data(const Network& network, int32_t tile, const TilePieces& cut,
                                          const std::vector<int32_t>& links, const DetourFlags& flags);

}  // namespace navai
