#include "detour/tile_set.h"

#include <DetourCommon.h>
#include <DetourNavMesh.h>

#include <numeric>
#include <stdexcept>
#include <string>

namespace navai {
namespace {

constexpr int32_t magic = 0x4D534554, version = 1;  // "MSET"
constexpr float shortest_portal = 0.021f;           // Detour takes a centimetre from each end of a side on a border.

struct MadeTile {
    std::vector<unsigned char> bytes;
    std::vector<int32_t> polygons;  // Ours, for each of Detour's that is ground.
    std::vector<int32_t> links;     // For each of the rest.
};

template <class Value>
void append(std::vector<unsigned char>& bytes, const Value& value) {
    const auto* first = reinterpret_cast<const unsigned char*>(&value);
    bytes.insert(bytes.end(), first, first + sizeof value);
}

unsigned bits_for(size_t count) { return dtIlog2(dtNextPow2(unsigned(count))); }

std::vector<MadeTile> make_tiles(const Network& network, const DetourFlags& flags) {
    const Surface& surface = *network.surface;
    std::map<TilePlace, TileHops> places = plan_hops(network);
    for (const TilePointer& tile : surface.tiles)
        if (!tile->polygons.empty()) places.try_emplace({tile->z, tile->x});
    std::vector<MadeTile> tiles;
    for (const auto& [place, hops] : places) {
        const int32_t tile = surface.find_tile(place.second, place.first);
        const bool bare = tile < 0 || surface.tiles[tile]->polygons.empty();
        const TilePieces cut = bare ? TilePieces{} : cut_into_pieces(surface, tile);
        MadeTile& made = tiles.emplace_back(MadeTile{make_tile_data(network, place, cut, hops, flags), {}, {}});
        for (const DetourPiece& piece : cut.pieces) made.polygons.push_back(piece.polygon);
        for (const Stone& stone : hops.stones) made.links.push_back(stone.link);
        for (const Hop& hop : hops.leaving) made.links.push_back(hop.link);
    }
    return tiles;
}

dtNavMeshParams describe_grid(const Surface& surface, const std::vector<MadeTile>& tiles) {
    size_t most_polygons = 1;
    for (const MadeTile& tile : tiles)
        most_polygons = std::max(most_polygons, tile.polygons.size() + tile.links.size());
    const unsigned tile_bits = bits_for(tiles.size()), needed = tile_bits + bits_for(most_polygons);
    if (needed > reference_bits)
        throw std::length_error(std::to_string(tiles.size()) + " tiles of up to " + std::to_string(most_polygons) +
                                " polygons need " + std::to_string(needed) + " bits of a reference, and Detour has " +
                                std::to_string(reference_bits));
    const Vec3 corner = in_world(surface, raised(surface.layout.corner, 0));
    dtNavMeshParams grid{};
    dtVset(grid.orig, corner.x, corner.y, corner.z);
    grid.tileWidth = grid.tileHeight = surface.layout.tile_size;
    grid.maxTiles = 1 << tile_bits, grid.maxPolys = 1 << (reference_bits - tile_bits);
    return grid;
}

template <class Visit>
void for_each_link(const dtMeshTile& tile, const dtPoly& polygon, Visit visit) {
    for (unsigned link = polygon.firstLink; link != DT_NULL_LINK; link = tile.links[link].next) visit(tile.links[link]);
}

std::vector<Vec3> find_lost_joins(const Surface& surface, const dtNavMesh& mesh, const std::vector<MadeTile>& tiles) {
    std::vector<std::pair<int32_t, int32_t>> joined;
    for (size_t index = 0; index < tiles.size(); ++index) {
        const dtMeshTile& tile = *mesh.getTile(int(index));
        for (size_t piece = 0; piece < tiles[index].polygons.size(); ++piece)
            for_each_link(tile, tile.polys[piece], [&](const dtLink& link) {
                const std::vector<int32_t>& beyond = tiles[mesh.decodePolyIdTile(link.ref)].polygons;
                const size_t other = mesh.decodePolyIdPoly(link.ref);
                if (other < beyond.size()) joined.emplace_back(tiles[index].polygons[piece], beyond[other]);
            });
    }
    std::sort(joined.begin(), joined.end());
    const auto leads = [&](int32_t from, int32_t to) {
        return std::binary_search(joined.begin(), joined.end(), std::pair(from, to));
    };
    std::vector<int32_t> leaders(surface.polygons.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader_of = [&](int32_t polygon) {
        while (leaders[polygon] != polygon) polygon = leaders[polygon] = leaders[leaders[polygon]];
        return polygon;
    };
    for (const auto& [from, to] : joined) leaders[leader_of(from)] = leader_of(to);
    // A cut can leave a side too short for Detour to join, which matters only if there is no other way.
    const auto matters = [&](int32_t polygon, const Edge& edge) {
        return edge.length > shortest_portal || leader_of(polygon) != leader_of(edge.across);
    };
    std::vector<Vec3> lost;
    for (int32_t polygon = 0; polygon < int32_t(surface.polygons.size()); ++polygon)
        for (int32_t own = surface.polygons[polygon].first_edge; own < surface.polygons[polygon].last_edge; ++own) {
            const Edge& edge = surface.edges[own];
            if (edge.across > polygon && !(leads(polygon, edge.across) && leads(edge.across, polygon)) &&
                matters(polygon, edge))
                lost.push_back(surface.ground(polygon, (edge.a + edge.b) * 0.5f).point);
        }
    return lost;
}

bool is_whole(const dtNavMesh& mesh, const dtMeshTile& tile, const dtOffMeshConnection& connection) {
    const dtPolyRef own = mesh.getPolyRefBase(&tile) | connection.poly;
    bool left[2] = {}, entered[2] = {};  // At its start, and at its end.
    for_each_link(tile, tile.polys[connection.poly], [&](const dtLink& link) {
        const dtMeshTile* ground_tile = nullptr;
        const dtPoly* ground = nullptr;
        mesh.getTileAndPolyByRefUnsafe(link.ref, &ground_tile, &ground);
        left[link.edge] = true;
        for_each_link(*ground_tile, *ground, [&](const dtLink& back) { entered[link.edge] |= back.ref == own; });
    });
    return entered[0] && left[1] && (entered[1] || !(connection.flags & DT_OFFMESH_CON_BIDIR));
}

std::vector<int32_t> find_lost_links(const Network& network, const dtNavMesh& mesh, const TileSet& set) {
    std::vector<bool> broken(network.links.size());
    for (size_t row = 0; row < set.links.size(); row += 2) {
        const auto reference = dtPolyRef(set.links[row]);
        const dtMeshTile* tile = mesh.getTile(int(mesh.decodePolyIdTile(reference)));
        const int connection = int(mesh.decodePolyIdPoly(reference)) - tile->header->offMeshBase;
        if (connection >= 0 &&
            (connection >= tile->header->offMeshConCount || !is_whole(mesh, *tile, tile->offMeshCons[connection])))
            broken[size_t(set.links[row + 1])] = true;
    }
    std::vector<int32_t> lost;
    for (int32_t link = 0; link < int32_t(broken.size()); ++link)
        if (broken[link]) lost.push_back(link);
    return lost;
}

}  // namespace

TileSet make_tile_set(const Network& network, const DetourFlags& flags) {
    if (sizeof(dtPolyRef) != 4) throw std::runtime_error("navai was built with a Detour that has 64-bit references");
    if (flags.polygons.size() != network.surface->polygons.size() || flags.links.size() != network.links.size())
        throw std::invalid_argument("each polygon and each link needs its flags");
    std::vector<MadeTile> tiles = make_tiles(network, flags);
    if (tiles.empty()) throw std::invalid_argument("the navmesh is empty");
    const dtNavMeshParams grid = describe_grid(*network.surface, tiles);
    const std::unique_ptr<dtNavMesh, void (*)(dtNavMesh*)> mesh(dtAllocNavMesh(), dtFreeNavMesh);
    if (!mesh || dtStatusFailed(mesh->init(&grid))) throw std::runtime_error("Detour refused the grid of tiles");

    TileSet set;
    for (int32_t field : {magic, version, int32_t(tiles.size())}) append(set.bytes, field);
    append(set.bytes, grid);
    for (size_t index = 0; index < tiles.size(); ++index) {
        std::vector<unsigned char>& bytes = tiles[index].bytes;
        const dtTileRef reference = mesh->encodePolyId(1, unsigned(index), 0);
        append(set.bytes, reference), append(set.bytes, int32_t(bytes.size()));
        set.bytes.insert(set.bytes.end(), bytes.begin(), bytes.end());
        int64_t next = reference;
        for (int32_t polygon : tiles[index].polygons) set.ground.insert(set.ground.end(), {next++, polygon});
        for (int32_t link : tiles[index].links) set.links.insert(set.links.end(), {next++, link});
        if (dtStatusFailed(mesh->addTile(bytes.data(), int(bytes.size()), 0, reference, nullptr)))
            throw std::runtime_error("Detour refused a tile");
    }
    set.lost_joins = find_lost_joins(*network.surface, *mesh, tiles);
    set.lost_links = find_lost_links(network, *mesh, set);
    return set;
}

}  // namespace navai
