#include "heap/extent.hpp"

#include "heap/arena.hpp"
#include "heap/large_blocks.hpp"
#include "heap/mode.hpp"
#include "heap/small_blocks.hpp"
#include "heap/static_storage.hpp"

#include <malloc.h>
#include <pthread.h>
#include <string_view>
#include <sys/mman.h>
#include <unwind.h>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] const char *__asan_locate_address(void *at, char *name, std::size_t name_bytes,
                                                void **begin, std::size_t *bytes);
[[gnu::weak]] void *__asan_region_is_poisoned(void *begin, std::size_t bytes);
[[gnu::weak]] void *__asan_get_current_fake_stack();
[[gnu::weak]] void *__asan_addr_is_in_fake_stack(void *stack, void *at, void **begin, void **end);
[[gnu::weak]] int __sanitizer_get_ownership(const volatile void *);
}
// NOLINTEND(readability-identifier-naming)

namespace weft::detail {
namespace {

Interval whole_stack() {
  static constinit thread_local Interval stack;
  if (pthread_attr_t attributes;
      stack.empty() && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void *lowest = nullptr;
    std::size_t bytes = 0;
    pthread_attr_getstack(&attributes, &lowest, &bytes);
    pthread_attr_destroy(&attributes);
    stack = Interval::of(lowest, bytes);
  }
  return stack;
}

/// Empty on a coroutine's stack.
Interval live_stack() {
  const Address frame = address(__builtin_frame_address(0));
  const Interval stack = whole_stack();
  return stack.contains(frame) ? Interval{frame, stack.end} : Interval{};
}

/// AddressSanitizer has its own heap, and keeps frames apart from the stack.
Extent ask_sanitizer(Address at) {
  void *begin = nullptr;
  if (void *end = nullptr; __asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(),
                                                        bytes_at(at), &begin, &end) != nullptr)
    return {Extent::Kind::stack, {address(begin), address(end)}};
  std::size_t bytes = 0;
  const std::string_view kind = __asan_locate_address(bytes_at(at), nullptr, 0, &begin, &bytes);
  const Interval block = Interval::of(begin, bytes);
  if (kind == "heap" && block.begin <= at && at <= block.end &&
      __sanitizer_get_ownership(begin) != 0)
    return {Extent::Kind::small_block, block};
  return {};
}

/// Clang counts a variable's red zone in its symbol's size.
Interval without_red_zone(Interval variable) {
  if (const void *zone = __asan_region_is_poisoned(bytes_at(variable.begin), variable.size()))
    variable.end = address(zone);
  return variable;
}

} // namespace

Extent find_extent(Address at) {
  if (arena::contains(at)) {
    const auto block = large_blocks::find(arena::past_margin(at));
    if (!block || block->is_internal)
      return {};
    return {Extent::Kind::large_block, Interval::of(bytes_at(block->pages.begin), block->bytes)};
  }
  if (at < page_bytes())
    return {};
  if (const Interval stack = live_stack(); stack.contains(at))
    return {Extent::Kind::stack, stack};
  if (const std::optional<Interval> block = small_blocks::find(at))
    return {Extent::Kind::small_block, *block};

  Extent extent = find_static_storage(at);
  if (__asan_locate_address == nullptr)
    return extent;
  if (extent.kind == Extent::Kind::variable)
    extent.bytes = without_red_zone(extent.bytes);
  return extent.kind == Extent::Kind::none ? ask_sanitizer(at) : extent;
}

/// glibc keeps a chunk's size and three flags in the word before it. The next chunk's lowest flag
/// says that this one is in use.
Interval foreign_allocation_at(Address at, Interval mappings) {
  constexpr std::size_t word = sizeof(std::size_t);
  constexpr std::size_t previous_in_use = 1;
  constexpr std::size_t own_mapping = 2;
  if (is_under_sanitizer())
    return find_extent(at).bytes;
  if (is_under_valgrind())
    return {at, at + malloc_usable_size(bytes_at(at))};
  const auto header_before = [&](Address start) {
    std::size_t header = 0;
    if (start % (2 * word) == 0 && mappings.contains({start - word, start}))
      read_loosely(&header, {start - word, start});
    const std::size_t bytes = header & -word;
    return bytes >= 4 * word && bytes % (2 * word) == 0 && bytes - 2 * word <= mappings.end - start
               ? header
               : 0;
  };
  const std::size_t header = is_interposed() ? 0 : header_before(at);
  const Address next = at + (header & -word);
  if ((header & own_mapping) != 0) {
    const Interval pages{at - 2 * word, next - 2 * word};
    return pages == pages.rounded_in(page_bytes()) ? Interval{at, pages.end} : Interval{};
  }
  return header != 0 && (header_before(next) & previous_in_use) != 0 ? Interval{at, next - word}
                                                                     : Interval{};
}

Interval StackFrames::around(Interval bytes) {
  if (borders_.empty()) {
    borders_ = {0, UINTPTR_MAX};
    _Unwind_Backtrace(
        [](_Unwind_Context *context, void *borders) {
          static_cast<std::vector<Address> *>(borders)->push_back(_Unwind_GetCFA(context));
          return _URC_NO_REASON;
        },
        &borders_);
    std::ranges::sort(borders_);
  }
  return {std::ranges::lower_bound(borders_, bytes.begin)[-1],
          *std::ranges::upper_bound(borders_, bytes.end)};
}

bool is_shadow_memory(Address at) {
  return __asan_locate_address != nullptr &&
         std::string_view(__asan_locate_address(bytes_at(at), nullptr, 0, nullptr, nullptr))
                 .find("shadow") != std::string_view::npos;
}

bool is_mapped(Address at) { return msync(bytes_at(at & -page_bytes()), 1, MS_ASYNC) == 0; }

} // namespace weft::detail
