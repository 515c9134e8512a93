// Recast's floor cells as a graph, and distances over it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

struct rcCompactHeightfield;

namespace navai {

// In half cells, for each floor cell. A step along an axis is 2, a diagonal one is 3, and the most is `far_away`.
using Distances = std::vector<uint8_t>;
constexpr uint8_t far_away = 255;

class FloorGraph {
public:
    explicit FloorGraph(const rcCompactHeightfield& floors);

    // The number of cells. It also stands for "no cell", which has no neighbours and is far from everything.
    const int32_t none;

    // The directions are Recast's: -x, +z, +x, -z.
    int32_t beside(int32_t cell, int direction) const { return neighbours_[cell][direction]; }

    // To the nearest cell for which `is_source` holds, exactly as Recast's erosion measures it.
    template <class IsSource>
    Distances distances_from(IsSource is_source) const {
        Distances distances(size_t(none) + 1, far_away);
        for (int32_t cell = 0; cell < none; ++cell) distances[cell] = is_source(cell) ? 0 : far_away;
        spread(distances);
        return distances;
    }

    // To the nearest cell that has no area, or lacks a neighbour with one.
    Distances distances_to_edge(const uint8_t* areas) const;

private:
    void spread(Distances& distances) const;

    std::vector<std::array<int32_t, 4>> neighbours_;
};

}  // namespace navai
