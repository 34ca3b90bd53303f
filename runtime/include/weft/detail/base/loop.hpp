// What weftc tells the runtime about an annotated loop.
#ifndef WEFT_DETAIL_BASE_LOOP_HPP
#define WEFT_DETAIL_BASE_LOOP_HPP

#include <weft/detail/base/config.hpp>

namespace weft::detail {

class ScratchPlan;

/// Where a kernel was written. Sites have static storage, so their addresses identify them.
struct Site {
  const char *name;
  const char *file;
  int line;
};

/// The two groups that run code together: a team (all lanes of all its threads), and one thread's
/// lanes.
enum class Level { team, thread };

/// Bytes of fixed-size shared variables. On a GPU, the spillable ones may go to device memory.
struct SharedBytes {
  std::size_t on_chip = 0;
  std::size_t spillable = 0;
};

/// How neighbouring iterations go through a serial loop together; see base/lock_step.hpp.
enum class LockStep {
  none,
  /// CPU only: a run of the innermost axis.
  strip,
  /// Several rows too, which share loads.
  tile,
  /// GPU only: the loop holds only sums and extremes, and several threads share each iteration's
  /// steps.
  split,
  /// The same where the steps run along adjacent elements. A GPU takes it for a few iterations. A
  /// CPU splits the steps among SIMD lanes, and takes several iterations that share loads.
  split_rows,
  /// The loop is short, and is one step. Several rows run it before any stores, and so share the
  /// loads in which their windows overlap.
  window
};

/// What the compiler has proved about a loop. Every default is the cautious choice.
struct LoopTraits {
  /// The body may stand in a SIMD loop: no atomic, fence, token, scratch, I/O or opaque call.
  bool simd = false;
  /// But only if no written array overlaps another. GCC takes a SIMD loop to promise that, and
  /// may then reorder the accesses of one iteration.
  bool simd_needs_separate_arrays = false;
  /// Estimated operations in one iteration; 0 if it holds a loop of unknown length.
  int cost = 0;
  bool dynamic = false;
  /// Runs on CPU threads and host memory in every build.
  bool host = false;
  /// A GPU could run the body, so it neither throws nor keeps an Array handle beyond its end.
  bool device_legal = false;
  /// The body prints, so the host must wait for it.
  bool prints = false;
  /// Some of that is not by `printf`, and goes through the host's files and streams.
  bool logs = false;
  /// It may end the program.
  bool may_end = false;
  /// It calls a recursive function, so no compiler can tell how much stack it needs.
  bool recurses = false;
  bool takes_tokens = false;
  /// Under `weftc -O0`, which also keeps a GPU kernel out of graphs.
  bool unoptimized = false;
  /// The scan's `weft_term` stores to memory: it must run exactly once for each iteration.
  bool term_has_effects = false;
  /// The scan is updated only under a condition, as in a compaction.
  bool scan_is_conditional = false;
  /// The nest's outermost loop is the one with unit stride, so interchange pays.
  bool outermost_is_adjacent = false;
  /// Even after loop interchange, some array is accessed across its rows, as in a transpose.
  bool crosses_rows = false;
  /// What the body holds, directly or through calls.
  bool has_threads = false;
  bool has_lanes = false;
  bool has_spmd = false;
  /// The body keeps memory for each thread: a `weft::Scratch` or a thread-level `Shared`.
  bool has_scratch = false;
  /// GPU kernel: the team must have at least this many lanes in all, whatever the hints, because
  /// each keeps a row of an array in registers. Inner loop: its trip count, for such a loop.
  int register_rows = 0;
  SharedBytes team_bytes{};
  SharedBytes thread_bytes{};

  // The rest belong to a schedule that weftc has chosen, which the launch may decline.
  /// With two memories: nothing that the kernel writes may be reached under a second name.
  bool needs_separate_memory = false;
  /// The user wrote a `parallel` loop, so an inner loop of unknown length may be short.
  bool infers_teams = false;
  /// Such a team has several inner loops, all bound by memory.
  bool rereads_rows = false;
  /// The reducers of containers stand for atomics, which other code may be applying too.
  bool gathers_atomics = false;
  bool step_is_light = false;
  /// Neighbouring iterations load the same element in a step.
  bool step_shares_loads = false;
  /// The most `RowTile`s of one loop, and whether they hold whole rows.
  int row_tiles = 0;
  bool keeps_rows = false;
  /// A bit for each variable of a split loop that is such an extreme. The others are sums.
  std::uint64_t step_minima = 0;
  std::uint64_t step_maxima = 0;
  LockStep lock_step = LockStep::none;
};

/// A shorter loop does not pay for private copies in place of its atomics.
inline constexpr Index min_iterations_to_gather = Index{1} << 15;

/// The values of a launch that are known only at run time. 0 means not given or not known.
struct LaunchOptions {
  /// The `weft::Queue` named by `on`.
  const void *queue = nullptr;
  Index chunk = 0;
  Index team_size = 0;
  Index lanes = 0;
  /// Typical trip counts of the longest inner loops, for choosing sizes without hints.
  Index threads_trips = 0;
  Index lanes_trips = 0;
  const ScratchPlan *scratch = nullptr;
  /// CPU only: a term may read what its iteration has stored, so one thread must run each scan.
  bool scans_in_order = false;
};

} // namespace weft::detail

#endif
