#include <weft/detail/gpu/device/launch_plan.hpp>

#include "base/clock.hpp"
#include "gpu/vendor.hpp"

#include <weft/detail/arch/spin_wait.hpp>
#include <weft/detail/base/scratch_plan.hpp>
#include <weft/detail/gpu/tuning.hpp>
#include <weft/error.hpp>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <cstring>

namespace weft::detail::gpu {
namespace {

/// Enough for any type, and a whole number of cache lines.
constexpr std::size_t alignment = 256;

std::atomic<std::size_t> waits{0};

std::size_t words_in(std::size_t bytes) { return (bytes + 3) / 4; }

/// How many things of `bytes` each fit in the budget; at least one, and at most `maximum`.
Index affordable(std::size_t budget, std::size_t bytes, Index maximum) {
  return bytes == 0 ? maximum : std::clamp(Index(budget / bytes), Index{1}, maximum);
}

} // namespace

void require_warp_size(const void *probe) {
  const int built = device::kernel_attributes(probe).threads_per_block;
  const int actual = device::properties().warp_size;
  if (built != actual)
    fail("a kernel was built for wavefronts of %d lanes, but the device's have %d; name the device "
         "in --offload-arch, and do not use -mwavefrontsize64",
         built, actual);
}

void require_default_rounding(const Site &site) {
  if (std::fegetround() != FE_TONEAREST)
    fail(site,
         "the thread has changed its rounding direction, but a GPU rounds to nearest; restore "
         "FE_TONEAREST first, or add weft::host");
}

Entry::Entry(const void *address)
    : address_(address), attributes_(device::kernel_attributes(address)) {}

Index Entry::resident_blocks(int threads, std::size_t shared_bytes) const {
  constexpr int field_bits = 16;
  const std::uint64_t question = std::uint64_t{shared_bytes} << field_bits | unsigned(threads);
  std::uint64_t known = __atomic_load_n(&remembered_, __ATOMIC_RELAXED);
  if (known >> field_bits != question) {
    const int blocks = device::blocks_per_multiprocessor(address_, threads, shared_bytes);
    known = question << field_bits | unsigned(std::max(blocks, 1));
    __atomic_store_n(&remembered_, known, __ATOMIC_RELAXED);
  }
  return Index{std::uint16_t(known)} * device::properties().multiprocessors;
}

LaunchPlan::LaunchPlan(DeviceBinder &binder, const Entry &entry, const ReducerSizes &reducers)
    : binder_(binder), entry_(entry), reducers_(reducers) {}

std::size_t LaunchPlan::private_bytes_per_thread() const {
  return reducers_.private_copy_bytes +
         (reducers_.partials_in_memory ? reducers_.partial_bytes : 0);
}

int LaunchPlan::max_threads() const {
  return int(affordable(tuning::private_memory_budget, private_bytes_per_thread(),
                        entry_.attributes().threads_per_block));
}

std::size_t LaunchPlan::max_shared_bytes() const {
  return device::properties().shared_bytes_opt_in -
         round_up(entry_.attributes().static_shared_bytes, alignment);
}

void LaunchPlan::set_block(device::Dimensions block, std::size_t shared_bytes, Index iterations) {
  block_ = block;
  shared_bytes_ = shared_bytes;
  if (reducers_.all_copy_bytes > 0)
    place_containers(iterations);
  const std::size_t fixed = round_up(entry_.attributes().static_shared_bytes, alignment);
  if (fixed + shared_bytes_ > device::properties().shared_bytes_per_block)
    device::allow_shared_bytes(entry_.address(), max_shared_bytes());
}

void LaunchPlan::place_containers(Index iterations) {
  const std::size_t offset = round_up(shared_bytes_, alignment);
  const auto place_on_chip = [&](std::size_t bytes, std::size_t limit) {
    if (offset + bytes > max_shared_bytes())
      return false;
    shared_bytes_ = offset + bytes;
    memory_.copy_offset = unsigned(offset);
    memory_.copy_limit = limit;
    return true;
  };
  const std::size_t all = reducers_.all_copy_bytes;
  // An odd number of 16-byte words spreads the threads' copies over the banks.
  const std::size_t stride = all | tuning::vector_bytes;
  if (reducers_.gains_from_own_copy && all <= tuning::tiny_container_bytes &&
      place_on_chip(stride * threads(), SIZE_MAX)) {
    memory_.copy_stride = stride;
    reducers_.private_copy_bytes = 0;
  } else if (reducers_.private_copy_bytes > 0) {
    memory_.copy_stride = reducers_.private_copy_bytes;
  } else {
    const bool pays = all == reducers_.small_copy_bytes ||
                      all / tuning::copy_bytes_per_iteration <=
                          std::size_t(iterations / device::properties().multiprocessors);
    if (!pays || !place_on_chip(all, SIZE_MAX))
      place_on_chip(reducers_.small_copy_bytes, tuning::small_container_bytes);
  }
}

bool LaunchPlan::containers_are_on_chip() const {
  return reducers_.all_copy_bytes == 0 || memory_.copy_limit == SIZE_MAX;
}

void LaunchPlan::set_grid(Index wanted, int waves, std::size_t scratch_bytes_per_block) {
  scratch_bytes_per_block_ = scratch_bytes_per_block;
  blocks_ = std::min(wanted, vendor::max_blocks(block_.x));
  is_long_ = fills_device(blocks_ * threads());
  const std::size_t private_bytes = private_bytes_per_thread() * threads();
  // Blocks with memory to set up, or copies of containers to merge, are persistent: one wave of
  // them.
  if (private_bytes > 0 || scratch_bytes_per_block > 0 || memory_.copy_stride > 0 ||
      reducers_.all_copy_bytes > tuning::small_container_bytes)
    waves = 1;
  if (waves > 0 && blocks_ > device::properties().multiprocessors)
    blocks_ = std::min(blocks_, waves * entry_.resident_blocks(threads(), shared_bytes_));
  blocks_ = affordable(tuning::private_memory_budget, private_bytes, blocks_);
  blocks_ = affordable(tuning::scratch_memory_budget, scratch_bytes_per_block, blocks_);
}

bool LaunchPlan::choose_backwards() {
  backwards_ = is_long_ && !binder_.last_ran_backwards();
  return backwards_;
}

LaunchMemory LaunchPlan::allocate(Index tiles, std::size_t slot_words, const ScratchPlan *scratch) {
  for (;; blocks_ /= 2) {
    const std::size_t workers = std::size_t(blocks_) * threads();
    const std::size_t partials = reducers_.partials_in_memory ? workers : 0;
    const std::size_t copies_at = round_up(partials * reducers_.partial_bytes, alignment);
    const std::size_t scratch_at =
        copies_at + round_up(workers * reducers_.private_copy_bytes, alignment);
    const std::size_t bytes = scratch_at + blocks_ * scratch_bytes_per_block_;
    if (bytes == 0)
      break;
    if (auto *workspace = static_cast<std::byte *>(binder_.try_workspace(bytes))) {
      memory_.partials = workspace;
      memory_.private_copies = scratch_at > copies_at ? workspace + copies_at : nullptr;
      memory_.scratch = workspace + scratch_at;
      break;
    }
    if (blocks_ > 1 && bytes > copies_at)
      continue;
    if (scratch != nullptr && scratch_bytes_per_block_ > 0)
      scratch->throw_out_of_memory(bytes);
    fail(site(), "the device has no room for %zu bytes of private values and scratch", bytes);
  }

  const std::size_t partial_words =
      reducers_.partials_in_memory
          ? 0
          : round_up(std::max(tiles, blocks_), Index{tuning::interleaved_partials}) *
                words_in(reducers_.partial_bytes);
  auto *zeroed = static_cast<std::byte *>(
      binder_.zeroed_workspace(alignment + (slot_words + partial_words) * sizeof(std::uint64_t)));
  memory_.counters = reinterpret_cast<Counters *>(zeroed);
  memory_.look_back_slots = reinterpret_cast<std::uint64_t *>(zeroed + alignment);
  memory_.partial_slots = memory_.look_back_slots + slot_words;
  memory_.tag = slot_words > 0 || reducers_.returns_totals ? binder_.fresh_tag() : consumed_tag;
  if (reducers_.returns_totals) {
    const std::size_t bytes =
        (words_in(reducers_.running_bytes) + words_in(reducers_.partial_bytes)) *
        sizeof(std::uint64_t);
    memory_.results = static_cast<std::uint64_t *>(binder_.result_slot(bytes));
    std::memset(memory_.results, 0, bytes);
  }
  return memory_;
}

void LaunchPlan::start(const void *agent, std::size_t bytes, bool may_replay) {
  if (is_long_)
    binder_.last_ran_backwards() = backwards_;
  const void *spilled = fits_in_parameters(bytes) ? nullptr : binder_.spill(agent, bytes);
  const bool is_short = blocks_ * threads() <= tuning::waves_of_short_kernel * device_threads();
  device::launch(
      entry_.address(), {unsigned(blocks_), 1, 1}, block_, shared_bytes_,
      spilled != nullptr ? static_cast<const void *>(&spilled) : agent,
      spilled != nullptr ? sizeof spilled : bytes, binder_.stream(),
      {.early = entry_.attributes().can_start_early, .may_hold = may_replay && is_short});
}

const void *LaunchPlan::await_running() { return await(0, reducers_.running_bytes); }

const void *LaunchPlan::await_partial() {
  return await(words_in(reducers_.running_bytes), reducers_.partial_bytes);
}

const void *LaunchPlan::await(std::size_t first_word, std::size_t bytes) {
  auto *const received = static_cast<std::uint32_t *>(binder_.host_buffer(words_in(bytes) * 4));
  await_words(site(), binder_.stream(), memory_.results + first_word, memory_.tag, received,
              words_in(bytes));
  return received;
}

std::size_t awaited_results() { return waits; }

void await_words(const Site &site, void *stream, const std::uint64_t *slots, unsigned tag,
                 std::uint32_t *received, std::size_t count) {
  device::flush();
  waits.fetch_add(1, std::memory_order_relaxed);
  // A kernel that fails publishes nothing. Asking the driver is slow, so it is done only now and
  // then.
  constexpr auto patience = std::chrono::milliseconds(2);
  auto next_question = Clock::now() + patience;
  bool ended = false;
  for (std::size_t w = 0; w < count;) {
    const std::uint64_t slot = __atomic_load_n(slots + w, __ATOMIC_ACQUIRE);
    if (slot >> 32 == tag) {
      received[w] = std::uint32_t(slot);
      ++w;
    } else if (ended) {
      fail(site, "the kernel ended without its result");
    } else if (Clock::now() >= next_question) {
      ended = device::is_idle(stream);
      yield_processor();
      next_question = Clock::now() + patience;
    }
  }
}

} // namespace weft::detail::gpu
