// Which cells of a coarse grid some boxes cover, seen from above. It spares most bodies a search of their tree.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "support/geometry.h"

namespace navai {

class Footprints {
public:
    explicit Footprints(const std::vector<Box>& boxes) {
        for (const Box& box : boxes) bounds_.add(box.low), bounds_.add(box.high);
        const Vec3 size = bounds_.high - bounds_.low;
        per_metre_ = cells / std::max({size.x, size.z, 1e-3f});
        for (const Box& box : boxes)
            for (int at = row(box.low.z); at <= row(box.high.z); ++at) rows_[at] |= columns(box);
    }

    bool may_touch(const Box& box) const {
        if (box.high.x < bounds_.low.x || box.low.x > bounds_.high.x) return false;
        if (box.high.z < bounds_.low.z || box.low.z > bounds_.high.z) return false;
        uint64_t covered = 0;
        for (int at = row(box.low.z), last = row(box.high.z); at <= last; ++at) covered |= rows_[at];
        return covered & columns(box);
    }

private:
    static constexpr int cells = 64;

    int cell(float metres) const { return int(clamp(metres * per_metre_, 0, cells - 1)); }
    int row(float z) const { return cell(z - bounds_.low.z); }
    uint64_t columns(const Box& box) const {
        constexpr uint64_t all = ~uint64_t{0};
        return (all << cell(box.low.x - bounds_.low.x)) & (all >> (cells - 1 - cell(box.high.x - bounds_.low.x)));
    }

    Box bounds_;
    float per_metre_ = 1;
    std::array<uint64_t, cells> rows_{};
};

}  // namespace navai
