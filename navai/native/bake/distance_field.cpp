#include "bake/distance_field.h"

#include <Recast.h>
#include <RecastAlloc.h>

#include <algorithm>
#include <new>

namespace navai {

bool fill_distance_field(const FloorGraph& graph, rcCompactHeightfield& floors) {
    constexpr int unsmoothed = 2;  // Up to this many half cells from an edge.
    const int32_t none = graph.none;
    const Distances distances = graph.distances_from([&](int32_t cell) {
        for (int direction = 0; direction < 4; ++direction)
            if (const int32_t other = graph.beside(cell, direction);
                other == none || floors.areas[other] != floors.areas[cell])
                return true;
        return false;
    });
    const uint8_t longest = *std::max_element(distances.begin(), distances.end() - 1);
    if (longest == far_away) return false;
    auto* field = static_cast<unsigned short*>(rcAlloc(sizeof(unsigned short) * size_t(none), RC_ALLOC_PERM));
    if (!field) throw std::bad_alloc();
    // The mean of nine cells. One that is not at an edge has all four neighbours.
    for (int32_t cell = 0; cell < none; ++cell) {
        const int own = field[cell] = distances[cell];
        if (own <= unsmoothed) continue;
        int sum = own;
        for (int direction = 0; direction < 4; ++direction) {
            const int32_t side = graph.beside(cell, direction), corner = graph.beside(side, (direction + 1) % 4);
            sum += distances[side] + (corner == none ? own : distances[corner]);
        }
        field[cell] = static_cast<unsigned short>((sum + 5) / 9);
    }
    rcFree(floors.dist);
    floors.dist = field, floors.maxDistance = longest;
    return true;
}

}  // namespace navai
