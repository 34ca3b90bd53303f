// Which processor each thread of a pool runs on.
#ifndef WEFT_SRC_CPU_PTHREADS_PLACEMENT_HPP
#define WEFT_SRC_CPU_PTHREADS_PLACEMENT_HPP

#include <pthread.h>
#include <vector>

namespace weft::detail::cpu {

/// Pins a pool's threads if they exactly fill processors that are known to be this process's own.
/// The launching thread is the user's and is never pinned, so one processor is left vacant for it.
class Placement {
public:
  /// Throws `weft::Error` if `WEFT_PIN` has a bad value.
  explicit Placement(bool may_pin);

  void add(pthread_t thread);
  void clear();

  /// If the calling thread has come to a pinned thread's processor, that one moves to the vacant
  /// one.
  void avoid_this_thread();

private:
  /// `pinned_[k]` runs on `cpus_[k]`, and the last processor is vacant. Empty if nothing is pinned.
  std::vector<int> cpus_;
  std::vector<pthread_t> pinned_;
};

} // namespace weft::detail::cpu

#endif
