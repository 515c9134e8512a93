#include "bake/heightfield_filters.h"

#include <Recast.h>

#include "bake/stamps.h"

namespace navai {
namespace {

// The heights met on the way across a strip, in layers.
struct Heights {
    int lowest, highest;
};

// The area of the first ground met from a cell in one direction, or the null area. Counts down `cells_left`.
uint8_t ground_beside(const Solid& solid, int x, int z, int step_x, int step_z, int climb, Heights& heights,
                      int& cells_left) {
    const int width = solid.grid.width;
    for (; cells_left >= 0; --cells_left) {
        x += step_x, z += step_z;
        if (x < 0 || z < 0 || x >= width || z >= width) break;
        const Span* found = nullptr;
        for (const Span& span : solid.in(x + z * width)) {
            if (span.bottom > heights.lowest + climb) break;
            found = &span;
        }
        if (!found) break;
        heights = {std::min<int>(heights.lowest, found->top), std::max<int>(heights.highest, found->top)};
        if (heights.highest - heights.lowest > climb) break;
        if (found->area != RC_NULL_AREA) return found->area;
    }
    return RC_NULL_AREA;
}

// A quick test that rules out most spans: roofs, the tops of walls, and whatever else has no ground at its height on
// both sides. A column has a bit for each band of heights that is within a climb of its ground.
class GroundBands {
public:
    GroundBands(const Solid& solid, int climb, int reach)
        : reach_(reach), margin_(reach * (solid.grid.width + 1)), bands_(solid.starts.size() + 2 * size_t(margin_)) {
        while (1 << shift_ < climb) ++shift_;
        for (int column : solid.filled)
            for (const Span& span : solid.in(column))
                if (span.area != RC_NULL_AREA)
                    bands_[margin_ + column] |=
                        band(std::max(span.top - climb, 0)) | band(span.top) | band(span.top + climb);
    }

    bool may_flank(int column, int step, int height) const {
        const auto near = [&](int stride) {
            uint64_t bands = 0;
            for (int cells = 1; cells <= reach_; ++cells) bands |= bands_[margin_ + column + cells * stride];
            return (bands & band(height)) != 0;
        };
        return near(step) && near(-step);
    }

private:
    uint64_t band(int height) const { return uint64_t(1) << (height >> shift_ & 63); }

    const int reach_, margin_;
    int shift_ = 0;
    std::vector<uint64_t> bands_;
};

// By Euler's formula, a region's cells, less its joined pairs, plus its squares of four, come to one less its holes.
template <class RegionOf>
int most_holes(const FloorGraph& graph, size_t regions, RegionOf region_of) {
    constexpr int along_z = 1, along_x = 2;
    std::vector<int> holes(regions + 1, 1);
    for (int32_t cell = 0; cell < graph.none; ++cell) {
        const size_t region = region_of(cell);
        if (region == 0 || region > regions) continue;
        const auto inside = [&](int32_t other) { return other != graph.none && region_of(other) == region; };
        const int32_t next_x = graph.beside(cell, along_x), next_z = graph.beside(cell, along_z);
        const int pairs = inside(next_x) + inside(next_z);
        const bool square =
            pairs == 2 && inside(graph.beside(next_x, along_z)) && inside(graph.beside(next_z, along_x));
        if (const int change = pairs - square - 1) holes[region] += change;
    }
    return *std::max_element(holes.begin(), holes.end());
}

}  // namespace

void step_onto_kerbs(const VoxelSettings& voxels, Solid& solid) {
    std::vector<Span>& spans = solid.spans;
    for (size_t index = spans.size(); index-- > 1;) {  // Downwards, so that one kerb does not lead to another.
        const Span& below = spans[index - 1];
        Span& span = spans[index];
        if (span.top - below.top <= voxels.climb_cells && below.ceiling != open_sky && span.area == RC_NULL_AREA)
            span.area = below.area;
    }
}

void step_over_bevels(const VoxelSettings& voxels, Solid& solid) {
    const int width = solid.grid.width, climb = voxels.climb_cells;
    const GroundBands bands(solid, climb, widest_bevel(voxels));
    std::vector<std::pair<Span*, uint8_t>> bevels;  // Applied afterwards, so that one strip does not lead to another.
    for (int column : solid.filled)
        for (Span& span : solid.in(column)) {
            if (span.area != RC_NULL_AREA || span.headroom() < voxels.height_cells) continue;
            // The diagonals are for the middle of a crossing, where both axes run along a joint.
            for (const auto& [step_x, step_z] : {std::pair(1, 0), {0, 1}, {1, 1}, {1, -1}}) {
                if (!bands.may_flank(column, step_x + step_z * width, span.top)) continue;
                const int x = column % width, z = column / width;
                Heights heights{span.top, span.top};
                int cells_left = widest_bevel(voxels) - 1;
                const uint8_t ahead = ground_beside(solid, x, z, step_x, step_z, climb, heights, cells_left);
                if (ahead == RC_NULL_AREA) continue;
                const uint8_t behind = ground_beside(solid, x, z, -step_x, -step_z, climb, heights, cells_left);
                if (behind == RC_NULL_AREA) continue;
                bevels.emplace_back(&span, std::max(ahead, behind));
                break;
            }
        }
    for (const auto& [span, area] : bevels) span->area = area;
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
    const auto may_hide = [](uint8_t code) { return code > AreaCodes::of_area(0); };  // The lowest hides no other.
    if (std::none_of(floors.areas, floors.areas + floors.spanCount, may_hide)) return;
    const GeometryTree& level = *baker.level;
    const float reach = float(baker.voxels.climb_cells + 3) * floors.ch, flush = floors.ch / 2;
    std::vector<RayHit> hits;
    for (int z = 0; z < floors.height; ++z)
        for (int x = 0; x < floors.width; ++x) {
            const rcCompactCell& column = floors.cells[x + z * floors.width];
            for (unsigned span = column.index; span < unsigned(column.index + column.count); ++span) {
                if (!may_hide(floors.areas[span])) continue;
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

int holes_in_the_ground(const FloorGraph& graph, const rcCompactHeightfield& floors) {
    return most_holes(graph, 1, [&](int span) { return size_t(floors.areas[span] != RC_NULL_AREA); });
}

int most_holes_in_a_region(const FloorGraph& graph, const rcCompactHeightfield& floors) {
    return most_holes(graph, floors.maxRegions, [&](int span) { return size_t(floors.spans[span].reg); });
}

}  // namespace navai
