// The launch-time check that nothing waits for the exception of a kernel on a GPU.
#ifndef WEFT_DETAIL_LIBRARY_HANDLERS_HPP
#define WEFT_DETAIL_LIBRARY_HANDLERS_HPP

#include <weft/detail/base/loop.hpp>

namespace weft::detail {

/// Throws if a `try` block around this call, in any file, has a handler for `...` or for a standard
/// exception that a kernel can throw.
void require_no_handler(const Site &site);

} // namespace weft::detail

#endif
