// Loops spread over a shared pool of threads.
#pragma once

#include <cstddef>
#include <functional>

namespace navai {

// Calls `work(begin, end)` on runs of `grain` items until `count` are done, on up to `threads` threads, the
// caller's included. Rethrows what `work` throws. If the pool is in use, the caller does all the work itself.
void parallel_runs(size_t count, size_t grain, int threads, const std::function<void(size_t, size_t)>& work);

// The wall time that the calling thread has spent in loops that it shared with others. It is for benchmarks only.
double seconds_in_shared_loops();

template <class Work>
void parallel_for(size_t count, size_t grain, int threads, Work work) {
    parallel_runs(count, grain, threads, [&](size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index) work(index);
    });
}

}  // namespace navai
