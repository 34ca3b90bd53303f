// All that differs between the OpenMP and pthreads back ends: how threads are started.
#ifndef WEFT_SRC_CPU_STARTER_HPP
#define WEFT_SRC_CPU_STARTER_HPP

#include "cpu/floating_point.hpp"

#include <weft/detail/cpu/thread.hpp>

#include <exception>

namespace weft::detail::cpu {

inline constexpr int max_threads = 4096;

/// What a job's threads leave for the launching one.
struct Outcome {
  bool failed = false;
  /// The first exception that left the job.
  std::exception_ptr exception;
  int floating_point_flags = 0;
};

/// What each thread needs of a job. It is passed by value, which saves a cache miss.
struct Task {
  void (*run)(void *context, int thread, int threads);
  void *context;
  Outcome *outcome;
  FloatingPoint floating_point;
  int context_bytes;

  /// Call it on the launching thread.
  static Task of(const Job &job, Outcome &outcome) {
    return {job.run, job.context, &outcome, FloatingPoint::of_this_thread(), job.context_bytes};
  }
};

/// The number of threads when `WEFT_NUM_THREADS` is not set.
struct DefaultThreads {
  int count;
  /// The user set it by other means.
  bool chosen;
};

DefaultThreads default_threads();

/// About how many scalar operations one thread gets through while others are started and joined.
Index operations_per_launch();

/// Calls `run_share` once on each of at most `job.threads` threads, the calling one being the
/// first, waits for all and returns their number. Throws, before any call, if the threads cannot be
/// had.
int start_threads(const Job &job, Outcome &outcome);

/// Runs one thread's part of a job.
void run_share(const Task &task, int thread, int threads) noexcept;

/// Tells the waiting threads whether the process runs more threads than it has processors.
void set_oversubscribed(bool oversubscribed);

} // namespace weft::detail::cpu

#endif
