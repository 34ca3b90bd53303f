//===- Calls.h - The calls that deferred numbers can pass through ---------===//
//
// They pass beside the call, and the next function that starts takes them. So
// nothing that launches a kernel may run between the two.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_DEFER_CALLS_H
#define WEFT_FRONTEND_DEFER_CALLS_H

#include "Frontend/Analysis/FileGraph.h"

namespace weft::defer {

class CallRules {
public:
  explicit CallRules(const FileGraph &Graph);

  /// The functions that launch a kernel, themselves or through plain calls.
  const FileGraph::Functions &launchers() const { return Launchers; }

  /// The launcher that \p Call is sure to run. Null if there is none, or if the
  /// call could not move into a lambda.
  const clang::FunctionDecl *calleeOf(const clang::CallExpr *Call) const;
  /// True if no argument of \p Call but \p Except can reach a launcher.
  bool hasInertArguments(const clang::CallExpr *Call,
                         const clang::Expr *Except = nullptr);

private:
  bool isInert(const clang::Stmt *Code);
  bool isInert(const clang::FunctionDecl *Function);

  FileGraph::Functions Launchers;
  llvm::DenseMap<const clang::FunctionDecl *, bool> Inert;
};

} // namespace weft::defer

#endif
