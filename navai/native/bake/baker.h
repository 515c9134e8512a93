// Recast's pipeline, from a level's triangles to tiles.
#pragma once

#include <atomic>

#include "level/geometry_tree.h"
#include "mesh/stamp.h"
#include "mesh/surface.h"

namespace navai {

constexpr uint8_t unwalkable_area = 255;

struct VoxelSettings {
    float cell_height = 0;
    float floor = 0;  // A height at which a layer of voxels starts.
    float max_slope = 45;
    int tile_cells = 0, radius_cells = 0, height_cells = 0, climb_cells = 0;
    int standing_cells = 0;  // If this is more than `height_cells`, ground with less headroom is of `crouch_area`.
    int crouch_area = 0;
    bool measures_necks = false;
    int rise_cells = 0;  // What the steepest ground gains over a cell, if cells are too wide for the climb to cover it.
};

class Baker {
public:
    Baker(std::shared_ptr<const GeometryTree> level, std::vector<uint8_t> triangle_areas, TileLayout layout,
          VoxelSettings voxels);

    const std::shared_ptr<const GeometryTree> level;
    const std::vector<uint8_t> triangle_areas;
    const TileLayout layout;
    const VoxelSettings voxels;

    // For another thread to watch, and to stop, a long bake.
    mutable std::atomic<int64_t> tiles_done{0};
    std::atomic<bool> cancelled{false};

    // Throws std::runtime_error, with Recast's words, rather than return a tile with holes.
    std::vector<TilePointer> bake(const std::vector<TileCoordinates>& tiles, const std::vector<Stamp>& stamps,
                                  int threads) const;

    // The space whose triangles shape a tile.
    Box surroundings(TileCoordinates tile) const;

    // Says which polygons are inside a solid. Nothing else in a bake looks beyond a tile's surroundings.
    void mark_enclosed(Tile& tile) const;

private:
    TilePointer bake_tile(TileCoordinates tile, const std::vector<int32_t>& triangles, const std::vector<Stamp>& stamps,
                          const BoxTree& stamp_tree) const;
};

// A rebaked tile without the ground that was cleared from the first bake, as inside a solid or out of reach.
TilePointer trimmed_to(const TilePointer& tile, const Surface& baked);

}  // namespace navai
