// What the level's own triangles say about a baked polygon.
#pragma once

#include "level/geometry_tree.h"
#include "mesh/tile.h"

namespace navai {

// If all the ground under a polygon is one plane, stores that plane in it. `corners` have the voxels' heights.
bool fit_plane(const GeometryTree& level, const TileLayout& layout, const std::vector<Vec3>& corners,
               const Outline& outline, TilePolygon& polygon);

// Whether the backs of faces surround a point, above and to the sides. A floor is not asked for: crates often lack one.
bool inside_solid(const GeometryTree& level, Vec3 point);

}  // namespace navai
