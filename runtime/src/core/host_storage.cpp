#include <weft/core/storage.hpp>

#include <atomic>
#include <sys/mman.h>

namespace weft::detail {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

} // namespace

std::size_t HostStorage::stagger(std::size_t bytes) {
  constexpr std::size_t least_bytes = std::size_t{128} << 10;
  constexpr unsigned positions = 16;
  // An odd number of lines, and over a page, reaches different sets at every level of cache.
  constexpr std::size_t step = 69 * cache_line;
  static std::atomic<unsigned> turn{0};
  return bytes < least_bytes ? 0 : turn.fetch_add(1, std::memory_order_relaxed) % positions * step;
}

void HostStorage::advise_huge_pages([[maybe_unused]] void *block,
                                    [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  if (bytes < 2 * huge_page)
    return;
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(block) % huge_page;
  // It is only advice: a system that declines still has the memory.
  madvise(static_cast<char *>(block) + lead, (bytes - lead) / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

} // namespace weft::detail
