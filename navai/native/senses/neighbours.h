// The nearest few of a set of agents.
#pragma once

#include <algorithm>

#include "crowd/body.h"
#include "support/box_tree.h"

namespace navai {

// The nearest of those that it is offered, in order. Of two that are equally near, the lower slot comes first.
class NearestFew {
public:
    static constexpr size_t limit = 256;

    // It fills `found` with `most` slots, and -1 where there are too few. `most` is from 1 to `limit`.
    NearestFew(float radius, size_t most, int32_t* found)
        : reach(std::nextafter(radius, infinity)), most_(most), found_(found) {
        std::fill_n(found, most, -1);
    }

    void offer(int32_t slot, float range) {
        const auto beats = [&](size_t place) {
            return range < ranges_[place] || (range == ranges_[place] && slot < found_[place]);
        };
        if (!(range < reach) || (count_ == most_ && !beats(most_ - 1))) return;
        size_t place = count_ < most_ ? count_++ : most_ - 1;
        for (; place && beats(place - 1); --place)
            ranges_[place] = ranges_[place - 1], found_[place] = found_[place - 1];
        ranges_[place] = range, found_[place] = slot;
        // Once it is full of agents on the very spot, any will do. Otherwise each of a heap would visit all the rest.
        if (count_ == most_) reach = ranges_[most_ - 1] > 0 ? std::nextafter(ranges_[most_ - 1], infinity) : 0;
    }

    float reach;  // Only what is nearer than this can still get in.

private:
    size_t most_, count_ = 0;
    int32_t* found_;
    float ranges_[limit];
};

// Some agents: those listed or, with no list, the first `count`.
struct Among {
    const int32_t* slots;
    size_t count;

    int32_t operator[](size_t index) const { return slots ? slots[index] : int32_t(index); }
};

// For a few askers, one pass each costs far less than making a `Neighbourhood`.
inline void offer_all(const Origin& origin, Bodies bodies, Among among, int32_t asker, NearestFew& nearest) {
    const Vec3 feet = origin.to_local(bodies[asker].position);
    for (size_t index = 0; index < among.count; ++index) {
        const int32_t slot = among[index];
        if (bodies[slot].alive && slot != asker)
            nearest.offer(slot, distance(feet, origin.to_local(bodies[slot].position)));
    }
}

class Neighbourhood {
public:
    // The dead are left out.
    Neighbourhood(const Origin& origin, Bodies bodies, Among among) {
        std::vector<Box> boxes;
        for (size_t index = 0; index < among.count; ++index) {
            const int32_t slot = among[index];
            if (!bodies[slot].alive) continue;
            const Vec3 feet = origin.to_local(bodies[slot].position);
            slots_.push_back(slot), feet_.push_back(feet), boxes.push_back({feet, feet});
        }
        tree_ = BoxTree(boxes);
    }

    void offer_near(Vec3 feet, int32_t asker, NearestFew& nearest) const {
        tree_.search(
            nearest.reach, [&](const Box& box) { return length(box.gap_to(feet)); },
            [&](int32_t index) {
                if (slots_[index] != asker) nearest.offer(slots_[index], distance(feet, feet_[index]));
            });
    }

private:
    std::vector<int32_t> slots_;
    std::vector<Vec3> feet_;
    BoxTree tree_;
};

}  // namespace navai
