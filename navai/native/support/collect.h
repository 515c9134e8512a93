// A parallel loop whose passes add to one list.
#pragma once

#include <vector>

#include "support/parallel.h"

namespace navai {

// Calls `work(index, list)` for each index, and returns all that it has added, in order of index.
template <class Item, class Work>
std::vector<Item> parallel_collect(size_t count, size_t grain, int threads, Work work) {
    std::vector<Item> all;
    if (count <= grain || threads <= 1) {
        for (size_t index = 0; index < count; ++index) work(index, all);
        return all;
    }
    std::vector<std::vector<Item>> parts((count + grain - 1) / grain);
    parallel_runs(count, grain, threads, [&](size_t begin, size_t end) {
        std::vector<Item> own;  // Neighbours in `parts` share a cache line.
        for (size_t index = begin; index < end; ++index) work(index, own);
        parts[begin / grain] = std::move(own);
    });
    size_t size = 0;
    for (const auto& part : parts) size += part.size();
    all.reserve(size);
    for (const auto& part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
}

}  // namespace navai
