#include "bake/heightfield_filters.h"

#include <Recast.h>

#include "bake/floor_graph.h"
#include "bake/stamps.h"

namespace navai {
namespace {

// The heights met on the way across a strip, in layers.
struct Heights {
    int lowest, highest;
};

// The area of the first ground met from a cell in one direction, or the null area. Counts down `cells_left`.
unsigned ground_beside(const rcHeightfield& solid, int x, int z, int step_x, int step_z, int climb, Heights& heights,
                       int& cells_left) {
    for (; cells_left >= 0; --cells_left) {
        x += step_x, z += step_z;
        if (x < 0 || z < 0 || x >= solid.width || z >= solid.height) break;
        const rcSpan* found = nullptr;
        for (const rcSpan* span = solid.spans[x + z * solid.width]; span && int(span->smin) <= heights.lowest + climb;
             span = span->next)
            found = span;
        if (!found) break;
        heights = {std::min(heights.lowest, int(found->smax)), std::max(heights.highest, int(found->smax))};
        if (heights.highest - heights.lowest > climb) break;
        if (found->area != RC_NULL_AREA) return found->area;
    }
    return RC_NULL_AREA;
}

// By Euler's formula, a region's cells, less its joined pairs, plus its squares of four, come to one less its holes.
template <class RegionOf>
int most_holes(const rcCompactHeightfield& floors, size_t regions, RegionOf region_of) {
    constexpr int along_z = 1, along_x = 2;  // Recast's numbers for these directions.
    const auto beside = [&](int span, int x, int z, int direction) {
        if (span < 0 || rcGetCon(floors.spans[span], direction) == RC_NOT_CONNECTED) return -1;
        const rcCompactCell& column =
            floors.cells[x + rcGetDirOffsetX(direction) + (z + rcGetDirOffsetY(direction)) * floors.width];
        const int other = int(column.index) + rcGetCon(floors.spans[span], direction);
        return region_of(other) == region_of(span) ? other : -1;
    };
    std::vector<int> holes(regions + 1, 1);
    for (int z = 0; z < floors.height; ++z)
        for (int x = 0; x < floors.width; ++x) {
            const rcCompactCell& column = floors.cells[x + z * floors.width];
            for (int span = int(column.index); span < int(column.index + column.count); ++span) {
                const size_t region = region_of(span);
                if (region == 0 || region >= holes.size()) continue;
                const int next_x = beside(span, x, z, along_x), next_z = beside(span, x, z, along_z);
                const bool square = beside(next_x, x + 1, z, along_z) >= 0 && beside(next_z, x, z + 1, along_x) >= 0;
                holes[region] += (next_x >= 0) + (next_z >= 0) - square - 1;
            }
        }
    return *std::max_element(holes.begin(), holes.end());
}

}  // namespace

void step_over_bevels(const VoxelSettings& voxels, rcHeightfield& solid) {
    std::vector<std::pair<rcSpan*, unsigned>>
        walkable_spans;  // Applied afterwards, so that one strip does not lead to another.
    for (int z = 0; z < solid.height; ++z)
        for (int x = 0; x < solid.width; ++x)
            for (rcSpan* span = solid.spans[x + z * solid.width]; span; span = span->next) {
                if (span->area != RC_NULL_AREA) continue;
                if (span->next && int(span->next->smin) - int(span->smax) < voxels.height_cells) continue;
                // The diagonals are for the middle of a crossing, where both axes run along a joint.
                for (const auto& [step_x, step_z] : {std::pair(1, 0), {0, 1}, {1, 1}, {1, -1}}) {
                    Heights heights{int(span->smax), int(span->smax)};
                    int cells_left = widest_bevel(voxels) - 1;
                    const int climb = voxels.climb_cells;
                    const unsigned ahead = ground_beside(solid, x, z, step_x, step_z, climb, heights, cells_left);
                    if (ahead == RC_NULL_AREA) continue;
                    const unsigned behind = ground_beside(solid, x, z, -step_x, -step_z, climb, heights, cells_left);
                    if (behind == RC_NULL_AREA) continue;
                    walkable_spans.emplace_back(span, std::max(ahead, behind));
                    break;
                }
            }
    for (const auto& [span, area] : walkable_spans) span->area = area & AreaCodes::barred;
}

int filter_low_spans(const VoxelSettings& voxels, rcHeightfield& solid) {
    int most = 0;
    for (int column = 0; column < solid.width * solid.height; ++column) {
        int floors = 0;
        for (rcSpan* span = solid.spans[column]; span; span = span->next) {
            if (span->next && int(span->next->smin) - int(span->smax) <= voxels.height_cells) span->area = RC_NULL_AREA;
            floors += span->area != RC_NULL_AREA;
        }
        most = std::max(most, floors);
    }
    return most;
}

void part_at_high_steps(const VoxelSettings& voxels, rcCompactHeightfield& floors) {
    const FloorGraph graph(floors);
    const auto rise = [&](int32_t cell, int direction) {
        const int32_t other = graph.beside(cell, direction);
        return other == graph.none ? 0 : int(floors.spans[other].y) - int(floors.spans[cell].y);
    };
    for (int32_t low = 0; low < graph.none; ++low)
        for (int up = 0; up < 4; ++up) {
            const int excess = rise(low, up) - voxels.climb_cells, down = up ^ 2;
            if (excess <= 0) continue;
            const int32_t high = graph.beside(low, up);
            if (excess <= std::max(-rise(low, down), rise(high, up))) continue;
            rcSetCon(floors.spans[low], up, RC_NOT_CONNECTED);
            rcSetCon(floors.spans[high], down, RC_NOT_CONNECTED);
        }
}

void take_areas_from_top_faces(const Baker& baker, rcCompactHeightfield& floors) {
    const GeometryTree& level = *baker.level;
    const float reach = float(baker.voxels.climb_cells + 3) * floors.ch, flush = floors.ch / 2;
    std::vector<RayHit> hits;
    for (int z = 0; z < floors.height; ++z)
        for (int x = 0; x < floors.width; ++x) {
            const rcCompactCell& column = floors.cells[x + z * floors.width];
            for (unsigned span = column.index; span < unsigned(column.index + column.count); ++span) {
                if (floors.areas[span] <= AreaCodes::of_area(0)) continue;  // The lowest code hides no other.
                const Vec3 above{floors.bmin[0] + (float(x) + 0.5f) * floors.cs,
                                 floors.bmin[1] + float(floors.spans[span].y + 1) * floors.ch,
                                 floors.bmin[2] + (float(z) + 0.5f) * floors.cs};
                level.all_hits(above, {0, -1, 0}, reach, blocks_bodies, hits);
                uint8_t code = RC_NULL_AREA;
                float top = infinity;
                for (const RayHit& hit : hits) {
                    if (level.triangle(hit.triangle).normal().y <= 0) continue;
                    top = std::min(top, hit.distance);
                    if (hit.distance > top + flush) break;
                    code = std::max(code, AreaCodes::of_area(baker.triangle_areas[hit.triangle]));
                }
                if (code != RC_NULL_AREA) floors.areas[span] = code;
            }
        }
}

int holes_in_the_ground(const rcCompactHeightfield& floors) {
    return most_holes(floors, 1, [&](int span) { return size_t(floors.areas[span] != RC_NULL_AREA); });
}

int most_holes_in_a_region(const rcCompactHeightfield& floors) {
    return most_holes(floors, floors.maxRegions, [&](int span) { return size_t(floors.spans[span].reg); });
}

}  // namespace navai
