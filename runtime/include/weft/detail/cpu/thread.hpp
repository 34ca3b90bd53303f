// The threads that run kernels: how many there are, and how a launch starts them.
#ifndef WEFT_DETAIL_CPU_THREAD_HPP
#define WEFT_DETAIL_CPU_THREAD_HPP

#include <weft/detail/base/config.hpp>
#include <weft/detail/base/loop.hpp>

namespace weft::detail::cpu {

inline constexpr std::size_t cache_line = 64;
/// The distance that avoids false sharing. Processors fetch cache lines in pairs.
inline constexpr std::size_t cache_line_pair = 2 * cache_line;

/// What the environment asks of a launch.
struct ThreadSettings {
  /// The threads that a loop spreads over.
  int threads;
  /// `WEFT_TEAM_SIZE`, or 0.
  int team_size;
  /// The user set the number of threads.
  bool threads_chosen;
};

/// Throws `weft::Error` if a variable of the environment has a bad value.
ThreadSettings thread_settings();

/// The most threads that run one launch: a team size may exceed the default number of threads.
inline int thread_count_limit() {
  const ThreadSettings settings = thread_settings();
  return settings.team_size > settings.threads ? settings.team_size : settings.threads;
}

/// This thread's number within the launch that it works for; 0 in host code.
int worker_index();

/// One launch's work for several threads, which all run at the same time.
struct Job {
  const Site *site = nullptr;
  /// Called once for each `thread` below `threads`.
  void (*run)(void *context, int thread, int threads) = nullptr;
  void *context = nullptr;
  /// So many bytes there are read by every thread.
  int context_bytes = 0;
  /// The number of threads wanted. Fewer start inside a kernel or an OpenMP parallel region.
  int threads = 1;
  /// The body may wait for another host thread, so no other launch may queue behind this one.
  bool may_block = false;
};

/// Runs the job, on the calling thread among others, and rethrows the first exception it raised.
/// Returns the number of threads that ran it.
int run_job(const Job &job);

/// Paces a thread that polls: it spins at first, then yields, then sleeps.
class Backoff {
public:
  void pause();

private:
  int rounds_ = 0;
};

} // namespace weft::detail::cpu

#endif
