// Words that one launch may read both as pointers and as numbers.
//
// A stale pointer makes a walk take memory for objects of the wrong type, so either reading may be
// the true one. Such a word is translated, as a number seldom equals an address by chance. Three
// kinds do so for a reason:
//
// - A number of up to three bytes, whose padding has the rest of an old pointer. The target's twin
//   is moved to where the translation leaves those bytes alone.
// - A small `int` with such padding. The launch throws.
// - Any address, if the program keeps addresses in integers. The launch throws.
//
// In place of that, a word beyond a table's unbroken run is left as it is, if the kernel only
// follows the table's pointers.
#ifndef WEFT_SRC_LAUNCH_AMBIGUOUS_WORDS_HPP
#define WEFT_SRC_LAUNCH_AMBIGUOUS_WORDS_HPP

#include "launch/reach.hpp"

namespace weft::detail {

/// It comes before the ranges get their twins. The direct walk is the first.
void settle_ambiguous_words(const Site &site, std::span<Reach *const> reaches);

} // namespace weft::detail

#endif
