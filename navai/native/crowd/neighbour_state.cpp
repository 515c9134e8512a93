#include "crowd/neighbour_state.h"

#include "support/parallel.h"

namespace navai {

void NeighbourGrid::begin(size_t count, float cell_size, float least_radius) {
    for (bits_ = 4; size_t(1) << 2 * bits_ < count;) ++bits_;
    mask_ = (1u << bits_) - 1, scale_ = 1 / double(cell_size), least_radius_ = least_radius;
    sheets_.resize((count + sheet_length - 1) / sheet_length);
    for (band_shift_ = 2 * bits_; band_count() < std::min(sheets_.size() / 2, most_bands);) --band_shift_;
    starts_.resize((size_t(1) << 2 * bits_) + 1);
    entries_.resize(count + spare_entries);
}

void NeighbourGrid::add_sheet(size_t number, Draft& draft, const std::vector<NeighbourState>& agents) {
    Sheet& sheet = sheets_[number];
    const size_t first = number * sheet_length, count = std::min(sheet_length, agents.size() - first);
    const uint32_t shift = band_shift_;
    auto& [cells, ends] = draft;
    for (size_t band = 0; band <= band_count(); ++band)
        sheet.band_starts[band] = ends[band], ends[band + 1] += ends[band];
    for (size_t index = 0; index < count; ++index) {
        const NeighbourState& agent = agents[first + index];
        const uint32_t place = ends[cells[index] >> shift]++;
        sheet.entries[place] = {agent.point, agent.y, int32_t(first + index)}, sheet.cells[place] = cells[index];
    }
}

void NeighbourGrid::finish(int threads) {
    parallel_for(band_count(), 1, threads, [&](size_t band) { sort_band(band); });
    starts_.back() = 0;
    for (const Sheet& sheet : sheets_) starts_.back() += sheet.band_starts[band_count()];
}

void NeighbourGrid::sort_band(size_t band) {
    uint32_t *const starts = starts_.data(), *const first = starts + (band << band_shift_),
                    *const last = first + (size_t(1) << band_shift_);
    std::fill(first, last, 0);
    uint32_t end = 0;
    for (const Sheet& sheet : sheets_) {
        const uint32_t from = sheet.band_starts[band], to = sheet.band_starts[band + 1];
        end += from;
        for (uint32_t place = from; place < to; ++place) ++starts[sheet.cells[place]], prefetch(sheet.entries + place);
    }
    for (uint32_t* cell = first; cell != last; ++cell) *cell = end += *cell;
    for (auto sheet = sheets_.rbegin(); sheet != sheets_.rend(); ++sheet)
        for (uint32_t from = sheet->band_starts[band], place = sheet->band_starts[band + 1]; place-- > from;)
            entries_[--starts[sheet->cells[place]]] = sheet->entries[place];
}

size_t GoalTally::size_for(size_t agent_count) {
    size_t size = 1024;
    while (size < agent_count) size *= 2;
    return size;
}

void GoalTally::build(const std::vector<NeighbourState>& agents) {
    counts_.assign(size_for(agents.size()), {});
    for (const NeighbourState& agent : agents) add(vote_of(agent), 1);
}

}  // namespace navai
