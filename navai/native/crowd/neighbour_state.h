// Neighbour state: what agents know of each other during a step: a copy of how each stood at its start. Since every
// agent reads only these and writes only its own body, the order in which threads take them makes no difference.
#pragma once

#include <vector>

#include "crowd/body.h"
#include "support/random.h"

namespace navai {

struct alignas(64) NeighbourState {
    enum Kind : uint8_t { absent, resting, settled, moving, external };

    Vec2 point;
    float y = 0, radius = 0;
    Vec2 velocity, intent, heading;
    uint32_t rank = 0, authority = 0;
    uint32_t goal_key = 0;  // The same for agents with one goal; 0 for none.
    float blocked_for = 0;
    int32_t id = 0;
    Kind kind = absent;
    int8_t priority = 0;
    uint8_t oncoming = 0;
    uint8_t planning : 2, has_link_business : 1, is_queuing : 1, may_squeeze : 1, fixed : 1, presses_in : 1,
        stalled : 1;

    NeighbourState()
        : planning(0), has_link_business(0), is_queuing(0), may_squeeze(0), fixed(0), presses_in(0), stalled(0) {}
};

// The heights that a body takes up. These are kept only while somebody flies.
struct Span {
    float feet = 0, height = 0;
    float low = 0, high = 0;  // With those that it is rising or sinking to.
    bool flies = false;
};

inline uint32_t goal_key_from(uint64_t a, uint64_t b, uint64_t c) {
    return uint32_t(Random(a ^ (b << 21 | b >> 43) ^ (c << 42 | c >> 22)).next()) | 1u << 31;
}

inline uint32_t key_of_followers(int32_t leader_id) { return goal_key_from(uint64_t(leader_id), 1, 1); }

class NeighbourGrid {
public:
    // Of the agents whose radius is above `least_radius`.
    void build(const std::vector<NeighbourState>& agents, float cell_size, float least_radius = 0);

    // The nearest others within `range` and on the same storey, nearest first. Returns how many, and sets
    // `range` to the last one's distance if there were as many as fit. One that flies meets those whose `spans` its own
    // does.
    int find(int32_t slot, const NeighbourState& self, float storey_gap, const std::vector<Span>& spans, float& range,
             int32_t* found) const;

private:
    struct Entry {
        Vec2 point;
        float y;
        int32_t slot;
    };

    template <class Meets>
    int find_where(int32_t slot, const NeighbourState& self, float& range, int32_t* found, Meets meets) const;

    // The grid wraps round, so its size follows the number of agents and not the size of the level.
    uint32_t cell_of(float value) const { return uint32_t(int64_t(value * scale_ + 1e9)); }
    uint32_t index_of(uint32_t x, uint32_t z) const { return (z & mask_) << bits_ | (x & mask_); }

    double scale_ = 1;
    uint32_t bits_ = 0, mask_ = 0;
    std::vector<uint32_t> starts_, cells_;
    std::vector<Entry> entries_;
};

// How many agents share each goal. Goals that fall in one bucket are counted together, which does no harm.
class GoalTally {
public:
    struct Count {
        int32_t all = 0, settled = 0;
    };

    void build(const std::vector<NeighbourState>& agents);
    const Count& of(uint32_t goal_key) const { return counts_[goal_key & (counts_.size() - 1)]; }

private:
    std::vector<Count> counts_;
};

}  // namespace navai
