// `compare COUNT` takes that many random tiles through our passes and through Recast's. It names the first pass that
// differs, or else prints how many floor cells are left in all.
#include <Recast.h>

#include <iostream>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>

#include "bake/distance_field.h"
#include "bake/floors.h"
#include "bake/heightfield_filters.h"

using namespace navai;

namespace {

struct Scene {
    VoxelGrid grid;
    VoxelSettings voxels;
    std::vector<Triangle> triangles;
    std::vector<uint8_t> areas;
};

// A floor with clutter: level, sloping, upright and degenerate faces, some with corners exactly on the cells' sides.
Scene random_scene(unsigned seed) {
    std::mt19937 bits(seed);
    const auto between = [&](float low, float high) { return low + (high - low) * float(bits() >> 8) / (1 << 24); };
    const auto any_of = [&](auto... choices) { return std::array{choices...}[bits() % sizeof...(choices)]; };

    Scene scene;
    const int width = any_of(17, 40, 70);
    const float cell = any_of(0.25f, 0.1f, 0.3f), side = float(width) * cell, start = any_of(0.0f, -7.3f, 3000.0f);
    scene.grid = {{{start, -20, start}, {start + side, 30, start + side}}, width, cell, any_of(0.025f, 0.125f, 0.2f)};
    scene.voxels.height_cells = any_of(3, 10, 72), scene.voxels.radius_cells = any_of(1, 2, 4);
    scene.voxels.climb_cells = any_of(0, 1, 2, 3) * scene.voxels.height_cells / 4;
    scene.voxels.rise_cells = any_of(0, 0, 2);

    const Vec3 near{start, 0, start}, far{start + side, 0, start + side};
    scene.triangles = {{near, {near.x, 0, far.z}, far}, {near, far, {far.x, 0, near.z}}};
    scene.areas = {1, 1};
    const float tallness = any_of(0.3f, 2.0f, 8.0f), snapped_share = any_of(0.0f, 0.3f, 1.0f);
    for (int count = any_of(5, 40, 300); count--;) {
        const Vec3 centre{between(0, side), between(0, tallness), between(0, side)};
        const float size = any_of(1.0f, 4.0f, 12.0f) * cell;
        const Vec3 reach{size * any_of(0.0f, 1.0f, 1.0f, 1.0f), size * any_of(0.0f, 0.05f, 0.3f, 1.0f),
                         size * any_of(0.0f, 1.0f, 1.0f, 1.0f)};
        const auto coordinate = [&](int axis) {
            const float value = centre[axis] + between(-reach[axis], reach[axis]);
            return near[axis] + (between(0, 1) < snapped_share ? std::round(value / cell) * cell : value);
        };
        const auto corner = [&] { return Vec3{coordinate(0), coordinate(1), coordinate(2)}; };
        const Triangle shape{corner(), corner(), corner()};
        Box box;
        box.add(shape.a), box.add(shape.b), box.add(shape.c);
        if (box.overlaps(scene.grid.box))
            scene.triangles.push_back(shape), scene.areas.push_back(any_of(0, 0, 1, 1, 5));
    }
    return scene;
}

void require(bool holds, const char* pass) {
    if (!holds) throw std::runtime_error(pass);
}

template <class Item>
auto own(Item* item, void (*release)(Item*)) {
    return std::unique_ptr<Item, void (*)(Item*)>(item, release);
}

bool same_spans(const Solid& ours, const rcHeightfield& theirs) {
    for (int column = 0; column < theirs.width * theirs.height; ++column) {
        const rcSpan* other = theirs.spans[column];
        for (const Span& span : ours.in(column)) {
            if (!other || span.bottom != other->smin || span.top != other->smax || span.area != other->area)
                return false;
            other = other->next;
        }
        if (other) return false;
    }
    return true;
}

bool same_floors(const rcCompactHeightfield& ours, const rcCompactHeightfield& theirs) {
    const auto same_column = [](rcCompactCell a, rcCompactCell b) {
        return a.count == b.count && (a.count == 0 || a.index == b.index);
    };
    const auto same_floor = [](rcCompactSpan a, rcCompactSpan b) { return a.y == b.y && a.h == b.h && a.con == b.con; };
    return ours.spanCount == theirs.spanCount &&
           std::equal(ours.cells, ours.cells + ours.width * ours.height, theirs.cells, same_column) &&
           std::equal(ours.spans, ours.spans + ours.spanCount, theirs.spans, same_floor) &&
           std::equal(ours.areas, ours.areas + ours.spanCount, theirs.areas);
}

// The number of floor cells that erosion leaves. Throws the name of a pass that differs.
int compare(const Scene& scene) {
    const auto& [grid, voxels, triangles, areas] = scene;
    const int climb = voxels.climb_cells, height = voxels.height_cells;
    rcContext context(false);

    const auto their_solid = own(rcAllocHeightfield(), rcFreeHeightField);
    rcCreateHeightfield(&context, *their_solid, grid.width, grid.width, &grid.box.low.x, &grid.box.high.x,
                        grid.cell_size, grid.cell_height);
    rcRasterizeTriangles(&context, &triangles[0].a.x, areas.data(), int(areas.size()), *their_solid, climb);
    Solid solid = rasterise(grid, triangles, areas, climb, std::atomic<bool>(false));
    require(same_spans(solid, *their_solid), "voxels");

    rcFilterLowHangingWalkableObstacles(&context, climb, *their_solid);
    step_onto_kerbs(voxels, solid);
    require(same_spans(solid, *their_solid), "kerbs");

    const auto theirs = own(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    const auto ours = own(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    rcFilterLedgeSpans(&context, height, std::max(climb, 2 * voxels.rise_cells), *their_solid);
    rcFilterWalkableLowHeightSpans(&context, height, *their_solid);
    rcBuildCompactHeightfield(&context, height, std::max(climb, voxels.rise_cells), *their_solid, *theirs);
    find_floor_cells(voxels, solid, *ours);
    require(same_floors(*ours, *theirs), "floors");
    if (ours->spanCount == 0) return 0;

    rcErodeWalkableArea(&context, voxels.radius_cells, *theirs);
    const FloorGraph graph(*ours);
    const Distances to_edge = graph.distances_to_edge(ours->areas);
    for (int32_t cell = 0; cell < graph.none; ++cell)
        if (to_edge[cell] < 2 * voxels.radius_cells) ours->areas[cell] = RC_NULL_AREA;
    require(same_floors(*ours, *theirs), "erosion");

    rcBuildDistanceField(&context, *theirs);
    require(fill_distance_field(graph, *ours) && ours->maxDistance == theirs->maxDistance &&
                std::equal(ours->dist, ours->dist + graph.none, theirs->dist),
            "distance field");
    return graph.none - int(std::count(ours->areas, ours->areas + graph.none, RC_NULL_AREA));
}

}  // namespace

int main(int, char** arguments) {
#ifdef NEWER_RECAST
    return std::cout << "newer Recast\n", 0;
#endif
    int64_t cells = 0;
    for (int seed = 0; seed < std::stoi(arguments[1]); ++seed) {
        try {
            cells += compare(random_scene(unsigned(seed)));
        } catch (const std::runtime_error& error) {
            return std::cerr << "seed " << seed << ": " << error.what() << '\n', 1;
        }
    }
    std::cout << cells << '\n';
}
