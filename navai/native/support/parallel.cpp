#include "support/parallel.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>

#include "support/shares.h"

#ifndef _WIN32
#include <pthread.h>
#endif

namespace navai {
namespace {

// A step is several loops in quick succession, and waking a sleeping thread takes longer than some of them.
constexpr std::chrono::microseconds wait_before_sleep{1000};

thread_local std::chrono::steady_clock::duration time_shared{};

struct Job {
    Shares& shares;
    const std::function<void(size_t, size_t)>& work;
    std::atomic<bool> failed{false};
    std::exception_ptr failure{};

    void run(size_t thread) {
        try {
            while (!failed) {
                const auto [begin, end] = shares.take(thread);
                if (begin == end) return;
                work(begin, end);
            }
        } catch (...) {
            if (!failed.exchange(true)) failure = std::current_exception();
        }
    }
};

// Helpers that are awake take no lock to join a job, so they never put each other to sleep.
class Pool {
public:
    bool try_run(Job& job, int helpers) {
        if (in_use_.exchange(true)) return false;
        const auto started = std::chrono::steady_clock::now();
        hire(helpers);
        wanted_ = helpers, job_ = &job, ++posted_;
        if (sleeping_) {
            {
                std::lock_guard lock(mutex_);
            }  // One that is falling asleep holds it until it can be woken.
            wake_.notify_all();
        }
        job.run(0);
        job_ = nullptr;  // A helper that has not started by now is not waited for.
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
        std::chrono::steady_clock::time_point awake_until;
        for (uint64_t seen = 0;;) {
            while (posted_ == seen && std::chrono::steady_clock::now() < awake_until) std::this_thread::yield();
            if (posted_ == seen) sleep_after(seen);
            seen = posted_;
            if (rank >= wanted_) continue;
            ++working_;  // Before it looks, so that the job that it finds is kept for it.
            if (Job* job = job_; job && rank < wanted_) job->run(size_t(rank) + 1);
            --working_;
            awake_until = std::chrono::steady_clock::now() + wait_before_sleep;
        }
    }

    void sleep_after(uint64_t seen) {
        std::unique_lock lock(mutex_);
        ++sleeping_;
        wake_.wait(lock, [&] { return posted_ != seen; });
        --sleeping_;
    }

    std::mutex mutex_;
    std::condition_variable wake_;
    std::atomic<bool> in_use_{false};
    std::atomic<uint64_t> posted_{0};
    std::atomic<int> wanted_{0}, working_{0}, sleeping_{0};
    std::atomic<Job*> job_{nullptr};
    int hired_ = 0;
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
    const size_t runs = (count + grain - 1) / grain;
    const int helpers = int(std::min(runs, size_t(std::max(threads, 1)))) - 1;
    Shares shares(count, grain, size_t(helpers + 1));
    Job job{shares, work};
    if (helpers < 1 || !pool->try_run(job, helpers)) job.run(0);
    if (job.failure) std::rethrow_exception(job.failure);
}

double seconds_in_shared_loops() { return std::chrono::duration<double>(time_shared).count(); }

}  // namespace navai
