// Zones are found as patches within each tile, and those are then joined, so an edit need not visit every polygon.
#include "mesh/stitching.h"
#include "support/disjoint_sets.h"

namespace navai {
namespace {

bool alike(const Zone& a, const Zone& b) { return a.area == b.area && a.doors == b.doors; }

// Returns whether they differ from those that the tile had. So does `find_joins`.
bool find_patches(Surface& surface, int32_t tile_index, std::vector<int32_t>& waiting) {
    const Tile& tile = *surface.tiles[tile_index];
    const TileStart& start = surface.starts[tile_index];
    int32_t* patch_of = surface.polygon_patches.data() + start.polygon;
    std::fill_n(patch_of, start.polygon_count, -1);
    std::vector<Zone> patches;
    for (int32_t seed = 0; seed < start.polygon_count; ++seed) {
        if (patch_of[seed] >= 0) continue;
        Zone patch{tile.polygons[seed].area, tile.polygons[seed].doors, {}};
        patch_of[seed] = int32_t(patches.size());
        for (waiting.assign(1, seed); !waiting.empty();) {
            const Polygon& polygon = surface.polygons[start.polygon + waiting.back()];
            patch.box.add(tile.boxes[waiting.back()]);
            waiting.pop_back();
            for (int32_t edge = polygon.first_edge; edge < polygon.last_edge; ++edge) {
                const int32_t next = surface.edges[edge].across - start.polygon;
                if (next < 0 || next >= start.polygon_count || patch_of[next] >= 0) continue;
                if (tile.polygons[next].area != patch.area || tile.polygons[next].doors != patch.doors) continue;
                patch_of[next] = patch_of[seed];
                waiting.push_back(next);
            }
        }
        patches.push_back(std::move(patch));
    }
    std::vector<Zone>& kept = surface.tile_patches[tile_index].patches;
    kept.swap(patches);
    return !std::equal(kept.begin(), kept.end(), patches.begin(), patches.end(), [](const Zone& a, const Zone& b) {
        return alike(a, b) && a.box.low == b.box.low && a.box.high == b.box.high;
    });
}

bool find_joins(Surface& surface, int32_t tile, std::vector<std::array<int32_t, 3>>& joins) {
    const TileStart& start = surface.starts[tile];
    joins.clear();
    for (int32_t index = start.polygon; index < start.polygon + start.polygon_count; ++index)
        for (int32_t edge = surface.polygons[index].first_edge; edge < surface.polygons[index].last_edge; ++edge) {
            const int32_t across = surface.edges[edge].across;
            if (across < 0) continue;
            const std::array<int32_t, 3> join{surface.polygon_patches[index], surface.polygons[across].tile,
                                              surface.polygon_patches[across]};
            if (std::pair(join[1], join[2]) > std::pair(tile, join[0])) joins.push_back(join);
        }
    std::sort(joins.begin(), joins.end());
    joins.erase(std::unique(joins.begin(), joins.end()), joins.end());
    if (joins == surface.tile_patches[tile].joins) return false;
    surface.tile_patches[tile].joins = joins;
    return true;
}

// Zones are numbered in the order of their first patches. Adds the tiles in which that changes a number.
void join_patches(Surface& surface, std::vector<int32_t>& renumbered) {
    std::vector<TilePatches>& tiles = surface.tile_patches;
    std::vector<int32_t> firsts(tiles.size() + 1);
    for (size_t tile = 0; tile < tiles.size(); ++tile)
        firsts[tile + 1] = firsts[tile] + int32_t(tiles[tile].patches.size());
    DisjointSets joined(size_t(firsts.back()));
    std::vector<int32_t> numbers(size_t(firsts.back()));
    auto& borders = surface.zone_borders;
    borders.clear();
    for (size_t tile = 0; tile < tiles.size(); ++tile)
        for (const auto& [own, other_tile, other] : tiles[tile].joins) {
            const int32_t a = joined.leader_of(firsts[tile] + own), b = joined.leader_of(firsts[other_tile] + other);
            if (alike(tiles[tile].patches[own], tiles[other_tile].patches[other])) joined.join(a, b);
            else borders.emplace_back(a, b);
        }

    surface.zones.assign(1, {});
    for (size_t tile = 0; tile < tiles.size(); ++tile) {
        TilePatches& own = tiles[tile];
        own.zones.resize(own.patches.size());
        bool differs = false;
        for (int32_t index = 0; index < int32_t(own.patches.size()); ++index) {
            const int32_t patch = firsts[tile] + index, leader = joined.leader_of(patch);
            if (leader == patch)
                numbers[patch] = int32_t(surface.zones.size()), surface.zones.push_back(own.patches[index]);
            const int32_t zone = numbers[patch] = numbers[leader];
            surface.zones[zone].box.add(own.patches[index].box);
            differs |= own.zones[index] != zone;
            own.zones[index] = zone;
        }
        if (differs) renumbered.push_back(int32_t(tile));
    }
    for (auto& border : borders) border = std::minmax(numbers[border.first], numbers[border.second]);
    std::sort(borders.begin(), borders.end());
    borders.erase(std::unique(borders.begin(), borders.end()), borders.end());
}

void label_tile(Surface& surface, int32_t tile) {
    const TileStart& start = surface.starts[tile];
    const auto zone_of = [&](int32_t polygon) {
        return surface.tile_patches[surface.polygons[polygon].tile].zones[surface.polygon_patches[polygon]];
    };
    for (int32_t index = start.polygon; index < start.polygon + start.polygon_count; ++index) {
        Polygon& polygon = surface.polygons[index];
        polygon.zone = zone_of(index);
        for (int32_t own = polygon.first_edge; own < polygon.last_edge; ++own)
            if (Edge& edge = surface.edges[own]; edge.across >= 0)
                edge.zone = zone_of(edge.across), surface.edges[edge.twin].zone = polygon.zone;
    }
}

}  // namespace

void find_zones(Surface& surface, std::vector<int32_t> stitched) {
    surface.tile_patches.resize(surface.tiles.size());
    surface.polygon_patches.resize(surface.polygons.size());
    std::vector<int32_t> waiting;
    std::vector<std::array<int32_t, 3>> joins;
    bool changed = surface.zones.empty();
    for (int32_t tile : stitched) changed |= find_patches(surface, tile, waiting);
    for (int32_t tile : stitched) changed |= find_joins(surface, tile, joins);
    if (changed) join_patches(surface, stitched);
    std::vector<uint8_t> done(surface.tiles.size());
    for (int32_t tile : stitched)
        if (!done[tile]++) label_tile(surface, tile);
}

}  // namespace navai
