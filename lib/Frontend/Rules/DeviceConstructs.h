//===- DeviceConstructs.h - The constructs that a GPU lacks ---------------===//

#ifndef WEFT_FRONTEND_RULES_DEVICECONSTRUCTS_H
#define WEFT_FRONTEND_RULES_DEVICECONSTRUCTS_H

#include "Frontend/AST/Unit.h"

namespace weft {

/// True for a constant such as `double(1.0L / 3)` or `2.0i`, which the compiler
/// converts.
bool isFoldedConversion(const clang::Stmt *S, const clang::ASTContext &AST);

/// Why a GPU cannot run \p S, without regard to its children.
std::optional<Diagnostic> failureIn(const clang::Stmt *S);

} // namespace weft

#endif
