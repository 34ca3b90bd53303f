//===- HostExpressions.cpp - Kernel expressions that the host can evaluate ===//

#include "Frontend/Build/HostExpressions.h"
#include "Frontend/Analysis/PointsTo.h"

using namespace clang;

namespace weft {

bool HostExpressionBuilder::fail(std::string Why) {
  if (Failure.empty())
    Failure = std::move(Why);
  return false;
}

const Expr *withoutBraces(const Expr *E) {
  const auto *List = E ? dyn_cast<InitListExpr>(E->IgnoreImplicit()) : nullptr;
  return List && List->getNumInits() == 1 ? List->getInit(0) : E;
}

bool HostExpressionBuilder::add(const Expr *E) {
  E = withoutBraces(E);
  if (E && isa<InitListExpr>(E->IgnoreImplicit()))
    return fail("it is a list");
  if (E && !U.span(E))
    return fail("it is spelt inside a macro");
  if (E && (hasSideEffects(U, E) || !check(E)))
    return fail("it has side effects");
  Result.Values.push_back(E ? U.span(E) : Span());
  return true;
}

bool HostExpressionBuilder::check(const Expr *E) {
  Checked.push_back(E);
  bool IsUniform = true;
  forEachStmt(E, [&](const Stmt *S) { return IsUniform &= checkPart(S); });
  return IsUniform;
}

bool HostExpressionBuilder::checkUnwritten() {
  LocationSet Written;
  for (const AccessRecord &Each : Facts.Accesses)
    if (Each.At.Loop && Each.writes() && !Each.IsAssumed &&
        Each.To.Where->isOutside() && !Each.To.Where->isInArray())
      Written.insert(Each.To.Where);
  for (const AbstractLocation *Scalar : Written)
    for (const AccessRecord &Read : Facts.Accesses) {
      if (!Read.reads() || !Read.To.Where->isWithin(Scalar))
        continue;
      SourceLocation Loc = Read.At.Loc;
      for (const Frame *Call = Read.At.Call; Call->Callee; Call = Call->Caller)
        Loc = Call->CallLoc;
      if (llvm::any_of(Checked, [&](const Expr *E) {
            return U.Sources.isPointWithin(Loc, E->getBeginLoc(),
                                           E->getEndLoc());
          }))
        return fail(
            fmt::format("the kernel may change '{}'", Scalar->describe()));
    }
  return true;
}

bool HostExpressionBuilder::isInKernel(const Decl *D) const {
  return U.Sources.isPointWithin(D->getLocation(),
                                 Kernel.Statement->getBeginLoc(),
                                 Kernel.Statement->getEndLoc());
}

bool HostExpressionBuilder::isHarmless(const Stmt *S) const {
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return constantValue(Call, U.AST) ||
           (Call->getDirectCallee() &&
            originOf(Call->getDirectCallee()) != Origin::User &&
            llvm::is_contained({"size", "extent", "min", "max"},
                               identifierOf(Call->getDirectCallee())));
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return !Member->isArrow() || isa<CXXThisExpr>(strip(Member->getBase()));
  const Operation Op = operationOf(S);
  if (Op.Kind == OO_Slash || Op.Kind == OO_Percent)
    return constantValue(Op.Right, U.AST).value_or(0) > 0;
  return !isa<ArraySubscriptExpr>(S) && !(Op.Kind == OO_Star && !Op.Right);
}

bool HostExpressionBuilder::checkPart(const Stmt *S) {
  if (Trees.reducedMention(S).Object || isa<LambdaExpr, StmtExpr>(S) ||
      (MustBeHarmless && !isHarmless(S)))
    return fail("it is computed in the kernel");
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(S))
    if (const auto *Alias = Cast->getTypeAsWritten()->getAs<TypedefType>();
        Alias && isInKernel(Alias->getDecl()))
      return fail("it names a type that the kernel declares");
  if (const Subscript Element = subscriptOf(S);
      Element && strip(Element.Base)->getType()->isPointerType())
    return fail("it is read through a pointer");
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  return !Name || !isInKernel(Name->getDecl()) ||
         checkVariable(Name->getDecl());
}

bool HostExpressionBuilder::checkVariable(const ValueDecl *D) {
  if (Hoisted.contains(D))
    return true;
  const auto *Local = dyn_cast<VarDecl>(D);
  bool IsFixed = Local && Local->hasInit() &&
                 Local->getType()->isArithmeticType() &&
                 llvm::none_of(Kernel.Axes, [&](const AxisSyntax &Axis) {
                   return Axis.Counter == Local;
                 });
  if (const auto *Alias =
          IsFixed ? Local->getType()->getAs<TypedefType>() : nullptr)
    IsFixed = !isInKernel(Alias->getDecl());
  IsFixed = IsFixed && !Facts.isReassigned(Local);
  const std::string Why =
      fmt::format("'{}' is computed in the kernel", D->getNameAsString());
  if (!IsFixed || hasSideEffects(U, Local->getInit()) ||
      !check(Local->getInit())) {
    Failure = Why;
    return false;
  }
  const Span Type = U.span({Local->getBeginLoc(), Local->getTypeSpecEndLoc()});
  const Span Declarator = U.span({Local->getLocation(), Local->getEndLoc()});
  if (!Type || !Declarator)
    return fail("it is declared inside a macro");
  Hoisted.insert(D);
  Result.Declarations.emplace_back(Type, Declarator);
  return true;
}

} // namespace weft
