#include "bake/patch.h"

#include <set>
#include <utility>

#include "mesh/nearest.h"
#include "support/parallel.h"

namespace navai {
namespace {

constexpr double enclosed_share = 0.99;
constexpr int32_t steps[4][2] = {{0, -1}, {0, 1}, {-1, 0}, {1, 0}};  // In z and x, over each border.

SurfacePointer stitched(const Baker& baker, const std::map<std::pair<int32_t, int32_t>, TilePointer>& tiles) {
    std::vector<TilePointer> ordered;
    for (const auto& each : tiles) ordered.push_back(each.second);
    return std::make_shared<Surface>(baker.level->origin, baker.layout, std::move(ordered), baker.level);
}

}  // namespace

Patch::Patch(const Baker& baker, const Surface& first, const std::vector<TileCoordinates>& changed,
             const Patch* earlier, const std::vector<TileCoordinates>& stale, const std::vector<Stamp>& stamps,
             const JunkRule& rule, int threads) {
    std::set<Key> outdated;
    for (TileCoordinates at : stale) outdated.emplace(at[1], at[0]);
    const auto reusable = [&](Key key) -> const Entry* {
        if (!earlier || outdated.count(key)) return nullptr;
        const auto found = earlier->tiles_.find(key);
        return found == earlier->tiles_.end() ? nullptr : &found->second;
    };

    // Ground that was cleared as junk may now be joined to the rest, so the patch spreads to wherever that leads.
    std::vector<Key> wanted;
    for (TileCoordinates at : changed) wanted.emplace_back(at[1], at[0]);
    for (; !wanted.empty(); wanted = judge_islands(baker, first, rule)) {
        std::vector<TileCoordinates> missing;
        std::vector<Entry*> reused;
        for (Key key : wanted) {
            if (tiles_.count(key)) continue;
            Entry& entry = tiles_[key];
            if (const Entry* old = reusable(key)) entry.raw = old->raw, reused.push_back(&entry);
            else missing.push_back({key.second, key.first});
        }
        const auto note_enclosed = [](const Tile& tile, Entry& entry) {
            for (const TilePolygon& polygon : tile.polygons) entry.enclosed.push_back(polygon.enclosed);
        };
        for (const TilePointer& tile : baker.bake(missing, stamps, threads)) {
            Entry& entry = tiles_[{tile->z, tile->x}];
            entry.raw = tile, note_enclosed(*tile, entry);
        }
        // Whether ground is inside a solid depends on triangles far from its tile.
        parallel_for(reused.size(), 16, threads, [&](size_t index) {
            Tile tile = *reused[index]->raw;
            baker.mark_enclosed(tile);
            note_enclosed(tile, *reused[index]);
        });
    }

    std::map<Key, TilePointer> all;
    for (const TilePointer& tile : first.tiles) all.emplace_hint(all.end(), Key{tile->z, tile->x}, tile);
    for (auto& [key, entry] : tiles_) {
        if (const Entry* old = reusable(key); old && old->keep == entry.keep) entry.cleared = old->cleared;
        else if (!std::count(entry.keep.begin(), entry.keep.end(), 0)) entry.cleared = entry.raw;
        else entry.cleared = entry.raw->with_only(entry.keep.data(), baker.layout);
        if (!entry.cleared->polygons.empty() || all.count(key)) all[key] = entry.cleared;
    }
    surface = stitched(baker, all);
}

// Sets each `keep`, and returns the other tiles at whose borders some kept ground breaks off.
std::vector<Patch::Key> Patch::judge_islands(const Baker& baker, const Surface& first, const JunkRule& rule) {
    std::map<Key, TilePointer> near;
    for (const auto& [key, entry] : tiles_) {
        near[key] = entry.raw;
        for (const auto& step : steps)
            if (const int32_t index = first.find_tile(key.second + step[1], key.first + step[0]); index >= 0)
                near.try_emplace({key.first + step[0], key.second + step[1]}, first.tiles[index]);
    }
    const SurfacePointer whole = stitched(baker, near);
    const Surface& mesh = *whole;
    std::vector<Entry*> entries;  // By tile; null for one of the first bake's.
    for (const TilePointer& tile : mesh.tiles) {
        const auto found = tiles_.find({tile->z, tile->x});
        entries.push_back(found == tiles_.end() ? nullptr : &found->second);
        if (entries.back()) entries.back()->keep.assign(tile->polygons.size(), 0);
    }
    std::vector<uint8_t> seen(mesh.polygons.size()), linked(mesh.polygons.size());
    for (Vec3 end : rule.link_ends)
        if (const Place place = nearest_of_all(mesh, nullptr, end, Snap::usual(mesh.layout))) linked[place.polygon] = 1;

    std::vector<Key> beyond;
    std::vector<int32_t> island;
    Outline outline;
    for (size_t tile = 0; tile < entries.size(); ++tile) {
        if (!entries[tile]) continue;
        for (size_t own = 0; own < entries[tile]->keep.size(); ++own) {
            const int32_t seed = mesh.starts[tile].polygon + int32_t(own);
            if (std::exchange(seen[seed], 1)) continue;
            double area = 0, enclosed = 0;
            bool joins_first = false, has_link = false;
            island.assign(1, seed);
            for (size_t next = 0; next < island.size(); ++next) {
                const int32_t index = island[next];
                const Polygon& polygon = mesh.polygons[index];
                mesh.outline_of(index, outline);
                const double size = signed_area(outline);
                area += size, enclosed += size * entries[polygon.tile]->enclosed[mesh.index_in_tile(index)];
                has_link = has_link || linked[index];
                for (int32_t edge = polygon.first_edge; edge < polygon.last_edge; ++edge) {
                    const int32_t across = mesh.edges[edge].across;
                    if (across < 0) continue;
                    if (!entries[mesh.polygons[across].tile]) joins_first = true;
                    else if (!std::exchange(seen[across], 1)) island.push_back(across);
                }
            }
            const bool large = has_link || area >= std::max(double(rule.least_area), 1e-9);
            if (joins_first || (large && (rule.keep_enclosed || enclosed < enclosed_share * area)))
                for (int32_t index : island) entries[mesh.polygons[index].tile]->keep[mesh.index_in_tile(index)] = 1;
        }
        const Tile& source = *mesh.tiles[tile];
        for (int border = 0; border < 4; ++border) {
            const Key key{source.z + steps[border][0], source.x + steps[border][1]};
            if (tiles_.count(key)) continue;
            const int32_t neighbour = mesh.find_tile(key.second, key.first);
            for (const BorderSide& side : source.borders[border]) {
                const Polygon& polygon = mesh.polygons[mesh.starts[tile].polygon + side.polygon];
                bool crosses = false;
                for (int32_t edge = polygon.first_edge; edge < polygon.last_edge; ++edge)
                    if (const int32_t across = mesh.edges[edge].across; across >= 0)
                        crosses = crosses || mesh.polygons[across].tile == neighbour;
                if (!crosses && entries[tile]->keep[side.polygon]) beyond.push_back(key);
            }
        }
    }
    return beyond;
}

std::vector<TileCoordinates> Patch::rebaked() const {
    std::vector<TileCoordinates> coordinates;
    for (const auto& each : tiles_) coordinates.push_back({each.first.second, each.first.first});
    return coordinates;
}

}  // namespace navai
