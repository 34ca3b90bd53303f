#include "launch/claims.hpp"

#include <map>
#include <ranges>
#include <utility>

namespace weft::detail {

namespace {

/// Each pointer into an array of objects may have listed all of it. The first takes the rest's
/// bytes.
void join_runs(std::span<Numbers> sorted) {
  std::map<std::pair<const TypeLayout *, std::size_t>, Numbers *> last;
  for (Numbers &own : sorted) {
    if (own.plan == nullptr)
      continue;
    const TypeLayout *const layout = own.plan->layout;
    Numbers *&earlier = last[{layout, own.bytes.begin % layout->bytes}];
    if (earlier == nullptr || earlier->bytes.end <= own.bytes.begin) {
      earlier = &own;
      continue;
    }
    earlier->bytes.end = std::max(earlier->bytes.end, own.bytes.end);
    own.bytes.end = own.bytes.begin;
  }
}

} // namespace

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
  possible_numbers.build([&](std::span<Numbers> all) {
    shorten_rows(all);
    join_runs(all);
  });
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
