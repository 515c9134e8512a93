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

Distances FloorGraph::distances_to_edge(const uint8_t* areas) const {
    const auto is_ground = [&](int32_t cell) { return cell != none && areas[cell] != RC_NULL_AREA; };
    return distances_from([&](int32_t cell) {
        return !(is_ground(cell) && is_ground(beside(cell, 0)) && is_ground(beside(cell, 1)) &&
                 is_ground(beside(cell, 2)) && is_ground(beside(cell, 3)));
    });
}

void FloorGraph::spread(Distances& distances) const {
    uint8_t* values = distances.data();
    const std::array<int32_t, 4>* neighbours = neighbours_.data();
    // The cell beside is usually the one just done, whose value is then at hand without waiting for memory.
    const auto relax = [=](int32_t cell, int along_x, int along_z, int32_t done, int its_value) {
        const int32_t a = neighbours[cell][along_x], b = neighbours[cell][along_z];
        const int diagonal = std::min(values[neighbours[a][along_z]], values[neighbours[b][along_x ^ 2]]) + 3;
        const int others = std::min({int(values[cell]), values[b] + 2, diagonal});
        if (a != done) its_value = values[a];
        const int value = std::min(others, its_value + 2);
        return values[cell] = uint8_t(value), value;
    };
    for (int32_t cell = 0, value = far_away; cell < none; ++cell) value = relax(cell, 0, 3, cell - 1, value);
    for (int32_t cell = none - 1, value = far_away; cell >= 0; --cell) value = relax(cell, 2, 1, cell + 1, value);
}

}  // namespace navai
