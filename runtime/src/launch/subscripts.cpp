#include <weft/detail/generated/subscripts.hpp>

#include "coherence/block_table.hpp"
#include "launch/reach.hpp"

namespace weft::detail {

bool is_readable_on_host(const void *at) {
  const CoherenceLock lock;
  return locate(address(at)).memory == Location::Memory::host;
}

bool is_at_hand(const void *at) {
  const CoherenceLock lock;
  if (locate(address(at)).memory != Location::Memory::host)
    return false;
  const Block *const block = blocks::find(address(at));
  return block == nullptr ||
         (block->kind() != Block::Kind::array && !is_away(block->states().at(address(at)).state));
}

} // namespace weft::detail
