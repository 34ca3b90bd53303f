//===- AddressNumbers.h - Integers that are made from addresses -----------===//

#ifndef WEFT_FRONTEND_RULES_ADDRESSNUMBERS_H
#define WEFT_FRONTEND_RULES_ADDRESSNUMBERS_H

#include "Frontend/AST/ClangHeaders.h"

namespace weft {

/// True if \p S stores such an integer anywhere but in a variable that starts
/// as one, or compares it with one of another origin. With two memories the
/// host would have another value. Differences of addresses and tests of
/// alignment are the same in both.
bool showsAddressAsNumber(const clang::Stmt *S);

} // namespace weft

#endif
