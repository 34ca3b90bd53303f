//===- AddressNumbers.cpp - Integers that are made from addresses ---------===//

#include "Frontend/Rules/AddressNumbers.h"
#include "Frontend/AST/Queries.h"

using namespace clang;

namespace weft {

/// Device memory has the host's alignment up to this.
static constexpr std::int64_t KeptAlignment = 256;

bool convertsAddress(const Stmt *S) {
  if (const auto *Cast = dyn_cast<CastExpr>(S))
    return Cast->getCastKind() == CK_PointerToIntegral;
  const auto *Call = dyn_cast<CallExpr>(S);
  if (!Call || !Call->getType()->isIntegerType())
    return false;
  const bool IsHash = isa<CXXOperatorCallExpr>(Call) &&
                      Call->getNumArgs() == 2 &&
                      isStdClass(Call->getArg(0)->getType(), "hash");
  return (IsHash || standardCallee(Call) == "bit_cast") &&
         Call->getArg(Call->getNumArgs() - 1)->getType()->isPointerType();
}

const VarDecl *localNamedBy(const Expr *E) {
  const auto *V = dyn_cast_or_null<VarDecl>(namedVariable(E));
  return V && V->hasLocalStorage() && !V->getType()->isReferenceType()
             ? V
             : nullptr;
}

bool AddressTracer::isAddress(const Expr *E) {
  E = E->IgnoreParens();
  if (!E->getType()->isIntegerType() || E->getType()->isBooleanType())
    return false;
  if (convertsAddress(E))
    return true;
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return isAddress(Cast->getSubExpr());
  if (const Expr *Inner = E->IgnoreImplicit(); Inner != E)
    return isAddress(Inner);
  if (const auto *Select = dyn_cast<ConditionalOperator>(E))
    return isAddress(Select->getTrueExpr()) ||
           isAddress(Select->getFalseExpr());
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return combinesAddress(Binary);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return returnsAddress(Call);
  const VarDecl *Local = localNamedBy(E);
  return Local && isGivenAddress(Local);
}

bool AddressTracer::combinesAddress(const BinaryOperator *E) {
  const bool Left = isAddress(E->getLHS());
  const bool Right = isAddress(E->getRHS());
  const BinaryOperatorKind Kind =
      E->isCompoundAssignmentOp()
          ? BinaryOperator::getOpForCompoundAssignment(E->getOpcode())
          : E->getOpcode();
  if (Kind == BO_Sub)
    return Left != Right;
  if (Kind != BO_And && Kind != BO_Rem)
    return Left || Right;
  // A mask that is not a literal is taken for an alignment too.
  const auto *Limit = dyn_cast<IntegerLiteral>(strip(E->getRHS()));
  const bool RoundsDown = isa<UnaryOperator>(strip(E->getRHS()));
  return Left &&
         (RoundsDown || (Limit && Limit->getValue().ugt(KeptAlignment)));
}

bool AddressTracer::returnsAddress(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || originOf(Callee) != Origin::User ||
      !Seen.insert(Callee).second)
    return false;
  bool Found = false;
  forEachStmt(Callee->getBody(), [&](const Stmt *S) {
    const auto *Return = dyn_cast<ReturnStmt>(S);
    Found |=
        Return && Return->getRetValue() && isAddress(Return->getRetValue());
    return !isa<Expr>(S);
  });
  return Found;
}

bool AddressTracer::isGivenAddress(const VarDecl *Local) {
  if (const auto [Known, IsNew] = Locals.try_emplace(Local, false); !IsNew)
    return Known->second;
  const bool Found = Local->hasInit() && !isa<ParmVarDecl>(Local) &&
                     isAddress(Local->getInit());
  return Locals[Local] = Found;
}

bool showsAddressAsNumber(const Stmt *S) {
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  if (!Binary || !(Binary->isAssignmentOp() || Binary->isComparisonOp()))
    return false;
  const bool Right = AddressTracer().isAddress(Binary->getRHS());
  const bool Left = AddressTracer().isAddress(Binary->getLHS());
  if (Binary->isAssignmentOp())
    return Right && !(Left && localNamedBy(Binary->getLHS()));
  const Expr *Other = Left ? Binary->getRHS() : Binary->getLHS();
  return Left != Right && !isa<IntegerLiteral>(strip(Other));
}

} // namespace weft
