//===- HostFunction.h - What a launcher does with its numbers -------------===//

#ifndef WEFT_FRONTEND_DEFER_HOSTFUNCTION_H
#define WEFT_FRONTEND_DEFER_HOSTFUNCTION_H

#include "Frontend/AST/Unit.h"
#include "Frontend/Defer/Terms.h"

namespace weft::defer {

/// By each instantiation of their statements.
using KernelModels = llvm::DenseMap<const clang::Stmt *, const Kernel *>;

/// One value that a number gets.
struct Store {
  enum class Kind { Initialiser, Assignment, Return, Argument };
  Kind How;
  Number Into;
  /// The declaration statement, the assignment, the `return` or the call.
  const clang::Stmt *At;
  const clang::Expr *Value;
  Term Read;
  /// Nothing uses the value of the assignment or call.
  bool IsStatement = true;
  unsigned Position = 0;
};

/// A variable that a kernel reduces or captures.
struct KernelUse {
  const Kernel *Model;
  const clang::VarDecl *Variable;
  /// The name in the reducer's attribute; null for a capture.
  const clang::DeclRefExpr *Target;
  /// The kernel can do without the host's having the value.
  bool NeedsNoWait;
};

/// One instantiation, without its lambdas.
struct HostFunction {
  const clang::FunctionDecl *Definition = nullptr;
  /// Its parameters and variables of type `float` or `double`, each with the
  /// statement that declares it, if any.
  llvm::MapVector<const clang::VarDecl *, const clang::DeclStmt *> Variables;
  std::vector<Store> Stores;
  std::vector<KernelUse> InKernels;
  /// Where the host evaluates one of the variables.
  std::vector<const clang::DeclRefExpr *> Mentions;
  /// OpenMP's copies of loops for one thread, with the variables in each.
  llvm::MapVector<const clang::Stmt *, llvm::SetVector<const clang::VarDecl *>>
      Copies;
  /// Why a number must stay plain.
  std::map<Number, std::string> Obstacles;
};

HostFunction readFunction(Unit &U, const clang::FunctionDecl *Definition,
                          const KernelModels &Kernels, CallRules &Calls,
                          TermReader &Terms);

} // namespace weft::defer

#endif
