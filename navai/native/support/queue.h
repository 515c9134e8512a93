// A priority queue of indices, least key first.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

namespace navai {

class Queue {
public:
    bool empty() const { return heap_.empty(); }
    void clear() { heap_.clear(); }

    float least_key() const {
        const auto bits = uint32_t(heap_[0] >> 32);
        float key;
        std::memcpy(&key, &bits, sizeof key);
        return key;
    }

    // Keys are never negative, so their bits sort as integers; the index breaks ties the same way every time.
    void push(float key, int32_t index) {
        uint32_t bits;
        std::memcpy(&bits, &key, sizeof bits);
        heap_.push_back(0);
        rise(heap_.size() - 1, uint64_t(bits) << 32 | uint32_t(index));
    }

    int32_t pop() {
        const uint64_t least = heap_[0], last = heap_.back();
        const size_t size = heap_.size() - 1;
        size_t hole = 0;
        for (size_t child = 1; child < size; child = 2 * hole + 1) {
            child += heap_[child + 1] < heap_[child];
            heap_[hole] = heap_[child];
            hole = child;
        }
        rise(hole, last);
        heap_.pop_back();
        return int32_t(uint32_t(least));
    }

private:
    void rise(size_t hole, uint64_t entry) {
        for (; hole > 0 && entry < heap_[(hole - 1) / 2]; hole = (hole - 1) / 2) heap_[hole] = heap_[(hole - 1) / 2];
        heap_[hole] = entry;
    }

    std::vector<uint64_t> heap_;
};

}  // namespace navai
