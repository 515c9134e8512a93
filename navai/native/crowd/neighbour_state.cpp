#include "crowd/neighbour_state.h"

#include <cstring>

namespace navai {

void NeighbourGrid::build(const std::vector<NeighbourState>& agents, float cell_size, float least_radius) {
    for (bits_ = 4; size_t(1) << 2 * bits_ < agents.size();) ++bits_;
    mask_ = (1u << bits_) - 1, scale_ = 1 / double(cell_size);
    const uint32_t nowhere = 1u << 2 * bits_;
    starts_.assign(nowhere + 2, 0);
    cells_.resize(agents.size()), entries_.resize(agents.size());
    for (size_t slot = 0; slot < agents.size(); ++slot) {
        const NeighbourState& agent = agents[slot];
        cells_[slot] = agent.kind == NeighbourState::absent || agent.radius <= least_radius
                           ? nowhere
                           : index_of(cell_of(agent.point.x), cell_of(agent.point.z));
        ++starts_[cells_[slot]];
    }
    for (size_t cell = 1; cell < starts_.size(); ++cell) starts_[cell] += starts_[cell - 1];
    for (size_t slot = agents.size(); slot--;)
        entries_[--starts_[cells_[slot]]] = {agents[slot].point, agents[slot].y, int32_t(slot)};
}

template <class Meets>
int NeighbourGrid::find_where(int32_t slot, const NeighbourState& self, float& range, int32_t* found,
                              Meets meets) const {
    constexpr int room = 64;
    constexpr uint32_t most_per_run = 256;  // A pile of agents on one spot must not cost its square.
    uint64_t keys[room + 1];
    int count = 0;
    float limit = square(range);
    const auto keep_nearest = [&] {
        std::nth_element(keys, keys + neighbour_limit - 1, keys + count);
        const auto bits = uint32_t(keys[neighbour_limit - 1] >> 32);
        std::memcpy(&limit, &bits, sizeof limit);
        count = neighbour_limit;
    };
    const auto scan = [&](uint32_t first, uint32_t last) {
        if (last - first > most_per_run)
            first += uint32_t(slot) % (last - first - most_per_run), last = first + most_per_run;
        for (const Entry* entry = entries_.data() + first; entry != entries_.data() + last; ++entry) {
            const float gap = length_squared(entry->point - self.point);
            uint32_t bits;
            std::memcpy(&bits, &gap, sizeof bits);
            keys[count] = uint64_t(bits) << 32 | uint32_t(entry->slot ^ slot);  // Ties differ from agent to agent.
            count += (gap <= limit) & meets(*entry) & (entry->slot != slot);
            if (count == room) keep_nearest();
        }
    };
    const uint32_t x = cell_of(self.point.x - range), columns = std::min(cell_of(self.point.x + range) - x, mask_) + 1;
    const uint32_t z = cell_of(self.point.z - range), rows = std::min(cell_of(self.point.z + range) - z, mask_) + 1;
    const uint32_t before_wrap = std::min(columns, mask_ + 1 - (x & mask_));
    for (uint32_t row = z; row != z + rows; ++row) {
        scan(starts_[index_of(x, row)], starts_[index_of(x, row) + before_wrap]);
        if (before_wrap < columns) scan(starts_[index_of(0, row)], starts_[index_of(0, row) + columns - before_wrap]);
    }
    // Ranking by counting has no branch to mispredict, which for so few beats a sort.
    if (count > 3 * neighbour_limit) keep_nearest();
    int32_t ranked[3 * neighbour_limit];
    for (int i = 0; i < count; ++i) {
        int place = 0;
        for (int j = 0; j < count; ++j) place += keys[j] < keys[i];
        ranked[place] = i;
    }
    count = std::min(count, neighbour_limit);
    for (int i = 0; i < count; ++i) found[i] = int32_t(uint32_t(keys[ranked[i]])) ^ slot;
    if (count == neighbour_limit) {
        const auto bits = uint32_t(keys[ranked[count - 1]] >> 32);
        std::memcpy(&limit, &bits, sizeof limit);
        range = std::sqrt(limit);
    }
    return count;
}

int NeighbourGrid::find(int32_t slot, const NeighbourState& self, float storey_gap, const std::vector<Span>& spans,
                        float& range, int32_t* found) const {
    const auto on_storey = [&](const Entry& entry) { return std::abs(entry.y - self.y) < storey_gap; };
    if (spans.empty()) return find_where(slot, self, range, found, on_storey);
    constexpr float margin = 0.08f;  // Less than a body leaves under a ceiling, which somebody may be standing on.
    return find_where(slot, self, range, found, [&, own = spans[slot]](const Entry& entry) {
        const Span& other = spans[entry.slot];
        return own.flies || other.flies ? own.low < other.high + margin && other.low < own.high + margin
                                        : on_storey(entry);
    });
}

void GoalTally::build(const std::vector<NeighbourState>& agents) {
    size_t size = 1024;
    while (size < agents.size()) size *= 2;
    counts_.assign(size, {});
    for (const NeighbourState& agent : agents) {
        if (!agent.goal_key) continue;
        Count& count = counts_[agent.goal_key & (size - 1)];
        ++count.all, count.settled += agent.kind == NeighbourState::settled;
    }
}

}  // namespace navai
