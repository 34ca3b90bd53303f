//===- Calls.cpp - The calls that deferred numbers can pass through -------===//

#include "Frontend/Defer/Calls.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Analysis/CallGraph.h"

using namespace clang;

namespace weft::defer {

CallRules::CallRules(const FileGraph &Graph) {
  for (const auto &[Function, Own] : Graph.nodes())
    if (Function && Own.HasKernel)
      Launchers.insert(Function);
  for (size_t I = 0; I < Launchers.size(); ++I)
    Launchers.set_union(Graph.at(Launchers[I]).Callers);
}

static bool isVirtual(const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  return Method && Method->isVirtual();
}

static bool canMoveIntoLambda(const Stmt *Code) {
  bool Holds = true;
  forEachEvaluated(Code, [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    return Holds &=
           !isa<LambdaExpr, PredefinedExpr, SourceLocExpr, VAArgExpr>(S) &&
           !(Name && (isa<BindingDecl>(Name->getDecl()) ||
                      Name->getType()->isVariablyModifiedType()));
  });
  return Holds;
}

const FunctionDecl *CallRules::calleeOf(const CallExpr *Call) const {
  const FunctionDecl *Callee = nullptr;
  if (!Call->getDirectCallee() || !Call->getDirectCallee()->hasBody(Callee) ||
      !Launchers.contains(Callee) || isVirtual(Callee) || Callee->isWeak() ||
      Callee->isVariadic() || Callee->hasCXXExplicitFunctionObjectParameter() ||
      Callee->isMultiVersion() || identifierOf(Callee) == "main" ||
      partsOf(Call).Arguments.size() != Callee->getNumParams())
    return nullptr;
  const Expr *Named = Call->getCallee()->IgnoreParenImpCasts();
  const bool IsPlain =
      (isa<CXXMemberCallExpr>(Call) ? isa<MemberExpr>(Named)
                                    : isa<DeclRefExpr>(Named)) &&
      (Callee->getIdentifier() || Callee->getOverloadedOperator() == OO_Call) &&
      Call->getBeginLoc().isFileID() && Call->getEndLoc().isFileID() &&
      Call->isPRValue() &&
      (Call->getType()->isVoidType() || Call->getType()->isArithmeticType());
  return IsPlain && canMoveIntoLambda(Call) ? Callee : nullptr;
}

bool CallRules::hasInertArguments(const CallExpr *Call, const Expr *Except) {
  const CallParts Parts = partsOf(Call);
  return isInert(Parts.Object) &&
         llvm::all_of(Parts.Arguments, [&](const Expr *Each) {
           return Each == Except || isInert(Each);
         });
}

bool CallRules::isInert(const Stmt *Code) {
  bool Holds = true;
  forEachEvaluated(Code, [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    Holds = Holds && (!Call || Call->getDirectCallee()) &&
            llvm::all_of(functionsUsedBy(S),
                         [&](const FunctionDecl *F) { return isInert(F); });
    return Holds;
  });
  return Holds;
}

bool CallRules::isInert(const FunctionDecl *Function) {
  const bool IsVisible = Function->hasBody(Function);
  if (isVirtual(Function) || Launchers.contains(Function))
    return false;
  if (!IsVisible)
    return Function->isImplicit() || Function->isTrivial() ||
           originOf(Function) != Origin::User;
  // A recursion finds the first answer.
  if (const auto [Known, IsNew] = Inert.try_emplace(Function, false); !IsNew)
    return Known->second;
  const bool Holds =
      llvm::all_of(codeOf(Function),
                   [&](const Stmt *Part) { return isInert(Part); }) &&
      llvm::all_of(memberDestructorsOf(Function),
                   [&](const FunctionDecl *Each) { return isInert(Each); });
  return Inert[Function] = Holds;
}

} // namespace weft::defer
