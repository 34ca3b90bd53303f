// The part of the address space that holds large blocks, each on pages of its own.
//
// It lies far from where the system places mappings, so pages can be moved out of it and back
// without anything else taking their place.
#ifndef WEFT_SRC_HEAP_ARENA_HPP
#define WEFT_SRC_HEAP_ARENA_HPP

#include "heap/interval.hpp"

namespace weft::detail::arena {

/// While a page is out of the host's reach, it waits this far above its own address.
inline constexpr Address side_offset = Address{1} << 42;

/// A pointer this close before a block leads to it, as one does whose subscripts start at 1.
inline constexpr std::size_t margin_bytes = 256;

/// Finds a place for the arena on the first call. False if the address space has none.
bool exists();
/// Takes no lock.
bool contains(Address at);

/// An address in the pages of the block that this pointer leads to.
inline Address past_margin(Address at) { return contains(at) ? at + margin_bytes : at; }

/// The size of what `reserve` gives. There are 16 sizes to an octave.
std::size_t size_class(std::size_t bytes);

/// Unmapped pages for `bytes`, a pointer to their end, and the next block's margin. The same
/// pages are free at `side_offset`. Empty if the arena is full or does not exist.
Interval reserve(std::size_t bytes, std::size_t alignment = 1);
/// Takes what `reserve` gave. The caller has unmapped the pages, in both places.
void release(Interval pages);

/// What `reserve` gave that holds this address. Empty if there is none.
Interval reservation_at(Address at);

/// Whether the address lies in the guard region of a reservation.
bool is_in_guard(Address at);

/// Maps zeroed pages exactly there. False if the system refuses, or if the place is taken.
bool map(Interval pages);

} // namespace weft::detail::arena

#endif
