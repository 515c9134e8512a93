// Splitting a tile's convex polygons so that neighbours still share whole sides.
#pragma once

#include <unordered_map>

#include "mesh/footprint.h"

namespace navai {

using Ring = std::vector<int32_t>;  // A polygon's vertices, in order.

class Subdivision {
public:
    Subdivision(const Tile& tile, const TileLayout& layout);

    std::vector<Vec2> vertices;
    const float tolerance;  // A vertex this near a line counts as on it, which keeps slivers from being made.

    // Takes in the vertices that splits of its neighbours have put on its sides.
    void refresh(Ring& ring) const;

    // Leaves the inner part of a fresh ring in it, and returns the outer. Either may be empty.
    Ring split(Ring& ring, const HalfPlane& line);

    // Parts with no corner that rounding has dented, and with few corners. It adds no vertex.
    std::vector<Ring> convex_parts(Ring ring) const;

    void outline_of(const Ring& ring, Outline& outline) const;

private:
    void add_side(Ring& ring, int32_t from, int32_t to) const;
    Vec2 crossing(Vec2 a, Vec2 b, double share) const;
    size_t best_diagonal(const Ring& ring, size_t corner) const;

    const TileLayout& layout_;
    const int32_t x_, z_;
    std::unordered_map<uint64_t, int32_t> middles_;  // For each side that has been split, the vertex put on it.
};

}  // namespace navai
