//===- Terms.h - The arithmetic that can wait for its operands ------------===//

#ifndef WEFT_FRONTEND_DEFER_TERMS_H
#define WEFT_FRONTEND_DEFER_TERMS_H

#include "Frontend/Defer/Calls.h"

namespace weft::defer {

/// A local variable, a parameter or a function's result. All instantiations of
/// a template have the same one.
using Number = clang::SourceLocation;

Number numberOf(const clang::VarDecl *Variable);
Number resultOf(const clang::FunctionDecl *Function);

/// `float` or `double`.
bool isReal(clang::QualType Type);
/// True if \p E, as it is written, has a built-in type of numbers.
bool isPlainNumber(const clang::Expr *E);
/// The runtime's name for the standard function that \p Call calls; empty if
/// it has none.
llvm::StringRef deferredFunctionOf(const clang::CallExpr *Call);
/// True if the order of the two operands may matter.
bool needsOrder(const clang::BinaryOperator *Both,
                const clang::ASTContext &AST);

/// An expression, without the parts that no deferred number could come from.
struct Term {
  /// Null if nothing is left.
  const clang::Expr *Text = nullptr;
  /// Set for a variable, or for a call of the user's function.
  Number Leaf = {};
  std::vector<Term> Operands = {};

  void forEachLeaf(llvm::function_ref<void(Number)> Visit) const;
};

class TermReader {
public:
  TermReader(const clang::ASTContext &AST, const Sites &Found,
             CallRules &Calls);

  Term read(const clang::Expr *E);

private:
  Term readCall(const clang::CallExpr *Call);
  Term join(const clang::Expr *E, llvm::ArrayRef<const clang::Expr *> Operands,
            bool MustHaveItsType);

  const clang::ASTContext &AST;
  CallRules &Calls;
  /// One of the user's operators would accept a deferred number too.
  bool HasGreedyOperator;
};

} // namespace weft::defer

#endif
