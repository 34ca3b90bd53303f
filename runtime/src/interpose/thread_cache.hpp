// A thread's recently freed small blocks. Reusing one skips glibc's own cache, which pays for
// keeping the block's extent.
#ifndef WEFT_SRC_INTERPOSE_THREAD_CACHE_HPP
#define WEFT_SRC_INTERPOSE_THREAD_CACHE_HPP

#include "heap/small_blocks.hpp"

#include <iterator>

namespace weft::detail::interpose {

class ThreadCache {
public:
  /// Null until `open`, and again once the thread is ending.
  [[gnu::tls_model("initial-exec")]] static thread_local constinit ThreadCache *own;

  /// `release` is the allocator's `free`, which gets the blocks when the thread ends.
  static void open(void (*release)(void *) noexcept);

  /// Null if there is none. It takes at most `max_short_bytes`.
  void *take(std::size_t bytes) {
    const int mark = small_blocks::short_mark(bytes);
    Bin &bin = bin_for(mark);
    if (bin.count == 0)
      return nullptr;
    const Entry &entry = bin.entries[--bin.count];
    entry.mark->store(static_cast<signed char>(mark), std::memory_order_relaxed);
    return entry.block;
  }

  /// False if it has no room, or the block's mark is not a short one.
  bool keep(void *block, small_blocks::Mark *mark) {
    const signed char value = mark->load(std::memory_order_relaxed);
    if (value <= 0 || value >= small_blocks::cached_mark)
      return false;
    Bin &bin = bin_for(static_cast<unsigned char>(value));
    if (bin.count == std::size(bin.entries))
      return false;
    mark->store(small_blocks::cached_mark, std::memory_order_relaxed);
    bin.entries[bin.count++] = {block, mark};
    return true;
  }

private:
  struct Entry {
    void *block;
    small_blocks::Mark *mark;
  };
  struct alignas(128) Bin {
    std::size_t count;
    Entry entries[7];
  };

  /// glibc's blocks hold an odd number of words, so two sizes share each bin.
  Bin &bin_for(int mark) { return bins_[static_cast<unsigned>(mark - 1) / 2]; }

  Bin bins_[small_blocks::cached_mark / 2];
  void (*release_)(void *) noexcept;
};

} // namespace weft::detail::interpose

#endif
