// The nearest few of a set of agents.
#pragma once

#include <algorithm>

#include "crowd/body.h"
#include "support/box_tree.h"

namespace navai {

class Neighbourhood {
public:
    static constexpr size_t limit = 256;

    // The dead are left out.
    Neighbourhood(const Origin& origin, Bodies bodies, const int32_t* slots, size_t count) {
        std::vector<Box> boxes;
        for (const int32_t* slot = slots; slot != slots + count; ++slot) {
            if (!bodies[*slot].alive) continue;
            const Vec3 feet = origin.to_local(bodies[*slot].position);
            slots_.push_back(*slot), feet_.push_back(feet), boxes.push_back({feet, feet});
        }
        tree_ = BoxTree(boxes);
    }

    // Fills `found` with `most` slots, nearest first, and -1 where there are too few. `most` is from 1 to `limit`.
    void nearest(Vec3 feet, int32_t except, float radius, size_t most, int32_t* found) const {
        float ranges[limit], reach = std::nextafter(radius, infinity);
        size_t count = 0;
        std::fill_n(found, most, -1);
        tree_.search(
            reach, [&](const Box& box) { return length(box.gap_to(feet)); },
            [&](int32_t index) {
                if (slots_[index] == except) return;
                const float range = distance(feet, feet_[index]);
                size_t place = count < most ? count++ : most - 1;
                for (; place && ranges[place - 1] > range; --place)
                    ranges[place] = ranges[place - 1], found[place] = found[place - 1];
                ranges[place] = range, found[place] = slots_[index];
                if (count == most) reach = ranges[most - 1];
            });
    }

private:
    std::vector<int32_t> slots_;
    std::vector<Vec3> feet_;
    BoxTree tree_;
};

}  // namespace navai
