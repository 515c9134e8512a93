// Neighbour state: what agents know of each other during a step: a copy of how each stood at its start. Since every
// agent reads only these and writes only its own body, the order in which threads take them makes no difference.
#pragma once

#include <vector>

#include "crowd/body.h"
#include "support/random.h"

namespace navai {

// Right of way. The high bits say whose claim it is; the low ones count down as it passes from agent to agent, so
// that it dies away. The upper half of that count is for those going the claimant's way, the lower for those pushed.
constexpr uint32_t hop_mask = 63, pushed_hops = 32;
constexpr uint32_t external_authority = ~0u;

struct alignas(64) NeighbourState {
    enum Kind : uint8_t { absent, resting, settled, moving, external };
    enum Trait : uint8_t { urgent = 1, may_squeeze = 2, fixed = 4, presses_in = 8, stalled = 16 };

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
    uint8_t traits = 0;

    bool has(Trait trait) const { return traits & trait; }
};

// The heights that a body takes up. These are kept only while somebody flies.
struct HeightRange {
    float feet = 0, height = 0;
    float low = 0, high = 0;  // With those that it is rising or sinking to.
    bool flies = false;
};

inline uint32_t goal_key_from(uint64_t a, uint64_t b, uint64_t c) {
    return uint32_t(Random(a ^ (b << 21 | b >> 43) ^ (c << 42 | c >> 22)).next()) | 1u << 31;
}

inline uint32_t key_of_followers(int32_t leader_id) { return goal_key_from(uint64_t(leader_id), 1, 1); }

// How far off a body may have neighbours, and how far it will look for them this time.
inline float widest_search(const Body& body) {
    constexpr float look_ahead = 1.5f;  // Seconds of walking.
    return 5 * body.radius + look_ahead * (body.under_way() ? body.max_speed : 0.5f);
}
inline float search_range(const Body& body) { return std::min(body.search_range, widest_search(body)); }

// Agents by cell, and within a cell by slot. So that threads can share the sorting, each sheet of slots is first sorted
// into bands of cells, and then each band gathers its own from every sheet.
class NeighbourGrid {
public:
    static constexpr size_t sheet_length = 1024, most_bands = 32;

    struct Entry {
        Vec2 point;
        float y;
        int32_t slot;
    };

    // Cells from `x` and `z` on. Each row has `wrapped` more at the grid's other side.
    struct Window {
        uint32_t x, z, columns, wrapped, rows;
    };

    struct Stretch {
        uint32_t first, last;
    };

    // Where the agents of one sheet will go.
    struct Draft {
        uint32_t cells[sheet_length], ends[most_bands + 2] = {};
    };

    // It is built by these four in turn, of the agents whose radius is above `least_radius`.
    void begin(size_t count, float cell_size, float least_radius = 0);
    void note(Draft& draft, size_t slot, const NeighbourState& agent) const {
        const size_t index = slot % sheet_length;
        const Sheet& sheet = sheets_[slot / sheet_length];
        prefetch(sheet.entries + index), prefetch(sheet.cells + index);
        const uint32_t nowhere = 1u << 2 * bits_;
        const uint32_t cell = agent.kind == NeighbourState::absent || agent.radius <= least_radius_
                                  ? nowhere
                                  : index_of(cell_of(agent.point.x), cell_of(agent.point.z));
        ++draft.ends[(cell >> band_shift_) + 1], draft.cells[index] = cell;
    }
    void add_sheet(size_t number, Draft& draft, const std::vector<NeighbourState>& agents);
    void finish(int threads);

    Window window(Vec2 point, float range) const {
        const uint32_t x = cell_of(point.x - range), columns = std::min(cell_of(point.x + range) - x, mask_) + 1;
        const uint32_t z = cell_of(point.z - range), rows = std::min(cell_of(point.z + range) - z, mask_) + 1;
        const uint32_t before_wrap = std::min(columns, mask_ + 1 - (x & mask_));
        return {x, z, before_wrap, columns - before_wrap, rows};
    }

    // The entries of some cells in one row. A vector's worth may be read from anywhere up to its end.
    Stretch stretch(uint32_t x, uint32_t z, uint32_t columns) const {
        return {starts_[index_of(x, z)], starts_[index_of(x, z) + columns]};
    }
    const Entry* entries() const { return entries_.data(); }

    void fetch_starts(const Window& cells) const {
        for (uint32_t row = 0; row < usual_rows; ++row) prefetch(start_of(cells, row));
    }
    void fetch_entries(const Window& cells) const {
        for (uint32_t row = 0; row < usual_rows; ++row) {
            const Entry* first = entries() + *start_of(cells, row);
            prefetch(first), prefetch(first + 4), prefetch(first + 7);
        }
    }

private:
    static constexpr size_t spare_entries = 8, usual_rows = 4;

    struct Sheet {
        uint32_t band_starts[most_bands + 1], cells[sheet_length];
        Entry entries[sheet_length];
    };

    const uint32_t* start_of(const Window& cells, uint32_t row) const {
        return &starts_[index_of(cells.x, cells.z + std::min(row, cells.rows - 1))];
    }
    void sort_band(size_t band);
    size_t band_count() const { return size_t(1) << (2 * bits_ - band_shift_); }

    // The grid wraps round, so its size follows the number of agents and not the size of the level.
    uint32_t cell_of(float value) const { return uint32_t(int64_t(value * scale_ + 1e9)); }
    uint32_t index_of(uint32_t x, uint32_t z) const { return (z & mask_) << bits_ | (x & mask_); }

    double scale_ = 1;
    float least_radius_ = 0;
    uint32_t bits_ = 0, mask_ = 0, band_shift_ = 0;
    std::vector<Sheet> sheets_;
    std::vector<uint32_t> starts_;
    std::vector<Entry> entries_;
};

// How many agents share each goal. Goals that fall in one bucket are counted together, which does no harm.
class GoalTally {
public:
    struct Count {
        int32_t all = 0, settled = 0;
    };

    using Vote = uint64_t;  // A goal's key, and above it whether the agent has settled.
    struct Change {
        Vote before, now;
    };

    static Vote vote_of(const NeighbourState& agent) {
        return agent.goal_key | Vote(agent.kind == NeighbourState::settled) << 32;
    }

    bool suits(size_t agent_count) const { return counts_.size() == size_for(agent_count); }
    void build(const std::vector<NeighbourState>& agents);
    void apply(Change change) { add(change.before, -1), add(change.now, 1); }
    const Count& of(uint32_t goal_key) const { return counts_[goal_key & (counts_.size() - 1)]; }

private:
    static size_t size_for(size_t agent_count);

    void add(Vote vote, int32_t weight) {
        if (!uint32_t(vote)) return;
        Count& count = counts_[vote & (counts_.size() - 1)];
        count.all += weight, count.settled += weight * int32_t(vote >> 32);
    }

    std::vector<Count> counts_;
};

}  // namespace navai
