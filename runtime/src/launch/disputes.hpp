// Keeps the guesses of walks from changing numbers.
#ifndef WEFT_SRC_LAUNCH_DISPUTES_HPP
#define WEFT_SRC_LAUNCH_DISPUTES_HPP

#include "launch/reach.hpp"

namespace weft::detail {

/// Where a guess meets numbers, it takes the words from the walk's slots, or leaves them there.
/// Throws if one holds an address and could as well be either.
void settle_disputes(const Site &site, std::span<Reach *const> reaches);

/// Translations in resident memory outlast their launch. This undoes those that lie in this
/// launch's numbers.
void withdraw_old_guesses(std::span<Reach *const> reaches);

} // namespace weft::detail

#endif
