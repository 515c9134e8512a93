#include "mesh/stitching.h"

namespace navai {
namespace {

// Tiles are baked apart, so their polygons meet part way along each other's sides. Each overlap becomes an edge.
void add_border_edges(const Surface& surface, int32_t tile_index, int32_t index, int border, const Edge& whole,
                      std::vector<Edge>& edges) {
    const int32_t other_index = surface.starts[tile_index].neighbours[border];
    if (other_index < 0) return edges.push_back(whole);
    const Tile &tile = *surface.tiles[tile_index], &other = *surface.tiles[other_index];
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
    const TileStart& start = surface.starts[other_index];
    for (const BorderSide& side : other.borders[border ^ 1]) {
        const float from = std::max(side.low, reached), to = std::min(side.high, high);
        if (to - from < 0.05f * surface.layout.cell_size) continue;
        const Vec2 centre = point_at((from + to) / 2);
        const float rise = other.rough_height(side.polygon, centre) - tile.rough_height(index, centre);
        if (std::abs(rise) > surface.layout.storey_gap()) continue;
        if (from > reached) add_up_to(from, start.vertex + side.low_fan, -1);
        add_up_to(to, to < high ? start.vertex + side.high_fan : high_vertex, start.polygon + side.polygon);
    }
    if (reached < high) add_up_to(high, high_vertex, -1);
    if (!rising) std::reverse(edges.begin() + ptrdiff_t(first), edges.end());
}

}  // namespace

void stitch_tile(const Surface& surface, int32_t tile_index, std::vector<Polygon>& polygons, std::vector<Edge>& edges) {
    const Tile& tile = *surface.tiles[tile_index];
    const TileStart& start = surface.starts[tile_index];
    for (int32_t index = 0; index < start.polygon_count; ++index) {
        const TilePolygon& source = tile.polygons[index];
        const auto first_edge = int32_t(edges.size());
        const int32_t first = source.first_corner, last = first + source.corner_count;
        for (int32_t corner = first; corner < last; ++corner) {
            const int32_t next = corner + 1 < last ? corner + 1 : first;
            Edge edge;
            edge.a = tile.vertices[tile.corners[corner]], edge.b = tile.vertices[tile.corners[next]];
            edge.vertex_a = start.vertex + tile.fans[corner], edge.vertex_b = start.vertex + tile.fans[next];
            const int32_t across = tile.across[corner];
            if (across >= 0) edge.across = start.polygon + across;
            if (across >= wall_side) edges.push_back(edge);
            else add_border_edges(surface, tile_index, index, side_on_border(across), edge, edges);
        }
        const auto is_open = [](const Edge& edge) { return edge.across >= 0; };
        polygons.push_back({first_edge, int32_t(edges.size()), 0, tile_index, source.height, source.slope,
                            source.triangle_count == 0, source.convex,
                            std::count_if(edges.begin() + first_edge, edges.end(), is_open) < 2});
    }
}

void pair_edges(Surface& surface, int32_t tile) {
    const TileStart& start = surface.starts[tile];
    for (int32_t index = start.polygon; index < start.polygon + start.polygon_count; ++index)
        for (int32_t own = surface.polygons[index].first_edge; own < surface.polygons[index].last_edge; ++own) {
            Edge& edge = surface.edges[own];
            edge.length = distance(edge.a, edge.b);
            if (edge.across < 0 || edge.twin >= 0) continue;
            const Polygon& other = surface.polygons[edge.across];
            for (int32_t twin = other.first_edge; twin < other.last_edge && edge.twin < 0; ++twin) {
                Edge& match = surface.edges[twin];
                const bool free = match.twin < 0 || other.tile != tile;  // Another tile's may be out of date.
                if (match.across == index && free && match.a == edge.b && match.b == edge.a)
                    edge.twin = twin, match.twin = own;
            }
            if (edge.twin < 0) edge.across = -1;
        }
}

}  // namespace navai
