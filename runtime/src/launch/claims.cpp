#include "launch/claims.hpp"

#include <ranges>
#include <utility>

namespace weft::detail {

void Claims::sort_origins() {
  if (std::exchange(has_sorted_origins, true))
    return;
  std::ranges::sort(origins);
  std::ranges::sort(sure_origins);
  origins.erase(std::ranges::unique(origins).begin(), origins.end());
}

void Claims::sort() {
  static std::uint64_t last_version = 0;
  if (version != 0)
    return;
  version = ++last_version;
  sort_origins();
  guesses.build([](std::span<Guess>) {});
  // Each row of a matrix would otherwise claim all that follow it.
  const auto shorten_rows = [](std::span<Numbers> all) {
    Address next = UINTPTR_MAX;
    Address after_next = next;
    for (Numbers &own : all | std::views::reverse) {
      if (!own.is_open || own.are_sure)
        continue;
      if (own.bytes.begin < next)
        after_next = std::exchange(next, own.bytes.begin);
      own.bytes.end = std::min(own.bytes.end, after_next);
    }
  };
  numbers.build(shorten_rows);
  possible_numbers.build(shorten_rows);
}

bool Claims::still_loses_to(const Claims &direct) const {
  return std::ranges::all_of(lost_to, [&](Address start) {
    return std::ranges::any_of(direct.numbers.items(),
                               [&](const Numbers &own) { return own.bytes.begin == start; });
  });
}

std::span<const Address> Claims::origins_within(Interval bytes) {
  sort_origins();
  return {std::ranges::lower_bound(origins, bytes.begin),
          std::ranges::lower_bound(origins, bytes.end)};
}

} // namespace weft::detail
