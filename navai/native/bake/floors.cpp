#include "bake/floors.h"

#include <Recast.h>
#include <RecastAlloc.h>

#include <stdexcept>

namespace navai {
namespace {

constexpr unsigned most_floors = RC_NOT_CONNECTED;  // Recast names a neighbouring floor in six bits.

// Whether the agent could step off into a fall, or the ground round it differs by more than a climb.
bool is_ledge(const Solid& solid, const Span& span, int column, int height, int climb) {
    const int floor = span.top, head = floor + height, width = solid.grid.width;
    int lowest = floor, highest = floor;
    for (int step : {-1, 1, -width, width}) {
        auto [other, last] = solid.in(column + step);
        if (other == last || other->bottom > head) return true;
        while (other->ceiling <= head) ++other;
        for (; other != last && other->top <= floor + climb; ++other)
            if (std::min(span.ceiling, other->ceiling) - other->top > height)
                lowest = std::min<int>(lowest, other->top), highest = std::max<int>(highest, other->top);
    }
    return highest - lowest > climb;
}

template <class Item>
Item* allocate(size_t count) {
    void* items = rcAlloc(sizeof(Item) * std::max<size_t>(count, 1), RC_ALLOC_PERM);
    if (!items) throw std::bad_alloc();
    return static_cast<Item*>(items);
}

// The rim has no floors, so every floor has four columns beside it.
void join(const Solid& solid, rcCompactHeightfield& floors) {
    const int steps[] = {-1, floors.width, 1, -floors.width};
    const int height = floors.walkableHeight, reach = floors.walkableClimb;
    rcCompactSpan* const spans = floors.spans;
    const auto way_into = [&](rcCompactCell column, int floor, int ceiling) {
        for (unsigned storey = 0; storey < column.count; ++storey) {
            const rcCompactSpan& other = spans[column.index + storey];
            if (std::abs(other.y - floor) <= reach &&
                std::min(ceiling, other.y + int(other.h)) - std::max<int>(floor, other.y) >= height)
                return storey;
        }
        return unsigned(RC_NOT_CONNECTED);
    };
    for (int index : solid.filled) {
        const rcCompactCell* column = floors.cells + index;
        for (rcCompactSpan *span = spans + column->index, *last = span + column->count; span != last; ++span) {
            unsigned ways = 0;
            for (int direction = 0; direction < 4; ++direction)
                ways |= way_into(column[steps[direction]], span->y, span->y + int(span->h)) << 6 * direction;
            span->con = ways & 0xffffff;
        }
    }
}

}  // namespace

void find_floor_cells(const VoxelSettings& voxels, const Solid& solid, rcCompactHeightfield& floors) {
    const VoxelGrid& grid = solid.grid;
    const int width = grid.width, height = voxels.height_cells;
    const int ledge = std::max(voxels.climb_cells, 2 * voxels.rise_cells);
    floors.width = floors.height = width;
    floors.cs = grid.cell_size, floors.ch = grid.cell_height;
    floors.walkableHeight = height, floors.walkableClimb = std::max(voxels.climb_cells, voxels.rise_cells);
    for (int axis = 0; axis < 3; ++axis)
        floors.bmin[axis] = grid.box.low[axis], floors.bmax[axis] = grid.box.high[axis];
    floors.bmax[1] += float(height) * floors.ch;

    const size_t columns = size_t(width) * size_t(width);
    rcCompactCell* const cells = floors.cells = allocate<rcCompactCell>(columns);
    rcCompactSpan* const spans = floors.spans = allocate<rcCompactSpan>(solid.spans.size());
    uint8_t* const areas = floors.areas = allocate<uint8_t>(solid.spans.size());
    std::fill_n(cells, columns, rcCompactCell{});
    unsigned count = 0;
    int row = 0;  // Its first column.
    for (int column : solid.filled) {
        while (column >= row + width) row += width;
        if (row == 0 || row == width * (width - 1) || column == row || column == row + width - 1) continue;
        const unsigned first = count;
        for (const Span& span : solid.in(column)) {
            if (span.area == RC_NULL_AREA || span.headroom() <= height || is_ledge(solid, span, column, height, ledge))
                continue;
            spans[count] = {uint16_t(span.top), 0, 0, uint8_t(std::min(span.headroom(), 255))};
            areas[count++] = span.area;
        }
        if (count - first > most_floors) throw std::runtime_error("it has more than 63 floors above each other");
        cells[column] = {first & 0xffffff, uint8_t(count - first)};
    }
    if (count >= 1 << 24) throw std::runtime_error("it has more than 16 million floor cells");
    floors.spanCount = int(count);
    join(solid, floors);
}

}  // namespace navai
