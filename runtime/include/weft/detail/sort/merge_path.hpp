// Merge path: a binary search cuts a merge into pieces that threads can take separately.
#ifndef WEFT_DETAIL_SORT_MERGE_PATH_HPP
#define WEFT_DETAIL_SORT_MERGE_PATH_HPP

#include <weft/detail/base/config.hpp>

namespace weft_library {

template <class Position> constexpr Position earlier(Position a, Position b) {
  return a < b ? a : b;
}

/// Two sorted runs, which meet at `middle`.
template <class Position> struct Runs {
  Position first, middle, end;

  /// The pair that holds `at`, among `count` elements in runs of `run`.
  static constexpr Runs around(Position at, Position run, Position count) {
    const Position first = at - (at % (2 * run));
    return {first, earlier(first + run, count), earlier(first + (2 * run), count)};
  }

  /// Where the left run stands when the merge has come to `at`.
  template <class Keys, class Less>
  constexpr Position left_at(Position at, const Keys &keys, Less &less) const {
    Position left = at - earlier(end - middle, at - first);
    for (Position limit = earlier(at, middle); left < limit;) {
      const Position probe = left + ((limit - left) / 2);
      if (less(keys[middle + (at - probe) - 1], keys[probe]))
        limit = probe;
      else
        left = probe + 1;
    }
    return left;
  }

  /// Calls `put(step, from, key)` for `steps` places of the merge from `start` on. Past the end,
  /// `from` means nothing.
  template <class Keys, class Less, class Put>
  constexpr void merge(Position start, Position steps, const Keys &keys, Less &less,
                       Put put) const {
    Position left = left_at(start, keys, less);
    Position right = middle + (start - left);
    auto left_key = keys[earlier(left, end - 1)];
    auto right_key = keys[earlier(right, end - 1)];
    // A choice between copies, unlike one between references, leaves a struct in registers.
    using Key = decltype(left_key);
    WEFT_GPU_PRAGMA(unroll)
    [[weft::serial]]
    for (Position step = 0; step < steps; ++step) {
      const bool takes_right = left == middle || (right < end && less(right_key, left_key));
      const Position from = takes_right ? right : left;
      put(step, from, takes_right ? Key(right_key) : Key(left_key));
      const auto next = keys[earlier(from + 1, end - 1)];
      left_key = takes_right ? Key(left_key) : Key(next);
      right_key = takes_right ? Key(next) : Key(right_key);
      right += Position{takes_right};
      left += Position{!takes_right};
    }
  }
};

} // namespace weft_library

#endif
