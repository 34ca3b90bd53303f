#include "heap/arena.hpp"

#include "heap/records.hpp"

#include <atomic>
#include <bit>
#include <sys/mman.h>

namespace weft::detail::arena {
namespace {

/// Between where Linux puts mappings in its bottom-up layout, and where it puts executables.
constexpr Interval candidates{0x3000'0000'0000, 0x5000'0000'0000};
/// Bytes that may be a pointer are taken for one if they lead to a block. With this start, the
/// lower half of such an address is neither a small integer nor a usual float.
constexpr Address first_block_offset = 0x8100'0000;
/// A guard region precedes each block of some size, until half the arena is spent. A pointer such
/// as `cells - first` then lies in no other block, and a launch that cannot place it throws.
constexpr std::size_t guard_bytes = std::size_t{4} << 30;
constexpr std::size_t min_guarded_bytes = std::size_t{64} << 10;
constexpr Address nowhere = ~Address{0} - side_offset;

constinit std::atomic<Address> base{nowhere};

struct State {
  bool has_searched = false;
  Address top = 0;
  /// By size and then address: the lowest is reused first, which keeps the blocks dense.
  RecordSet<std::pair<std::size_t, Address>> released;
  /// Their starts, by their ends.
  RecordMap<Address, Address> reserved;
};

constinit Records<State> records;

bool has_guard(Interval pages) {
  return pages.size() >= min_guarded_bytes && pages.begin - base < side_offset / 2;
}

bool map_exactly(Interval pages, int protection) {
  // Old kernels take the flag for a hint.
  void *const mapped = mmap(bytes_at(pages.begin), pages.size(), protection,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  if (mapped != MAP_FAILED && address(mapped) != pages.begin)
    munmap(mapped, pages.size());
  return address(mapped) == pages.begin;
}

/// Where the system would put the next mapping.
Address system_area() {
  void *const probe = mmap(nullptr, page_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (probe != MAP_FAILED)
    munmap(probe, page_bytes());
  return address(probe);
}

/// The first page stays mapped, so that another runtime in the process goes on to the next place.
Address claim_place() {
  constexpr Address span = 2 * side_offset;
  constexpr Address margin = side_offset / 2;
  const Address taken = system_area();
  for (Address at = candidates.begin; at < candidates.end; at += span)
    if (!Interval{at - margin, at + span + margin}.contains(taken) &&
        map_exactly({at, at + page_bytes()}, PROT_NONE))
      return at;
  return nowhere;
}

} // namespace

bool exists() {
  if (base.load(std::memory_order_acquire) != nowhere)
    return true;
  const HeapLock lock;
  State &state = records.get(lock);
  if (!std::exchange(state.has_searched, true)) {
    base = claim_place();
    state.top = base + first_block_offset;
  }
  return base != nowhere;
}

bool contains(Address at) {
  const Address first = base.load(std::memory_order_relaxed);
  return at - first < side_offset && first != nowhere;
}

std::size_t size_class(std::size_t bytes) {
  const std::size_t step = std::max(page_bytes(), std::bit_floor(bytes) / 16);
  return (bytes + margin_bytes + step) & -step;
}

Interval reserve(std::size_t bytes, std::size_t alignment) {
  if (bytes >= side_offset || alignment >= side_offset || !exists())
    return {};
  const std::size_t size = size_class(bytes);
  const HeapLock lock;
  State &state = records.get(lock);
  auto found = state.released.lower_bound(std::pair{size, Address{0}});
  while (found != state.released.end() && found->first == size && found->second % alignment != 0)
    ++found;
  const bool reuses = found != state.released.end() && found->first == size;
  const Address lowest = state.top + (has_guard({state.top, state.top + size}) ? guard_bytes : 0);
  const Address begin = reuses ? found->second : (lowest + alignment - 1) & -alignment;
  if (begin + size > base + side_offset)
    return {};
  try {
    state.reserved.emplace(begin + size, begin);
  } catch (const std::bad_alloc &) {
    return {};
  }
  if (reuses)
    state.released.erase(found);
  else
    state.top = begin + size;
  return {begin, begin + size};
}

void release(Interval pages) {
  if (pages.empty())
    return;
  const HeapLock lock;
  State &state = records.get(lock);
  state.reserved.erase(pages.end);
  // A guard region is used again with its block.
  if (pages.end == state.top && !has_guard(pages)) {
    state.top = pages.begin;
    return;
  }
  try {
    state.released.emplace(pages.size(), pages.begin);
  } catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch): only addresses are lost.
  }
}

Interval reservation_at(Address at) {
  const HeapLock lock;
  const auto &reserved = records.get(lock).reserved;
  const auto found = reserved.upper_bound(at);
  if (found == reserved.end() || at < found->second)
    return {};
  return {found->second, found->first};
}

bool is_in_guard(Address at) {
  const HeapLock lock;
  const auto &reserved = records.get(lock).reserved;
  const auto next = reserved.upper_bound(at);
  return next != reserved.end() && has_guard({next->second, next->first}) &&
         Interval{next->second - guard_bytes, next->second}.contains(at);
}

bool map(Interval pages) { return map_exactly(pages, PROT_READ | PROT_WRITE); }

} // namespace weft::detail::arena
