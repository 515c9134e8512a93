// A small random stream (SplitMix64). Keyed by what it is for, it needs no shared state, so threads cannot reorder it.
#pragma once

#include <cstdint>

namespace navai {

class Random {
public:
    explicit Random(uint64_t seed, uint64_t key = 0, uint64_t subkey = 0) : state_(seed) {
        state_ = next() ^ key;
        state_ = next() ^ subkey;
    }

    uint64_t next() {
        uint64_t bits = state_ += 0x9e3779b97f4a7c15u;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
        return bits ^ (bits >> 31);
    }

    double precise_fraction() { return double(next() >> 11) * 0x1p-53; }  // In [0, 1).
    float fraction() { return float(next() >> 40) * 0x1p-24f; }

private:
    uint64_t state_;
};

}  // namespace navai
