//===- HostReads.cpp - Host code that only reads an Array -----------------===//

#include "Frontend/HostReads.h"
#include "Frontend/Annotation.h"
#include "Frontend/Queries.h"

using namespace clang;

namespace weft {

static bool isOnlyRead(const Expr *Element, const Parents &Tree) {
  const Expr *Operand = Tree.withWrappers(Element);
  const Stmt *User = Tree.of(Operand);
  if (const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(User))
    return Cast->getCastKind() == CK_LValueToRValue;
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(User);
      Member && isa<FieldDecl>(Member->getMemberDecl()))
    return isOnlyRead(Member, Tree);
  if (const auto *Select = dyn_cast_or_null<ConditionalOperator>(User))
    return isOnlyRead(Select, Tree);
  if (subscriptOf(User).Base == Operand)
    return isOnlyRead(cast<Expr>(User), Tree);
  // It is bound to a const reference, or is the object of a const method.
  const CXXRecordDecl *Class = Operand->getType()->getAsCXXRecordDecl();
  return Operand->isGLValue() && Operand->getType().isConstQualified() &&
         !(Class && Class->hasMutableFields());
}

static bool isWritableArray(const Expr *E) {
  const QualType Type = strip(E)->getType();
  return isArrayHandle(Type) && !elementTypeOf(Type).isConstQualified();
}

void markHostReads(Unit &U, ArrayRef<const FunctionDecl *> Functions) {
  std::set<Span> AnnotatedRanges;
  for (const Loop &Annotated : U.Model.Loops)
    for (const Axis &Each : Annotated.Axes)
      AnnotatedRanges.insert(Each.Range);

  // A template's subscript is a read only if it is one in every instantiation.
  std::map<Span, bool> IsRead;
  for (const FunctionDecl *Function : Functions) {
    std::optional<Parents> Tree;
    auto Note = [&](const Expr *Array, bool Reads) {
      // A macro may expand its argument in several roles.
      if (Array->getBeginLoc().isFileID() && Array->getEndLoc().isFileID())
        IsRead.try_emplace(U.span(Array), true).first->second &= Reads;
    };
    std::function<bool(const Stmt *)> Visit = [&](const Stmt *S) {
      if (const auto Kind = loopKindOf(S);
          Kind && isKernel(*Kind) && !findAttribute(S, "host")) {
        // Of a kernel, only the bounds run on the host.
        if (const auto *For =
                dyn_cast<ForStmt>(cast<AttributedStmt>(S)->getSubStmt())) {
          forEachStmt(For->getInit(), Visit);
          forEachStmt(For->getCond(), Visit);
        }
        return false;
      }
      if (const Subscript Element = subscriptOf(S);
          Element && isWritableArray(Element.Base)) {
        if (!Tree)
          Tree.emplace(Function->getBody());
        Note(Element.Base, isOnlyRead(cast<Expr>(S), *Tree));
      } else if (const auto *For = dyn_cast<CXXForRangeStmt>(S);
                 For && For->getRangeInit()->isLValue() &&
                 isWritableArray(For->getRangeInit()) &&
                 !AnnotatedRanges.contains(U.span(For->getRangeInit()))) {
        const QualType Type = For->getLoopVariable()->getType();
        Note(For->getRangeInit(),
             !Type->isReferenceType() ||
                 Type->getPointeeType().isConstQualified());
      }
      return !isa<LambdaExpr>(S) && !findAttribute(S, "atomic");
    };
    forEachStmt(Function->getBody(), Visit);
  }
  for (auto [Array, Reads] : IsRead)
    if (Reads)
      U.rewrite(RewriteKind::HostRead, Array);
}

} // namespace weft
