// All of an observer's tracks: the few that its `Memory` holds, and however many more it needs.
#pragma once

#include <vector>

#include "senses/memory.h"

namespace navai {

// By slot, the tracks that its memory has no room for, in order of `target_id`.
struct ExtraTracks {
    std::vector<std::vector<Track>> lists;

    // It must be called before threads share the lists.
    void cover(size_t slots) {
        if (lists.size() < slots) lists.resize(slots);
    }
};

class Tracks {
public:
    Tracks(Memory& memory, std::vector<Track>& extra) : memory_(memory), extra_(extra), ordered_(extra.size()) {}

    template <class Visit>
    void for_each(Visit visit) const {
        for (Track& track : memory_.tracks)
            if (track.target_id) visit(track);
        for (Track& track : extra_) visit(track);
    }

    // It may miss what has been added since `tidy`.
    Track* find(int32_t target_id) const {
        for (Track& track : memory_.tracks)
            if (track.target_id == target_id) return &track;
        Track *const first = extra_.data(), *const last = first + ordered_;
        Track* found = std::partition_point(first, last, [&](const Track& each) { return each.target_id < target_id; });
        return found != last && found->target_id == target_id ? found : nullptr;
    }

    // The reference lasts until the next `add` or `tidy`.
    Track& add(int32_t target, int32_t target_id) {
        for (Track& track : memory_.tracks)
            if (!track.target_id) return track = Track::of(target, target_id);
        return extra_.emplace_back(Track::of(target, target_id));
    }

    void drop_emptied() {
        const auto empty = [](const Track& track) { return !track.target_id; };
        extra_.erase(std::remove_if(extra_.begin(), extra_.end(), empty), extra_.end());
        ordered_ = extra_.size();
    }

    // Puts what has been added in order.
    void tidy() {
        if (ordered_ == extra_.size()) return;
        const auto by_id = [](const Track& a, const Track& b) { return a.target_id < b.target_id; };
        const auto added = extra_.begin() + ptrdiff_t(ordered_);
        std::sort(added, extra_.end(), by_id);
        std::inplace_merge(extra_.begin(), added, extra_.end(), by_id);
        ordered_ = extra_.size();
    }

    // The one that matters most, if there is any.
    const Track* best(double now) const {
        const Track* found = nullptr;
        for_each([&](const Track& track) {
            if (!found || track.matters_more_than(*found, now)) found = &track;
        });
        return found;
    }

private:
    Memory& memory_;
    std::vector<Track>& extra_;
    size_t ordered_;
};

}  // namespace navai
