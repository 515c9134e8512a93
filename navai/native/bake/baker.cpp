#include "bake/baker.h"

#include <Recast.h>

#include <atomic>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>

#include "bake/body_room.h"
#include "bake/distance_field.h"
#include "bake/floors.h"
#include "bake/ground.h"
#include "bake/heightfield_filters.h"
#include "bake/stamps.h"
#include "mesh/nearest.h"
#include "support/parallel.h"
#include "support/portable.h"

namespace navai {
namespace {

constexpr float outline_error = 1.3f;   // Cells by which a simplified outline may stray.
constexpr int longest_side = 128;       // Cells.
constexpr int merged_region = 20 * 20;  // Cells.
constexpr int region_hole_limit = 8;
constexpr int tile_hole_limit = 3000;
constexpr int corners_per_polygon = 6;  // Detour's limit, so that tiles can be exported as they are.

// The cells round a tile that can change it: the agent's radius, and then a bevel or the three that Recast needs.
int border_of(const VoxelSettings& voxels) { return voxels.radius_cells + std::max(3, widest_bevel(voxels) + 1); }

// Recast reports a lost region or a bad triangulation only in its log, and carries on.
class Log : public rcContext {
public:
    Log() { enableTimer(false); }

    std::string complaint;

    void require(bool succeeded) const {
        if (succeeded) return;
        if (complaint.empty() || complaint.find("Out of memory") != std::string::npos) throw std::bad_alloc();
        throw std::runtime_error(complaint);
    }

protected:
    void doLog(const rcLogCategory category, const char* message, const int size) override {
        if (category != RC_LOG_PROGRESS && complaint.empty()) complaint.assign(message, size_t(size));
    }
};

template <class Item>
using Owned = std::unique_ptr<Item, void (*)(Item*)>;

template <class Item>
Owned<Item> own(Item* item, void (*release)(Item*)) {
    if (!item) throw std::bad_alloc();
    return {item, release};
}

// Sorts numbers that are below `limit`, several times as fast as comparing them would.
void sort_by_bytes(std::vector<int32_t>& numbers, size_t limit) {
    std::vector<int32_t> sorted(numbers.size());
    for (int shift = 0; uint64_t(limit) >> shift; shift += 8, numbers.swap(sorted)) {
        uint32_t starts[257] = {};
        for (int32_t number : numbers) ++starts[(number >> shift & 255) + 1];
        std::partial_sum(starts, starts + 257, starts);
        for (int32_t number : numbers) sorted[starts[number >> shift & 255]++] = number;
    }
}

// Those that shape a tile, in the level's order.
std::vector<int32_t> triangles_of(const Baker& baker, TileCoordinates tile) {
    std::vector<int32_t> triangles;
    baker.level->overlapping(baker.surroundings(tile), blocks_bodies, triangles);
    sort_by_bytes(triangles, baker.level->size());
    return triangles;
}

struct Turn {
    size_t tile;
    std::vector<int32_t> triangles;  // Empty unless they were needed to choose the order.
};

// With few tiles to a thread, a slow one that starts last keeps the other threads waiting. So the fullest go first.
std::vector<Turn> baking_order(const Baker& baker, const std::vector<TileCoordinates>& tiles, int threads) {
    constexpr size_t few = 16;
    std::vector<Turn> order(tiles.size());
    for (size_t index = 0; index < tiles.size(); ++index) order[index].tile = index;
    if (threads < 2 || tiles.size() <= size_t(threads) || tiles.size() > few * size_t(threads)) return order;
    parallel_for(tiles.size(), 1, threads,
                 [&](size_t index) { order[index].triangles = triangles_of(baker, tiles[index]); });
    std::stable_sort(order.begin(), order.end(),
                     [](const Turn& a, const Turn& b) { return a.triangles.size() > b.triangles.size(); });
    return order;
}

// The stages of one tile's bake.
class TileBake {
public:
    TileBake(const Baker& baker, TileCoordinates tile)
        : baker_(baker), voxels_(baker.voxels), tile_(tile), border_(border_of(voxels_)) {}

    // False if nothing here can be stood on.
    bool find_floors(const std::vector<int32_t>& triangles) {
        Box box = baker_.surroundings(tile_);
        std::vector<Triangle> shapes;
        std::vector<uint8_t> areas;
        shapes.reserve(triangles.size()), areas.reserve(triangles.size());
        Box extent;
        const float least_upward = portable::cos(voxels_.max_slope * pi / 180) - 1e-6f;
        for (int32_t index : triangles) {
            const Triangle& shape = shapes.emplace_back(baker_.level->triangle(index));
            const Vec3 normal = shape.normal();
            const uint8_t area = baker_.triangle_areas[index];
            const bool walkable = normal.y > 0 && normal.y >= least_upward * length(normal);
            areas.push_back(walkable || area == unwalkable_area ? AreaCodes::of_area(area) : RC_NULL_AREA);
            extent.add(shape.a), extent.add(shape.b), extent.add(shape.c);
        }
        if (std::all_of(areas.begin(), areas.end(), [](uint8_t area) { return area == RC_NULL_AREA; })) return false;

        // Heights have 13 bits, so each tile counts them from its own lowest layer.
        const float layer = voxels_.cell_height;
        box.low.y = voxels_.floor + (std::floor((extent.low.y - voxels_.floor) / layer) - 1) * layer;
        box.high.y = extent.high.y + 2 * layer;
        if (box.high.y - box.low.y > layer * RC_SPAN_MAX_HEIGHT)
            throw std::runtime_error("it is too tall for the cell height");

        const int cells = voxels_.tile_cells + 2 * border_;
        const VoxelGrid grid{box, cells, baker_.layout.cell_size, layer};
        Solid solid = rasterise(grid, shapes, areas, voxels_.climb_cells, baker_.cancelled);
        finished(true);
        step_onto_kerbs(voxels_, solid);
        step_over_bevels(voxels_, solid);
        find_floor_cells(voxels_, solid, *floors_);
        if (floors_->spanCount == 0) return false;
        finished(true);
        if (voxels_.rise_cells > voxels_.climb_cells) part_at_high_steps(voxels_, *floors_);
        take_areas_from_top_faces(baker_, *floors_);
        std::replace(floors_->areas, floors_->areas + floors_->spanCount, AreaCodes::barred, RC_NULL_AREA);
        leave_room(baker_, solid, graph_.emplace(*floors_), *floors_);
        finished(true);
        return true;
    }

    void apply(const Stamp& stamp) { apply_stamp(stamp, baker_.layout, codes_, *floors_); }

    // Watershed regions give the best polygons but can overlap or enclose each other; monotone ones never do.
    // Among regular pillars one region can surround them all, and Recast would take minutes to triangulate it.
    void find_polygons() {
        if (holes_in_the_ground(*graph_, *floors_) > tile_hole_limit)
            throw std::runtime_error("its ground has more than 3,000 holes, such as pillars");
        finished(fill_distance_field(*graph_, *floors_) || rcBuildDistanceField(&log_, *floors_));
        if (rcBuildRegions(&log_, *floors_, border_, 0, merged_region) &&
            most_holes_in_a_region(*graph_, *floors_) <= region_hole_limit && trace(outline_error))
            return;
        for (float error : {outline_error, 0.5f, 0.0f}) {
            log_.complaint.clear();
            if (rcBuildRegionsMonotone(&log_, *floors_, border_, 0, merged_region) && trace(error)) return;
        }
        log_.require(false);
    }

    void fill(Tile& tile) {
        const rcPolyMesh& mesh = *polygons_;
        const TileLayout& layout = baker_.layout;
        const auto place = [&](float start, int tile_index, int cell) {
            return float(start + (double(tile_index) + double(cell) / voxels_.tile_cells) * layout.tile_size);
        };
        for (const unsigned short* vertex = mesh.verts; vertex != mesh.verts + 3 * mesh.nverts; vertex += 3)
            tile.vertices.push_back(
                {place(layout.corner.x, tile.x, vertex[0]), place(layout.corner.z, tile.z, vertex[2])});
        std::vector<int> uneven;
        std::vector<Vec3> corners;
        Outline outline;
        for (int index = 0; index < mesh.npolys; ++index) {
            const unsigned short* first = mesh.polys + 2 * mesh.nvp * index;
            const unsigned short* last = std::find(first, first + mesh.nvp, RC_MESH_NULL_IDX);
            TilePolygon polygon;
            polygon.first_corner = int32_t(tile.corners.size()), polygon.corner_count = int32_t(last - first);
            const auto [area, door] = codes_.meaning(mesh.areas[index]);
            polygon.area = area;
            if (door >= 0) polygon.doors = {door};
            corners.clear(), outline.clear();
            while (last-- != first) {  // Recast winds the other way.
                tile.corners.push_back(*last);
                outline.push_back(tile.vertices[*last]);
                corners.push_back(raised(outline.back(), mesh.bmin[1] + float(mesh.verts[3 * *last + 1]) * mesh.ch));
            }
            polygon.height = corners[0].y;
            if (!fit_plane(*baker_.level, layout, corners, outline, polygon)) uneven.push_back(index);
            tile.polygons.push_back(polygon);
        }
        keep_only(uneven);
        const auto detail = sample_heights();
        for (int index = 0, sampled = 0; index < int(tile.polygons.size()); ++index) {
            TilePolygon& polygon = tile.polygons[index];
            polygon.first_triangle = int32_t(tile.triangles.size());
            if (sampled < mesh.npolys && uneven[sampled] == index) add_triangles(*detail, sampled++, tile.triangles);
            polygon.triangle_count = int32_t(tile.triangles.size()) - polygon.first_triangle;
        }
        baker_.mark_enclosed(tile);
    }

private:
    void finished(bool succeeded) const {
        log_.require(succeeded);
        if (baker_.cancelled) throw std::runtime_error("cancelled");
    }

    bool trace(float error) {
        finished(true);
        const auto outlines = own(rcAllocContourSet(), rcFreeContourSet);
        polygons_ = own(rcAllocPolyMesh(), rcFreePolyMesh);
        if (!log_.complaint.empty() || !rcBuildContours(&log_, *floors_, error, longest_side, *outlines)) return false;
        finished(true);
        if (outlines->nconts == 0) return log_.complaint.empty();
        return rcBuildPolyMesh(&log_, *outlines, corners_per_polygon, *polygons_) && log_.complaint.empty() &&
               all_convex(*polygons_);
    }

    // Where a simplified outline crosses itself, Recast makes folded polygons without a word.
    bool all_convex(const rcPolyMesh& mesh) {
        for (int index = 0; index < mesh.npolys; ++index) {
            const unsigned short* first = mesh.polys + 2 * mesh.nvp * index;
            const auto count = std::find(first, first + mesh.nvp, RC_MESH_NULL_IDX) - first;
            const auto corner = [&](ptrdiff_t at) {
                const unsigned short* vertex = mesh.verts + 3 * first[at % count];
                return Vec2{float(vertex[0]), float(vertex[2])};
            };
            for (ptrdiff_t at = 0; at < count; ++at)
                if (dented(corner(at + 2), corner(at + 1), corner(at), 1)) {
                    log_.complaint = "a polygon is not convex";
                    return false;
                }
        }
        return true;
    }

    // Leaves what `sample_heights` reads of some polygons, whose numbers must rise. It samples each by itself.
    void keep_only(const std::vector<int>& kept) {
        rcPolyMesh& mesh = *polygons_;
        mesh.npolys = 0;
        for (int index : kept) {
            for (int corner = 0; corner < mesh.nvp; ++corner)
                mesh.polys[2 * mesh.nvp * mesh.npolys + corner] = mesh.polys[2 * mesh.nvp * index + corner];
            mesh.regs[mesh.npolys++] = mesh.regs[index];
        }
    }

    // These heights only choose the storey and draw the mesh; positions get theirs from the level itself.
    Owned<rcPolyMeshDetail> sample_heights() {
        auto detail = own(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
        const TileLayout& layout = baker_.layout;
        const float spacing = std::max(2 * layout.agent_radius, 6 * layout.cell_size);
        const float error = std::max(layout.agent_height / 16, voxels_.cell_height);
        finished(rcBuildPolyMeshDetail(&log_, *polygons_, *floors_, spacing, error, *detail));
        for (int polygon = 0; polygon < detail->nmeshes; ++polygon) keep_to_storey(*detail, polygon);
        for (float* vertex = detail->verts; vertex != detail->verts + 3 * detail->nverts; vertex += 3) {
            const RayHit hit = footing(*baker_.level, layout, {vertex[0], vertex[1], vertex[2]});
            vertex[1] -= hit.triangle >= 0 ? hit.distance : 1.5f * voxels_.cell_height;
        }
        return detail;
    }

    // On a spiral stair Recast may take a sample from the turn above or below. A polygon's own corners are sound.
    void keep_to_storey(rcPolyMeshDetail& detail, int polygon) const {
        constexpr float steepest = 1.2f;
        const TileLayout& layout = baker_.layout;
        const unsigned short* corners = polygons_->polys + 2 * polygons_->nvp * polygon;
        const auto count = unsigned(std::find(corners, corners + polygons_->nvp, RC_MESH_NULL_IDX) - corners);
        float* first = detail.verts + 3 * detail.meshes[4 * polygon];
        const auto vertex = [&](unsigned index) {
            return Vec3{first[3 * index], first[3 * index + 1], first[3 * index + 2]};
        };
        for (unsigned index = count; index < detail.meshes[4 * polygon + 1]; ++index) {
            const Vec3 sample = vertex(index);
            float least = infinity, height = 0;
            bool strays = false;
            for (unsigned corner = 0; corner < count; ++corner) {
                const Vec3 a = vertex(corner), b = vertex((corner + 1) % count);
                strays = strays ||
                         std::abs(sample.y - a.y) > layout.max_climb + steepest * distance(sample.flat(), a.flat());
                const Vec2 closest = closest_on_segment(sample.flat(), a.flat(), b.flat());
                if (const float gap = distance(closest, sample.flat()); gap < least)
                    least = gap, height = lerp(a, b, distance(a.flat(), closest) / distance(a.flat(), b.flat())).y;
            }
            if (!strays || !(std::abs(sample.y - height) > layout.storey_gap())) continue;
            const RayHit hit = footing(*baker_.level, layout, raised(sample.flat(), height));
            if (hit.triangle >= 0 && std::abs(sample.y - (height - hit.distance)) > layout.agent_height)
                first[3 * index + 1] = height - hit.distance;
        }
    }

    // Recast's long, thin triangles can pass a storey above or below uneven ground, which then would not be found.
    void add_refined(const Triangle& whole, int splits, std::vector<Triangle>& triangles) const {
        const TileLayout& layout = baker_.layout;
        Vec3 middles[] = {lerp(whole.a, whole.b, 0.5f), lerp(whole.b, whole.c, 0.5f), lerp(whole.c, whole.a, 0.5f)};
        const float longest =
            std::max({distance(whole.a, whole.b), distance(whole.b, whole.c), distance(whole.c, whole.a)});
        float worst = 0;
        if (splits > 0 && longest > layout.storey_gap())
            for (Vec3& middle : middles) {
                RayHit hit = footing(*baker_.level, layout, middle);
                if (hit.triangle < 0) hit = far_footing(*baker_.level, layout, middle);
                if (hit.triangle >= 0) middle.y -= hit.distance, worst = std::max(worst, std::abs(hit.distance));
            }
        if (worst < 0.6f * layout.storey_gap()) return triangles.push_back(whole);
        const auto [ab, bc, ca] = middles;
        for (const Triangle& part : {Triangle{whole.a, ab, ca}, {ab, whole.b, bc}, {ca, bc, whole.c}, {ab, bc, ca}})
            add_refined(part, splits - 1, triangles);
    }

    void add_triangles(const rcPolyMeshDetail& detail, int polygon, std::vector<Triangle>& triangles) const {
        constexpr int most_splits = 4;
        const unsigned int* part = detail.meshes + 4 * polygon;
        const auto vertex = [&](unsigned char index) {
            const float* point = detail.verts + 3 * (part[0] + index);
            return Vec3{point[0], point[1], point[2]};
        };
        for (const unsigned char* corners = detail.tris + 4 * part[2]; corners != detail.tris + 4 * (part[2] + part[3]);
             corners += 4)
            add_refined({vertex(corners[0]), vertex(corners[1]), vertex(corners[2])}, most_splits, triangles);
    }

    const Baker& baker_;
    const VoxelSettings& voxels_;
    const TileCoordinates tile_;
    const int border_;
    Log log_;
    AreaCodes codes_;
    std::optional<FloorGraph> graph_;
    Owned<rcCompactHeightfield> floors_ = own(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    Owned<rcPolyMesh> polygons_{nullptr, rcFreePolyMesh};
};

}  // namespace

Baker::Baker(std::shared_ptr<const GeometryTree> geometry, std::vector<uint8_t> areas, TileLayout tile_layout,
             VoxelSettings settings)
    : level(std::move(geometry)), triangle_areas(std::move(areas)), layout(tile_layout), voxels(settings) {
    const auto known = [](uint8_t area) { return area < area_limit || area == unwalkable_area; };
    if (triangle_areas.size() != level->size() || !std::all_of(triangle_areas.begin(), triangle_areas.end(), known))
        throw std::invalid_argument("each triangle needs a known area");
    if (!(voxels.cell_height > 0 && layout.cell_size > 0) || voxels.tile_cells < 1 || voxels.tile_cells > 8192 ||
        voxels.radius_cells < 1 || voxels.radius_cells > 127 || voxels.height_cells < 3 || voxels.height_cells > 255 ||
        voxels.climb_cells < 0 || voxels.climb_cells > 255 || voxels.crouch_area < 0 ||
        voxels.crouch_area >= area_limit)
        throw std::invalid_argument("the voxel settings are out of Recast's range");
}

Box Baker::surroundings(TileCoordinates tile) const {
    const float border = float(border_of(voxels)) * layout.cell_size;
    return {{layout.border_x(tile[0]) - border, -infinity, layout.border_z(tile[1]) - border},
            {layout.border_x(tile[0] + 1) + border, infinity, layout.border_z(tile[1] + 1) + border}};
}

void Baker::mark_enclosed(Tile& tile) const {
    Outline outline;
    for (int32_t index = 0; index < int32_t(tile.polygons.size()); ++index) {
        tile.outline_of(index, outline);
        const Vec2 centre = middle(outline);
        const float waist = tile.rough_height(index, centre) + layout.agent_height / 2;
        tile.polygons[index].enclosed = inside_solid(*level, raised(centre, waist));
    }
}

TilePointer Baker::bake_tile(TileCoordinates coordinates, const std::vector<int32_t>& triangles,
                             const std::vector<Stamp>& stamps, const BoxTree& stamp_tree) const {
    auto tile = std::make_shared<Tile>();
    tile->x = coordinates[0], tile->z = coordinates[1];
    TileBake stages(*this, coordinates);
    if (stages.find_floors(triangles)) {
        std::vector<int32_t> near;
        stamp_tree.overlapping(surroundings(coordinates), [&](int32_t index) { near.push_back(index); });
        std::sort(near.begin(), near.end());
        for (int32_t index : near) stages.apply(stamps[index]);
        stages.find_polygons();
        stages.fill(*tile);
    }
    tile->finish(layout);
    return tile;
}

std::vector<TilePointer> Baker::bake(const std::vector<TileCoordinates>& tiles, const std::vector<Stamp>& stamps,
                                     int threads) const {
    std::vector<Box> boxes;
    for (const Stamp& stamp : stamps) boxes.push_back(stamp.prism.bounds().grown(Vec3{1, 0, 1} * stamp.margin(layout)));
    const BoxTree stamp_tree(boxes);
    std::vector<TilePointer> baked(tiles.size());
    std::vector<Turn> order = baking_order(*this, tiles, threads);
    std::atomic<size_t> turns_taken{0};  // A shared loop would not keep to the order.
    parallel_for(tiles.size(), 1, threads, [&](size_t) {
        const size_t turn = turns_taken++;
        auto [index, triangles] = std::move(order[turn]);
        try {
            if (cancelled) throw std::runtime_error("cancelled");
            if (triangles.empty()) triangles = triangles_of(*this, tiles[index]);
            baked[index] = bake_tile(tiles[index], triangles, stamps, stamp_tree);
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::exception& error) {
            const Vec3 centre = surroundings(tiles[index]).centre();
            throw std::runtime_error("the tile round x = " + std::to_string(std::lround(centre.x + level->origin.x)) +
                                     ", z = " + std::to_string(std::lround(centre.z + level->origin.z)) + ": " +
                                     error.what());
        }
        ++tiles_done;
    });
    return baked;
}

TilePointer trimmed_to(const TilePointer& tile, const Surface& baked) {
    // Cleared ground was an island of its own, so it lay at least two cells from any that was kept.
    const Snap snap{1.5f * baked.layout.cell_size, baked.layout.storey_gap()};
    std::vector<uint8_t> keep;
    Outline outline;
    for (int32_t index = 0; index < int32_t(tile->polygons.size()); ++index) {
        tile->outline_of(index, outline);
        const Vec2 centre = middle(outline);
        const Vec3 point = raised(centre, tile->rough_height(index, centre));
        keep.push_back(bool(nearest_where(baked, point, snap, nullptr, [](int32_t) { return true; })));
    }
    return std::count(keep.begin(), keep.end(), 0) ? tile->with_only(keep.data(), baked.layout) : tile;
}

}  // namespace navai
