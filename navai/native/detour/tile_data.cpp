#include "detour/tile_data.h"

#include <DetourAlloc.h>
#include <DetourCommon.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>

#include <cstring>
#include <stdexcept>
#include <string>

namespace navai {
namespace {

static_assert(piece_corners <= DT_VERTS_PER_POLYGON && area_limit <= DT_MAX_AREAS);

constexpr unsigned short nothing = 0xffff, portal = 0x8000;
constexpr unsigned short portal_directions[4] = {0, 2, 3, 1};  // Recast's numbers for our borders.
constexpr size_t most_detail = 255;                            // Vertices, and triangles, in one polygon.
constexpr float most_steps = 65000;                            // Detour's tree of boxes counts in 16 bits.

void check_count(size_t count, size_t limit, const char* things) {
    if (count > limit)
        throw std::length_error("one tile has " + std::to_string(count) + " " + things + ", and Detour holds " +
                                std::to_string(limit));
}

// Detour's height detail. Each polygon's vertices begin with its corners.
struct Detail {
    std::vector<unsigned int> parts;
    std::vector<Vec3> vertices;
    std::vector<unsigned char> triangles;

    void add(const std::vector<Vec3>& corners, const std::vector<Triangle>& ground, float tolerance) {
        const size_t first_vertex = vertices.size(), first_triangle = triangles.size() / 4;
        vertices.insert(vertices.end(), corners.begin(), corners.end());
        const auto number = [&](Vec3 point) {
            size_t index = first_vertex;
            while (index < vertices.size() && length(vertices[index] - point) > tolerance / 16) ++index;
            if (index == vertices.size()) vertices.push_back(point);
            return static_cast<unsigned char>(index - first_vertex);
        };
        const auto on_outline = [&](Vec3 a, Vec3 b) {
            for (size_t side = 0; side < corners.size(); ++side) {
                const Vec2 from = corners[side].flat(), to = corners[(side + 1) % corners.size()].flat();
                const auto gap = [&](Vec2 point) { return distance(point, closest_on_segment(point, from, to)); };
                if (gap(a.flat()) <= tolerance && gap(b.flat()) <= tolerance) return 1;
            }
            return 0;
        };
        bool outlined = false;
        const auto add_triangle = [&](const Triangle& triangle) {
            const auto [a, b, c] = triangle;
            const int sides = on_outline(a, b) | on_outline(b, c) << 2 | on_outline(c, a) << 4;
            triangles.insert(triangles.end(), {number(a), number(b), number(c), static_cast<unsigned char>(sides)});
            outlined |= sides != 0;
        };
        for (const Triangle& triangle : ground) add_triangle(triangle);
        // Detour would follow a null pointer in a polygon none of whose triangles marks its outline.
        if (!outlined)
            for (size_t index = 2; index < corners.size(); ++index)
                add_triangle({corners[0], corners[index - 1], corners[index]});
        const size_t vertex_count = vertices.size() - first_vertex, count = triangles.size() / 4 - first_triangle;
        check_count(std::max(vertex_count, count), most_detail, "height samples in one polygon");
        for (size_t value : {first_vertex, vertex_count, first_triangle, count}) parts.push_back(unsigned(value));
    }
};

struct Polygons {
    std::vector<unsigned short> sides, flags;
    std::vector<unsigned char> areas;
    Detail detail;
    size_t walls = 0, portals = 0;

    void add(const Surface& surface, const TilePieces& cut, const DetourPiece& piece, uint16_t flag) {
        const size_t count = piece.corners.size(), first = sides.size();
        sides.resize(first + 2 * piece_corners, nothing);
        std::vector<Vec3> corners;
        for (size_t index = 0; index < count; ++index) {  // Detour winds the other way.
            const int32_t vertex = piece.corners[count - 1 - index],
                          across = piece.across[(2 * count - 2 - index) % count];
            corners.push_back(cut.vertices[vertex]);
            sides[first + index] = static_cast<unsigned short>(vertex);
            walls += across == wall_side, portals += across < wall_side;
            if (across != wall_side)
                sides[first + piece_corners + index] = static_cast<unsigned short>(
                    across >= 0 ? across : portal | portal_directions[side_on_border(across)]);
        }
        flags.push_back(flag);
        areas.push_back(static_cast<unsigned char>(surface.zones[surface.polygons[piece.polygon].zone].area));
        detail.add(corners, piece.ground, 0.1f * surface.layout.cell_size);
    }

    void add(const Network& network, const Stone& stone, size_t first_vertex, uint16_t flag) {
        for (size_t index = 0; index < 2 * piece_corners; ++index)
            sides.push_back(index < 3 ? static_cast<unsigned short>(first_vertex + index) : nothing);
        flags.push_back(flag);
        areas.push_back(static_cast<unsigned char>(network.links[stone.link].area));
        const auto [a, b, c] = stone.corners;
        detail.add({a, b, c}, {stone.corners}, length(a - b) / 8);
    }
};

struct Connections {
    std::vector<Vec3> ends;
    std::vector<float> radii;
    std::vector<unsigned short> flags;
    std::vector<unsigned char> areas, directions;
    std::vector<unsigned int> numbers;

    void add(const Network& network, const Hop& hop, uint16_t flag) {
        for (Vec3 end : {hop.from, hop.to}) ends.push_back(in_world(*network.surface, end));
        radii.push_back(network.surface->layout.agent_radius);
        flags.push_back(flag);
        areas.push_back(static_cast<unsigned char>(network.links[hop.link].area));
        directions.push_back(network.links[hop.link].two_way ? DT_OFFMESH_CON_BIDIR : 0);
        numbers.push_back(unsigned(hop.link));
    }

    // A tile has a fixed pool of dtLinks, and Detour drops whatever joins do not fit in it. A connection that starts
    // outside the tile and ends inside adds two to the pool, and is not stored.
    void reserve_joins(size_t count, Vec3 low, Vec3 high) {
        for (size_t added = 0; added < count; added += 2) ends.insert(ends.end(), {high, low});
        const size_t all = ends.size() / 2;
        radii.resize(all), flags.resize(all), areas.resize(all), directions.resize(all), numbers.resize(all);
    }

    void describe(dtNavMeshCreateParams& request) const {
        if (ends.empty()) return;
        request.offMeshConVerts = &ends[0].x, request.offMeshConRad = radii.data();
        request.offMeshConFlags = flags.data(), request.offMeshConAreas = areas.data();
        request.offMeshConDir = directions.data(), request.offMeshConUserID = numbers.data();
        request.offMeshConCount = int(numbers.size());
    }
};

template <class Value>
void overwrite(unsigned char*& next, const Value& value) {
    std::memcpy(next, &value, sizeof value);
    next += sizeof value;
}

// Detour asks for vertices in whole cells, which ours need not be, and its builder counts a tile's height samples in
// 16 bits, though the format has 32. So both are written over what it made.
void store_points(unsigned char* data, const std::vector<Vec3>& vertices, const Polygons& polygons) {
    dtMeshHeader header;
    std::memcpy(&header, data, sizeof header);
    unsigned char* next = data + sizeof header;
    unsigned char* parts = next + sizeof(Vec3) * size_t(header.vertCount) + sizeof(dtPoly) * size_t(header.polyCount) +
                           sizeof(dtLink) * size_t(header.maxLinkCount);
    for (Vec3 vertex : vertices) overwrite(next, vertex);
    next = parts + sizeof(dtPolyDetail) * size_t(header.detailMeshCount);
    const Detail& detail = polygons.detail;
    unsigned int stored = 0;
    for (size_t polygon = 0; polygon < polygons.flags.size(); ++polygon) {
        dtPolyDetail part;
        std::memcpy(&part, parts, sizeof part);
        part.vertBase = stored, stored += part.vertCount;
        overwrite(parts, part);
        const size_t end = detail.parts[4 * polygon] + detail.parts[4 * polygon + 1];
        for (size_t sample = end - part.vertCount; sample < end; ++sample) overwrite(next, detail.vertices[sample]);
    }
}

}  // namespace

Vec3 in_world(const Surface& surface, Vec3 local) {
    double point[3];
    surface.origin.to_world(local, point);
    return {float(point[0]), float(point[1]), float(point[2])};
}

std::vector<unsigned char> make_tile_data(const Network& network, TilePlace place, const TilePieces& cut,
                                          const TileHops& hops, const DetourFlags& flags) {
    const Surface& surface = *network.surface;
    const TileLayout& layout = surface.layout;
    const auto [z, x] = place;
    check_count(cut.vertices.size() + 3 * hops.stones.size() + 2 * hops.leaving.size(), nothing - 1, "vertices");
    check_count(cut.pieces.size() + hops.stones.size() + hops.leaving.size(), portal - 1, "polygons");

    std::vector<Vec3> vertices = cut.vertices;
    Polygons polygons;
    for (const DetourPiece& piece : cut.pieces) polygons.add(surface, cut, piece, flags.polygons[piece.polygon]);
    for (const Stone& stone : hops.stones) {
        polygons.add(network, stone, vertices.size(), flags.links[stone.link]);
        vertices.insert(vertices.end(), {stone.corners.a, stone.corners.b, stone.corners.c});
    }
    for (Vec3& vertex : vertices) vertex = in_world(surface, vertex);
    Box extent;
    for (Vec3& vertex : polygons.detail.vertices) extent.add(vertex), vertex = in_world(surface, vertex);
    const float floor = extent.low.y - layout.cell_size, ceiling = extent.high.y + layout.cell_size;
    const Vec3 low = in_world(surface, {layout.border_x(x), floor, layout.border_z(z)});
    const Vec3 high = in_world(surface, {layout.border_x(x + 1), ceiling, layout.border_z(z + 1)});

    Connections connections;
    for (const Hop& hop : hops.leaving) connections.add(network, hop, flags.links[hop.link]);
    // The pool has one join for each side, two more for each portal, and two for each hop that leaves. A portal may
    // need four in all, a hop needs three, and one that arrives needs one. Walls need none.
    const size_t wanted = polygons.portals + hops.leaving.size() + hops.arriving;
    connections.reserve_joins(wanted - std::min(wanted, polygons.walls), low, high);

    const std::vector<unsigned short> cells(3 * vertices.size());
    dtNavMeshCreateParams request{};
    request.verts = cells.data(), request.vertCount = int(vertices.size());
    request.polys = polygons.sides.data(), request.polyCount = int(polygons.flags.size()), request.nvp = piece_corners;
    request.polyFlags = polygons.flags.data(), request.polyAreas = polygons.areas.data();
    const Detail& detail = polygons.detail;
    request.detailMeshes = detail.parts.data();
    request.detailVerts = &detail.vertices[0].x, request.detailVertsCount = int(detail.vertices.size());
    request.detailTris = detail.triangles.data(), request.detailTriCount = int(detail.triangles.size() / 4);
    connections.describe(request);
    request.tileX = x, request.tileY = z;
    dtVset(request.bmin, low.x, low.y, low.z), dtVset(request.bmax, high.x, high.y, high.z);
    request.walkableHeight = layout.agent_height, request.walkableRadius = layout.agent_radius;
    request.walkableClimb = layout.max_climb;
    request.cs = request.ch = std::max(layout.cell_size, std::max(layout.tile_size, ceiling - floor) / most_steps);
    request.buildBvTree = true;

    unsigned char* made = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&request, &made, &size)) throw std::runtime_error("Detour could not make a tile");
    const std::unique_ptr<unsigned char, void (*)(void*)> owner(made, dtFree);
    store_points(made, vertices, polygons);
    return {made, made + size};
}

}  // namespace navai
