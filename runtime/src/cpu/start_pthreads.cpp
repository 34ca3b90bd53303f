// A persistent pool of threads.
#include <weft/detail/cpu/event_count.hpp>

#include "cpu/machine.hpp"
#include "cpu/pthreads_placement.hpp"
#include "cpu/stack.hpp"
#include "cpu/starter.hpp"

#include <weft/error.hpp>

#include <atomic>
#include <cstdlib>
#include <memory>
#include <pthread.h>
#include <system_error>
#include <vector>

namespace weft::detail::cpu {
namespace {

/// Worker threads, which serve one launching thread at a time.
class ThreadPool {
public:
  enum class State { idle, busy, busy_and_may_block };

  explicit ThreadPool(bool may_pin) : placement_(may_pin) {}

  /// Takes the pool if it is idle. Returns the state that it was in.
  State try_acquire(bool may_block) {
    State state = state_.load(std::memory_order_relaxed);
    if (state == State::idle)
      state_.compare_exchange_strong(state, may_block ? State::busy_and_may_block : State::busy,
                                     std::memory_order_acquire, std::memory_order_relaxed);
    return state;
  }

  void release() { state_.store(State::idle, std::memory_order_release); }

  void run(const Job &job, Outcome &outcome) {
    while (static_cast<int>(workers_.size()) < job.threads - 1)
      add_worker(job);
    placement_.avoid_this_thread();
    set_oversubscribed(job.threads > cpu_share().count);
    dispatch_.task = Task::of(job, outcome);
    const std::uint64_t command = send_command(job.threads);
    run_share(dispatch_.task, 0, job.threads);
    // The others are done at about the same time. Asking for all lines overlaps their transfers.
    workers_[job.threads - 2]->done.wait_for(command);
    for (int w = 0; w < job.threads - 2; ++w)
      __builtin_prefetch(&workers_[w]->done);
    for (int w = 0; w < job.threads - 2; ++w)
      workers_[w]->done.wait_for(command);
  }

  /// Ends all the threads. A later job starts new ones.
  void shut_down() {
    send_command(0);
    for (const auto &worker : workers_)
      pthread_join(worker->thread, nullptr);
    workers_.clear();
    placement_.clear();
  }

  /// After a fork: the threads exist only in the parent.
  void forget_threads() {
    workers_.clear();
    placement_.clear();
    dispatch_ = {};
    release();
  }

  /// The pool that serves when this one is held by a job that may block.
  ThreadPool &next() {
    ThreadPool *pool = next_if_any();
    if (pool != nullptr)
      return *pool;
    auto fresh = std::make_unique<ThreadPool>(false);
    return next_.compare_exchange_strong(pool, fresh.get()) ? *fresh.release() : *pool;
  }

  [[nodiscard]] ThreadPool *next_if_any() const { return next_.load(); }

private:
  /// A command is a serial number above the job's thread count; a count of 0 ends the threads. A
  /// worker that is not needed learns so without reading the job, which may already be changing.
  static constexpr std::uint64_t command_unit = std::uint64_t{2} * max_threads;

  struct alignas(cache_line_pair) Dispatch {
    EventCount commands;
    Task task;
  };

  struct PoolThread {
    ThreadPool *pool;
    int index;
    std::uint64_t last_command;
    pthread_t thread{};
    alignas(cache_line_pair) EventCount done{};
  };

  std::uint64_t send_command(int threads) {
    last_command_ = ((last_command_ / command_unit + 1) * command_unit) + threads;
    dispatch_.commands.raise_to(last_command_);
    return last_command_;
  }

  static void *serve(void *argument) {
    PoolThread &self = *static_cast<PoolThread *>(argument);
    Dispatch &dispatch = self.pool->dispatch_;
    const int index = self.index;
    for (std::uint64_t command = self.last_command;;) {
      command = dispatch.commands.wait_for(command + 1);
      const int threads = static_cast<int>(command % command_unit);
      if (threads == 0)
        return nullptr;
      if (index < threads) {
        run_share(dispatch.task, index, threads);
        self.done.raise_to(command);
      }
    }
  }

  void add_worker(const Job &job) {
    const int index = static_cast<int>(workers_.size()) + 1;
    workers_.push_back(std::make_unique<PoolThread>(PoolThread{this, index, last_command_}));
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes());
    PoolThread &worker = *workers_.back();
    const int error = pthread_create(&worker.thread, &attributes, serve, &worker);
    pthread_attr_destroy(&attributes);
    if (error == 0)
      return placement_.add(worker.thread);
    workers_.pop_back();
    fail(*job.site, "cannot start thread %d of %d: %s; set WEFT_NUM_THREADS lower", index + 1,
         job.threads, std::generic_category().message(error).c_str());
  }

  Dispatch dispatch_{};
  alignas(cache_line_pair) std::atomic<State> state_{State::idle};
  std::atomic<ThreadPool *> next_{nullptr};
  std::uint64_t last_command_ = 0;
  std::vector<std::unique_ptr<PoolThread>> workers_;
  Placement placement_;
};

ThreadPool &first_pool();

void shut_down_idle_pools() {
  for (ThreadPool *pool = &first_pool(); pool != nullptr; pool = pool->next_if_any())
    if (pool->try_acquire(false) == ThreadPool::State::idle) {
      pool->shut_down();
      pool->release();
    }
}

void forget_all_threads() {
  for (ThreadPool *pool = &first_pool(); pool != nullptr; pool = pool->next_if_any())
    pool->forget_threads();
}

/// Pools are never destroyed: the destructor of a static object may launch a kernel.
ThreadPool &first_pool() {
  static ThreadPool *const pool = [] {
    auto *const made = new ThreadPool(true);
    // If either fails, the threads still end with the process.
    static_cast<void>(std::atexit(shut_down_idle_pools));
    pthread_atfork(nullptr, nullptr, forget_all_threads);
    return made;
  }();
  return *pool;
}

/// Launches take turns on one pool, so that each has the whole machine. Only a job that could be
/// waiting for this very launch is not waited for.
ThreadPool &acquire_pool(bool may_block) {
  Backoff backoff;
  for (ThreadPool *pool = &first_pool();;) {
    switch (pool->try_acquire(may_block)) {
    case ThreadPool::State::idle:
      return *pool;
    case ThreadPool::State::busy:
      backoff.pause();
      break;
    case ThreadPool::State::busy_and_may_block:
      pool = &pool->next();
      break;
    }
  }
}

} // namespace

DefaultThreads default_threads() { return {cpu_share().count, false}; }

Index operations_per_launch() { return 16 * 1024; }

int start_threads(const Job &job, Outcome &outcome) {
  const auto release = [](ThreadPool *pool) { pool->release(); };
  const std::unique_ptr<ThreadPool, decltype(release)> pool(&acquire_pool(job.may_block));
  pool->run(job, outcome);
  return job.threads;
}

} // namespace weft::detail::cpu
