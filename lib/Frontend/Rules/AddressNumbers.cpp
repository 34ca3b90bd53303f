//===- AddressNumbers.cpp - Integers that are made from addresses ---------===//

#include "Frontend/Rules/AddressNumbers.h"
#include "Frontend/AST/Queries.h"

using namespace clang;

namespace weft {
namespace {

/// Device memory has the host's alignment up to this.
constexpr std::int64_t KeptAlignment = 256;

class AddressTracer {
public:
  bool isAddress(const Expr *E) {
    E = E->IgnoreParens();
    if (!E->getType()->isIntegerType() || E->getType()->isBooleanType())
      return false;
    if (const auto *Cast = dyn_cast<CastExpr>(E))
      return Cast->getCastKind() == CK_PointerToIntegral ||
             isAddress(Cast->getSubExpr());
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

  static const VarDecl *localNamedBy(const Expr *E) {
    const auto *V = dyn_cast_or_null<VarDecl>(namedVariable(E));
    return V && V->hasLocalStorage() && !V->getType()->isReferenceType()
               ? V
               : nullptr;
  }

private:
  bool combinesAddress(const BinaryOperator *E) {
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

  bool returnsAddress(const CallExpr *Call) {
    if (standardCallee(Call) == "bit_cast")
      return Call->getArg(0)->getType()->isPointerType();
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

  bool isGivenAddress(const VarDecl *Local) {
    if (const auto [Known, IsNew] = Locals.try_emplace(Local, false); !IsNew)
      return Known->second;
    const bool Found = Local->hasInit() && !isa<ParmVarDecl>(Local) &&
                       isAddress(Local->getInit());
    return Locals[Local] = Found;
  }

  llvm::DenseSet<const FunctionDecl *> Seen;
  llvm::DenseMap<const VarDecl *, bool> Locals;
};

} // namespace

bool showsAddressAsNumber(const Stmt *S) {
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  if (!Binary || !(Binary->isAssignmentOp() || Binary->isComparisonOp()))
    return false;
  const bool Right = AddressTracer().isAddress(Binary->getRHS());
  const bool Left = AddressTracer().isAddress(Binary->getLHS());
  if (Binary->isAssignmentOp())
    return Right && !(Left && AddressTracer::localNamedBy(Binary->getLHS()));
  const Expr *Other = Left ? Binary->getRHS() : Binary->getLHS();
  return Left != Right && !isa<IntegerLiteral>(strip(Other));
}

} // namespace weft
