//===- ExposedAddresses.h - Addresses that the host keeps in integers -----===//

#ifndef WEFT_FRONTEND_RULES_EXPOSEDADDRESSES_H
#define WEFT_FRONTEND_RULES_EXPOSEDADDRESSES_H

#include "Frontend/AST/Unit.h"

namespace weft {

/// A launch tells a table's pointers from the numbers beside it by their
/// values, so it must learn of each address that may be stored as a number:
///
///   keys[i] = weft_rt::exposed(reinterpret_cast<std::uintptr_t>(p));
///
/// Where that edit cannot be made, all addresses count as exposed.
void exposeAddresses(Unit &U);

} // namespace weft

#endif
