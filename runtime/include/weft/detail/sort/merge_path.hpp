// Merge path: a binary search cuts a merge into pieces that threads can take separately.
#ifndef WEFT_DETAIL_SORT_MERGE_PATH_HPP
#define WEFT_DETAIL_SORT_MERGE_PATH_HPP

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

  /// Calls `put(to, from, key)` for the places of the merge from `start` on, up to `length` of
  /// them.
  template <class Keys, class Less, class Put>
  constexpr void merge(Position start, Position length, const Keys &keys, Less &less,
                       Put put) const {
    Position left = left_at(start, keys, less);
    Position right = middle + (start - left);
    auto left_key = keys[earlier(left, end - 1)];
    auto right_key = keys[earlier(right, end - 1)];
    const Position stop = earlier(start + length, end);
    [[weft::serial]]
    for (Position to = start; to < stop; ++to) {
      const bool takes_right = left == middle || (right < end && less(right_key, left_key));
      const Position from = takes_right ? right : left;
      put(to, from, takes_right ? right_key : left_key);
      const auto next = keys[earlier(from + 1, end - 1)];
      left_key = takes_right ? left_key : next;
      right_key = takes_right ? next : right_key;
      right += Position{takes_right};
      left += Position{!takes_right};
    }
  }
};

} // namespace weft_library

#endif
