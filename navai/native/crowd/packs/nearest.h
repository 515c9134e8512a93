// Finding an agent's nearest neighbours. Here the lanes hold the entries of the grid.
#pragma once

#include "crowd/packs/pack.h"

namespace navai::NAVAI_LANES {

class NearestSearch {
public:
    static constexpr int room = 24;
    static constexpr uint32_t longest = 256;  // Of a stretch. A pile of agents on one spot must not cost its square.
    static constexpr uint32_t usual_parts = 3, enough_parts = 16;

    // The search does not hold these arrays itself, so that the compiler can keep all that it does hold in registers.
    struct Candidates {
        int32_t gaps[room + 2 * width];  // The bits of squared distances, which have the same order.
        int32_t ties[room + 2 * width];  // Slots, mixed with its own so that ties differ from agent to agent.
        NeighbourGrid::Stretch parts[enough_parts + longest / width];  // A vector's worth of each is yet to be read.
    };

    NAVAI_INLINE NearestSearch(const StepContext& context, int32_t slot, float storey_gap, float range,
                               const NeighbourGrid& grid, Candidates& candidates)
        : entries_(grid.entries()),
          spans_(context.spans.empty() ? nullptr : context.spans.data()),
          point_(context.agents[size_t(slot)].point),
          y_(context.agents[size_t(slot)].y),
          slot_(slot),
          storey_gap_(storey_gap),
          limit_(range * range),
          gaps_(candidates.gaps),
          ties_(candidates.ties),
          parts_(candidates.parts) {}

    // Stretches are cut into parts that one loop reads, since a loop for each would end at a mispredicted branch.
    NAVAI_INLINE void add(NeighbourGrid::Stretch stretch) {
        uint32_t first = stretch.first, last = stretch.last;
        if (last - first > longest) first += uint32_t(slot_) % (last - first - longest), last = first + longest;
        const uint32_t count = (last - first + width - 1) / width;
        NeighbourGrid::Stretch* parts = parts_ + part_count_;
        for (uint32_t part = 0; part < usual_parts; ++part) parts[part] = {first + part * width, last};
        for (uint32_t part = usual_parts; part < count; ++part) parts[part] = {first + part * width, last};
        if ((part_count_ += count) >= enough_parts) scan();
    }

    NAVAI_INLINE int finish(float& range, int32_t* found) {
        scan(), keep_nearest();
        for (int index = 0; index < neighbour_limit; index += width) {
            const Mask used = lane_numbers() + index < count_;
            store_lanes(found + index, only(used, load_lanes(ties_ + index) ^ slot_));
        }
        if (count_ == neighbour_limit) range = std::sqrt(limit_);
        return count_;
    }

private:
    using Entry = NeighbourGrid::Entry;

    NAVAI_INLINE void scan() {
        for (uint32_t part = 0; part < part_count_; ++part) {
            const auto [first, last] = parts_[part];
            const Entry* entries = entries_ + first;
            Rows<Entry> entry;
            for (int lane = 0; lane < width; ++lane) entry.point(lane, entries[lane]);
            const Floats gap = length_squared(entry[&Entry::point] - Vec2s{point_.x, point_.z});
            const Ints tie = entry[&Entry::slot] ^ slot_;
            const Mask near = (gap <= limit_) & (tie != 0) & (lane_numbers() < last - first);
            unsigned met = bits_of(near & (abs(entry[&Entry::y] - y_) < storey_gap_));
            if (spans_) met = met_in_the_air(entries, bits_of(near), met);
            store_lanes(gaps_ + count_, compressed(as_bits(gap), met));
            store_lanes(ties_ + count_, compressed(tie, met));
            if ((count_ += set_bits.counts[met]) >= room) keep_nearest();
        }
        part_count_ = 0;
    }

    NAVAI_INLINE unsigned met_in_the_air(const Entry* entries, unsigned near, unsigned met) const {
        constexpr float margin = 0.08f;  // Less than a body leaves under a ceiling, which somebody may be standing on.
        const HeightRange& own = spans_[size_t(slot_)];
        for (int lane : BitsIn{near})
            if (const HeightRange& other = spans_[size_t(entries[lane].slot)]; own.flies || other.flies) {
                const bool meets = own.low < other.high + margin && other.low < own.high + margin;
                met = (met & ~(1u << lane)) | unsigned(meets) << lane;
            }
        return met;
    }

    // Ranking by counting has no branch to mispredict, which for so few beats a sort.
    NAVAI_INLINE void keep_nearest() {
        int32_t gaps[room + width], ties[room + width], places[room + width];
        for (int first = 0; first < neighbour_limit; first += width)
            store_lanes(gaps + first, 0), store_lanes(ties + first, 0);
        // The last vector is filled up with others that are infinitely far.
        store_lanes(gaps_ + count_, as_bits(Floats(infinity))), store_lanes(ties_ + count_, 0);
        for (int first = 0; first < count_; first += width) {
            const Ints gap = load_lanes(gaps_ + first), tie = load_lanes(ties_ + first);
            Ints place = 0;
            // Adding a mask takes one off a gap, and so puts it before an equal one.
            for (int others = 0; others < count_; others += width)
                for (int lane = 0; lane < width; ++lane)
                    place = place - as_bits(as_bits(Ints(ties_[others + lane]) < tie) + gaps_[others + lane] < gap);
            store_lanes(places + first, place);
        }
        for (int first = 0; first < count_; first += width)
            for (int lane = 0; lane < width; ++lane)
                gaps[places[first + lane]] = gaps_[first + lane], ties[places[first + lane]] = ties_[first + lane];
        std::memcpy(gaps_, gaps, sizeof(int32_t) * neighbour_limit);
        std::memcpy(ties_, ties, sizeof(int32_t) * neighbour_limit);
        if (count_ >= neighbour_limit) count_ = neighbour_limit, limit_ = read<float>(gaps + neighbour_limit - 1);
    }

    const Entry* entries_;
    const HeightRange* spans_;
    const Vec2 point_;
    const float y_;
    const int32_t slot_;
    const float storey_gap_;
    float limit_;
    int count_ = 0;
    int32_t *gaps_, *ties_;
    NeighbourGrid::Stretch* parts_;
    uint32_t part_count_ = 0;
};

inline int find_nearest(const StepContext& context, const NeighbourGrid& grid, int32_t slot, float storey_gap,
                        float& range, int32_t* found) {
    NearestSearch::Candidates candidates;
    NearestSearch search(context, slot, storey_gap, range, grid, candidates);
    const NeighbourGrid::Window window = grid.window(context.agents[size_t(slot)].point, range);
    for (uint32_t row = window.z; row != window.z + window.rows; ++row) {
        search.add(grid.stretch(window.x, row, window.columns));
        if (window.wrapped) search.add(grid.stretch(0, row, window.wrapped));
    }
    return search.finish(range, found);
}

}  // namespace navai::NAVAI_LANES
