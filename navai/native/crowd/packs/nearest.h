// Finding an agent's nearest neighbours. Here the lanes hold the entries of the grid.
#pragma once

#include "crowd/packs/vectors.h"

namespace navai::NAVAI_LANES {

class NearestSearch {
public:
    static constexpr int room = 24;

    // The search does not hold these arrays itself, so that the compiler can keep all that it does hold in registers.
    struct Candidates {
        int32_t gaps[room + width];  // The bits of squared distances, which have the same order.
        int32_t ties[room + width];  // Slots, mixed with its own so that ties differ from agent to agent.
    };

    NAVAI_INLINE NearestSearch(const StepContext& context, int32_t slot, float storey_gap, float range,
                               Candidates& candidates)
        : spans_(context.spans.empty() ? nullptr : context.spans.data()),
          point_(context.agents[size_t(slot)].point),
          y_(context.agents[size_t(slot)].y),
          slot_(slot),
          storey_gap_(storey_gap),
          limit_(range * range),
          gaps_(candidates.gaps),
          ties_(candidates.ties) {}

    NAVAI_INLINE void scan(const NeighbourGrid& grid, NeighbourGrid::Stretch stretch) {
        constexpr uint32_t longest = 256;  // A pile of agents on one spot must not cost its square.
        uint32_t first = stretch.first, last = stretch.last;
        if (last - first > longest) first += uint32_t(slot_) % (last - first - longest), last = first + longest;
        const NeighbourGrid::Entry* entries = grid.entries();
        do {
            Vec2s point;
            Floats y, slot_bits;
            load_quads(entries + first, point.x, point.z, y, slot_bits);
            const Floats gap = length_squared(point - Vec2s{point_.x, point_.z});
            const Ints tie = as_bits(slot_bits) ^ slot_;
            const unsigned near = bits_of((gap <= limit_) & (tie != 0) & (lane_numbers() < last - first));
            unsigned met = near & bits_of(abs(y - y_) < storey_gap_);
            if (spans_) met = met_in_the_air(entries + first, near, met);
            store_lanes(gaps_ + count_, compressed(as_bits(gap), met));
            store_lanes(ties_ + count_, compressed(tie, met));
            if ((count_ += set_bits.counts[met]) >= room) keep_nearest();
        } while ((first += width) < last);
    }

    NAVAI_INLINE int finish(float& range, int32_t* found) {
        keep_nearest();
        for (int index = 0; index < neighbour_limit; index += width) {
            const Mask used = lane_numbers() + index < count_;
            store_lanes(found + index, only(used, load_lanes(ties_ + index) ^ slot_));
        }
        if (count_ == neighbour_limit) range = std::sqrt(limit_);
        return count_;
    }

private:
    NAVAI_INLINE unsigned met_in_the_air(const NeighbourGrid::Entry* entries, unsigned near, unsigned met) const {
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
        constexpr int parts = neighbour_limit / width;
        int32_t gaps[room + width], ties[room + width];
        for (int part = 0; part < parts; ++part)
            store_lanes(gaps + part * width, 0), store_lanes(ties + part * width, 0);
        int32_t places[room + width];
        for (int first = 0; first < count_; first += width) {
            const Ints gap = load_lanes(gaps_ + first), tie = load_lanes(ties_ + first);
            Ints place = 0;
            // Adding a mask takes one off a gap, and so puts it before an equal one.
            for (int other = 0; other < count_; ++other)
                place = place - as_bits(as_bits(Ints(ties_[other]) < tie) + gaps_[other] < gap);
            store_lanes(places + first, place);
        }
        for (int index = 0; index < count_; ++index)
            gaps[places[index]] = gaps_[index], ties[places[index]] = ties_[index];
        std::memcpy(gaps_, gaps, sizeof(int32_t) * neighbour_limit);
        std::memcpy(ties_, ties, sizeof(int32_t) * neighbour_limit);
        if (count_ >= neighbour_limit) count_ = neighbour_limit, limit_ = read<float>(gaps + neighbour_limit - 1);
    }

    const HeightRange* spans_;
    const Vec2 point_;
    const float y_;
    const int32_t slot_;
    const float storey_gap_;
    float limit_;
    int count_ = 0;
    int32_t *gaps_, *ties_;
};

inline int find_nearest(const StepContext& context, const NeighbourGrid& grid, int32_t slot, float storey_gap,
                        float& range, int32_t* found) {
    NearestSearch::Candidates candidates;
    NearestSearch search(context, slot, storey_gap, range, candidates);
    const NeighbourGrid::Window window = grid.window(context.agents[size_t(slot)].point, range);
    for (uint32_t row = window.z; row != window.z + window.rows; ++row) {
        search.scan(grid, grid.stretch(window.x, row, window.columns));
        if (window.wrapped) search.scan(grid, grid.stretch(0, row, window.wrapped));
    }
    return search.finish(range, found);
}

}  // namespace navai::NAVAI_LANES
