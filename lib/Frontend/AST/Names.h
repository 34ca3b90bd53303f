//===- Names.h - Every name in some code, those in types included ---------===//

#ifndef WEFT_FRONTEND_AST_NAMES_H
#define WEFT_FRONTEND_AST_NAMES_H

#include "Frontend/AST/ClangHeaders.h"

namespace weft {

/// forEachStmt does not enter types, such as `decltype(x)`.
llvm::SetVector<const clang::DeclRefExpr *> namesIn(const clang::Stmt *Code);
/// Those in its type and its initialiser.
llvm::SetVector<const clang::DeclRefExpr *>
namesIn(const clang::VarDecl *Variable);

/// True if \p Code, outside \p Except, finds something by the plain \p Name.
bool usesName(const clang::Stmt *Code, clang::DeclarationName Name,
              const clang::Stmt *Except = nullptr);

} // namespace weft

#endif
