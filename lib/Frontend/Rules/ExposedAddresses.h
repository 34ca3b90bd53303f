//===- ExposedAddresses.h - Addresses that the host keeps in integers -----===//

#ifndef WEFT_FRONTEND_RULES_EXPOSEDADDRESSES_H
#define WEFT_FRONTEND_RULES_EXPOSEDADDRESSES_H

#include "Frontend/AST/ClangHeaders.h"

namespace weft {

/// True if the user's code may leave an address in memory as an integer. A
/// launch can then not tell a table's pointers from numbers by their values.
bool exposesAddresses(const clang::ASTContext &AST);

} // namespace weft

#endif
