// A whole navmesh as an MSET file: version 1, with 32-bit references.
#pragma once

#include "detour/tile_data.h"

namespace navai {

// Detour drops what it cannot join without a word, so the tiles are loaded into it to see what it made of them.
struct TileSet {
    std::vector<unsigned char> bytes;
    std::vector<int64_t> ground;      // Pairs of a reference and the polygon of ours that it is, or is a part of.
    std::vector<int64_t> links;       // Pairs of a reference and the link that it is a hop or a stone of.
    std::vector<Vec3> lost_joins;     // Where our polygons are joined and Detour's are not.
    std::vector<int32_t> lost_links;  // Attached here, but not there.
};

// Throws std::length_error if Detour cannot hold the mesh.
TileSet make_tile_set(const Network& network, const DetourFlags& flags);

}  // namespace navai
