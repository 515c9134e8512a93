#include "mesh/tile.h"

#include <stdexcept>
#include <utility>

#include "support/disjoint_sets.h"

namespace navai {
namespace {

constexpr float largest_coordinate = 1e7f;
constexpr int most_corners = 255;

void require(bool condition, const char* problem) {
    if (!condition) throw std::invalid_argument(problem);
}

bool sound(float value) { return std::abs(value) <= largest_coordinate; }

void check(const Tile& tile) {
    require(std::abs(int64_t(tile.x)) < 1 << 24 && std::abs(int64_t(tile.z)) < 1 << 24, "a tile lies off the grid");
    for (Vec2 vertex : tile.vertices) require(sound(vertex.x) && sound(vertex.z), "a vertex is not a usable number");
    for (int32_t corner : tile.corners)
        require(size_t(corner) < tile.vertices.size(), "a polygon names a missing vertex");
    for (const Triangle& triangle : tile.triangles)
        for (Vec3 point : {triangle.a, triangle.b, triangle.c})
            require(sound(point.x) && sound(point.y) && sound(point.z), "a height sample is not a usable number");
    int64_t corners = 0, triangles = 0;
    for (const TilePolygon& polygon : tile.polygons) {
        require(polygon.corner_count >= 3 && polygon.corner_count <= most_corners, "a polygon needs 3 to 255 corners");
        require(polygon.triangle_count >= 0 && polygon.first_corner == corners && polygon.first_triangle == triangles,
                "a polygon's counts do not add up");
        require(polygon.area >= 0 && polygon.area < area_limit, "a polygon has no such area");
        require(polygon.doors.empty() || polygon.doors[0] >= 0, "a polygon has no such door");
        require(sound(polygon.height) && sound(polygon.slope.x) && sound(polygon.slope.z), "a plane is not usable");
        corners += polygon.corner_count, triangles += polygon.triangle_count;
    }
    require(size_t(corners) == tile.corners.size() && size_t(triangles) == tile.triangles.size(),
            "a tile's counts do not add up");
}

// Calls `visit(polygon, corner, next_corner)` for each side of each polygon.
template <class Visit>
void for_each_side(const Tile& tile, Visit visit) {
    for (size_t index = 0; index < tile.polygons.size(); ++index) {
        const int32_t first = tile.polygons[index].first_corner, last = first + tile.polygons[index].corner_count;
        for (int32_t corner = first; corner < last; ++corner)
            visit(int32_t(index), corner, corner + 1 < last ? corner + 1 : first);
    }
}

void join_polygons(Tile& tile) {
    struct Side {
        uint64_t ends;
        int32_t polygon, corner, next;
    };
    std::vector<Side> sides;
    sides.reserve(tile.corners.size());
    for_each_side(tile, [&](int32_t polygon, int32_t corner, int32_t next) {
        const int32_t from = tile.corners[corner], to = tile.corners[next];
        sides.push_back({uint64_t(std::min(from, to)) << 32 | uint32_t(std::max(from, to)), polygon, corner, next});
    });
    std::sort(sides.begin(), sides.end(),
              [](const Side& a, const Side& b) { return a.ends != b.ends ? a.ends < b.ends : a.corner < b.corner; });
    tile.across.assign(tile.corners.size(), wall_side);
    DisjointSets fans(tile.corners.size());
    for (size_t i = 1; i < sides.size(); ++i) {
        const Side &a = sides[i - 1], &b = sides[i];
        const bool opposed = tile.corners[a.corner] != tile.corners[b.corner];
        if (a.ends != b.ends || !opposed || a.polygon == b.polygon || tile.across[a.corner] != wall_side) continue;
        tile.across[a.corner] = b.polygon, tile.across[b.corner] = a.polygon;
        fans.join(a.corner, b.next), fans.join(b.corner, a.next);
    }
    tile.fans.resize(tile.corners.size()), tile.fan_count = 0;
    for (int32_t corner = 0; corner < int32_t(tile.corners.size()); ++corner) {
        const int32_t leader = fans.leader_of(corner);
        tile.fans[corner] = leader == corner ? tile.fan_count++ : tile.fans[leader];
    }
}

std::array<float, 4> border_lines(const Tile& tile, const TileLayout& layout) {
    return {layout.border_x(tile.x), layout.border_x(tile.x + 1), layout.border_z(tile.z), layout.border_z(tile.z + 1)};
}

void find_borders(Tile& tile, const TileLayout& layout) {
    const std::array<float, 4> lines = border_lines(tile, layout);
    tile.borders = {};
    for_each_side(tile, [&](int32_t polygon, int32_t corner, int32_t next) {
        if (tile.across[corner] != wall_side) return;
        const Vec2 a = tile.vertices[tile.corners[corner]], b = tile.vertices[tile.corners[next]];
        const int32_t from = tile.fans[corner], to = tile.fans[next];
        for (int border = 0; border < 4; ++border) {
            const bool on_line = border < 2 ? a.x == lines[border] && b.x == a.x : a.z == lines[border] && b.z == a.z;
            const float start = border < 2 ? a.z : a.x, end = border < 2 ? b.z : b.x;
            if (!on_line || start == end) continue;
            tile.across[corner] = side_on_border(border);
            tile.borders[border].push_back(start < end ? BorderSide{start, end, polygon, from, to}
                                                       : BorderSide{end, start, polygon, to, from});
        }
    });
    for (auto& border : tile.borders)
        std::stable_sort(border.begin(), border.end(), [](const auto& a, const auto& b) { return a.low < b.low; });
}

float height_of_nearest_side(const Triangle* first, const Triangle* last, Vec2 point) {
    float least = infinity, height = first->a.y;
    for (; first != last; ++first)
        for (const auto& [a, b] : {std::pair{first->a, first->b}, {first->b, first->c}, {first->c, first->a}}) {
            const Vec2 side = (b - a).flat();
            const float share = dot(point - a.flat(), side) / std::max(length_squared(side), 1e-12f);
            const Vec3 closest = lerp(a, b, clamp(share, 0.0f, 1.0f));
            if (const float gap = length_squared(closest.flat() - point); gap < least) least = gap, height = closest.y;
        }
    return height;
}

}  // namespace

void Tile::snap_to_borders(const TileLayout& layout) {
    check(*this);
    const std::array<float, 4> lines = border_lines(*this, layout);
    for (Vec2& vertex : vertices)
        for (int border = 0; border < 4; ++border) {
            float& value = border < 2 ? vertex.x : vertex.z;
            if (std::abs(value - lines[border]) <= 0.05f * layout.cell_size) value = lines[border];
        }
}

void Tile::finish(const TileLayout& layout) {
    check(*this);
    join_polygons(*this);
    find_borders(*this, layout);
    boxes.assign(polygons.size(), {});
    Outline outline;
    for (size_t index = 0; index < polygons.size(); ++index) {
        outline_of(int32_t(index), outline);
        const size_t count = outline.size();
        polygons[index].convex = true;
        for (size_t i = 0; i < count; ++i) {
            const Vec2 a = outline[i], b = outline[(i + 1) % count], c = outline[(i + 2) % count];
            require(!dented(a, b, c, layout.cell_size), "a polygon is not convex");
            if (orient(a, b, c) < 0) polygons[index].convex = false;
            boxes[index].add(raised(a, rough_height(int32_t(index), a)));
        }
        const Triangle* first = triangles.data() + polygons[index].first_triangle;
        for (const Triangle* triangle = first; triangle != first + polygons[index].triangle_count; ++triangle)
            for (Vec3 point : {triangle->a, triangle->b, triangle->c}) boxes[index].add(point);
    }
    tree = BoxTree(boxes);
}

void Tile::outline_of(int32_t polygon, Outline& outline) const {
    outline.resize(polygons[polygon].corner_count);
    for (size_t i = 0; i < outline.size(); ++i) outline[i] = vertices[corners[polygons[polygon].first_corner + i]];
}

float Tile::rough_height(int32_t index, Vec2 point) const {
    constexpr float thinnest = 1e-3f;  // Metres. In a thinner triangle, rounding would decide where the point lies.
    constexpr float overhang = 0.01f;  // The share of a triangle by which the point may lie outside it.
    const TilePolygon& polygon = polygons[index];
    float height = polygon.height + dot(polygon.slope, point - vertices[corners[polygon.first_corner]]);
    float deepest = -overhang;
    const Triangle *first = triangles.data() + polygon.first_triangle, *last = first + polygon.triangle_count;
    for (const Triangle* triangle = first; triangle != last && deepest < 0; ++triangle) {
        const Vec2 a = triangle->a.flat() - point, b = triangle->b.flat() - point, c = triangle->c.flat() - point;
        const float whole = cross(b - a, c - a);
        if (square(whole) <= square(thinnest) * std::max(length_squared(b - a), length_squared(c - a))) continue;
        float u = cross(b, c) / whole, v = cross(c, a) / whole, w = 1 - u - v;
        const float depth = std::min({u, v, w});
        if (depth <= deepest) continue;
        deepest = depth;
        u = std::max(u, 0.0f), v = std::max(v, 0.0f), w = std::max(w, 0.0f);
        height = (u * triangle->a.y + v * triangle->b.y + w * triangle->c.y) / (u + v + w);
    }
    return deepest > -overhang || first == last ? height : height_of_nearest_side(first, last, point);
}

TilePointer Tile::with_only(const uint8_t* keep, const TileLayout& layout) const {
    auto tile = std::make_shared<Tile>();
    tile->x = x, tile->z = z;
    std::vector<int32_t> renumbered(vertices.size(), -1);
    for (size_t index = 0; index < polygons.size(); ++index) {
        if (!keep[index]) continue;
        const TilePolygon& old = polygons[index];
        TilePolygon& polygon = tile->polygons.emplace_back(old);
        polygon.first_corner = int32_t(tile->corners.size());
        polygon.first_triangle = int32_t(tile->triangles.size());
        for (int32_t corner = old.first_corner; corner < old.first_corner + old.corner_count; ++corner) {
            int32_t& vertex = renumbered[corners[corner]];
            if (vertex < 0)
                vertex = int32_t(tile->vertices.size()), tile->vertices.push_back(vertices[corners[corner]]);
            tile->corners.push_back(vertex);
        }
        const auto first = triangles.begin() + old.first_triangle;
        tile->triangles.insert(tile->triangles.end(), first, first + old.triangle_count);
    }
    tile->finish(layout);
    return tile;
}

}  // namespace navai
