// The voxels that a tile's triangles fill.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "support/geometry.h"

namespace navai {

// A list for each cell of a square, row by row.
template <class Item>
struct Columns {
    template <class Pointer>
    struct Range {
        Pointer first, last;
        Pointer begin() const { return first; }
        Pointer end() const { return last; }
    };

    std::vector<Item> items;
    std::vector<uint32_t> starts;  // One for each column, and then the end.

    Range<Item*> operator[](int column) { return {items.data() + starts[column], items.data() + starts[column + 1]}; }
    Range<const Item*> operator[](int column) const {
        return {items.data() + starts[column], items.data() + starts[column + 1]};
    }
};

constexpr int16_t open_sky = INT16_MAX;

// A run of full voxels. Heights are in layers.
struct Span {
    int16_t bottom, top;
    int16_t ceiling;  // The next span's bottom, or `open_sky`.
    uint8_t area;     // The code of its top; see `AreaCodes`. 0 cannot be stood on.

    int headroom() const { return ceiling - top; }
};

struct VoxelGrid {
    Box box;
    int width;  // Cells, along both x and z.
    float cell_size, cell_height;
};

struct Solid {
    VoxelGrid grid;
    Columns<Span> spans;  // Lowest first.
};

// The very spans that `rcRasterizeTriangles` gives in Recast 1.5. The triangles must lie within the grid's heights.
// Where tops are within `climb` layers of each other, the higher area code wins. It stops short if `cancelled`.
Solid rasterise(const VoxelGrid& grid, const std::vector<Triangle>& triangles, const std::vector<uint8_t>& areas,
                int climb, const std::atomic<bool>& cancelled);

}  // namespace navai
