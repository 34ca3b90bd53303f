// Finds the numbers that a walk has taken for pointers.
#ifndef WEFT_SRC_LAUNCH_FALSE_POINTERS_HPP
#define WEFT_SRC_LAUNCH_FALSE_POINTERS_HPP

#include "launch/reach.hpp"

#include <set>

namespace weft::detail {

class FalsePointers {
public:
  /// Where a guess meets numbers, it takes the words from the walks' slots, or leaves them there.
  /// Throws if one holds an address and could as well be either. The direct walk comes first.
  void remove(const Site &site, std::span<Reach *const> reaches);

private:
  /// The versions of kept walks that have met, or 0, one version, and the bounds of some numbers.
  using Question = std::vector<std::uint64_t>;
  std::set<Question> settled_;
};

/// Translations in resident memory outlast their launch. This undoes those that lie in this
/// launch's numbers.
void untranslate_numbers(std::span<Reach *const> reaches);

} // namespace weft::detail

#endif
