#include <weft/core/storage.hpp>

#include "core/host_copy.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <sys/mman.h>
#include <vector>

namespace weft::detail {
namespace {

/// From here up, `malloc` maps fresh pages, whose faults cost more than a kernel over them.
constexpr std::size_t least_large_bytes = std::size_t{128} << 10;

/// Large blocks that have been freed, for the temporaries of a loop.
class FreedBlocks {
public:
  /// Never destroyed: an Array in static storage may outlive it.
  static FreedBlocks &instance() {
    static FreedBlocks &blocks = *new FreedBlocks;
    return blocks;
  }

  /// On a miss it frees most of what it holds, so the program's peak hardly grows.
  void *take(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(blocks_.rbegin(), blocks_.rend(), bytes, &Block::bytes);
    if (found == blocks_.rend()) {
      shrink(most_bytes_after_a_miss);
      return nullptr;
    }
    void *const memory = found->memory;
    blocks_.erase(std::next(found).base());
    bytes_ -= bytes;
    return memory;
  }

  void give(void *memory, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    blocks_.push_back({memory, bytes});
    bytes_ += bytes;
    shrink(most_bytes);
  }

private:
  static constexpr std::size_t most_blocks = 16;
  static constexpr std::size_t most_bytes = std::size_t{1} << 30;
  static constexpr std::size_t most_bytes_after_a_miss = std::size_t{64} << 20;

  struct Block {
    void *memory;
    std::size_t bytes;
  };

  FreedBlocks() { blocks_.reserve(most_blocks + 1); }

  void shrink(std::size_t bytes) {
    while (blocks_.size() > most_blocks || bytes_ > bytes) {
      std::free(blocks_.front().memory);
      bytes_ -= blocks_.front().bytes;
      blocks_.erase(blocks_.begin());
    }
  }

  std::mutex mutex_;
  /// The oldest comes first.
  std::vector<Block> blocks_;
  std::size_t bytes_ = 0;
};

void zero_on_threads(void *block, std::size_t bytes) {
  static constexpr Site site{"weft::Array", "", 0};
  constexpr Index word = WordCopy::widest_word;
  static constexpr unsigned char zeros[word]{};
  run_on_threads({block, zeros, word, 1, {{static_cast<Index>(bytes) / word, word, 0}}}, site);
}

void advise_huge_pages([[maybe_unused]] void *block, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (bytes < 2 * huge_page)
    return;
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(block) % huge_page;
  // It is only advice: a system that declines still has the memory.
  madvise(static_cast<char *>(block) + lead, (bytes - lead) / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

} // namespace

HostStorage::Block HostStorage::obtain(std::size_t bytes, const StorageRequest &request) {
  if (bytes < least_large_bytes)
    return obtain_fresh(bytes, request.zeroed);

  // Arrays of one size start at different offsets, to keep them out of each other's cache sets. An
  // odd number of lines, and over a page, reaches different sets at every level.
  constexpr std::size_t step = 69 * cache_line;
  constexpr unsigned positions = 8;
  static std::atomic<unsigned> turn{0};
  const std::size_t total = (bytes / cache_line + 1) * cache_line + (positions - 1) * step;

  Block block{request.recycled ? FreedBlocks::instance().take(total) : nullptr};
  if (block.memory == nullptr) {
    block = obtain_fresh(total, request.zeroed);
    if (block.memory != nullptr)
      advise_huge_pages(block.memory, total);
  } else if (request.zeroed) {
    zero_on_threads(block.memory, total);
  }
  block.lead = turn.fetch_add(1, std::memory_order_relaxed) % positions * step;
  block.recycled_bytes = request.recycled ? total : 0;
  return block;
}

void HostStorage::give_back(Block block) noexcept {
  if (block.recycled_bytes > 0)
    FreedBlocks::instance().give(block.memory, block.recycled_bytes);
  else
    std::free(block.memory);
}

} // namespace weft::detail
