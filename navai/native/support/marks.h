// A set of indices that empties in constant time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace navai {

class Marks {
public:
    void reset(size_t size) {
        if (stamps_.size() < size) stamps_.resize(size, 0);
        if (++stamp_ == 0) std::fill(stamps_.begin(), stamps_.end(), 0), stamp_ = 1;
    }

    bool has(size_t index) const { return stamps_[index] == stamp_; }

    // False if it was there already.
    bool add(size_t index) {
        const bool fresh = !has(index);
        stamps_[index] = stamp_;
        return fresh;
    }

private:
    std::vector<uint32_t> stamps_;
    uint32_t stamp_ = 0;
};

}  // namespace navai
