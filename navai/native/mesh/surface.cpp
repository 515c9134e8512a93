#include "mesh/surface.h"

#include <stdexcept>

#include "support/large_pages.h"

namespace navai {

Surface::Surface(Origin level_origin, TileLayout tile_layout, std::vector<TilePointer> ordered_tiles,
                 std::shared_ptr<const GeometryTree> geometry)
    : origin(level_origin), layout(tile_layout), tiles(std::move(ordered_tiles)), level(std::move(geometry)) {
    number_tiles();
    std::vector<Box> boxes;
    for (size_t tile = 0; tile < tiles.size(); ++tile) {
        starts[tile].edge = int32_t(edges.size());
        for (size_t index = 0; index < tiles[tile]->polygons.size(); ++index)
            add_polygon(int32_t(tile), int32_t(index));
        if (edges.size() >= size_t(edge_limit)) throw std::length_error("the navmesh has more than 67 million edges");
        // An emptied tile keeps its place in the list, under a box that is harmless to visit.
        boxes.push_back(tiles[tile]->polygons.empty() ? Box{{}, {}} : tiles[tile]->tree.bounds());
    }
    starts.back().edge = int32_t(edges.size());
    tile_tree = BoxTree(boxes);
    pair_edges();
    find_zones();
}

void Surface::number_tiles() {
    starts.resize(tiles.size() + 1);
    size_t corners = 0;
    for (size_t index = 0; index < tiles.size(); ++index) {
        const Tile& tile = *tiles[index];
        if (index && std::pair(tiles[index - 1]->z, tiles[index - 1]->x) >= std::pair(tile.z, tile.x))
            throw std::invalid_argument("tiles are repeated or out of order");
        starts[index + 1].polygon = starts[index].polygon + int32_t(tile.polygons.size());
        starts[index + 1].vertex = starts[index].vertex + int32_t(tile.vertices.size());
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

void Surface::add_polygon(int32_t tile_index, int32_t index) {
    const Tile& tile = *tiles[tile_index];
    const TileStart& start = starts[tile_index];
    const TilePolygon& source = tile.polygons[index];
    const auto first_edge = int32_t(edges.size());
    const int32_t first = source.first_corner, last = first + source.corner_count;
    for (int32_t corner = first; corner < last; ++corner) {
        const int32_t from = tile.corners[corner], to = tile.corners[corner + 1 < last ? corner + 1 : first];
        Edge edge;
        edge.a = tile.vertices[from], edge.b = tile.vertices[to];
        edge.vertex_a = start.vertex + from, edge.vertex_b = start.vertex + to;
        const int32_t across = tile.across[corner];
        if (across >= 0) edge.across = start.polygon + across;
        if (across >= wall_side) edges.push_back(edge);
        else add_border_edges(tile_index, index, side_on_border(across), edge);
    }
    polygons.push_back(
        {first_edge, int32_t(edges.size()), 0, tile_index, source.height, source.slope, source.triangle_count == 0});
}

// Tiles are baked apart, so their polygons meet part way along each other's sides. Each overlap becomes an edge.
void Surface::add_border_edges(int32_t tile_index, int32_t index, int border, const Edge& whole) {
    const int32_t other_index = starts[tile_index].neighbours[border];
    if (other_index < 0) return edges.push_back(whole);
    const Tile &tile = *tiles[tile_index], &other = *tiles[other_index];
    const auto along = [&](Vec2 point) { return border < 2 ? point.z : point.x; };
    const auto point_at = [&](float value) { return border < 2 ? Vec2{whole.a.x, value} : Vec2{value, whole.a.z}; };
    const bool rising = along(whole.a) < along(whole.b);
    const float high = along(rising ? whole.b : whole.a);
    const int32_t high_vertex = rising ? whole.vertex_b : whole.vertex_a;
    float reached = along(rising ? whole.a : whole.b);
    int32_t reached_vertex = rising ? whole.vertex_a : whole.vertex_b;
    const size_t first = edges.size();
    const auto add_up_to = [&](float value, int32_t vertex, int32_t across) {
        Edge edge;
        edge.a = point_at(reached), edge.b = point_at(value);
        edge.vertex_a = reached_vertex, edge.vertex_b = vertex, edge.across = across;
        if (!rising) std::swap(edge.a, edge.b), std::swap(edge.vertex_a, edge.vertex_b);
        edges.push_back(edge);
        reached = value, reached_vertex = vertex;
    };
    const TileStart& start = starts[other_index];
    for (const BorderSide& side : other.borders[border ^ 1]) {
        const float from = std::max(side.low, reached), to = std::min(side.high, high);
        if (to - from < 0.05f * layout.cell_size) continue;
        const Vec2 centre = point_at((from + to) / 2);
        const float rise = other.rough_height(side.polygon, centre) - tile.rough_height(index, centre);
        if (std::abs(rise) > layout.storey_gap()) continue;
        if (from > reached) add_up_to(from, start.vertex + side.low_vertex, -1);
        add_up_to(to, to < high ? start.vertex + side.high_vertex : high_vertex, start.polygon + side.polygon);
    }
    if (reached < high) add_up_to(high, high_vertex, -1);
    if (!rising) std::reverse(edges.begin() + ptrdiff_t(first), edges.end());
}

void Surface::pair_edges() {
    for (size_t index = 0; index < polygons.size(); ++index)
        for (int32_t own = polygons[index].first_edge; own < polygons[index].last_edge; ++own) {
            Edge& edge = edges[own];
            edge.length = distance(edge.a, edge.b);
            if (edge.across < 0 || edge.twin >= 0) continue;
            const Polygon& other = polygons[edge.across];
            for (int32_t twin = other.first_edge; twin < other.last_edge && edge.twin < 0; ++twin) {
                Edge& match = edges[twin];
                if (match.across == int32_t(index) && match.twin < 0 && match.a == edge.b && match.b == edge.a)
                    edge.twin = twin, match.twin = own;
            }
            if (edge.twin < 0) edge.across = -1;
        }
}

void Surface::find_zones() {
    const auto source_of = [&](int32_t polygon) -> const TilePolygon& {
        return tile_of(polygon).polygons[index_in_tile(polygon)];
    };
    zones.emplace_back();
    std::vector<int32_t> waiting;
    for (size_t seed = 0; seed < polygons.size(); ++seed) {
        if (polygons[seed].zone) continue;
        const auto number = int32_t(zones.size());
        Zone zone{source_of(int32_t(seed)).area, source_of(int32_t(seed)).doors, {}};
        polygons[seed].zone = number;
        waiting.assign(1, int32_t(seed));
        while (!waiting.empty()) {
            const int32_t index = waiting.back();
            waiting.pop_back();
            zone.box.add(tile_of(index).boxes[index_in_tile(index)]);
            for (int32_t own = polygons[index].first_edge; own < polygons[index].last_edge; ++own) {
                const Edge& edge = edges[own];
                if (edge.across < 0) continue;
                edges[edge.twin].zone = number;
                int32_t& beyond = polygons[edge.across].zone;
                if (beyond && beyond != number) zone_borders.emplace_back(beyond, number);
                if (beyond || source_of(edge.across).area != zone.area || source_of(edge.across).doors != zone.doors)
                    continue;
                beyond = number;
                waiting.push_back(edge.across);
            }
        }
        zones.push_back(zone);
    }
    std::sort(zone_borders.begin(), zone_borders.end());
    zone_borders.erase(std::unique(zone_borders.begin(), zone_borders.end()), zone_borders.end());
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
