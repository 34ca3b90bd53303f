#include <weft/detail/generated/schedule.hpp>

#include "heap/extent.hpp"

namespace weft::detail {

std::size_t bytes_allocated_at(const void *first) {
  const Extent extent = find_extent(address(first));
  const bool is_allocation =
      extent.kind == Extent::Kind::large_block || extent.kind == Extent::Kind::small_block;
  return is_allocation && extent.bytes.begin == address(first) ? extent.bytes.size() : 0;
}

} // namespace weft::detail
