#include "bake/floors.h"

#include <Recast.h>
#include <RecastAlloc.h>

#include <stdexcept>

namespace navai {
namespace {

constexpr unsigned most_floors = RC_NOT_CONNECTED;  // Recast names a neighbouring floor in six bits.
constexpr int16_t abyss = -open_sky;                // The floor of what is under a column's lowest span.

// Empty space that is taller than the agent.
struct Gap {
    int16_t floor, ceiling;
    uint8_t area;
};

Columns<Gap> gaps_in(const Solid& solid, int height) {
    const int columns = solid.grid.width * solid.grid.width;
    Columns<Gap> gaps{std::vector<Gap>(solid.spans.items.size() + size_t(columns)),
                      std::vector<uint32_t>(size_t(columns) + 1)};
    uint32_t count = 0;
    for (int column = 0; column < columns; gaps.starts[++column] = count) {
        const auto spans = solid.spans[column];
        const int16_t underside = spans.first == spans.last ? open_sky : spans.first->bottom;
        gaps.items[count] = {abyss, underside, RC_NULL_AREA}, count += underside > height;
        for (const Span& span : spans)
            gaps.items[count] = {span.top, span.ceiling, span.area}, count += span.headroom() > height;
    }
    gaps.items.resize(count);
    return gaps;
}

// Whether the agent could step off into a fall, or the ground round it differs by more than a climb.
bool is_ledge(const Columns<Gap>& gaps, const Gap& gap, int column, int width, int height, int climb) {
    int lowest = gap.floor, highest = gap.floor;
    for (int step : {-1, 1, -width, width})
        for (const Gap& other : gaps[column + step]) {
            if (other.floor > gap.floor + climb) break;
            if (std::min(gap.ceiling, other.ceiling) - std::max(gap.floor, other.floor) > height)
                lowest = std::min<int>(lowest, other.floor), highest = std::max<int>(highest, other.floor);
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
void join(rcCompactHeightfield& floors) {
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
    for (const rcCompactCell *column = floors.cells, *end = column + floors.width * floors.height; column != end;
         ++column)
        for (rcCompactSpan *span = spans + column->index, *last = span + column->count; span != last; ++span) {
            unsigned ways = 0;
            for (int direction = 0; direction < 4; ++direction)
                ways |= way_into(column[steps[direction]], span->y, span->y + int(span->h)) << 6 * direction;
            span->con = ways & 0xffffff;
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

    const Columns<Gap> gaps = gaps_in(solid, height);
    const auto most = size_t(
        std::count_if(gaps.items.begin(), gaps.items.end(), [](const Gap& gap) { return gap.area != RC_NULL_AREA; }));
    rcCompactCell* const cells = floors.cells = allocate<rcCompactCell>(size_t(width) * size_t(width));
    rcCompactSpan* const spans = floors.spans = allocate<rcCompactSpan>(most);
    uint8_t* const areas = floors.areas = allocate<uint8_t>(most);
    unsigned count = 0;
    for (int z = 0, column = 0; z < width; ++z)
        for (int x = 0; x < width; ++x, ++column) {
            const unsigned first = count;
            if (x > 0 && z > 0 && x < width - 1 && z < width - 1)
                for (const Gap& gap : gaps[column]) {
                    if (gap.area == RC_NULL_AREA || is_ledge(gaps, gap, column, width, height, ledge)) continue;
                    spans[count] = {uint16_t(gap.floor), 0, 0, uint8_t(std::min(gap.ceiling - gap.floor, 255))};
                    areas[count++] = gap.area;
                }
            if (count - first > most_floors) throw std::runtime_error("it has more than 63 floors above each other");
            cells[column] = {first & 0xffffff, uint8_t(count - first)};
        }
    if (count >= 1 << 24) throw std::runtime_error("it has more than 16 million floor cells");
    floors.spanCount = int(count);
    join(floors);
}

}  // namespace navai
