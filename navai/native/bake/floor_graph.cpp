#include "bake/floor_graph.h"

#include <Recast.h>

#include <algorithm>

namespace navai {

FloorGraph::FloorGraph(const rcCompactHeightfield& floors)
    : none(floors.spanCount), neighbours_(size_t(none) + 1, {none, none, none, none}) {
    const int offsets[] = {-1, floors.width, 1, -floors.width};
    for (const rcCompactCell* column = floors.cells; column != floors.cells + floors.width * floors.height; ++column)
        for (unsigned cell = column->index; cell < unsigned(column->index + column->count); ++cell)
            for (int direction = 0; direction < 4; ++direction)
                if (const int floor = rcGetCon(floors.spans[cell], direction); floor != RC_NOT_CONNECTED)
                    neighbours_[cell][direction] = int32_t(column[offsets[direction]].index) + floor;
}

void FloorGraph::spread(Distances& distances) const {
    uint8_t* values = distances.data();
    const std::array<int32_t, 4>* neighbours = neighbours_.data();
    const auto relax = [=](int32_t cell, int along_x, int along_z) {
        const int32_t a = neighbours[cell][along_x], b = neighbours[cell][along_z];
        const int straight = std::min(values[a], values[b]) + 2;
        const int diagonal = std::min(values[neighbours[a][along_z]], values[neighbours[b][along_x ^ 2]]) + 3;
        values[cell] = uint8_t(std::min({int(values[cell]), straight, diagonal}));
    };
    for (int32_t cell = 0; cell < none; ++cell) relax(cell, 0, 3);
    for (int32_t cell = none - 1; cell >= 0; --cell) relax(cell, 2, 1);
}

}  // namespace navai
