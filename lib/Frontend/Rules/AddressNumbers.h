//===- AddressNumbers.h - Integers that are made from addresses -----------===//

#ifndef WEFT_FRONTEND_RULES_ADDRESSNUMBERS_H
#define WEFT_FRONTEND_RULES_ADDRESSNUMBERS_H

#include "Frontend/AST/ClangHeaders.h"

namespace weft {

/// True if \p S makes an integer of a pointer.
bool convertsAddress(const clang::Stmt *S);

/// Null unless \p E names a local that is no reference.
const clang::VarDecl *localNamedBy(const clang::Expr *E);

/// Follows such integers through arithmetic, locals and the user's functions.
class AddressTracer {
public:
  bool isAddress(const clang::Expr *E);

private:
  bool combinesAddress(const clang::BinaryOperator *E);
  bool returnsAddress(const clang::CallExpr *Call);
  bool isGivenAddress(const clang::VarDecl *Local);

  llvm::DenseSet<const clang::FunctionDecl *> Seen;
  llvm::DenseMap<const clang::VarDecl *, bool> Locals;
};

/// True if \p S stores such an integer anywhere but in a variable that starts
/// as one, or compares it with one of another origin. With two memories the
/// host would have another value. Differences of addresses and tests of
/// alignment are the same in both.
bool showsAddressAsNumber(const clang::Stmt *S);

} // namespace weft

#endif
