// The local variables whose extents generated code has declared.
#include "heap/extent.hpp"

#include <weft/detail/generated/local_table.hpp>

#include <array>
#include <utility>

namespace weft::detail {
namespace {

struct Local {
  Interval bytes;
  bool holds_array = false;
};

/// A ring buffer of the innermost ones. The search of a frame finds those that drop out.
constinit thread_local std::array<Local, 64> tables;
constinit thread_local std::size_t depth = 0;

} // namespace

void add_local_table(std::uintptr_t begin, std::size_t bytes, bool holds_array) noexcept {
  tables[depth++ % tables.size()] = {{begin, begin + bytes}, holds_array};
}

void remove_local_table(std::uintptr_t begin) noexcept {
  const auto is_own = [&](const Local &table) { return table.bytes.begin == begin; };
  // Fibers may end theirs in any order.
  if (Local &last = tables[--depth % tables.size()]; is_own(last))
    last = {};
  else if (auto *const own = std::ranges::find_if(tables, is_own); own != tables.end())
    *own = std::exchange(last, {});
}

Interval find_local_table(Interval object) {
  const auto *const own = std::ranges::find_if(
      tables, [&](const Local &table) { return table.bytes.contains(object); });
  if (own == tables.end())
    return {};
  // The pointer may be the end of the array before, or lie just before the next.
  Interval bytes = own->bytes;
  for (const auto &[other, holds_array] : tables) {
    if (holds_array && (other.end == object.begin || other.begin == object.end))
      bytes = bytes | other;
  }
  return own->bytes.begin < object.begin && bytes.end == object.end ? Interval{} : bytes;
}

} // namespace weft::detail
