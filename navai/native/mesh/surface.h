// Tiles stitched into one mesh of convex polygons in which every edge has at most one neighbour.
// A surface never changes: an edit makes a new one, so queries on other threads are not disturbed.
//
// A packed surface numbers its polygons, edges and vertices tile after tile. An edited one leaves them where its packed
// one has them, and puts those that no longer fit after the end. So its numbers have gaps, in which polygons have no
// edges and are in zone 0, and they depend on the two surfaces' tiles but not on the order of the edits.
#pragma once

#include "level/geometry_tree.h"
#include "mesh/tile.h"

namespace navai {

constexpr int32_t edge_limit = 1 << 26;  // A route packs an edge and six more bits into one word.

// Seen from inside its polygon, `a` is an edge's right end and `b` its left.
struct Edge {
    Vec2 a, b;
    int32_t across = -1, twin = -1;  // The polygon beyond and its matching edge; -1 at a wall.
    int32_t zone = 0;                // The zone beyond.
    int32_t vertex_a = 0, vertex_b = 0;
    float length = 0;
};

struct Polygon {
    int32_t first_edge, last_edge;  // Half open.
    int32_t zone, tile;
    float height;
    Vec2 slope;
    bool flat, convex;
    bool dead_end;  // It has no more than one neighbour.
};

// Polygons that are joined and share an area and doors. Zone 0 stands for what lies beyond a wall.
struct Zone {
    int32_t area = 0;
    Doors doors;
    Box box;
};

// A point on a polygon, or nowhere.
struct Place {
    int32_t polygon = -1;
    Vec3 point;
    explicit operator bool() const { return polygon >= 0; }
};

// The ground that feet rest on at a point whose height is roughly right, and how far beneath the point it is.
// They bridge a gap between treads or planks, and do not reach the top of a slab that is overhead.
RayHit footing(const GeometryTree& level, const TileLayout& layout, Vec3 point);

// The same for a point that has none within a storey. It finds nothing for one that only overhangs an edge.
RayHit far_footing(const GeometryTree& level, const TileLayout& layout, Vec3 point);

// Where a tile's numbers start, and how many it has.
struct TileStart {
    int32_t polygon = 0, edge = 0, vertex = 0;
    int32_t polygon_count = 0, edge_count = 0, vertex_count = 0;
    int32_t listed = 0;  // The number that its first polygon would have if there were no gaps.
    std::array<int32_t, 4> neighbours{-1, -1, -1, -1};
};

// The parts of zones that lie in one tile, and what they touch there and in later tiles.
struct TilePatches {
    std::vector<Zone> patches;
    std::vector<std::array<int32_t, 3>> joins;  // A patch, a tile, and a patch of that tile.
    std::vector<int32_t> zones;                 // By patch.
};

// A surface's arrays. When an edited surface is let go, the next edit takes them over and changes only what differs.
struct SurfaceArrays {
    std::vector<TilePointer> tiles;
    std::vector<TileStart> starts;  // One for each tile, and one more that holds the ends.
    std::vector<Polygon> polygons;
    std::vector<Edge> edges;
    std::vector<Zone> zones;
    std::vector<std::pair<int32_t, int32_t>> zone_borders;
    std::vector<TilePatches> tile_patches;
    std::vector<int32_t> polygon_patches;
    BoxTree tile_tree;
};

class Surface : public SurfaceArrays {
public:
    using Replacements = std::vector<std::pair<int32_t, TilePointer>>;  // By tile, in rising order.

    // A packed one. `level` gives true ground heights; it may be null. Tiles must be in order of z, then x.
    Surface(Origin origin, TileLayout layout, std::vector<TilePointer> tiles,
            std::shared_ptr<const GeometryTree> level);

    // An edited one: the tiles of `current`, some replaced. Each must lie within the same tile of `home`, which is
    // packed.
    Surface(const Surface& home, const Surface& current, const Replacements& replacements);

    Surface(const Surface&) = delete;
    ~Surface();

    const Origin origin;
    const TileLayout layout;
    const std::shared_ptr<const GeometryTree> level;
    const bool packed;

    bool is_edit_of(const Surface& home) const { return !packed && home.packed && spare_ == home.spare_; }

    // Python knows polygons by numbers that have no gaps. -1 stays as it is.
    int32_t listed_count() const { return starts.back().listed; }
    int32_t listed(int32_t polygon) const {
        return polygon < 0 ? -1 : starts[polygons[polygon].tile].listed + index_in_tile(polygon);
    }
    int32_t polygon_listed_as(int32_t number) const;

    // Calls `visit(polygon, listed)` for each, tile after tile.
    template <class Visit>
    void for_each_polygon(Visit visit) const {
        for (const TileStart& start : starts)
            for (int32_t index = 0; index < start.polygon_count; ++index)
                visit(start.polygon + index, start.listed + index);
    }

    int32_t find_tile(int32_t x, int32_t z) const;
    int32_t index_in_tile(int32_t polygon) const { return polygon - starts[polygons[polygon].tile].polygon; }
    const Tile& tile_of(int32_t polygon) const { return *tiles[polygons[polygon].tile]; }
    int32_t owner(int32_t shared_edge) const { return edges[edges[shared_edge].twin].across; }
    void outline_of(int32_t polygon, Outline& outline) const {
        tile_of(polygon).outline_of(index_in_tile(polygon), outline);
    }

    int32_t next_edge(int32_t polygon, int32_t edge) const {
        return edge + 1 < polygons[polygon].last_edge ? edge + 1 : polygons[polygon].first_edge;
    }
    int32_t previous_edge(int32_t polygon, int32_t edge) const {
        return (edge > polygons[polygon].first_edge ? edge : polygons[polygon].last_edge) - 1;
    }

    // The point itself if it is inside.
    Vec2 closest_point(int32_t polygon, Vec2 point) const;

    float rough_height(int32_t index, Vec2 point) const {
        const Polygon& polygon = polygons[index];
        return polygon.flat ? polygon.height + dot(polygon.slope, point - edges[polygon.first_edge].a)
                            : tile_of(index).rough_height(index_in_tile(index), point);
    }

    // The place on the level's own surface.
    Place ground(int32_t polygon, Vec2 point) const {
        Place place{polygon, raised(point, rough_height(polygon, point))};
        if (!polygons[polygon].flat && level) {
            const RayHit hit = footing(*level, layout, place.point);
            if (hit.triangle >= 0) place.point.y -= hit.distance;
        }
        return place;
    }

private:
    struct Spare;

    void number_tiles();
    void take_arrays(const Surface& like);

    const std::shared_ptr<Spare> spare_;  // One for a packed surface and all its edits.
};

using SurfacePointer = std::shared_ptr<const Surface>;

}  // namespace navai
