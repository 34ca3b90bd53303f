//===- HostExpressions.h - Kernel expressions that the host can evaluate --===//

#ifndef WEFT_FRONTEND_BUILD_HOSTEXPRESSIONS_H
#define WEFT_FRONTEND_BUILD_HOSTEXPRESSIONS_H

#include "Frontend/AST/Queries.h"
#include "Frontend/Analysis/KernelFacts.h"
#include "Frontend/Build/TreeBuilder.h"

namespace weft {

/// The `x` of an initialiser `{x}`; any other expression as it is.
const clang::Expr *withoutBraces(const clang::Expr *E);

class HostExpressionBuilder {
public:
  /// The host may evaluate what the kernel never would. \p MustBeHarmless rules
  /// out all that could trap or wait then.
  HostExpressionBuilder(Unit &U, const TreeBuilder &Trees,
                        const Directive &Kernel, const KernelFacts &Facts,
                        bool MustBeHarmless)
      : U(U), Trees(Trees), Kernel(Kernel), Facts(Facts),
        MustBeHarmless(MustBeHarmless) {}

  /// Appends \p E, or an empty span for null, to the result's values. Returns
  /// false if its value may differ within the kernel.
  bool add(const clang::Expr *E);

  /// Returns false if the kernel may write a scalar that the values read.
  bool checkUnwritten();

  HostExpression Result;
  /// Why add() failed, such as "'n' is computed in the kernel".
  std::string Failure;

private:
  /// The declaration of \p Initialized is copied along with \p E.
  bool check(const clang::Expr *E, const clang::VarDecl *Initialized = nullptr);
  /// The text must mean the same outside the kernel.
  bool checkWords(const clang::Expr *E, const clang::VarDecl *Initialized);
  bool checkPart(const clang::Stmt *S);
  bool checkVariable(const clang::ValueDecl *D);
  bool isHarmless(const clang::Stmt *S) const;
  bool isInKernel(const clang::Decl *D) const;
  bool fail(std::string Why);

  Unit &U;
  const TreeBuilder &Trees;
  const Directive &Kernel;
  const KernelFacts &Facts;
  const bool MustBeHarmless;
  llvm::DenseSet<const clang::ValueDecl *> Hoisted;
  llvm::SmallVector<const clang::Expr *> Checked;
};

} // namespace weft

#endif
