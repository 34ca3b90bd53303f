// The part of a launch that does not depend on the kernel's types: its grid and its memory.
#ifndef WEFT_DETAIL_GPU_DEVICE_LAUNCH_PLAN_HPP
#define WEFT_DETAIL_GPU_DEVICE_LAUNCH_PLAN_HPP

#include <weft/detail/arch/device.hpp>
#include <weft/detail/base/round_up.hpp>
#include <weft/detail/capture/binder.hpp>

namespace weft::detail::gpu {

WEFT_HOST_DEVICE constexpr bool fits_in_parameters(std::size_t bytes) { return bytes <= 4096; }

/// How many threads the device can hold.
inline Index device_threads() {
  const device::Properties &device = device::properties();
  return Index{device.multiprocessors} * device.threads_per_multiprocessor;
}

inline bool fills_device(Index threads) { return threads >= device_threads(); }

/// Throws unless the launch bound of the kernel `probe` is the size of the device's warps.
void require_warp_size(const void *probe);

/// A `__global__` function, with its attributes and occupancy.
class Entry {
public:
  explicit Entry(const void *address);

  [[nodiscard]] const void *address() const { return address_; }
  [[nodiscard]] const device::KernelAttributes &attributes() const { return attributes_; }
  /// How many blocks the whole device runs at once.
  [[nodiscard]] Index resident_blocks(int threads, std::size_t shared_bytes) const;

private:
  const void *address_;
  device::KernelAttributes attributes_;
  /// Caches the last occupancy query and its result, in one word that any host thread may replace.
  mutable std::uint64_t remembered_ = 0;
};

/// What a kernel's reducers need. Sizes are 0 for state that they lack.
struct ReducerSizes {
  std::size_t partial_bytes;
  std::size_t running_bytes;
  /// Each thread's partial lies in device memory.
  bool partials_in_memory;
  /// The host reads the totals.
  bool returns_totals;
  /// Each thread should have a copy of the containers, if they are tiny.
  bool gains_from_own_copy;
  /// One copy of all containers, of the small ones, and of those that each thread must have.
  std::size_t all_copy_bytes;
  std::size_t small_copy_bytes;
  std::size_t private_copy_bytes;
};

/// Counters that every kernel leaves at zero.
struct Counters {
  unsigned arrivals;
  unsigned tickets;
  unsigned long long iterations;
};

/// The tag of a launch that needs no fresh one. Its slots are cleared by their reader, so the
/// parameters of a repeated launch repeat too.
inline constexpr unsigned consumed_tag = UINT32_MAX;

/// The memory of one launch, as its kernel sees it.
struct LaunchMemory {
  Counters *counters;
  /// `TaggedSlots` between the tiles of a scan, for the blocks' partials, and for results that go
  /// to the host: the scans' totals, then the other reducers'.
  std::uint64_t *look_back_slots;
  std::uint64_t *partial_slots;
  std::uint64_t *results;
  unsigned tag;
  /// The copies of containers are in `private_copies` if there is that, and else on chip. With a
  /// stride each thread has its own; without, the block has one. Larger containers have no copy.
  unsigned copy_offset;
  std::byte *private_copies;
  std::size_t copy_stride;
  std::size_t copy_limit;
  std::byte *partials;
  std::byte *scratch;
};

/// Its member functions are called in the order in which they stand here.
class LaunchPlan {
public:
  LaunchPlan(DeviceBinder &binder, const Entry &entry, const ReducerSizes &reducers);

  [[nodiscard]] const Site &site() const { return binder_.site(); }

  /// The limits on a block. Large private values leave room for few threads.
  [[nodiscard]] int max_threads() const;
  [[nodiscard]] std::size_t max_shared_bytes() const;

  /// Copies of containers go after the `shared_bytes`, if `iterations` are enough to pay for them.
  void set_block(device::Dimensions block, std::size_t shared_bytes, Index iterations);
  [[nodiscard]] bool containers_are_on_chip() const;

  /// Takes up to `wanted` blocks: fewer if they need too much memory, or if they would fill the
  /// device more than `waves` times, where that is not 0.
  void set_grid(Index wanted, int waves, std::size_t scratch_bytes_per_block = 0);
  [[nodiscard]] Index blocks() const { return blocks_; }

  /// For a kernel that `may_run_backwards`. If it begins where the queue's last long kernel ended,
  /// it finds that data still in cache.
  [[nodiscard]] bool choose_backwards();

  /// With room for the partials of so many tiles, or else of the blocks. May shrink the grid.
  LaunchMemory allocate(Index tiles = 0, std::size_t slot_words = 0,
                        const ScratchPlan *scratch = nullptr);

  void start(const void *agent, std::size_t bytes, bool may_replay);

  /// These wait for the kernel's totals, which last until the thread's next launch.
  const void *await_running();
  const void *await_partial();

private:
  [[nodiscard]] int threads() const { return int(block_.x * block_.y * block_.z); }
  [[nodiscard]] std::size_t private_bytes_per_thread() const;
  void place_containers(Index iterations);
  const void *await(std::size_t first_word, std::size_t bytes);

  DeviceBinder &binder_;
  const Entry &entry_;
  ReducerSizes reducers_;
  device::Dimensions block_;
  Index blocks_ = 1;
  bool is_long_ = false;
  bool backwards_ = false;
  std::size_t shared_bytes_ = 0;
  std::size_t scratch_bytes_per_block_ = 0;
  LaunchMemory memory_{};
};

/// Waits until `count` tagged slots in pinned memory have `tag`, and copies their words.
void await_words(const Site &site, void *stream, const std::uint64_t *slots, unsigned tag,
                 std::uint32_t *received, std::size_t count);
/// How often the host has waited for a result. For tests.
std::size_t awaited_results();

/// Throws if the serial program would round in another direction than a GPU does.
void require_default_rounding(const Site &site);

} // namespace weft::detail::gpu

#endif
