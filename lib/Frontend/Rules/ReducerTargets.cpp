//===- ReducerTargets.cpp - Which objects a reducer may name --------------===//

#include "Frontend/Rules/ReducerTargets.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Analysis/PointsTo.h"
#include "Frontend/Parse/LoopForm.h"
#include "Frontend/Rules/ImplicitCalls.h"
#include "Frontend/Rules/LibraryAdapters.h"

using namespace clang;

namespace weft {
namespace {

bool isContainer(QualType Type) {
  return !Type->isPointerType() && !elementTypeOf(Type).isNull();
}

QualType innermostElementOf(QualType Type) {
  while (isContainer(Type))
    Type = elementTypeOf(Type);
  return Type;
}

bool holdsFloating(QualType Type) {
  const clang::Type *Base = Type->getBaseElementTypeUnsafe();
  const CXXRecordDecl *Class = Base->getAsCXXRecordDecl();
  if (!Class)
    return !Base->isIntegralOrEnumerationType();
  return llvm::any_of(
             Class->fields(),
             [](const FieldDecl *F) { return holdsFloating(F->getType()); }) ||
         llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &B) {
           return holdsFloating(B.getType());
         });
}

/// Why a kernel cannot reduce into \p Object; empty if it can.
StringRef whyNotReducible(const Expr *Object, bool IsOutermost) {
  if (const Subscript Element = subscriptOf(Object)) {
    const QualType Type = strip(Element.Base)->getType();
    if (Type->isPointerType())
      return "it is behind a pointer; wrap the memory in a weft::Array";
    if (isArrayHandle(Type) && !IsOutermost)
      return "it is part of an Array element; reduce the whole element";
    return whyNotReducible(strip(Element.Base), false);
  }
  if (const auto *Member = dyn_cast<MemberExpr>(Object))
    return Member->isArrow() ? ""
                             : whyNotReducible(strip(Member->getBase()), false);
  if (operationOf(Object).Kind == OO_Star && IsOutermost)
    return "it is behind a pointer; wrap the memory in a weft::Array";
  return "";
}

class TargetChecker {
public:
  TargetChecker(Unit &U, const Directive &Loop, const ReducerSyntax &Syntax)
      : U(U), Loop(Loop), Syntax(Syntax) {}

  std::optional<ReducerTarget> run() {
    if (llvm::all_of(Syntax.Objects,
                     [&](const Expr *E) { return checkObject(E); }) &&
        findValueType())
      return Found;
    return std::nullopt;
  }

private:
  bool refuse(const Expr *Object, const Twine &Reason) {
    U.report(Diag::ReducerTarget, Object->getExprLoc(),
             {U.textOf(Object), Reason.str()});
    return false;
  }

  /// A schedule's launch puts a span in the place of a pointer.
  bool standsForSpan(QualType Type) const {
    return Type->isPointerType() &&
           findAttribute(Loop.Statement, "weft_schedule");
  }

  QualType valueTypeOf(QualType Type) const {
    return standsForSpan(Type) ? Type->getPointeeType()
                               : innermostElementOf(Type);
  }

  bool checkObject(const Expr *Object) {
    const QualType Element = valueTypeOf(Object->getType());
    const bool IsView = standsForSpan(Object->getType()) ||
                        isArrayHandle(Object->getType()) ||
                        isStdClass(Object->getType(), "span") ||
                        isRuntimeClass(Object->getType(), "Scratch");
    if (!Object->isLValue() || hasSideEffects(U, Object))
      return refuse(Object, "it is not a variable, a member or an element");
    if (Element.isConstQualified() ||
        (Object->getType().isConstQualified() && !IsView))
      return refuse(Object, "it is const");
    if (Object->refersToBitField() ||
        (isStdClass(Object->getType(), "vector") && Element->isBooleanType()))
      return refuse(Object, "its bits have no address");
    if (!Element.isTriviallyCopyableType(U.AST) || Element->isPointerType())
      return refuse(Object,
                    "its type is a pointer or is not trivially copyable");
    if (isStdClass(Element, "complex"))
      needHeader(U, "complex");
    if (const StringRef Failure = whyNotReducible(Object, true);
        isKernel(Loop.Kind) && !Failure.empty())
      return refuse(Object, Failure);

    for (const ReducerSyntax &Other : Loop.Reducers)
      for (const Expr *Earlier : Other.Objects) {
        if (Earlier == Object)
          return true;
        if (isPartOf(Earlier, Object, U.AST) ||
            isPartOf(Object, Earlier, U.AST)) {
          U.report(Diag::ReducedTwice, Object->getExprLoc(),
                   {U.textOf(Object)});
          return false;
        }
      }
    return true;
  }

  /// Decides whether the reducer applies to the object or to its elements.
  bool findValueType() {
    const Expr *Object = Syntax.Objects[0];
    const QualType Type = Object->getType();
    QualType &Value = Found.Value = valueTypeOf(Type);
    Found.IsPerElement = isContainer(Type) || standsForSpan(Type);
    if (Syntax.Custom) {
      const Expr *Identity = buildIdentityCall(U, Syntax.Custom);
      if (!Identity)
        return refuseInterface();
      if (U.AST.hasSameUnqualifiedType(Identity->getType(), Type)) {
        Found.IsPerElement = false;
        Value = Type;
      } else if (!U.AST.hasSameUnqualifiedType(Identity->getType(), Value)) {
        U.report(Diag::ReducerIdentityType, Syntax.Custom->getExprLoc(),
                 {U.nameOf(Identity->getType().getCanonicalType()),
                  U.textOf(Object), U.nameOf(Type)});
        return false;
      }
    }
    if (Found.IsPerElement && (Syntax.IsScan || Syntax.hasLocation()))
      return refuse(Object, "'weft::" + Syntax.name() +
                                "' does not work element by element");
    if (Syntax.Op >= ReducerOp::BitAnd && Syntax.Op <= ReducerOp::BitXor &&
        Value->isFloatingType())
      return refuse(Object, "a bitwise reducer needs an integer");
    if (Syntax.Op <= ReducerOp::Prod &&
        (Value->isBooleanType() || Value->isEnumeralType()))
      return refuse(Object, "it is not a number; use 'weft::lor' or 'land'");

    Found.RuntimeCalls =
        buildReducerCalls(U, Syntax.Op, Syntax.Custom, Value, Syntax.Loc);
    if (!llvm::is_contained(Found.RuntimeCalls, nullptr))
      return true;
    return Syntax.Custom
               ? refuseInterface()
               : refuse(Object, "its type lacks the operator or constructor "
                                "that this needs; use 'weft::reduce'");
  }

  bool refuseInterface() {
    U.report(Diag::ReducerInterface, Syntax.Custom->getExprLoc(),
             {U.nameOf(Found.Value)});
    return false;
  }

  Unit &U;
  const Directive &Loop;
  const ReducerSyntax &Syntax;
  ReducerTarget Found;
};

} // namespace

std::optional<ReducerTarget> checkReducerTarget(Unit &U, const Directive &Loop,
                                                const ReducerSyntax &Reducer) {
  return TargetChecker(U, Loop, Reducer).run();
}

bool checkReproducible(Unit &U, const Directive &Loop,
                       const ReducerSyntax &Reducer,
                       const ReducerTarget &Target) {
  const bool Rounds =
      holdsFloating(Target.Value) && Reducer.Op <= ReducerOp::Prod;
  if (Loop.Reproducible.isInvalid() || !Rounds)
    return false;
  const QualType Type = Reducer.Objects[0]->getType();
  const bool IsPlain = Type->isSpecificBuiltinType(BuiltinType::Float) ||
                       Type->isSpecificBuiltinType(BuiltinType::Double);
  if (IsPlain && Reducer.Op == ReducerOp::Sum && !Reducer.IsScan)
    return true;
  U.report(
      Diag::NotReproducible, Loop.Reproducible,
      {fmt::format("{}({})", Reducer.name(), U.textOf(Reducer.Objects[0]))});
  return false;
}

bool isPartOf(const Expr *Part, const Expr *Whole, const ASTContext &AST) {
  if (isSameExpression(Part, Whole, AST))
    return true;
  const auto *Member = dyn_cast<MemberExpr>(strip(Part));
  const Expr *Base = Member ? Member->getBase() : subscriptOf(strip(Part)).Base;
  return Base && isPartOf(Base, Whole, AST);
}

bool isBareName(const Expr *E) {
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return Member->isImplicitAccess() && !Member->hasQualifier();
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name && !Name->hasQualifier() && !Name->hasExplicitTemplateArgs();
}

} // namespace weft
