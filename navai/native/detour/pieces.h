// A tile's polygons in the shapes that Detour can hold and will join.
#pragma once

#include "mesh/surface.h"

namespace navai {

constexpr int piece_corners = 6;

// A polygon or a part of one, wound as ours are.
struct DetourPiece {
    int32_t polygon;  // In the surface.
    std::vector<int32_t> corners;
    std::vector<int32_t> across;   // For the side that starts at each corner: a piece, a wall or a border.
    std::vector<Triangle> ground;  // Facing up.
};

struct TilePieces {
    std::vector<Vec3> vertices;
    std::vector<DetourPiece> pieces;
};

TilePieces cut_into_pieces(const Surface& surface, int32_t tile);

}  // namespace navai
