#include "detour/pieces.h"

#include <map>

namespace navai {
namespace {

constexpr int most_neighbours = 4;  // Detour joins a side on a tile's border to this many polygons, and drops the rest.

class Cutter {
public:
    Cutter(const Surface& surface, int32_t tile)
        : surface_(surface), tile_(*surface.tiles[tile]), first_polygon_(surface.starts[tile].polygon) {}

    TilePieces run() {
        raise_vertices();
        for (int32_t index = 0; index < int32_t(tile_.polygons.size()); ++index) split(whole(index));
        join_pieces();
        return std::move(result_);
    }

private:
    // Polygons that meet at a step disagree on a vertex's height. Their ground triangles keep the true ones.
    void raise_vertices() {
        std::vector<float> heights(tile_.vertices.size(), -infinity);
        for (int32_t index = 0; index < int32_t(tile_.polygons.size()); ++index)
            for (int32_t corner = 0; corner < tile_.polygons[index].corner_count; ++corner) {
                const int32_t vertex = tile_.corners[tile_.polygons[index].first_corner + corner];
                heights[vertex] = std::max(heights[vertex], tile_.rough_height(index, tile_.vertices[vertex]));
            }
        const float highest = *std::max_element(heights.begin(), heights.end());
        for (size_t vertex = 0; vertex < heights.size(); ++vertex)
            result_.vertices.push_back(
                raised(tile_.vertices[vertex], heights[vertex] == -infinity ? highest : heights[vertex]));
    }

    Vec3 on_ground(int32_t polygon, Vec2 point) const { return raised(point, surface_.rough_height(polygon, point)); }
    Vec2 flat(int32_t vertex) const { return result_.vertices[vertex].flat(); }

    int32_t add_vertex(int32_t polygon, Vec2 point) {
        result_.vertices.push_back(on_ground(polygon, point));
        return int32_t(result_.vertices.size()) - 1;
    }

    DetourPiece whole(int32_t index) {
        const TilePolygon& source = tile_.polygons[index];
        DetourPiece piece{first_polygon_ + index, {}, {}, {}};
        const Polygon& polygon = surface_.polygons[piece.polygon];
        const Edge *edge = surface_.edges.data() + polygon.first_edge, *end = surface_.edges.data() + polygon.last_edge;
        for (int32_t corner = 0; corner < source.corner_count && edge != end; ++corner) {
            const int32_t from = tile_.corners[source.first_corner + corner];
            const int32_t to = tile_.corners[source.first_corner + (corner + 1) % source.corner_count];
            const Edge* first = edge++;
            while (edge != end && !(edge[-1].b == tile_.vertices[to])) ++edge;
            add_side(piece, from, to, std::min(tile_.across[source.first_corner + corner], wall_side), first, edge);
        }
        return piece;
    }

    // Detour matches the sides on a border by the heights of their ends, so one that crosses a hill gets more corners.
    void add_side(DetourPiece& piece, int32_t from, int32_t to, int32_t border, const Edge* first, const Edge* last) {
        const auto neighbours = std::count_if(first, last, [](const Edge& edge) { return edge.across >= 0; });
        const Vec3 a = result_.vertices[from], b = result_.vertices[to];
        const bool bent = std::any_of(first + 1, last, [&](const Edge& edge) {
            const float straight = a.y + (b.y - a.y) * distance(a.flat(), edge.a) / distance(a.flat(), b.flat());
            return std::abs(straight - on_ground(piece.polygon, edge.a).y) > surface_.layout.max_climb / 2;
        });
        piece.corners.push_back(from);
        if (neighbours <= most_neighbours && !bent) return piece.across.push_back(neighbours ? border : wall_side);
        for (const Edge* edge = first; edge != last; ++edge) {
            if (edge != first) piece.corners.push_back(add_vertex(piece.polygon, edge->a));
            piece.across.push_back(edge->across >= 0 ? border : wall_side);
        }
    }

    // Slices about the middle stay convex and have an area, even where several corners lie in a line.
    void split(DetourPiece polygon) {
        const size_t count = polygon.corners.size();
        if (count <= piece_corners) return add(std::move(polygon), false);
        const Vec2 centre = middle(outline_of(polygon));
        const int32_t hub = add_vertex(polygon.polygon, centre);
        const auto corner = [&](size_t index) { return polygon.corners[index % count]; };
        for (size_t next = 0; next < count;) {
            DetourPiece slice{polygon.polygon, {hub, corner(next)}, {wall_side}, {}};
            do {
                slice.across.push_back(polygon.across[next]);
                slice.corners.push_back(corner(++next));
            } while (next < count && slice.corners.size() < piece_corners &&
                     orient(flat(corner(next + 1)), centre, flat(slice.corners[1])) > 0);
            slice.across.push_back(wall_side);
            add(std::move(slice), true);
        }
    }

    Outline outline_of(const DetourPiece& piece) const {
        Outline outline;
        for (int32_t corner : piece.corners) outline.push_back(flat(corner));
        return outline;
    }

    void add(DetourPiece piece, bool is_slice) {
        const Outline outline = outline_of(piece);
        const auto add_fan = [&](const Outline& part) {
            const auto point = [&](size_t index) { return on_ground(piece.polygon, part[index]); };
            for (size_t index = 2; index < part.size(); ++index)
                if (orient(part[0], part[index - 1], part[index]) > 0)
                    piece.ground.push_back({point(0), point(index), point(index - 1)});
        };
        const TilePolygon& source = tile_.polygons[piece.polygon - first_polygon_];
        for (int32_t index = 0; index < source.triangle_count; ++index) {
            Triangle triangle = tile_.triangles[source.first_triangle + index];
            if (triangle.normal().y < 0) std::swap(triangle.b, triangle.c);
            if (is_slice) {
                Outline part{triangle.c.flat(), triangle.b.flat(), triangle.a.flat()};
                clip(part, outline);
                add_fan(part);
            } else {
                piece.ground.push_back(triangle);
            }
        }
        if (piece.ground.empty()) add_fan(outline);
        result_.pieces.push_back(std::move(piece));
    }

    void join_pieces() {
        std::map<std::pair<int32_t, int32_t>, std::pair<int32_t, size_t>> waiting;  // Ends, to piece and side.
        for (int32_t index = 0; index < int32_t(result_.pieces.size()); ++index) {
            DetourPiece& piece = result_.pieces[index];
            for (size_t side = 0; side < piece.corners.size(); ++side) {
                const int32_t from = piece.corners[side], to = piece.corners[(side + 1) % piece.corners.size()];
                const auto twin = waiting.find({to, from});
                if (twin == waiting.end()) {
                    waiting[{from, to}] = {index, side};
                    continue;
                }
                piece.across[side] = twin->second.first;
                result_.pieces[twin->second.first].across[twin->second.second] = index;
                waiting.erase(twin);
            }
        }
    }

    const Surface& surface_;
    const Tile& tile_;
    const int32_t first_polygon_;
    TilePieces result_;
};

}  // namespace

TilePieces cut_into_pieces(const Surface& surface, int32_t tile) { return Cutter(surface, tile).run(); }

}  // namespace navai
