#include <weft/detail/capture/scan_aliases.hpp>

#include "coherence/block_table.hpp"
#include "launch/reach.hpp"

namespace weft::detail {
namespace {

bool may_be_one_object(const Location &one, const Location &other) {
  if (one.extent.kind == Extent::Kind::none || other.extent.kind == Extent::Kind::none)
    return one.extent.kind == other.extent.kind && one.is_foreign() == other.is_foreign();
  return one.extent.bytes.overlaps(other.extent.bytes);
}

} // namespace

std::intptr_t host_address_of(std::intptr_t at) {
  const CoherenceLock lock;
  const Block *const block = blocks::find_by_twin(at);
  return block != nullptr ? static_cast<std::intptr_t>(block->to_host(at)) : at;
}

bool may_share_allocation(const ElementRun &one, const ElementRun &other) {
  const CoherenceLock lock;
  // Subscripts may start at 1, and so in whatever comes next.
  for (const Index own : {Index{0}, one.bytes}) {
    for (const Index others : {Index{0}, other.bytes}) {
      if (may_be_one_object(locate(one.first + own), locate(other.first + others)))
        return true;
    }
  }
  return false;
}

} // namespace weft::detail
