#include "core/device_memory.hpp"

#include <weft/error.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace weft::detail {
namespace {

constexpr std::size_t most_cached_blocks = 256;
/// The cache leaves the rest of the device to other libraries.
constexpr std::size_t cached_fraction_of_memory = 8;

/// Rounds up to one of sixteen sizes between two powers of two, or to the device's large page.
std::size_t size_class(std::size_t bytes) {
  constexpr std::size_t large_page = std::size_t{2} << 20;
  return driver::round_up(bytes,
                          std::clamp(std::bit_floor(bytes) / 16, driver::alignment, large_page));
}

class BlockCache {
public:
  bool take(DeviceBlock &block) {
    const std::lock_guard lock(mutex_);
    const auto found =
        std::ranges::find(blocks_.rbegin(), blocks_.rend(), block.bytes, &DeviceBlock::bytes);
    if (found == blocks_.rend())
      return false;
    block = std::move(*found);
    blocks_.erase(std::next(found).base());
    bytes_ -= block.bytes;
    return true;
  }

  void give(DeviceBlock block) {
    const std::lock_guard lock(mutex_);
    bytes_ += block.bytes;
    blocks_.push_back(std::move(block));
    shrink(most_cached_blocks, limit_);
  }

  void clear() {
    const std::lock_guard lock(mutex_);
    shrink(0, 0);
  }

  /// Never destroyed: an Array in static storage may outlive it.
  static BlockCache &instance() {
    static BlockCache &cache = *new BlockCache;
    return cache;
  }

private:
  BlockCache() { blocks_.reserve(most_cached_blocks + 1); }

  void shrink(std::size_t blocks, std::size_t bytes) {
    while (blocks_.size() > blocks || bytes_ > bytes) {
      driver::deallocate(blocks_.front().memory);
      bytes_ -= blocks_.front().bytes;
      blocks_.erase(blocks_.begin());
    }
  }

  std::mutex mutex_;
  /// The oldest comes first.
  std::vector<DeviceBlock> blocks_;
  std::size_t bytes_ = 0;
  std::size_t limit_ = driver::memory_bytes() / cached_fraction_of_memory;
};

void *try_allocate(std::size_t bytes) {
  if (void *memory = driver::try_allocate(bytes))
    return memory;
  BlockCache::instance().clear();
  return driver::try_allocate(bytes);
}

} // namespace

DeviceBlock take_block(std::size_t bytes, std::size_t padding) {
  DeviceBlock block{nullptr, size_class(bytes + padding), {}};
  if (!BlockCache::instance().take(block))
    block.memory = try_allocate(block.bytes);
  if (block.memory == nullptr)
    fail("out of device memory: cannot allocate %zu bytes for an Array", bytes);
  return block;
}

void give_back_block(DeviceBlock block) noexcept { BlockCache::instance().give(std::move(block)); }

void *ReusedBuffer::reserve(std::size_t bytes, driver::Stream stream, const Site &site) {
  void *memory = try_reserve(bytes, stream);
  if (memory == nullptr)
    fail(site, "out of device memory: cannot allocate %zu bytes for the launch", bytes);
  return memory;
}

void *ReusedBuffer::grow(std::size_t bytes, driver::Stream stream) {
  constexpr std::size_t least = std::size_t{64} << 10;
  constexpr std::size_t doubled_below = std::size_t{64} << 20;
  if (bytes > PTRDIFF_MAX)
    return nullptr;
  const std::size_t wanted =
      bytes < doubled_below ? std::bit_ceil(std::max(bytes, least)) : size_class(bytes);

  if (memory_ != nullptr) {
    driver::synchronize(stream);
    (kind_ == Kind::pinned ? driver::deallocate_pinned : driver::deallocate)(memory_);
    memory_ = nullptr;
  }
  memory_ = kind_ == Kind::pinned ? driver::allocate_pinned(wanted) : try_allocate(wanted);
  bytes_ = wanted;
  if (kind_ == Kind::pinned)
    std::memset(memory_, 0, bytes_);
  else if (kind_ == Kind::zeroed_device)
    zero(stream);
  return memory_;
}

void ReusedBuffer::zero(driver::Stream stream) {
  if (memory_ != nullptr)
    driver::set(memory_, 0, bytes_, stream);
}

} // namespace weft::detail
