#include "support/parallel.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace navai {
namespace {

// A step is several loops in quick succession, and waking a sleeping thread takes longer than some of them.
constexpr std::chrono::microseconds wait_before_sleep{1000};

thread_local std::chrono::steady_clock::duration time_shared{};

struct Job {
    size_t count, grain;
    const std::function<void(size_t, size_t)>& work;
    std::atomic<size_t> next{0};
    std::atomic<bool> failed{false};
    std::exception_ptr failure{};

    void run() {
        try {
            for (size_t begin; (begin = next.fetch_add(grain)) < count;) work(begin, std::min(begin + grain, count));
        } catch (...) {
            next = count;
            if (!failed.exchange(true)) failure = std::current_exception();
        }
    }
};

class Pool {
public:
    bool try_run(Job& job, int helpers) {
        if (in_use_.exchange(true)) return false;
        const auto started = std::chrono::steady_clock::now();
        {
            std::lock_guard lock(mutex_);
            hire(helpers);
            job_ = &job, wanted_ = helpers;
            ++posted_;
        }
        wake_.notify_all();
        job.run();
        {
            std::lock_guard lock(mutex_);
            job_ = nullptr;  // A helper that has not started by now is not waited for.
        }
        while (working_) std::this_thread::yield();
        time_shared += std::chrono::steady_clock::now() - started;
        in_use_ = false;
        return true;
    }

private:
    void hire(int helpers) {
        try {
            for (; hired_ < helpers; ++hired_) std::thread([this, rank = hired_] { serve(rank); }).detach();
        } catch (const std::system_error&) {
            // The system has no more threads to give; the ones that we have do the work.
        }
    }

    void serve(int rank) {
        for (uint64_t seen = 0;;) {
            std::unique_lock lock(mutex_);
            wake_.wait(lock, [&] { return posted_ != seen; });
            seen = posted_;
            Job* job = job_;
            if (!job || rank >= wanted_) continue;
            ++working_;
            lock.unlock();
            job->run();
            --working_;
            const auto until = std::chrono::steady_clock::now() + wait_before_sleep;
            while (posted_ == seen && std::chrono::steady_clock::now() < until) std::this_thread::yield();
        }
    }

    std::mutex mutex_;
    std::condition_variable wake_;
    std::atomic<bool> in_use_{false};
    std::atomic<uint64_t> posted_{0};
    std::atomic<int> working_{0};
    Job* job_ = nullptr;
    int hired_ = 0, wanted_ = 0;
};

// Never freed: its threads outlive static destructors. A forked child has none of them, so it gets a new pool.
Pool* pool = [] {
#ifndef _WIN32
    pthread_atfork(nullptr, nullptr, [] { pool = new Pool; });
#endif
    return new Pool;
}();

}  // namespace

void parallel_runs(size_t count, size_t grain, int threads, const std::function<void(size_t, size_t)>& work) {
    Job job{count, grain, work};
    const size_t runs = (count + grain - 1) / grain;
    const int helpers = int(std::min(runs, size_t(std::max(threads, 1)))) - 1;
    if (helpers < 1 || !pool->try_run(job, helpers)) job.run();
    if (job.failure) std::rethrow_exception(job.failure);
}

double seconds_in_shared_loops() { return std::chrono::duration<double>(time_shared).count(); }

}  // namespace navai
