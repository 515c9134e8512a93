#include "bake/body_room.h"

#include <Recast.h>

#include "bake/floor_graph.h"
#include "bake/necks.h"
#include "bake/stamps.h"

namespace navai {
namespace {

void mark_crouching(const VoxelSettings& voxels, const FloorGraph& graph, rcCompactHeightfield& floors) {
    const auto is_low = [&](int32_t cell) {
        const rcCompactSpan& span = floors.spans[cell];
        if (span.h == 255) return false;  // Recast counts no higher.
        int highest = span.y;             // A step beside a lintel leaves less room than either cell has.
        for (int direction = 0; direction < 4; ++direction)
            if (const int32_t other = graph.beside(cell, direction); other != graph.none)
                highest = std::max(highest, int(floors.spans[other].y));
        return int(span.h) <= voxels.standing_cells || int(span.y + span.h) - highest < voxels.standing_cells;
    };
    const Distances distances = graph.distances_from(is_low);
    const int reach = std::min(2 * voxels.radius_cells + 1, far_away - 1);
    for (int32_t cell = 0; cell < graph.none; ++cell)
        if (distances[cell] <= reach && floors.areas[cell] != RC_NULL_AREA)
            floors.areas[cell] = AreaCodes::of_area(voxels.crouch_area);
}

}  // namespace

void leave_room(const Baker& baker, const Solid& solid, const FloorGraph& graph, rcCompactHeightfield& floors) {
    const VoxelSettings& voxels = baker.voxels;
    if (voxels.standing_cells > voxels.height_cells) mark_crouching(voxels, graph, floors);

    const Distances to_edge = graph.distances_to_edge(floors.areas);
    std::vector<uint8_t> kept(size_t(graph.none) + 1);
    for (int32_t cell = 0; cell < graph.none; ++cell) kept[cell] = to_edge[cell] >= 2 * voxels.radius_cells;
    if (voxels.measures_necks) open_necks(baker, solid, floors, graph, to_edge, kept);
    for (int32_t cell = 0; cell < graph.none; ++cell)
        if (!kept[cell]) floors.areas[cell] = RC_NULL_AREA;
}

}  // namespace navai
