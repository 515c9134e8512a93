// Hertel and Mehlhorn's method: each shared side goes if the polygon that results is convex. The longest are tried
// first.
#include "mesh/merging.h"

#include "support/disjoint_sets.h"

namespace navai {
namespace {

constexpr int32_t most_corners = 16;

// A side is known by the corner that it starts at.
class Merger {
public:
    Merger(const Tile& tile, const TileLayout& layout)
        : tile_(tile),
          tolerance_(layout.agent_height / 5000),
          sides_(tile.corners.size()),
          groups_(tile.polygons.size()) {
        for (int32_t polygon = 0; polygon < int32_t(tile.polygons.size()); ++polygon) {
            const int32_t first = tile.polygons[polygon].first_corner, count = tile.polygons[polygon].corner_count;
            corner_counts_.push_back(count);
            for (int32_t corner = 0; corner < count; ++corner)
                sides_[first + corner] = {polygon, first + (corner + count - 1) % count, first + (corner + 1) % count};
        }
        for (int32_t side = 0; side < int32_t(sides_.size()); ++side) {
            if (tile.across[side] < 0) continue;
            const TilePolygon& other = tile.polygons[tile.across[side]];
            for (int32_t twin = other.first_corner; twin < other.first_corner + other.corner_count; ++twin)
                if (tile.fans[twin] == tile.fans[sides_[side].next] && tile.fans[sides_[twin].next] == tile.fans[side])
                    sides_[side].twin = twin;
        }
    }

    void merge() {
        std::vector<std::pair<float, int32_t>> shared;
        for (int32_t side = 0; side < int32_t(sides_.size()); ++side)
            if (sides_[side].twin > side) shared.emplace_back(-distance(start(side), start(sides_[side].next)), side);
        std::sort(shared.begin(), shared.end());
        // Joining two polygons can put the sides that they share with a third in one line.
        for (bool changed = true; changed;) {
            changed = false;
            for (const auto& [length, side] : shared) changed |= !sides_[side].gone && remove(side);
        }
    }

    Tile result() {
        Tile merged;
        merged.x = tile_.x, merged.z = tile_.z, merged.vertices = tile_.vertices;
        std::vector<std::vector<int32_t>> members(tile_.polygons.size());
        std::vector<int32_t> first_sides(tile_.polygons.size(), -1);
        for (int32_t polygon = 0; polygon < int32_t(members.size()); ++polygon)
            members[groups_.leader_of(polygon)].push_back(polygon);
        for (int32_t side = int32_t(sides_.size()) - 1; side >= 0; --side)
            if (!sides_[side].gone) first_sides[group_of(side)] = side;
        for (int32_t leader = 0; leader < int32_t(members.size()); ++leader) {
            if (members[leader].empty()) continue;
            TilePolygon& polygon = merged.polygons.emplace_back(tile_.polygons[leader]);
            polygon.height = tile_.rough_height(leader, start(first_sides[leader]));
            polygon.first_corner = int32_t(merged.corners.size()), polygon.corner_count = corner_counts_[leader];
            for (int32_t count = 0, side = first_sides[leader]; count < polygon.corner_count; ++count)
                merged.corners.push_back(tile_.corners[side]), side = sides_[side].next;
            polygon.first_triangle = int32_t(merged.triangles.size());
            for (int32_t member : members[leader]) {
                const auto first = tile_.triangles.begin() + tile_.polygons[member].first_triangle;
                merged.triangles.insert(merged.triangles.end(), first, first + tile_.polygons[member].triangle_count);
            }
            polygon.triangle_count = int32_t(merged.triangles.size()) - polygon.first_triangle;
        }
        return merged;
    }

private:
    struct Side {
        int32_t polygon = 0, previous = 0, next = 0, twin = -1;
        bool gone = false;
    };

    Vec2 start(int32_t side) const { return tile_.vertices[tile_.corners[side]]; }
    int32_t group_of(int32_t side) { return groups_.leader_of(sides_[side].polygon); }

    // A group keeps the plane of its leader, which is its lowest polygon.
    bool are_alike(int32_t leader, int32_t other, int32_t other_side) const {
        const TilePolygon &a = tile_.polygons[leader], &b = tile_.polygons[other];
        if (a.area != b.area || a.doors != b.doors || !a.triangle_count != !b.triangle_count) return false;
        if (a.triangle_count) return true;
        for (int32_t count = 0, side = other_side; count < corner_counts_[other]; ++count, side = sides_[side].next)
            if (std::abs(tile_.rough_height(leader, start(side)) -
                         tile_.rough_height(sides_[side].polygon, start(side))) > tolerance_)
                return false;
        return true;
    }

    // Takes away a side, with any that the same two polygons share beside it. False if that cannot be done.
    bool remove(int32_t side) {
        if (group_of(side) > group_of(sides_[side].twin)) side = sides_[side].twin;
        const int32_t own = group_of(side), other = group_of(sides_[side].twin);
        if (own == other) return false;
        int32_t first = side, last = side, count = 1;
        for (; count < most_corners && sides_[sides_[first].previous].twin == sides_[sides_[first].twin].next; ++count)
            first = sides_[first].previous;
        for (; count < most_corners && sides_[sides_[last].next].twin == sides_[sides_[last].twin].previous; ++count)
            last = sides_[last].next;
        const int32_t corners = corner_counts_[own] + corner_counts_[other] - 2 * count;
        const std::pair<int32_t, int32_t> joints[] = {{sides_[first].previous, sides_[sides_[first].twin].next},
                                                      {sides_[sides_[last].twin].previous, sides_[last].next}};
        if (corners > most_corners || count >= std::min(corner_counts_[own], corner_counts_[other]) - 1) return false;
        for (const auto& [before, after] : joints) {
            const Vec2 a = start(before), b = start(after), c = start(sides_[after].next);
            if (orient(a, b, c) < 0 || (orient(a, b, c) == 0 && dot(b - a, c - b) <= 0)) return false;
        }
        if (!are_alike(own, other, sides_[side].twin)) return false;
        for (int32_t each = first; count > 0; --count, each = sides_[each].next)
            sides_[each].gone = sides_[sides_[each].twin].gone = true;
        for (const auto& [before, after] : joints) sides_[before].next = after, sides_[after].previous = before;
        groups_.join(own, other), corner_counts_[own] = corners;
        return true;
    }

    const Tile& tile_;
    const float tolerance_;  // In height.
    std::vector<Side> sides_;
    DisjointSets groups_;
    std::vector<int32_t> corner_counts_;  // By a group's leader.
};

}  // namespace

TilePointer with_merged_polygons(const Tile& tile, const TileLayout& layout) {
    Merger merger(tile, layout);
    merger.merge();
    auto merged = std::make_shared<Tile>(merger.result());
    merged->finish(layout);
    return merged;
}

}  // namespace navai
