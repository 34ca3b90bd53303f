// What a walk takes each piece of memory for.
//
// Nothing says where the array behind a raw pointer ends, so a walk may take other words for its
// entries. That is harmless unless one holds an address and a kernel reads it as a number, for it
// would find the translation. false_pointers.cpp prevents that.
#ifndef WEFT_SRC_LAUNCH_CLAIMS_HPP
#define WEFT_SRC_LAUNCH_CLAIMS_HPP

#include "launch/interval_index.hpp"
#include "launch/use_plan.hpp"

#include <set>

namespace weft::detail {

/// How sure the walk is that some bytes are objects of the type that it takes them for.
enum class Trust : unsigned char {
  sure,
  /// A raw pointer led here, so they may never have been constructed.
  doubtful,
  /// They are in a table that may end before its allocation does, or were found through one.
  likely,
  /// They only lie beside such an object, and look like it.
  guessed,
  /// They lie farther away, beyond one that does not.
  outlying,
  /// They were found through such a guess in a mapping, which other libraries may use too.
  stray
};

/// Adjacent objects that hold pointers, if they are what the walk takes them for.
struct Guess {
  enum class Side : unsigned char {
    /// In the unbroken run from the origin on, or in that before it.
    ahead,
    behind,
    /// Beyond an object that makes no sense, or beyond the subscripts.
    apart
  };

  Interval bytes;
  const UsePlan *plan;
  /// The pointer that led to them, and the trust in the object that holds it.
  Address origin;
  Trust trust;
  /// The launch cannot compute that pointer's subscripts.
  bool is_open = false;
  Side side = Side::ahead;
};

/// Bytes that a kernel may use as numbers.
struct Numbers {
  Interval bytes;
  const char *name;
  /// A raw pointer leads to their start, and they may end anywhere.
  bool is_open = false;
  /// They may be integers that can hold an address.
  bool are_wide = true;
  /// Otherwise a stale or dangling pointer may have led to them.
  bool are_sure = true;
  /// For objects that have pointers too.
  const UsePlan *plan = nullptr;
  /// For subscripts from 1, so many of the first bytes may be a table's.
  std::size_t lead = 0;
  /// They are wide, or objects that may have such a member.
  bool fit_addresses = are_wide;
  /// The fewest bytes of a word that they may fill.
  std::size_t least_in_word = 1;
};

struct Claims {
  void clear() {
    guesses.clear();
    numbers.clear();
    possible_numbers.clear();
    origins.clear();
    sure_origins.clear();
    compared.clear();
    lost_to.clear();
    has_sorted_origins = false;
    version = translations = 0;
  }
  /// These come after the last addition, and before any question.
  void sort();
  void sort_origins();
  /// Whether the numbers that this walk has lost slots to are those of `direct` too.
  [[nodiscard]] bool still_loses_to(const Claims &direct) const;
  std::span<const Address> origins_within(Interval bytes);

  IntervalIndex<Guess> guesses;
  IntervalIndex<Numbers> numbers;
  /// Numbers that are too doubtful to take a word from a guess, and characters.
  IntervalIndex<Numbers> possible_numbers;
  /// Where objects with pointers start. No array of numbers runs across one.
  std::vector<Address> origins;
  /// Those of them that no stale pointer has led to.
  std::vector<Address> sure_origins;
  bool has_sorted_origins = false;
  /// The bounds of the numbers, or 0 and the version of a walk, that have met the walk's slots.
  std::set<std::pair<Address, Address>> compared;

  /// The starts of numbers that have taken slots which the walk may need without them.
  std::set<Address> lost_to;

  /// Names these claims once they are sorted.
  std::uint64_t version = 0;
  /// What `Block::translations` was when no block had any in these numbers.
  std::uint64_t translations = 0;
};

} // namespace weft::detail

#endif
