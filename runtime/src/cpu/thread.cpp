#include <weft/detail/cpu/thread.hpp>

#include "base/runners.hpp"
#include "cpu/machine.hpp"
#include "cpu/starter.hpp"

#include <algorithm>
#include <exception>
#include <limits>

namespace weft::detail::cpu {
namespace {

constexpr int largest_team = 1024;

/// This thread's number in the job that it runs, or -1.
thread_local int current_worker = -1;

void run_guarded(const Task &task, int thread, int threads) noexcept {
  current_worker = thread;
  const runners::Running running;
  try {
    task.run(task.context, thread, threads);
  } catch (...) {
    if (!__atomic_exchange_n(&task.outcome->failed, true, __ATOMIC_RELAXED))
      task.outcome->exception = std::current_exception();
  }
  current_worker = -1;
}

} // namespace

ThreadSettings thread_settings() {
  static const int threads = number_from_environment("WEFT_NUM_THREADS", 1, max_threads);
  static const int team_size =
      std::clamp(number_from_environment("WEFT_TEAM_SIZE", 1, std::numeric_limits<int>::max()), 0,
                 largest_team);
  const auto [count, chosen] = threads > 0 ? DefaultThreads{threads, true} : default_threads();
  return {std::min(count, max_threads), chosen ? std::min(team_size, count) : team_size, chosen};
}

int worker_index() { return std::max(current_worker, 0); }

void run_share(const Task &task, int thread, int threads) noexcept {
  if (thread == 0)
    return run_guarded(task, thread, threads);
  // Asking for all the lines overlaps their transfers. One too many would slow the launching
  // thread.
  for (int offset = 0; offset < task.context_bytes; offset += cache_line)
    __builtin_prefetch(static_cast<const std::byte *>(task.context) + offset);
  const FloatingPointScope floating_point(task.floating_point);
  run_guarded(task, thread, threads);
  if (const int flags = floating_point.new_flags(); flags != 0)
    __atomic_fetch_or(&task.outcome->floating_point_flags, flags, __ATOMIC_RELAXED);
}

int run_job(const Job &job) {
  // Inside a kernel the other threads are busy, and waiting for them would never end.
  if (job.threads == 1 || current_worker >= 0) {
    job.run(job.context, 0, 1);
    return 1;
  }
  Outcome outcome;
  const int threads = start_threads(job, outcome);
  if (outcome.floating_point_flags != 0)
    fesetexcept(outcome.floating_point_flags);
  if (outcome.exception)
    std::rethrow_exception(outcome.exception);
  return threads;
}

} // namespace weft::detail::cpu
