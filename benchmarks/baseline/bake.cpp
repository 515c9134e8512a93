// The usual tiled Recast bake, on one thread: watershed regions and a detail mesh.
#include <DetourAlloc.h>
#include <DetourCommon.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <cmath>

#include "mesh.h"

namespace baseline {

// Metres and degrees. `_library.py` mirrors this.
struct Settings {
    float agent_radius, agent_height, max_climb, max_slope, cell_size, cell_height, tile_size;
};

namespace {

constexpr float rounding = 1e-4f;  // 0.4 / 0.1 is four cells, whichever way the division rounds.
constexpr int border_margin = 3;
constexpr int smallest_region = 8 * 8, merged_region = 20 * 20;  // Cells.
constexpr float outline_error = 1.3f;                            // Cells.
constexpr int longest_side = 128;                                // Cells, as in navai.
constexpr float detail_spacing = 6;                              // Cells.
constexpr int reference_bits = 22;  // What a 32-bit reference has left for the tile and the polygon.

class Baker {
public:
    Baker(const float* vertices, int vertex_count, const int* triangles, int triangle_count, const Settings& settings)
        : vertices_(vertices), vertex_count_(vertex_count), settings_(settings),
          radius_(int(std::ceil(settings.agent_radius / settings.cell_size - rounding))),
          height_(int(std::ceil(settings.agent_height / settings.cell_height - rounding))),
          climb_(int(std::floor(settings.max_climb / settings.cell_height + rounding))),
          tile_cells_(int(std::lround(settings.tile_size / settings.cell_size))), border_(radius_ + border_margin),
          tile_size_(float(tile_cells_) * settings.cell_size), margin_(float(border_) * settings.cell_size) {
        require(triangle_count > 0 && tile_cells_ > 0, "there is nothing to bake");
        rcCalcBounds(vertices, vertex_count, low_, high_);
        columns_ = std::max(int(std::ceil((high_[0] - low_[0]) / tile_size_)), 1);
        rows_ = std::max(int(std::ceil((high_[2] - low_[2]) / tile_size_)), 1);
        bins_.resize(size_t(columns_) * size_t(rows_));
        for (int index = 0; index < triangle_count; ++index) bin(triangles + 3 * index);
    }

    Mesh* bake() {
        std::vector<TileData> tiles;
        for (int row = 0; row < rows_; ++row)
            for (int column = 0; column < columns_; ++column) bake_tile(column, row, tiles);
        require(!tiles.empty(), "the level has no ground");
        dtNavMeshParams layout{};
        dtVcopy(layout.orig, low_);
        layout.tileWidth = layout.tileHeight = tile_size_;
        layout.maxTiles = int(dtNextPow2(unsigned(tiles.size())));
        layout.maxPolys = int(dtNextPow2(unsigned(most_polygons_)));
        require(dtIlog2(unsigned(layout.maxTiles)) + dtIlog2(unsigned(layout.maxPolys)) <= reference_bits,
                "the mesh is too large for Detour's references");
        return new Mesh(layout, std::move(tiles), {});
    }

private:
    void bin(const int* corners) {
        const auto span = [&](int axis, int count) {
            const auto [least, most] = std::minmax(
                {vertices_[3 * corners[0] + axis], vertices_[3 * corners[1] + axis], vertices_[3 * corners[2] + axis]});
            const auto tile = [&](float at) { return std::clamp(int((at - low_[axis]) / tile_size_), 0, count - 1); };
            return std::pair{tile(least - margin_), tile(most + margin_)};
        };
        const auto across = span(0, columns_), along = span(2, rows_);
        for (int row = along.first; row <= along.second; ++row)
            for (int column = across.first; column <= across.second; ++column) {
                std::vector<int>& held = bins_[size_t(row * columns_ + column)];
                held.insert(held.end(), corners, corners + 3);
            }
    }

    Owned<rcCompactHeightfield> find_floors(int column, int row, const std::vector<int>& triangles) {
        const float x = low_[0] + float(column) * tile_size_, z = low_[2] + float(row) * tile_size_;
        const float low[3] = {x - margin_, low_[1], z - margin_};
        const float high[3] = {x + tile_size_ + margin_, high_[1] + settings_.agent_height, z + tile_size_ + margin_};
        const int cells = tile_cells_ + 2 * border_, count = int(triangles.size() / 3);
        const auto solid = own(rcAllocHeightfield(), rcFreeHeightField);
        check(rcCreateHeightfield(&context_, *solid, cells, cells, low, high, settings_.cell_size, settings_.cell_height));
        std::vector<unsigned char> areas(size_t(count), RC_NULL_AREA);
        rcMarkWalkableTriangles(&context_, settings_.max_slope, vertices_, vertex_count_, triangles.data(), count, areas.data());
        check(rcRasterizeTriangles(&context_, vertices_, vertex_count_, triangles.data(), areas.data(), count, *solid, climb_));
        rcFilterLowHangingWalkableObstacles(&context_, climb_, *solid);
        rcFilterLedgeSpans(&context_, height_, climb_, *solid);
        rcFilterWalkableLowHeightSpans(&context_, height_, *solid);
        auto floors = own(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
        check(rcBuildCompactHeightfield(&context_, height_, climb_, *solid, *floors));
        return floors;
    }

    void bake_tile(int column, int row, std::vector<TileData>& tiles) {
        const std::vector<int>& triangles = bins_[size_t(row * columns_ + column)];
        if (triangles.empty()) return;
        const auto floors = find_floors(column, row, triangles);
        if (floors->spanCount == 0) return;
        check(rcErodeWalkableArea(&context_, radius_, *floors));
        check(rcBuildDistanceField(&context_, *floors));
        check(rcBuildRegions(&context_, *floors, border_, smallest_region, merged_region));
        const auto outlines = own(rcAllocContourSet(), rcFreeContourSet);
        check(rcBuildContours(&context_, *floors, outline_error, longest_side, *outlines));
        if (outlines->nconts == 0) return;
        const auto polygons = own(rcAllocPolyMesh(), rcFreePolyMesh);
        check(rcBuildPolyMesh(&context_, *outlines, DT_VERTS_PER_POLYGON, *polygons));
        if (polygons->npolys == 0) return;
        const auto detail = own(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
        check(rcBuildPolyMeshDetail(&context_, *polygons, *floors, detail_spacing * settings_.cell_size, settings_.cell_height, *detail));
        std::fill_n(polygons->flags, polygons->npolys, 1);  // Detour's default filter passes no polygon without a flag.
        most_polygons_ = std::max(most_polygons_, polygons->npolys);
        tiles.push_back(pack(column, row, *polygons, *detail));
    }

    TileData pack(int column, int row, const rcPolyMesh& polygons, const rcPolyMeshDetail& detail) const {
        dtNavMeshCreateParams tile{};
        tile.tileX = column, tile.tileY = row;
        dtVcopy(tile.bmin, polygons.bmin), dtVcopy(tile.bmax, polygons.bmax);
        tile.cs = polygons.cs, tile.ch = polygons.ch;
        tile.verts = polygons.verts, tile.vertCount = polygons.nverts;
        tile.polys = polygons.polys, tile.polyCount = polygons.npolys, tile.nvp = polygons.nvp;
        tile.polyAreas = polygons.areas, tile.polyFlags = polygons.flags;
        tile.detailMeshes = detail.meshes;
        tile.detailVerts = detail.verts, tile.detailVertsCount = detail.nverts;
        tile.detailTris = detail.tris, tile.detailTriCount = detail.ntris;
        tile.walkableRadius = settings_.agent_radius, tile.walkableHeight = settings_.agent_height;
        tile.walkableClimb = settings_.max_climb;
        tile.buildBvTree = true;
        unsigned char* bytes = nullptr;
        int size = 0;
        require(dtCreateNavMeshData(&tile, &bytes, &size), "Detour could not pack a tile");
        return {own<void>(bytes, dtFree), size};
    }

    static void check(bool succeeded) { require(succeeded, "Recast could not bake a tile"); }

    const float* vertices_;
    const int vertex_count_;
    const Settings settings_;
    const int radius_, height_, climb_, tile_cells_, border_;  // Cells.
    const float tile_size_, margin_;                           // Metres.
    float low_[3], high_[3];
    int columns_ = 0, rows_ = 0, most_polygons_ = 1;
    std::vector<std::vector<int>> bins_;  // Each tile's triangles, as triples of vertex indices.
    rcContext context_{false};
};

}  // namespace

extern "C" double baseline_bake(const float* vertices, int vertex_count, const int* triangles, int triangle_count,
                                const Settings* settings, Mesh** mesh) {
    return timed([&] { *mesh = Baker(vertices, vertex_count, triangles, triangle_count, *settings).bake(); });
}

}  // namespace baseline
