// The addresses that the program keeps in integers.
#ifndef WEFT_SRC_LAUNCH_EXPOSED_HPP
#define WEFT_SRC_LAUNCH_EXPOSED_HPP

#include "heap/interval.hpp"

namespace weft::detail {

/// A Bloom filter answers, so it may be true of other values too.
bool is_exposed(Address value);
/// Whether there are more, of which generated code could not tell.
bool are_all_exposed();

} // namespace weft::detail

#endif
