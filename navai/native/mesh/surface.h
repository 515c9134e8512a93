// Tiles stitched into one mesh of convex polygons in which every edge has at most one neighbour.
// A surface never changes: an edit makes a new one, so queries on other threads are not disturbed.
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
    bool flat;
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

class Surface {
public:
    struct TileStart {
        int32_t polygon = 0, edge = 0, vertex = 0;
        std::array<int32_t, 4> neighbours{-1, -1, -1, -1};
    };

    // `level` gives true ground heights; it may be null. Tiles must be in order of z, then x.
    Surface(Origin origin, TileLayout layout, std::vector<TilePointer> tiles,
            std::shared_ptr<const GeometryTree> level);

    const Origin origin;
    const TileLayout layout;
    const std::vector<TilePointer> tiles;
    const std::shared_ptr<const GeometryTree> level;
    std::vector<TileStart> starts;  // One for each tile, and one more.
    std::vector<Polygon> polygons;
    std::vector<Edge> edges;
    std::vector<Zone> zones;
    std::vector<std::pair<int32_t, int32_t>> zone_borders;
    BoxTree tile_tree;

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
    void number_tiles();
    void add_polygon(int32_t tile, int32_t index);
    void add_border_edges(int32_t tile, int32_t index, int border, const Edge& whole);
    void pair_edges();
    void find_zones();
};

using SurfacePointer = std::shared_ptr<const Surface>;

}  // namespace navai
