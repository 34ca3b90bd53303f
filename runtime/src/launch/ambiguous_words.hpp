// Refuses a launch that may read one word both as a pointer and as a number.
//
// A stale pointer makes a walk take memory for objects of the wrong type. Where two readings of a
// word disagree, its value mostly decides, as few numbers equal an address. The exceptions are the
// *ambiguous* words: a small `int` whose padding has the upper half of an old pointer, and an
// address that the program keeps in an integer.
#ifndef WEFT_SRC_LAUNCH_AMBIGUOUS_WORDS_HPP
#define WEFT_SRC_LAUNCH_AMBIGUOUS_WORDS_HPP

#include "launch/reach.hpp"

namespace weft::detail {

bool is_ambiguous(Address value, MemoryMap &mappings);

/// Throws if an ambiguous word is to be translated, and lies among a walk's numbers. The direct
/// walk comes first.
void refuse_ambiguous_words(const Site &site, std::span<Reach *const> reaches);

/// Undoes the translations that earlier launches have left among the numbers of this one, in blocks
/// that have had ambiguous words.
void untranslate_ambiguous_words(std::span<Reach *const> reaches);

} // namespace weft::detail

#endif
