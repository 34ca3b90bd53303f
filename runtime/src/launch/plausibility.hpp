// Whether some words look like pointers.
#ifndef WEFT_SRC_LAUNCH_PLAUSIBILITY_HPP
#define WEFT_SRC_LAUNCH_PLAUSIBILITY_HPP

#include "launch/use_plan.hpp"

namespace weft::detail {

/// Rules out most numbers without a lookup. Linux maps nothing higher unless it is asked to.
inline bool may_be_address(Address value) { return value >= page_bytes() && value >> 48U == 0; }

/// A small `int`, and padding that still has the upper half of an old pointer, would look so.
inline bool is_padded_int(Address value) { return static_cast<std::uint32_t>(value) < 4096; }

bool is_pointer(Address value);
bool holds_pointer(Address object, const UsePlan &plan);
/// One pointer that the kernel follows makes sense, or else none is nonsense.
bool is_plausible(Address object, const UsePlan &plan);

/// Whether other data that starts at `at` lies outside the array that holds `object`. Anywhere but
/// in a pointer's place, it may be a member of an entry.
bool is_border(Address at, Address object, const UsePlan &plan);

} // namespace weft::detail

#endif
