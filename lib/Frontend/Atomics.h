//===- Atomics.h - The forms of an atomic statement -----------------------===//

#ifndef WEFT_FRONTEND_ATOMICS_H
#define WEFT_FRONTEND_ATOMICS_H

#include "Frontend/Unit.h"

namespace weft {

/// What the statement accesses atomically; null if it has no valid form.
/// \p Loop is where the innermost annotated loop around it in the same
/// function starts, if there is one.
const clang::Expr *atomicTargetOf(const clang::AttributedStmt *S,
                                  clang::SourceLocation Loop,
                                  const clang::ASTContext &AST);

/// Checks one instantiation of the statement, and adds it to the model.
void describeAtomic(Unit &U, const clang::AttributedStmt *S,
                    clang::SourceLocation Loop);

} // namespace weft

#endif
