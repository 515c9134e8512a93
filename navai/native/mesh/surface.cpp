#include "mesh/surface.h"

#include <atomic>
#include <stdexcept>

#include "mesh/stitching.h"
#include "support/large_pages.h"

namespace navai {
namespace {

void check_edge_count(size_t count) {
    if (count >= size_t(edge_limit)) throw std::length_error("the navmesh has more than 67 million edges");
}

// Gives each tile the first of its numbers of one kind, calling `moving(tile)` before that changes. Those that cannot
// stay at home are spread over a quarter as many numbers again, so that one seldom pushes the next along.
template <class Stays, class Moving>
void place(std::vector<TileStart>& starts, const std::vector<TileStart>& homes, int32_t TileStart::* first,
           int32_t TileStart::* count, Stays stays, Moving moving) {
    const int32_t end = homes.back().*first;
    int32_t next = end;
    for (size_t tile = 0; tile + 1 < starts.size(); ++tile) {
        int32_t at = homes[tile].*first;
        if (!stays(tile)) at = std::max(next, end + at / 4), next = at + starts[tile].*count;
        if (at != starts[tile].*first) moving(int32_t(tile)), starts[tile].*first = at;
    }
    starts.back().*first = std::max(next, end + end / 4);
}

}  // namespace

struct Surface::Spare {
    std::atomic<SurfaceArrays*> arrays{nullptr};

    std::unique_ptr<SurfaceArrays> exchange(SurfaceArrays* other) {
        return std::unique_ptr<SurfaceArrays>(arrays.exchange(other));
    }
    ~Spare() { exchange(nullptr); }
};

Surface::Surface(Origin level_origin, TileLayout tile_layout, std::vector<TilePointer> ordered_tiles,
                 std::shared_ptr<const GeometryTree> geometry)
    : origin(level_origin),
      layout(tile_layout),
      level(std::move(geometry)),
      packed(true),
      spare_(std::make_shared<Spare>()) {
    tiles = std::move(ordered_tiles);
    number_tiles();
    std::vector<int32_t> all(tiles.size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<Box> boxes;
    for (int32_t tile : all) {
        stitch_tile(*this, tile, polygons, edges);
        check_edge_count(edges.size());
        starts[tile + 1].edge = int32_t(edges.size());
        starts[tile].edge_count = starts[tile + 1].edge - starts[tile].edge;
        // An emptied tile keeps its place in the list, under a box that is harmless to visit.
        boxes.push_back(tiles[tile]->polygons.empty() ? Box{{}, {}} : tiles[tile]->tree.bounds());
    }
    tile_tree = BoxTree(boxes);
    for (int32_t tile : all) pair_edges(*this, tile);
    find_zones(*this, std::move(all));
}

Surface::Surface(const Surface& home, const Surface& current, const Replacements& replacements)
    : origin(home.origin), layout(home.layout), level(home.level), packed(false), spare_(home.spare_) {
    take_arrays(current.is_edit_of(home) ? current : home);

    // A tile is lifted out of the arrays before its numbers change, and put back once all are settled.
    std::vector<int32_t> lifted;
    std::vector<uint8_t> is_lifted(tiles.size());
    const auto lift = [&](int32_t tile) {
        if (tile < 0 || is_lifted[tile]) return;
        is_lifted[tile] = true, lifted.push_back(tile);
        std::fill_n(polygons.begin() + starts[tile].polygon, starts[tile].polygon_count, Polygon{});
        std::fill_n(edges.begin() + starts[tile].edge, starts[tile].edge_count, Edge{});
    };
    const auto lift_with_neighbours = [&](int32_t tile) {
        lift(tile);
        for (int32_t neighbour : starts[tile].neighbours) lift(neighbour);
    };
    auto replacement = replacements.begin();
    for (int32_t tile = 0; tile < int32_t(tiles.size()); ++tile) {
        const bool replaced = replacement != replacements.end() && replacement->first == tile;
        const TilePointer& wanted = replaced ? (replacement++)->second : current.tiles[tile];
        TileStart& start = starts[tile];
        if (tiles[tile] != wanted) {
            lift_with_neighbours(tile);
            tiles[tile] = wanted;
            start.polygon_count = int32_t(wanted->polygons.size()), start.vertex_count = wanted->fan_count;
        }
        starts[tile + 1].listed = start.listed + start.polygon_count;
    }
    place(
        starts, home.starts, &TileStart::polygon, &TileStart::polygon_count,
        [&](size_t tile) { return starts[tile].polygon_count <= home.starts[tile].polygon_count; },
        lift_with_neighbours);
    // A vertex at home is always the one that was there, so what is known about it still holds.
    place(
        starts, home.starts, &TileStart::vertex, &TileStart::vertex_count,
        [&](size_t tile) { return tiles[tile] == home.tiles[tile]; }, lift_with_neighbours);

    std::vector<Polygon> new_polygons;
    std::vector<Edge> new_edges;
    const auto stitch = [&](int32_t tile) {
        const size_t before = new_edges.size();
        stitch_tile(*this, tile, new_polygons, new_edges);
        starts[tile].edge_count = int32_t(new_edges.size() - before);
    };
    for (int32_t tile : lifted) stitch(tile);
    place(
        starts, home.starts, &TileStart::edge, &TileStart::edge_count,
        [&](size_t tile) { return starts[tile].edge_count <= home.starts[tile].edge_count; },
        [&](int32_t tile) {
            if (!is_lifted[tile]) lift(tile), stitch(tile);
        });
    check_edge_count(size_t(starts.back().edge));

    polygons.resize(size_t(starts.back().polygon)), edges.resize(size_t(starts.back().edge));
    int32_t next_polygon = 0, next_edge = 0;
    for (int32_t tile : lifted) {
        const TileStart& start = starts[tile];
        for (int32_t index = 0; index < start.polygon_count; ++index) {
            Polygon& polygon = polygons[start.polygon + index] = new_polygons[next_polygon++];
            polygon.first_edge += start.edge - next_edge, polygon.last_edge += start.edge - next_edge;
        }
        std::copy_n(new_edges.begin() + next_edge, start.edge_count, edges.begin() + start.edge);
        next_edge += start.edge_count;
    }
    for (int32_t tile : lifted) pair_edges(*this, tile);
    find_zones(*this, std::move(lifted));
}

Surface::~Surface() {
    if (!packed) spare_->exchange(new (std::nothrow) SurfaceArrays(std::move(*this)));
}

void Surface::take_arrays(const Surface& like) {
    SurfaceArrays& own = *this;
    if (const auto spare = spare_->exchange(nullptr)) {
        own = std::move(*spare);
        return;
    }
    reserve_large(polygons, like.polygons.size() + (like.packed ? like.polygons.size() / 4 : 0));
    reserve_large(edges, like.edges.size() + (like.packed ? like.edges.size() / 4 : 0));
    own = like;
}

void Surface::number_tiles() {
    starts.resize(tiles.size() + 1);
    size_t corners = 0;
    for (size_t index = 0; index < tiles.size(); ++index) {
        const Tile& tile = *tiles[index];
        if (index && std::pair(tiles[index - 1]->z, tiles[index - 1]->x) >= std::pair(tile.z, tile.x))
            throw std::invalid_argument("tiles are repeated or out of order");
        TileStart &start = starts[index], &next = starts[index + 1];
        start.polygon_count = int32_t(tile.polygons.size()), start.vertex_count = tile.fan_count;
        next.polygon = next.listed = start.polygon + start.polygon_count;
        next.vertex = start.vertex + start.vertex_count;
        corners += tile.corners.size();
    }
    for (size_t index = 0; index < tiles.size(); ++index) {
        const int32_t x = tiles[index]->x, z = tiles[index]->z;
        for (const auto& [border, other] : {std::pair(1, find_tile(x + 1, z)), std::pair(3, find_tile(x, z + 1))})
            if (other >= 0)
                starts[index].neighbours[border] = other, starts[other].neighbours[border ^ 1] = int32_t(index);
    }
    reserve_large(polygons, size_t(starts.back().polygon));
    reserve_large(edges, corners + corners / 3);
}

int32_t Surface::find_tile(int32_t x, int32_t z) const {
    const auto found = std::partition_point(tiles.begin(), tiles.end(), [&](const TilePointer& tile) {
        return std::pair(tile->z, tile->x) < std::pair(z, x);
    });
    return found != tiles.end() && (*found)->x == x && (*found)->z == z ? int32_t(found - tiles.begin()) : -1;
}

int32_t Surface::polygon_listed_as(int32_t number) const {
    if (number < 0 || number >= listed_count()) throw std::out_of_range("there is no such polygon");
    const TileStart& start = *std::partition_point(starts.begin(), starts.end(), [&](const TileStart& each) {
        return each.listed + each.polygon_count <= number;
    });
    return start.polygon + number - start.listed;
}

Vec2 Surface::closest_point(int32_t polygon, Vec2 point) const {
    Vec2 closest = point;
    float least = infinity;
    for (int32_t index = polygons[polygon].first_edge; index < polygons[polygon].last_edge; ++index) {
        const Edge& edge = edges[index];
        if (orient(edge.a, edge.b, point) >= 0) continue;
        const Vec2 candidate = closest_on_segment(point, edge.a, edge.b);
        const float gap = length_squared(candidate - point);
        if (gap < least) least = gap, closest = candidate;
    }
    return closest;
}

}  // namespace navai
