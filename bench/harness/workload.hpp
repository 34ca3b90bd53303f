// What a workload is, and how it has its implementations timed and checked.
#ifndef WEFT_BENCH_HARNESS_WORKLOAD_HPP
#define WEFT_BENCH_HARNESS_WORKLOAD_HPP

#include "peer.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace bench {

#if defined(WEFT_BACKEND_CUDA)
inline constexpr bool on_gpu = true;
#else
inline constexpr bool on_gpu = false;
#endif

/// Numbers that stand for a result.
using Digest = std::vector<double>;

/// How to tell that all implementations computed the same thing.
struct Check {
  /// Wipes the result, so that no implementation can pass on another's work.
  std::function<void()> reset;
  /// Read after a reset and one call.
  std::function<Digest()> digest;
  /// The relative difference that rounding can explain.
  double tolerance = 0;
};

struct Implementation {
  std::string name;
  std::function<Call()> prepare;
};

/// One workload at one size. Its figures go to standard output, as lines of JSON.
class Trial {
public:
  Trial(std::string name, Index elements) : name_(std::move(name)), elements_(elements) {}

  /// How much data to work on: a power of two, at least 2^16, or 2^12 if it is one-dimensional.
  Index elements() const { return elements_; }

  /// Times Weft, every peer of the problem, and any other spellings.
  template <class Problem>
  void compare(const Problem &problem, const Call &weft, const Check &check,
               const std::vector<Implementation> &others = {}) {
    std::vector<Implementation> all = peers(typeid(Problem).name(), &problem);
    all.insert(all.end(), others.begin(), others.end());
    all.insert(all.begin(), {"Weft", [weft] { return weft; }});
    compare(all, check);
  }

  /// The results of the others must agree with the first's.
  void compare(const std::vector<Implementation> &all, const Check &check);

  /// Reports a figure that is not a time.
  void record(const std::string &quantity, double value) const;

  bool agreed() const { return agreed_; }

private:
  static std::vector<Implementation> peers(const std::string &problem_type, const void *problem);

  std::string name_;
  Index elements_;
  bool agreed_ = true;
};

/// Defining one at namespace scope adds a workload.
struct Workload {
  enum class Runs {
    /// Beyond the caches; on a CPU, once more within them.
    streaming,
    /// Once, with the number of elements that fits a CPU's caches, or the GPU's usual number.
    single,
    /// Once, beyond the caches.
    large,
    /// As `single`, on one kind of hardware.
    gpu_only,
    cpu_only,
    /// As `single`, before any workload takes a device pointer, which ends the replay of launches.
    first,
  };

  Workload(std::string name, Runs runs, void (*run)(Trial &));

  std::string name;
  Runs runs;
  void (*run)(Trial &);
};

std::vector<const Workload *> &workloads();

/// Waits for the work of Weft and of every peer.
void wait_for_all();

/// The number of calls of `operator new` so far, on any thread.
long allocation_count();

/// Bytes of the heap, and of the device if there is one, that are in use.
std::size_t bytes_allocated();

std::size_t resident_bytes();

} // namespace bench

#endif
