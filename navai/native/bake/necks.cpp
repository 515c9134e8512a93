#include "bake/necks.h"

#include <Recast.h>

#include <optional>

namespace navai {
namespace {

// In cells.
constexpr float leeway = 0.25f;    // A cell's centre may be this much too near a wall, so that cells join side to side.
constexpr float widest_spare = 3;  // Voxels leave a way through any neck that has this much more than the agent needs.
constexpr int mouth = 3;           // How far from a neck's middle line the exact answer is used.

constexpr float opposite = 0.7f;  // The cosine of how far from straight across the other side of a neck may be.

struct Spot {
    int32_t cell;
    int x, z;
};

struct Room {
    float nearest = infinity;  // The distance to a wall.
    float width = infinity;    // From there to the nearest wall on the other side.
};

// The nearest point, seen from above, of the part of a triangle that is between two heights.
std::optional<Vec2> nearest_between(const Triangle& triangle, float bottom, float top, Vec2 point) {
    Vec3 buffers[2][6], *corners = buffers[0], *kept = buffers[1];
    corners[0] = triangle.a, corners[1] = triangle.b, corners[2] = triangle.c;
    int count = 3;
    const auto cut = [&](float height, float sign) {
        int size = 0;
        for (int index = 0; index < count; ++index) {
            const Vec3 a = corners[index], b = corners[index + 1 < count ? index + 1 : 0];
            const float from = sign * (a.y - height), to = sign * (b.y - height);
            if (from >= 0) kept[size++] = a;
            if ((from >= 0) != (to >= 0)) kept[size++] = lerp(a, b, from / (from - to));
        }
        std::swap(corners, kept), count = size;
    };
    const auto [lowest, highest] = std::minmax({triangle.a.y, triangle.b.y, triangle.c.y});
    if (lowest < bottom) cut(bottom, 1);
    if (highest > top) cut(top, -1);
    std::optional<Vec2> best;
    float least = infinity;
    for (int index = 0; index < count; ++index) {
        const Vec2 next = corners[index + 1 < count ? index + 1 : 0].flat();
        const Vec2 closest = closest_on_segment(point, corners[index].flat(), next);
        if (const float gap = distance(closest, point); !best || gap < least) best = closest, least = gap;
    }
    return best;
}

// From a point to the box round a triangle, seen from above.
float squared_gap_to_box(const Triangle& shape, Vec2 point) {
    const Vec3 low = lower(lower(shape.a, shape.b), shape.c), high = upper(upper(shape.a, shape.b), shape.c);
    return square(std::max({low.x - point.x, point.x - high.x, 0.0f})) +
           square(std::max({low.z - point.z, point.z - high.z, 0.0f}));
}

class Necks {
public:
    Necks(const Baker& baker, const Solid& solid, const rcCompactHeightfield& floors, const FloorGraph& graph,
          const Distances& to_edge)
        : baker_(baker),
          voxels_(baker.voxels),
          radius_(baker.layout.agent_radius),
          least_room_(std::max(radius_ - leeway * floors.cs, radius_ / 2)),
          lowest_ridge_(int(2 * radius_ / floors.cs) - 5),
          solid_(solid),
          floors_(floors),
          graph_(graph),
          to_edge_(to_edge) {}

    void open(std::vector<uint8_t>& kept) {
        std::vector<Spot> ring, next, reached;
        for_each_spot([&](Spot spot) {
            if (!is_on_ridge(spot.cell) || sees_brink(spot)) return;
            const float widest = 2 * radius_ + widest_spare * floors_.cs;
            if (const Room room = measure(spot, widest); fits(room) && room.width < widest) ring.push_back(spot);
        });
        if (ring.empty()) return;

        const Distances to_brink = distances_to_brinks();
        const auto near_brink = [&](Spot spot) { return to_brink[spot.cell] < 2 * voxels_.radius_cells; };
        ring.erase(std::remove_if(ring.begin(), ring.end(), near_brink), ring.end());
        std::vector<bool> seen(size_t(graph_.none) + 1);
        seen[graph_.none] = true;
        for (Spot spot : ring) seen[spot.cell] = true;
        for (int step = 0; step <= mouth; ++step, ring.swap(next), next.clear())
            for (Spot spot : ring) {
                reached.push_back(spot);
                kept[spot.cell] = true;
                for (int direction = 0; direction < 4 && step < mouth; ++direction) {
                    const Spot other = beside(spot, direction);
                    if (seen[other.cell]) continue;
                    seen[other.cell] = true;
                    if (kept[other.cell] || (!near_brink(other) && fits(measure(other, 2 * radius_))))
                        next.push_back(other);
                }
            }
        for (Spot spot : reached) keep_company_in_corner(spot, kept);
    }

private:
    template <class Visit>
    void for_each_spot(Visit visit) const {
        for (int z = 0; z < floors_.height; ++z)
            for (int x = 0; x < floors_.width; ++x) {
                const rcCompactCell& column = floors_.cells[x + z * floors_.width];
                for (int32_t cell = column.index; cell < int32_t(column.index + column.count); ++cell)
                    visit(Spot{cell, x, z});
            }
    }

    Spot beside(Spot spot, int direction) const {
        return {graph_.beside(spot.cell, direction), spot.x + rcGetDirOffsetX(direction),
                spot.z + rcGetDirOffsetY(direction)};
    }

    int room_at(int32_t cell) const { return cell == graph_.none ? -2 : int(to_edge_[cell]); }

    // Recast drops a region of one cell, which is all that a tile has of a neck that just crosses its corner.
    void keep_company_in_corner(Spot spot, std::vector<uint8_t>& kept) const {
        const int first = (floors_.width - voxels_.tile_cells) / 2, last = first + voxels_.tile_cells - 1;
        if ((spot.x != first && spot.x != last) || (spot.z != first && spot.z != last)) return;
        const int32_t inward[] = {graph_.beside(spot.cell, spot.x == first ? 2 : 0),
                                  graph_.beside(spot.cell, spot.z == first ? 1 : 3)};
        if (kept[inward[0]] || kept[inward[1]]) return;
        if (const int32_t cell = inward[room_at(inward[1]) > room_at(inward[0])]; cell != graph_.none)
            kept[cell] = true;
    }

    // Whether a cell is about a radius from the edge, which comes nearer on both sides of it.
    bool is_on_ridge(int32_t cell) const {
        const int here = to_edge_[cell];
        if (here > 2 * voxels_.radius_cells + 1 || here < lowest_ridge_) return false;
        const auto step = [&](int32_t from, int direction, bool diagonal) {
            const int32_t to = graph_.beside(from, direction);
            return diagonal ? graph_.beside(to, (direction + 1) % 4) : to;
        };
        const auto falls = [&](int direction, bool diagonal) {
            const int32_t first = step(cell, direction, diagonal), second = step(first, direction, diagonal);
            return room_at(first) <= here && room_at(second) <= here - 2;
        };
        for (int direction : {0, 1})
            for (bool diagonal : {false, true})
                if (falls(direction, diagonal) && falls(direction + 2, diagonal)) return true;
        return false;
    }

    // An edge that is not a wall: a ledge, steep or unwalkable ground, or the end of what this tile can see.
    bool is_brink(Spot spot) const {
        if (to_edge_[spot.cell] > 0) return false;
        bool brink = floors_.areas[spot.cell] == RC_NULL_AREA;
        for (int direction = 0; direction < 4 && !brink; ++direction) {
            const Spot other = beside(spot, direction);
            brink = other.cell == graph_.none ? !has_wall(other.x, other.z, floors_.spans[spot.cell].y)
                                              : floors_.areas[other.cell] == RC_NULL_AREA;
        }
        return brink;
    }

    // Along the axes only, which spares measuring most ridges: the tops of crates, and strips at the tile's rim.
    bool sees_brink(Spot from) const {
        for (int direction = 0; direction < 4; ++direction) {
            Spot spot = from;
            for (int step = 0; step < voxels_.radius_cells && spot.cell != graph_.none; ++step) {
                if (is_brink(spot)) return true;
                spot = beside(spot, direction);
            }
        }
        return false;
    }

    Distances distances_to_brinks() const {
        std::vector<bool> brinks(size_t(graph_.none));
        for_each_spot([&](Spot spot) { brinks[spot.cell] = is_brink(spot); });
        return graph_.distances_from([&](int32_t cell) { return bool(brinks[cell]); });
    }

    bool has_wall(int x, int z, int floor) const {
        const int width = solid_.grid.width;
        if (x < 0 || z < 0 || x >= width || z >= width) return false;
        for (const Span& span : solid_.in(x + z * width))
            if (span.top > floor + voxels_.climb_cells) return span.bottom <= floor + voxels_.height_cells;
        return false;
    }

    // Of whatever is a wall to any of the floor that a body here would cover. It gives up at a wall that is too near.
    // A width of `widest` or more may be overstated, and so may one that is too narrow anyway.
    Room measure(Spot spot, float widest) {
        int lowest = floors_.spans[spot.cell].y, highest = lowest;
        for (int direction = 0; direction < 4; ++direction) {
            int32_t cell = spot.cell;
            for (int step = 0; step < voxels_.radius_cells; ++step) {
                if ((cell = graph_.beside(cell, direction)) == graph_.none) break;
                lowest = std::min(lowest, int(floors_.spans[cell].y));
                highest = std::max(highest, int(floors_.spans[cell].y));
            }
        }
        const float bottom = floors_.bmin[1] + float(lowest + voxels_.climb_cells) * floors_.ch;
        const float top = floors_.bmin[1] + float(highest + voxels_.height_cells + 1) * floors_.ch;
        const Vec2 centre{floors_.bmin[0] + (float(spot.x) + 0.5f) * floors_.cs,
                          floors_.bmin[2] + (float(spot.z) + 0.5f) * floors_.cs};
        const float reach = radius_ + widest_spare * floors_.cs;
        Box window = Box{raised(centre, bottom), raised(centre, top)}.grown({reach, 0, reach});
        // A tile depends on nothing beyond its surroundings.
        window.low.x = std::max(window.low.x, floors_.bmin[0]),
        window.high.x = std::min(window.high.x, floors_.bmax[0]);
        window.low.z = std::max(window.low.z, floors_.bmin[2]),
        window.high.z = std::min(window.high.z, floors_.bmax[2]);
        baker_.level->overlapping(window, blocks_bodies, near_);

        // Taking first the one whose box is nearest rules out most of the others.
        candidates_.clear(), walls_.clear(), further_.clear();
        for (int32_t index : near_)
            candidates_.push_back(
                {std::sqrt(squared_gap_to_box(baker_.level->triangle(index), centre)) - leeway * floors_.cs, index});
        if (candidates_.empty()) return {};
        std::iter_swap(candidates_.begin(), std::min_element(candidates_.begin(), candidates_.end()));

        Room room;
        Vec2 first;
        int32_t first_index = 0;  // Ties must not depend on the shape of the tree.
        for (const auto& [least_gap, index] : candidates_) {
            if (least_gap > room.nearest) {
                further_.emplace_back(least_gap, index);
            } else if (const auto wall = nearest_between(baker_.level->triangle(index), bottom, top, centre)) {
                const float gap = length(walls_.emplace_back(*wall - centre));
                if (gap < least_room_) return {gap, 0};
                if (std::pair(gap, index) < std::pair(room.nearest, first_index))
                    room.nearest = gap, first = walls_.back(), first_index = index;
            }
        }
        const auto is_behind = [&](Vec3 corner) {
            return dot(corner.flat() - centre, first) < -0.25f * square(room.nearest);
        };
        const auto narrow_to = [&](Vec2 wall) {
            if (dot(wall, first) < -opposite * length(wall) * room.nearest)
                room.width = std::min(room.width, distance(wall, first));
        };
        for (Vec2 wall : walls_) narrow_to(wall);
        for (const auto& [gap, index] : further_) {
            if (room.width < 2 * radius_) break;
            // By the law of cosines, the least width that it could leave.
            const float squared = square(gap) + square(room.nearest) + 2 * opposite * gap * room.nearest;
            if (squared > square(std::min(widest, room.width))) continue;
            if (const Triangle shape = baker_.level->triangle(index);
                is_behind(shape.a) || is_behind(shape.b) || is_behind(shape.c))
                if (const auto wall = nearest_between(shape, bottom, top, centre)) narrow_to(*wall - centre);
        }
        return room;
    }

    bool fits(const Room& room) const { return room.nearest >= least_room_ && room.width >= 2 * radius_; }

    const Baker& baker_;
    const VoxelSettings& voxels_;
    const float radius_, least_room_;
    const int lowest_ridge_;  // In half cells. A cell that voxels put nearer the edge has no room.
    const Solid& solid_;
    const rcCompactHeightfield& floors_;
    const FloorGraph& graph_;
    const Distances& to_edge_;
    std::vector<int32_t> near_;
    // Triangles, each after the least that its gap can be. Those that cannot be the nearest matter only on the other
    // side.
    std::vector<std::pair<float, int32_t>> candidates_, further_;
    std::vector<Vec2> walls_;  // From the cell's centre.
};

}  // namespace

void open_necks(const Baker& baker, const Solid& solid, const rcCompactHeightfield& floors, const FloorGraph& graph,
                const Distances& to_edge, std::vector<uint8_t>& kept) {
    Necks(baker, solid, floors, graph, to_edge).open(kept);
}

}  // namespace navai
