// The voxels that a tile's triangles fill.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "support/geometry.h"

namespace navai {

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

template <class Item>
struct Range {
    Item *first, *last;
    Item* begin() const { return first; }
    Item* end() const { return last; }
};

// Columns are numbered row by row.
struct Solid {
    VoxelGrid grid;
    std::vector<Span> spans;       // Column by column, lowest first.
    std::vector<uint32_t> starts;  // Of each column's spans, and then the end.
    std::vector<int> filled;       // The columns that have any.

    Range<Span> in(int column) { return {spans.data() + starts[column], spans.data() + starts[column + 1]}; }
    Range<const Span> in(int column) const {
        return {spans.data() + starts[column], spans.data() + starts[column + 1]};
    }
};

// The very spans that `rcRasterizeTriangles` gives in Recast 1.5. The triangles must lie within the grid's heights.
// Where tops are within `climb` layers of each other, the higher area code wins. It stops short if `cancelled`.
Solid rasterise(const VoxelGrid& grid, const std::vector<Triangle>& triangles, const std::vector<uint8_t>& areas,
                int climb, const std::atomic<bool>& cancelled);

}  // namespace navai
