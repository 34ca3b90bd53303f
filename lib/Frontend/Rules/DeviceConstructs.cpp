//===- DeviceConstructs.cpp - The constructs that a GPU lacks -------------===//

#include "Frontend/Rules/DeviceConstructs.h"
#include "Frontend/AST/Queries.h"

using namespace clang;

namespace weft {

/// A floating-point type, or that of a complex number's parts; else null.
static const BuiltinType *realTypeOf(QualType Type) {
  if (const auto *Complex = Type->getAs<ComplexType>())
    Type = Complex->getElementType();
  return Type->isRealFloatingType() ? Type->getAs<BuiltinType>() : nullptr;
}

bool isFoldedConversion(const Stmt *S, const ASTContext &AST) {
  if (const auto *Literal = dyn_cast<UserDefinedLiteral>(S))
    return isStdClass(Literal->getType(), "complex") &&
           originOf(Literal->getDirectCallee()) == Origin::Standard &&
           AST.getTypeSize(Literal->getType()) <= 128;
  const auto *Cast = dyn_cast<CastExpr>(S);
  return Cast && Cast->isPRValue() && Cast->getType()->isArithmeticType() &&
         Cast->getSubExpr()->getType()->isSpecificBuiltinType(
             BuiltinType::LongDouble) &&
         !Cast->getType()->isSpecificBuiltinType(BuiltinType::LongDouble) &&
         !Cast->isValueDependent() && Cast->isCXX11ConstantExpr(AST);
}

std::optional<Diagnostic> failureIn(const Stmt *S) {
  auto Found = [&](Diag Id, std::string Argument) {
    return Diagnostic{Id, locationOf(S->getBeginLoc()), {std::move(Argument)}};
  };
  if (isa<CXXThrowExpr, CXXTryStmt>(S))
    return Found(isa<CXXTryStmt>(S) ? Diag::GpuException : Diag::GpuThrow, "");
  if (const auto *New = dyn_cast<CXXNewExpr>(S);
      New && !New->getOperatorNew()->isReservedGlobalPlacementOperator())
    return Found(Diag::GpuAllocation, "'new'");
  if (isa<CXXDeleteExpr>(S))
    return Found(Diag::GpuConstruct, "'delete'");
  if (isa<CXXTypeidExpr, CXXDynamicCastExpr>(S))
    return Found(Diag::GpuConstruct, "run-time type information");
  if (isa<AsmStmt>(S))
    return Found(Diag::GpuConstruct, "inline assembly");
  if (isa<AtomicExpr>(S))
    return Found(Diag::GpuConstruct,
                 "the compiler's atomics; Weft has its own");
  if (const auto *Call = dyn_cast<CallExpr>(S)) {
    const auto *Method =
        dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee());
    const auto *Member =
        dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParenImpCasts());
    if (Method && Method->isVirtual() && !(Member && Member->hasQualifier()))
      return Found(Diag::GpuVirtualCall, displayName(Method));
  }
  const auto *E = dyn_cast<Expr>(S);
  if (!E)
    return std::nullopt;
  if (const auto *Real = realTypeOf(E->getType());
      Real && Real->getKind() != BuiltinType::Float &&
      Real->getKind() != BuiltinType::Double)
    return Found(Diag::GpuConstruct,
                 ("'" + Twine(QualType(Real, 0).getAsString()) + "'").str());
  if (E->isLValue() && E->getType()->isVariableArrayType())
    return Found(Diag::GpuConstruct,
                 "a variable-length array; weft::Scratch has run-time sizes");
  return std::nullopt;
}

} // namespace weft
