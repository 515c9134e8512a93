// Runs of items, dealt out to threads. Each begins with a share of its own and then helps with the others', so loop
// after loop over the same items finds most of them in the cache that it left them in.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <utility>

namespace navai {

class Shares {
public:
    Shares(size_t count, size_t grain, size_t threads)
        : grain_(grain), share_count_(std::clamp<size_t>(threads, 1, most_shares)) {
        const size_t runs = (count + grain - 1) / grain;
        const auto start_of = [&](size_t share) { return std::min(runs * share / share_count_ * grain, count); };
        for (size_t share = 0; share < share_count_; ++share) {
            shares_[share].next.store(start_of(share), std::memory_order_relaxed);
            shares_[share].end = start_of(share + 1);
        }
    }

    // The bounds of a thread's next run. They are equal when none is left.
    std::pair<size_t, size_t> take(size_t thread) {
        for (size_t turn = 0; turn < share_count_; ++turn) {
            Share& share = shares_[(thread + turn) % share_count_];
            if (share.next >= share.end) continue;
            if (const size_t begin = share.next.fetch_add(grain_); begin < share.end)
                return {begin, std::min(begin + grain_, share.end)};
        }
        return {0, 0};
    }

    // Whether a thread's own share holds more than one run.
    bool has_plenty(size_t thread) const {
        const Share& share = shares_[thread % share_count_];
        return share.next + grain_ < share.end;
    }

private:
    static constexpr size_t most_shares = 32;

    struct Share {
        std::atomic<size_t> next;
        size_t end;
        char gap[64];  // It keeps the next share off this one's cache line.
    };

    const size_t grain_, share_count_;
    Share shares_[most_shares];
};

}  // namespace navai
