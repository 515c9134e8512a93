// One square of navmesh: what a bake produces and a file stores.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "support/box_tree.h"
#include "support/convex.h"

namespace navai {

constexpr int area_limit = 32;

// Where tiles lie, and the size of the agent that they were made for.
struct TileLayout {
    Vec2 corner;
    float tile_size = 1;
    float agent_radius = 0, agent_height = 0, max_climb = 0, cell_size = 0;

    float border_x(int tile_x) const { return float(corner.x + double(tile_x) * tile_size); }
    float border_z(int tile_z) const { return float(corner.z + double(tile_z) * tile_size); }

    // Further apart than this, two heights at one spot are on different storeys.
    float storey_gap() const { return std::max(0.6f * agent_height, std::min(1.25f * max_climb, 0.9f * agent_height)); }
};

using TileCoordinates = std::array<int32_t, 2>;

// The numbers of the doors over some ground, in rising order. It is shut if any of them is.
using Doors = std::vector<int32_t>;

inline void add_door(Doors& doors, int32_t door) {
    const auto place = std::lower_bound(doors.begin(), doors.end(), door);
    if (place == doors.end() || *place != door) doors.insert(place, door);
}

struct TilePolygon {
    int32_t first_corner = 0, corner_count = 0;
    int32_t first_triangle = 0, triangle_count = 0;  // None where the ground is one plane, which is given below.
    int32_t area = 0;
    float height = 0;  // At the first corner.
    Vec2 slope;
    bool enclosed = false;  // It seems to be inside a solid. Known only straight after a bake.
    Doors doors;
    bool convex = true;  // To the last bit. Derived by `Tile::finish`.
};

// Whether the corner at `b` turns the wrong way by more than rounding can account for.
inline bool dented(Vec2 a, Vec2 b, Vec2 c, float cell_size) {
    return !(orient(a, b, c) >= -0.1 * cell_size * distance(a, c));
}

// A polygon's side that lies along the tile's border, from `low` to `high` along it.
struct BorderSide {
    float low, high;
    int32_t polygon, low_fan, high_fan;
};

// Borders are numbered -x, +x, -z, +z, so `border ^ 1` is the one opposite.
constexpr int32_t wall_side = -1;
constexpr int32_t side_on_border(int border) { return -2 - border; }

struct Tile {
    int32_t x = 0, z = 0;
    std::vector<Vec2> vertices;  // Polygons join where they share two of these.
    std::vector<int32_t> corners;
    std::vector<TilePolygon> polygons;
    std::vector<Triangle> triangles;

    // Derived by `finish`.
    std::vector<int32_t> across;  // For the side that starts at each corner: a polygon, a wall or a border.
    // For each corner, its fan: the corners that are joined round one vertex. Where two pieces of ground touch at a
    // point, one vertex has two fans, which may be a long walk apart. A surface's vertices are these fans.
    std::vector<int32_t> fans;
    int32_t fan_count = 0;
    std::array<std::vector<BorderSide>, 4> borders;
    std::vector<Box> boxes;
    BoxTree tree;

    // Two tiles must agree to the bit on the line that they share, which those of another program may not.
    void snap_to_borders(const TileLayout& layout);

    // Checks the stored fields, throwing std::invalid_argument, and derives the rest.
    void finish(const TileLayout& layout);

    void outline_of(int32_t polygon, Outline& outline) const;
    float rough_height(int32_t polygon, Vec2 point) const;

    // A finished copy with only the polygons for which `keep` is set.
    std::shared_ptr<const Tile> with_only(const uint8_t* keep, const TileLayout& layout) const;
};

using TilePointer = std::shared_ptr<const Tile>;

}  // namespace navai
