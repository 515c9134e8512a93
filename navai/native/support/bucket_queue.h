// A bucket queue of indices. Keys within a thousandth of each other count as equal, and come out latest first.
// In return, pushing and popping take constant time and hardly branch.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace navai {

class BucketQueue {
public:
    bool empty() const { return size_ == 0; }

    void clear() {
        if (lowest_ <= highest_) std::fill(filled_.begin() + lowest_, filled_.begin() + highest_ + 1, 0);
        lowest_ = word_count, highest_ = 0, size_ = 0;
        later_.clear();
    }

    // The indices are 0, 1, 2 and so on, in the order of pushing. A key is never negative.
    void push(float key) {
        int32_t bits;
        std::memcpy(&bits, &key, sizeof bits);
        const int32_t bucket = std::clamp((bits >> dropped_bits) - first_bucket, 0, bucket_count - 1),
                      word = bucket / 64;
        const uint64_t bit = uint64_t(1) << bucket % 64;
        const int32_t old = heads_[bucket], index = int32_t(later_.size());
        later_.emplace_back() = filled_[word] & bit ? old : -1;
        heads_[bucket] = index, filled_[word] |= bit;
        lowest_ = std::min(lowest_, word), highest_ = std::max(highest_, word), ++size_;
    }

    struct Entry {
        int32_t index;
        float floor;  // No key that is left is lower.
    };

    Entry pop() {
        while (!filled_[lowest_]) ++lowest_;
        const int place = lowest_bit(filled_[lowest_]);
        const int32_t bucket = lowest_ * 64 + place, index = heads_[bucket];
        heads_[bucket] = later_[index], --size_;
        filled_[lowest_] ^= uint64_t(later_[index] < 0) << place;
        const int32_t bits = bucket ? (bucket + first_bucket) << dropped_bits : 0;
        float floor;
        std::memcpy(&floor, &bits, sizeof floor);
        return {index, floor};
    }

private:
    // A bucket is a float's exponent and the top of its mantissa, for keys from 2^-8 to 2^24.
    static constexpr int dropped_bits = 13;
    static constexpr int32_t per_octave = 1 << (23 - dropped_bits);
    static constexpr int32_t first_bucket = (127 - 8) * per_octave, bucket_count = 32 * per_octave;
    static constexpr int32_t word_count = bucket_count / 64;

    static int lowest_bit(uint64_t word) {
#ifdef _MSC_VER
        unsigned long place;
        _BitScanForward64(&place, word);
        return int(place);
#else
        return __builtin_ctzll(word);
#endif
    }

    std::vector<int32_t> heads_ = std::vector<int32_t>(bucket_count), later_;
    std::vector<uint64_t> filled_ = std::vector<uint64_t>(word_count);
    int32_t lowest_ = word_count, highest_ = 0, size_ = 0;
};

}  // namespace navai
