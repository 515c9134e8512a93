// Union-find over indices. A set's leader is its lowest member.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace navai {

class DisjointSets {
public:
    explicit DisjointSets(size_t count) : leaders_(count) { std::iota(leaders_.begin(), leaders_.end(), 0); }

    int32_t leader_of(int32_t index) {
        while (leaders_[index] != index) index = leaders_[index] = leaders_[leaders_[index]];
        return index;
    }

    void join(int32_t a, int32_t b) {
        a = leader_of(a), b = leader_of(b);
        leaders_[std::max(a, b)] = std::min(a, b);
    }

private:
    std::vector<int32_t> leaders_;
};

}  // namespace navai
