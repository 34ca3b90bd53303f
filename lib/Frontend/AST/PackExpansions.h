//===- PackExpansions.h - Expanded packs, related to their text -----------===//
//
// Clang instantiates `(f(v) + ...)` as `0`, `f(v)` or `f(v) + f(v)`, without
// the parentheses, so the source range of the result is only a part of the
// fold, and a different part in each instantiation. This puts a ParenExpr back
// around each expanded fold. All instantiations then agree on its text, and
// text that is copied or wrapped holds the whole fold.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_AST_PACKEXPANSIONS_H
#define WEFT_FRONTEND_AST_PACKEXPANSIONS_H

#include "Frontend/AST/ClangHeaders.h"

namespace weft {

class PackExpansions {
public:
  explicit PackExpansions(clang::ASTContext &AST) : AST(AST) {}

  /// Restores the parentheses in the instantiations among \p Functions.
  void restore(llvm::ArrayRef<const clang::FunctionDecl *> Functions);

  /// Extends a range that starts or ends inside a fold over all of that fold.
  /// Calls cache their ranges, and so miss the restored parentheses.
  clang::SourceRange widen(clang::SourceRange Tokens) const;

  struct Operand {
    const clang::Expr *Value;
    /// False for the initial value of a binary fold.
    bool IsRepeated;
  };
  struct ExpandedFold {
    clang::BinaryOperatorKind Operator;
    llvm::SmallVector<Operand> Operands;
  };
  /// The fold that \p S is, apart from implicit nodes and more parentheses.
  std::optional<ExpandedFold> asFold(const clang::Stmt *S) const;

  /// True if \p E is one element of `pattern...` in a list of arguments.
  bool isElement(const clang::Expr *E) const;
  /// True if \p E is written in a fold or a `pattern...`, and so may name a
  /// pack that it does not expand.
  bool isInPattern(const clang::Expr *E) const;

private:
  struct Fold {
    const clang::CXXFoldExpr *Written;
    const Fold *Outer = nullptr;
  };

  void collect(const clang::Stmt *Pattern);
  void restoreIn(clang::Stmt *S, const Fold *Entered);
  clang::Expr *restoreAround(clang::Expr *E, const Fold *Entered);
  bool isBefore(clang::SourceLocation A, clang::SourceLocation B) const;
  bool holds(const Fold &F, clang::SourceLocation Loc) const;
  const Fold *innermostAt(clang::SourceLocation Loc) const;

  clang::ASTContext &AST;
  /// In the order of their opening parentheses.
  std::vector<Fold> Folds;
  llvm::DenseMap<const clang::Stmt *, const Fold *> Restored;
  /// The first and last token of the pattern of each `pattern...`.
  llvm::DenseSet<std::pair<clang::SourceLocation, clang::SourceLocation>>
      Patterns;
};

} // namespace weft

#endif
