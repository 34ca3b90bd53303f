//===- PackExpansions.cpp - Expanded packs, related to their text ---------===//

#include "Frontend/AST/PackExpansions.h"
#include "Frontend/AST/Queries.h"

using namespace clang;

namespace weft {

/// True if \p E has no tokens of its own, and stands for its only operand.
static bool isImplicit(const Expr *E) {
  const auto *Construct = dyn_cast<CXXConstructExpr>(E);
  return isa<ImplicitCastExpr, FullExpr, MaterializeTemporaryExpr,
             CXXBindTemporaryExpr>(E) ||
         (Construct && !isa<CXXTemporaryObjectExpr>(E) &&
          Construct->getParenOrBraceRange().isInvalid());
}

bool PackExpansions::isBefore(SourceLocation A, SourceLocation B) const {
  return AST.getSourceManager().isBeforeInTranslationUnit(A, B);
}

bool PackExpansions::holds(const Fold &F, SourceLocation Loc) const {
  return Loc.isValid() && isBefore(F.Written->getLParenLoc(), Loc) &&
         isBefore(Loc, F.Written->getRParenLoc());
}

const PackExpansions::Fold *
PackExpansions::innermostAt(SourceLocation Loc) const {
  if (Loc.isInvalid())
    return nullptr;
  const auto After = llvm::partition_point(Folds, [&](const Fold &F) {
    return isBefore(F.Written->getLParenLoc(), Loc);
  });
  const Fold *Found = After == Folds.begin() ? nullptr : &*std::prev(After);
  while (Found && !holds(*Found, Loc))
    Found = Found->Outer;
  return Found;
}

void PackExpansions::collect(const Stmt *Pattern) {
  forEachStmt(Pattern, [&](const Stmt *S) {
    if (const auto *Written = dyn_cast<CXXFoldExpr>(S);
        Written && Written->getLParenLoc().isValid())
      Folds.push_back({Written});
    else if (const auto *Expansion = dyn_cast<PackExpansionExpr>(S))
      Patterns.insert({Expansion->getPattern()->getBeginLoc(),
                       Expansion->getPattern()->getEndLoc()});
    return true;
  });
}

void PackExpansions::restore(ArrayRef<const FunctionDecl *> Functions) {
  llvm::DenseSet<const FunctionDecl *> Collected;
  std::vector<Stmt *> Instances;
  for (const FunctionDecl *Function : Functions)
    if (const FunctionDecl *Pattern = patternOf(Function);
        Pattern->isDependentContext() && Function->getBody()) {
      Instances.push_back(Function->getBody());
      if (Collected.insert(Pattern).second)
        collect(Pattern->getBody());
    }
  if (Folds.empty())
    return;

  // A generic lambda in a template has a copy of its folds in each instance.
  llvm::DenseSet<SourceLocation> Seen;
  llvm::erase_if(Folds, [&](const Fold &F) {
    return !Seen.insert(F.Written->getLParenLoc()).second;
  });
  llvm::sort(Folds, [&](const Fold &A, const Fold &B) {
    return isBefore(A.Written->getLParenLoc(), B.Written->getLParenLoc());
  });
  for (Fold &F : Folds)
    F.Outer = innermostAt(F.Written->getLParenLoc());
  for (Stmt *Body : Instances)
    restoreIn(Body, innermostAt(Body->getBeginLoc()));
}

void PackExpansions::restoreIn(Stmt *S, const Fold *Entered) {
  if (const auto *Attributed = dyn_cast<AttributedStmt>(S))
    for (const Attr *A : Attributed->getAttrs())
      if (const auto *Annotation = dyn_cast<AnnotateAttr>(A))
        for (Expr *&Argument : Annotation->args())
          Argument = restoreAround(Argument, Entered);
  for (Stmt *&Child : S->children())
    if (auto *E = dyn_cast_or_null<Expr>(Child))
      Child = restoreAround(E, Entered);
    else if (Child && !isa<LambdaExpr>(S)) // Its body is a function's.
      restoreIn(Child, Entered);
}

/// Returns \p E in the parentheses of the folds that it is the expansion of:
/// those inside \p Entered that hold all of it.
Expr *PackExpansions::restoreAround(Expr *E, const Fold *Entered) {
  if (Restored.contains(E))
    return E;
  const Fold *Inner = isImplicit(E) ? nullptr : innermostAt(E->getExprLoc());
  while (Inner && Inner != Entered &&
         !(holds(*Inner, E->getBeginLoc()) && holds(*Inner, E->getEndLoc())))
    Inner = Inner->Outer;
  if (!Inner || (Entered && !holds(*Entered, Inner->Written->getLParenLoc())))
    Inner = Entered;
  restoreIn(E, Inner);
  for (; Inner != Entered; Inner = Inner->Outer) {
    E = new (AST) ParenExpr(Inner->Written->getLParenLoc(),
                            Inner->Written->getRParenLoc(), E);
    Restored[E] = Inner;
  }
  return E;
}

bool PackExpansions::isInPattern(const Expr *E) const {
  const SourceLocation Loc = E->getBeginLoc();
  return innermostAt(Loc) || llvm::any_of(Patterns, [&](const auto &Tokens) {
           return !isBefore(Loc, Tokens.first) && !isBefore(Tokens.second, Loc);
         });
}

SourceRange PackExpansions::widen(SourceRange Tokens) const {
  SourceRange Wide = Tokens;
  for (const Fold *F = innermostAt(Tokens.getBegin());
       F && !holds(*F, Tokens.getEnd()); F = F->Outer)
    Wide.setBegin(F->Written->getLParenLoc());
  for (const Fold *F = innermostAt(Tokens.getEnd());
       F && !holds(*F, Tokens.getBegin()); F = F->Outer)
    Wide.setEnd(F->Written->getRParenLoc());
  return Wide;
}

std::optional<PackExpansions::ExpandedFold>
PackExpansions::asFold(const Stmt *S) const {
  const auto *E = Restored.empty() ? nullptr : dyn_cast<Expr>(S);
  while (E && !Restored.contains(E))
    E = (isImplicit(E) || isa<ParenExpr>(E)) && !E->children().empty()
            ? cast<Expr>(*E->child_begin())
            : nullptr;
  if (!E)
    return std::nullopt;

  const CXXFoldExpr *Written = Restored.lookup(E)->Written;
  ExpandedFold Found{Written->getOperator(), {}};
  SmallVector<const Expr *> Pending = {cast<ParenExpr>(E)->getSubExpr()};
  while (!Pending.empty()) {
    const Expr *Next = Pending.pop_back_val();
    const Expr *Bare = Next->IgnoreUnlessSpelledInSource();
    if (Bare->getExprLoc() != Written->getEllipsisLoc() || asFold(Next))
      Found.Operands.push_back(
          {Next, isBefore(Bare->getExprLoc(), Written->getEllipsisLoc()) ==
                     Written->isRightFold()});
    else if (const Operation Op = operationOf(Bare); Op.Right)
      Pending.append({Op.Right, Op.Left});
  }
  return Found;
}

bool PackExpansions::isElement(const Expr *E) const {
  if (Patterns.empty())
    return false;
  const SourceRange Tokens = widen(E->getSourceRange());
  return Patterns.contains({Tokens.getBegin(), Tokens.getEnd()});
}

} // namespace weft
