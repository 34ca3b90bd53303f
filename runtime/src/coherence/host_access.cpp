#include "coherence/host_access.hpp"

#include "coherence/block_table.hpp"
#include "coherence/loans.hpp"
#include "coherence/pages.hpp"
#include "heap/arena.hpp"
#include "profile/host_lines.hpp"

#include <weft/detail/memory/storage.hpp>
#include <weft/error.hpp>

#include <cstdio>
#include <cstdlib>

namespace weft::detail::coherence {
namespace {

/// The caller is the C library or a signal, through which nothing can be thrown.
template <class Step> auto or_exit(Step step) noexcept {
  try {
    return step();
  } catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    std::_Exit(1);
  }
}

/// A fault that changed nothing, because another thread had just dealt with the page.
struct IdleFault {
  Address at;
  std::uint64_t arrivals;
};
thread_local constinit IdleFault last_idle_fault{};

} // namespace

[[gnu::tls_model("initial-exec")]] thread_local constinit int lock_depth = 0;

void forget(Address begin) noexcept {
  const CoherenceLock lock;
  Block &block = *blocks::find_whole(begin);
  loans::remove_within(block.states().pages());
  // A program may move its pointers after a `realloc`, or get the same address again.
  try {
    if (block.has_twin())
      blocks::retranslate_pointers_into(block);
  } catch (const Error &) { // NOLINT(bugprone-empty-catch): at exit, the driver may have ended.
  }
  blocks::remove(block);
}

void adopt_blank(large_blocks::Allocation block, bool zeroed) noexcept {
  const CoherenceLock lock;
  blocks::add(std::make_unique<Block>(Block::Kind::allocation,
                                      Interval{block.pages.begin, block.pages.begin + block.bytes},
                                      block.pages, PageState::blank, zeroed));
}

bool may_be_protected(Interval bytes) noexcept {
  return arena::contains(bytes.begin) || loans::overlaps_protected(bytes);
}

void begin_loan(Interval bytes, bool writable, const void *caller) noexcept {
  loans::add(bytes, writable);
  // The driver's threads do I/O on their own buffers while a launch waits for them.
  if (!may_be_protected(bytes) ||
      (large_blocks::find(bytes.begin) && !large_blocks::is_claimed(bytes.begin)))
    return;
  const CoherenceLock lock;
  or_exit([&] { blocks::fetch(bytes, writable, users_instruction(caller)); });
}

void end_loan(Interval bytes, bool writable) noexcept { loans::remove(bytes, writable); }

bool handle_fault(Address at, Fault fault, const void *instruction) noexcept {
  if (!may_be_protected({at, at + 1}))
    return false;
  // With separate memory, a kernel has followed a host address, as a GPU could not.
  if (inside_device_legal_kernel)
    return false;
  const CoherenceLock lock;
  Block *const block = blocks::find(at);
  if (block == nullptr)
    return false;

  const PageState state = block->states().at(at).state;
  const bool repeats = last_idle_fault.at == at && last_idle_fault.arrivals == Block::arrivals();
  const bool is_read_only = state == PageState::shared || state == PageState::stale;
  const bool write =
      fault == Fault::write || (is_read_only && (repeats || fault == Fault::unknown));
  if (!is_away(state) && !(is_read_only && write)) {
    last_idle_fault = {at, Block::arrivals()};
    return !repeats;
  }
  or_exit([&] { block->fetch_around(at, write, users_instruction(instruction)); });
  return true;
}

void before_fork() noexcept {
  CoherenceLock::lock();
  or_exit(blocks::fetch_all);
  loans::mutex().lock();
}

void after_fork(bool /*is_child*/) noexcept {
  loans::mutex().unlock();
  CoherenceLock::unlock();
}

} // namespace weft::detail::coherence
