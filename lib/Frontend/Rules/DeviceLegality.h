//===- DeviceLegality.h - What in one piece of code a GPU cannot run ------===//

#ifndef WEFT_FRONTEND_RULES_DEVICELEGALITY_H
#define WEFT_FRONTEND_RULES_DEVICELEGALITY_H

#include "Frontend/Rules/CodeFacts.h"
#include "Frontend/Rules/LibraryJudge.h"

namespace weft {

class DeviceLegalityChecker {
public:
  explicit DeviceLegalityChecker(Unit &U) : U(U), Library(U) {}

  /// \p Extent is where \p Code is written; statics declared there are its own.
  /// \p Captured holds the mentions of globals that become captures.
  CodeFacts examine(llvm::ArrayRef<const clang::Stmt *> Code,
                    clang::SourceRange Extent,
                    const llvm::DenseSet<clang::SourceLocation> &Captured = {});

  /// Adds the use of \p Callee at \p Site, which may be null.
  void examineCallee(CodeFacts &Facts, const clang::FunctionDecl *Callee,
                     const clang::Stmt *Site, clang::SourceLocation Loc);

private:
  void examineGlobal(CodeFacts &Facts, const clang::VarDecl *Global,
                     const clang::Expr *Mention, bool IsOwn);
  /// Adds the variables that \p Constant points to.
  void examineTargets(CodeFacts &Facts, const clang::VarDecl *Constant,
                      clang::SourceLocation Loc,
                      llvm::function_ref<bool(const clang::VarDecl *)> IsOwn);

  Unit &U;
  LibraryJudge Library;
};

} // namespace weft

#endif
