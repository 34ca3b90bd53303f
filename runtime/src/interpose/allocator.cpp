#include "interpose/allocator.hpp"

#include "heap/arena.hpp"
#include "heap/mode.hpp"
#include "interpose/symbols.hpp"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <sched.h>

namespace weft::detail::interpose {

constinit std::atomic<std::size_t> quick_limit{0};

namespace {

struct Allocator {
  void *(*malloc)(std::size_t) noexcept;
  void *(*calloc)(std::size_t, std::size_t) noexcept;
  void *(*realloc)(void *, std::size_t) noexcept;
  void (*free)(void *) noexcept;
  int (*posix_memalign)(void **, std::size_t, std::size_t) noexcept;
  std::size_t (*usable_size)(void *) noexcept;

  template <class Find> void look_up(Find find) {
    const auto set = [&]<class Function>(Function &function, const char *name) {
      function = reinterpret_cast<Function>(find(name));
      if (function == nullptr)
        exit_for_lack_of(name);
    };
    set(malloc, "malloc");
    set(calloc, "calloc");
    set(realloc, "realloc");
    set(free, "free");
    set(posix_memalign, "posix_memalign");
    set(usable_size, "malloc_usable_size");
  }
};

enum class Role : unsigned char { unknown, passes_on, serves };

constinit std::atomic<Role> role{Role::unknown};
constinit Allocator next{};
/// Another allocator may start one block where the last ends.
constinit bool needs_padding = false;

/// While the role is being found.
constinit std::atomic<pthread_t> observer{};
constinit bool saw_malloc = false;
constinit bool saw_free = false;

/// Calls the process's `malloc` and `free`, and sees whether the calls arrive here.
Role observe() {
  next.look_up(next_definition);
  Allocator process{};
  process.look_up(first_definition);
  process.free(process.malloc(1));
  if (saw_malloc && saw_free && small_blocks::start())
    return Role::serves;
  // Only a library that binds its own calls gets here. It must share blocks with the process.
  if (!saw_malloc && !saw_free && !is_under_valgrind()) {
    const bool is_another_runtime = is_trampoline(reinterpret_cast<void *>(process.malloc));
    next.look_up([&](const char *name) {
      void *const first = first_definition(name);
      return is_another_runtime || !is_trampoline(first) ? first : next_definition(name);
    });
  }
  return Role::passes_on;
}

void start_serving() {
  // Valgrind and the sanitizers keep blocks apart, and should see each request as it was made.
  if (is_under_valgrind() || is_under_sanitizer()) {
    small_blocks::keep_exact_sizes();
  } else {
    needs_padding = reinterpret_cast<void *>(next.malloc) != c_library_definition("malloc");
    quick_limit = needs_padding ? 0 : small_blocks::max_short_bytes + 1;
  }
  note_interposed();
}

[[gnu::cold]] bool find_role(bool *arrival) {
  pthread_t first{};
  if (observer.compare_exchange_strong(first, pthread_self())) {
    const Role found = observe();
    if (found == Role::serves)
      start_serving();
    role = found;
  } else if (first == pthread_self()) {
    if (arrival != nullptr)
      *arrival = true;
    return false;
  }
  while (role == Role::unknown)
    sched_yield();
  return role == Role::serves;
}

bool serves(bool *arrival = nullptr) {
  const Role known = role.load(std::memory_order_acquire);
  return known == Role::unknown ? find_role(arrival) : known == Role::serves;
}

std::size_t padded(std::size_t bytes) {
  constexpr std::size_t word = small_blocks::word_bytes;
  if (!needs_padding || bytes > PTRDIFF_MAX)
    return bytes;
  return std::max(small_blocks::granule_bytes, (bytes + 2 * word - 1) & -word);
}

void *from_next(const Request &request, std::size_t bytes) {
  if (request.alignment == 1)
    return request.zeroed ? next.calloc(1, bytes) : next.malloc(bytes);
  void *block = nullptr;
  if (const int error =
          next.posix_memalign(&block, std::max(request.alignment, sizeof(void *)), bytes))
    errno = error;
  return block;
}

bool belongs_in_arena(std::size_t bytes) {
  return large_blocks::takes(bytes) &&
         (bytes >= large_blocks::min_bytes || !coherence::is_inside()) && uses_arena();
}

void *from_arena(Request request) {
  const int error = errno;
  void *block = nullptr;
  request.is_internal = coherence::is_inside();
  if (const auto blank =
          request.is_internal ? std::nullopt : large_blocks::allocate_blank(request)) {
    coherence::adopt_blank(*blank, request.zeroed);
    block = bytes_at(blank->pages.begin);
  } else {
    block = large_blocks::allocate(request);
  }
  errno = error;
  return block;
}

[[noreturn]] void abort_for_bad_block(const char *call) {
  std::fprintf(stderr, "%s(): invalid pointer, or one that was already freed\n", call);
  std::abort();
}

/// With room to grow, so that a block that grows by small steps is seldom copied.
void *move_to_new_block(void *block, std::size_t old_bytes, std::size_t bytes, const void *caller) {
  void *moved = nullptr;
  if (bytes > old_bytes && bytes >= large_blocks::min_bytes && bytes < arena::side_offset &&
      uses_arena()) {
    moved = large_blocks::allocate({.bytes = bytes + bytes / 4, .caller = caller});
    if (moved != nullptr)
      large_blocks::resize(address(moved), bytes);
  }
  if (moved == nullptr)
    moved = allocate({.bytes = bytes, .caller = caller});
  if (moved == nullptr)
    return nullptr;
  std::memcpy(moved, block, std::min(old_bytes, bytes));
  deallocate(block);
  return moved;
}

void *reallocate_large(void *block, std::size_t bytes, const void *caller) {
  const auto old = large_blocks::find(address(block));
  if (!old || old->pages.begin != address(block))
    abort_for_bad_block("realloc");
  if (bytes >= large_blocks::min_bytes)
    if (void *const resized = large_blocks::resize(address(block), bytes))
      return resized;
  // One transfer, in place of a fault for each chunk.
  if (const Interval kept = Interval::of(block, std::min(old->bytes, bytes));
      large_blocks::is_claimed(kept.begin) && !coherence::is_inside()) {
    coherence::begin_loan(kept, false, caller);
    coherence::end_loan(kept, false);
  }
  return move_to_new_block(block, old->bytes, bytes, caller);
}

/// Returns the block, or frees it and returns null if there is no memory for its record. The
/// runtime's own blocks get none, since a dangling pointer must not lead a launch into them.
void *record(void *block, std::size_t bytes) noexcept {
  // The next allocator's `calloc` may have called this `malloc`.
  if (block == nullptr || arena::contains(address(block)) || coherence::is_inside() ||
      small_blocks::add(address(block), bytes))
    return block;
  next.free(block);
  errno = ENOMEM;
  return nullptr;
}

} // namespace

bool serves_process() noexcept { return serves(); }

void *allocate_small(std::size_t bytes) noexcept {
  void *const block = next.malloc(bytes);
  if (block != nullptr && !coherence::is_inside() && small_blocks::try_add(address(block), bytes))
      [[likely]]
    return block;
  return record(block, bytes);
}

void *allocate(const Request &request) noexcept {
  if (!serves(&saw_malloc))
    return from_next(request, request.bytes);
  if (belongs_in_arena(request.bytes))
    if (void *const block = from_arena(request))
      return block;
  return record(from_next(request, padded(request.bytes)), request.bytes);
}

void *reallocate(void *block, std::size_t bytes, const void *caller) noexcept {
  if (!serves())
    return next.realloc(block, bytes);
  if (block == nullptr)
    return allocate({.bytes = bytes, .caller = caller});
  if (bytes == 0) {
    deallocate(block);
    return nullptr;
  }
  if (arena::contains(address(block)))
    return reallocate_large(block, bytes, caller);
  if (small_blocks::is_cached(address(block)))
    abort_for_bad_block("realloc");
  if (belongs_in_arena(bytes))
    return move_to_new_block(block, usable_size(block), bytes, caller);

  const std::optional<std::size_t> old_bytes = small_blocks::remove(address(block));
  void *const moved = next.realloc(block, padded(bytes));
  if (moved == nullptr && old_bytes)
    small_blocks::add(address(block), *old_bytes);
  else if (moved != nullptr && !arena::contains(address(moved)))
    small_blocks::add(address(moved), bytes);
  return moved;
}

/// The runtime's own blocks are cleared. Their addresses would turn up in the program's unused
/// entries, and a store of the same one would not be noticed.
void deallocate(void *block) noexcept {
  if (block == nullptr)
    return;
  if (!serves(&saw_free))
    return next.free(block);
  if (!arena::contains(address(block))) {
    if (small_blocks::is_cached(address(block)))
      abort_for_bad_block("free");
    if (!small_blocks::remove(address(block)) && coherence::is_inside())
      explicit_bzero(block, next.usable_size(block));
    if (ThreadCache::own == nullptr && quick_limit != 0)
      ThreadCache::open(next.free);
    return next.free(block);
  }
  if (const auto own = coherence::is_inside() ? large_blocks::find(address(block)) : std::nullopt;
      own && own->is_internal)
    explicit_bzero(block, own->bytes);
  const int error = errno;
  if (!large_blocks::deallocate(address(block), coherence::forget))
    abort_for_bad_block("free");
  errno = error;
}

std::size_t usable_size(void *block) noexcept {
  if (serves()) {
    if (const auto large = large_blocks::find(address(block)))
      return large->bytes;
    if (const auto small = small_blocks::find(address(block));
        small && small->begin == address(block))
      return small->size();
  }
  return next.usable_size(block);
}

} // namespace weft::detail::interpose
