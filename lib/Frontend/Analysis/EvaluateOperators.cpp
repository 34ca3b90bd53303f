//===- EvaluateOperators.cpp - Casts and built-in operators ---------------===//

#include "Frontend/AST/DerivedArguments.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Analysis/Evaluator.h"

using namespace clang;

namespace weft {

static QualType objectTypeOf(const Expr *E) {
  return E->isGLValue() ? E->getType() : E->getType()->getPointeeType();
}

/// The initialiser of the integer variable that \p E names, if it never
/// changes.
static const Expr *fixedValueOf(Unit &U, const Expr *E) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(namedVariable(E));
  if (!Variable || isa<ParmVarDecl>(Variable) ||
      !Variable->getType()->isIntegerType() ||
      Variable->getType().isVolatileQualified())
    return nullptr;
  const VariableUses::Uses &Uses = U.Variables.of(Variable);
  return Uses.Tree && !Uses.MayChange && Uses.Escapes.empty()
             ? Variable->getInit()
             : nullptr;
}

/// True if the integer \p E is computed from a pointer in the same function.
static bool comesFromPointer(const Expr *E, unsigned Depth = 8) {
  bool Found = false;
  forEachStmt(E, [&](const Stmt *S) {
    const auto *Cast = dyn_cast<CastExpr>(S);
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *Local = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    Found |= (Cast && Cast->getCastKind() == CK_PointerToIntegral) ||
             (Local && Local->isLocalVarDecl() && Local->hasInit() &&
              Depth != 0 && comesFromPointer(Local->getInit(), Depth - 1));
    return !Found;
  });
  return Found;
}

/// False if the kernel has surely turned no pointer into a number so far.
static bool hasExposedAddress(const KernelFacts &Facts) {
  return llvm::any_of(Facts.Comparisons, [](const AddressComparison &Each) {
    return Each.Right.Places.empty();
  });
}

static bool isNullPointer(const Expr *E, const ASTContext &AST) {
  Expr::EvalResult Result;
  return E->EvaluateAsRValue(Result, AST) && Result.Val.isLValue() &&
         Result.Val.isNullPointer();
}

AbstractValue Evaluator::evaluateCast(const CastExpr *E) {
  AbstractValue Operand = evaluate(E->getSubExpr());
  const QualType From = E->getSubExpr()->getType();
  const SourceLocation Loc = E->getExprLoc();
  if (castsToVirtualBase(E))
    for (AbstractLocation *Derived : Operand.locations())
      Log.note(!Top->Callee && isa<CXXThisExpr>(strip(E))
                   ? Event::Kind::VirtualUpcastOfThis
                   : Event::Kind::VirtualUpcast,
               Loc)
          .Subject = Derived;
  switch (E->getCastKind()) {
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
    return Operand;
  case CK_LValueToRValue:
    if (Operand.isConstant() &&
        (!holdsAddress(E->getType()) || isNullPointer(E, U.AST)))
      return Numbers.constant(E);
    Operand = Store.load(Operand, E->getType(), Loc);
    if (const Expr *Init =
            Top->Callee ? nullptr : fixedValueOf(U, E->getSubExpr()))
      if (const Affine Fixed = Numbers.constant(Init))
        Operand.Number = Fixed;
    return Operand;
  case CK_ArrayToPointerDecay:
    return Store.firstElement(Operand);
  case CK_IntegralCast:
    return Numbers.convert(Operand.Number, From, E->getType());
  case CK_IntegralToBoolean:
    Tests[E] = {branchesOf(E->getSubExpr(), Operand)};
    return {};
  case CK_LValueToRValueBitCast:
    Operand = Store.load(Operand, From, Loc);
    [[fallthrough]];
  case CK_PointerToIntegral:
  case CK_IntegralToPointer:
    // It may come back as a pointer, which the analysis would not follow.
    if (holdsAddress(From))
      Store.expose(Operand, From, Loc);
    else if (holdsAddress(E->getType()) && !Operand.Number.asConstant() &&
             !(comesFromPointer(E->getSubExpr()) && hasExposedAddress(Facts)))
      Log.note(Event::Kind::AddressFromNumber, Loc);
    return Store.unknownValue(E->getType());
  case CK_BaseToDerived:
  case CK_Dynamic:
    castDown(Operand, E);
    [[fallthrough]];
  case CK_BitCast:
  case CK_LValueBitCast:
    if (const QualType To = objectTypeOf(E); !To.isNull() && To->isRecordType())
      for (Address &Each : Operand.Addresses)
        if (!holdsClass(Each.Where->Type, To->getAsCXXRecordDecl())) {
          Each.IsPunned = true;
          Store.exceed(Each);
        }
    break;
  case CK_PointerToBoolean:
  case CK_ToVoid:
    return {};
  default:
    break;
  }
  Operand.Number = {};
  Operand.LoadedBy.reset();
  return Operand;
}

/// A reference to a base class shows only a part of its object.
void Evaluator::castDown(const AbstractValue &Bases, const CastExpr *E) {
  const CXXRecordDecl *Wanted = objectTypeOf(E)->getAsCXXRecordDecl();
  for (AbstractLocation *Base : Bases.locations()) {
    const CXXRecordDecl *Known =
        Base->Type.getNonReferenceType()->getAsCXXRecordDecl();
    if (!Log.Loop || !Base->isOutside() || !Known || !Wanted ||
        holdsClass(Base->Type, Wanted))
      continue;
    // All that a pointer leads to travels, but only as an array of its type.
    const Step Entry = Base->block()->How;
    const bool IsPointedAt = Entry == Step::Pointer || Entry == Step::Handle;
    if (IsPointedAt && (!holdsAddress(Base->Type) || Base->block()->IsOpaque ||
                        !U.Model.For.hasTwoMemories()))
      continue;
    const CXXRecordDecl *Named =
        IsPointedAt ? nullptr : derivedArgumentOf(Known).Class;
    if (Named && holdsClass(U.AST.getCanonicalTagType(Named), Wanted)) {
      Base->Type = U.AST.getCanonicalTagType(Named);
      Base->DeclaredBase = Known;
      Heap.noteChange();
    } else {
      Event &Cast = Log.note(Event::Kind::Downcast, E->getExprLoc());
      Cast.Subject = Base;
      Cast.Type = objectTypeOf(E);
    }
  }
}

AbstractValue Evaluator::evaluateSubscript(const ArraySubscriptExpr *E) {
  AbstractValue Base = evaluate(E->getBase());
  const Affine Index = evaluate(E->getIdx()).Number;
  if (!E->getBase()->getType()->isPointerType()) // A lane of a vector type.
    return Base.punned();
  return Store.offset(
      Base, Index, E->getType(), E->getExprLoc(),
      E->getBase()->IgnoreParenImpCasts()->getType()->isArrayType());
}

Branches Evaluator::branchesOf(const Expr *E, const AbstractValue &Value) {
  if (const std::optional<std::int64_t> Constant = Value.Number.asConstant())
    return Branches::constant(*Constant != 0);
  const Expr *Bare = E->IgnoreParens();
  if (const auto *Full = dyn_cast<FullExpr>(Bare))
    return branchesOf(Full->getSubExpr(), Value);
  if (const auto Known = Tests.find(Bare); Known != Tests.end())
    return Known->second.Outcomes;
  const Affine Number = Numbers.exact(Value.Number, E->getType());
  return {Integers::compare(BO_NE, Number, Affine::constant(0)),
          Integers::compare(BO_EQ, Number, Affine::constant(0))};
}

AbstractValue Evaluator::evaluateUnary(const UnaryOperator *E) {
  AbstractValue Operand = evaluate(E->getSubExpr());
  if (E->isIncrementDecrementOp()) {
    ++Log.Cost;
    const AbstractValue Old = update(Operand, E);
    return E->isPrefix() ? Operand : Old;
  }
  switch (E->getOpcode()) {
  case UO_Minus:
    return Numbers.compute(BO_Sub, Affine::constant(0), Operand.Number,
                           E->getType());
  case UO_LNot:
    Tests[E] = {!branchesOf(E->getSubExpr(), Operand)};
    return {};
  case UO_AddrOf:
  case UO_Deref:
  case UO_Plus:
  case UO_Extension:
    return Operand;
  default:
    return Operand.punned();
  }
}

AbstractValue Evaluator::update(const AbstractValue &Slots, const Expr *E) {
  const llvm::SaveAndRestore<const Expr *> Updating(Log.Assignment, E);
  const QualType Type = E->getType();
  const SourceLocation Loc = E->getExprLoc();
  // What one slot holds does not flow into another.
  const Taint Operands = Flow;
  Taint Result = Flow;
  AbstractValue Old;
  for (const Address &Each : Slots.Addresses) {
    Flow = Operands;
    const AbstractValue Value = Store.load(Each, Type, Loc);
    Store.assign(Each, Type,
                 Type->isPointerType()
                     ? Store.offset(Value, {}, Type->getPointeeType(), Loc)
                     : AbstractValue(),
                 Loc);
    Old.add(Value);
    Old.Number = Value.Number;
    Result |= Flow;
  }
  Flow = Result;
  return Old;
}

AbstractValue Evaluator::evaluateLogical(const BinaryOperator *E) {
  Branches Right;
  auto Second = [&] { Right = branchesOf(E->getRHS(), evaluate(E->getRHS())); };
  const bool IsAnd = E->getOpcode() == BO_LAnd;
  const Branches Left = IsAnd ? choose(E->getLHS(), Second, [] {})
                              : choose(E->getLHS(), [] {}, Second);
  Tests[E] = {IsAnd ? Left && Right : Left || Right};
  return {};
}

AbstractValue Evaluator::combineAddresses(const BinaryOperator *E,
                                          const AbstractValue &Left,
                                          const AbstractValue &Right) {
  const SourceLocation Loc = E->getExprLoc();
  if (E->getType()->isPointerType()) {
    const bool IsOnLeft = E->getLHS()->getType()->isPointerType();
    return Store.offset(IsOnLeft ? Left : Right,
                        (IsOnLeft ? Right : Left).Number *
                            (E->getOpcode() == BO_Sub ? -1 : 1),
                        E->getType()->getPointeeType(), Loc);
  }
  if (llvm::any_of(std::array{E->getLHS(), E->getRHS()}, [&](const Expr *Side) {
        return Side->IgnoreParenImpCasts()->isNullPointerConstant(
            U.AST, Expr::NPC_ValueDependentIsNotNull);
      }))
    return {};
  Store.compare(Left, Right, Loc, !E->isEqualityOp());
  if (!E->isEqualityOp()) {
    Store.exceed(Left);
    Store.exceed(Right);
  }
  const Address *End = Left.only();
  const Address *Start = Right.only();
  const bool IsDistance =
      E->getOpcode() == BO_Sub && End && Start && End->Where == Start->Where &&
      End->Subscripts.size() == 1 && Start->Subscripts.size() == 1 &&
      !End->IsPunned && !Start->IsPunned &&
      U.AST.hasSameUnqualifiedType(objectTypeOf(E->getLHS()),
                                   End->Where->Type) &&
      (End->Where->How != Step::Handle || isRowMajor(End->Where->Parent->Type));
  return IsDistance ? End->Subscripts[0] - Start->Subscripts[0] : Affine();
}

AbstractValue Evaluator::evaluateBinary(const BinaryOperator *E) {
  ++Log.Cost;
  if (E->isLogicalOp())
    return evaluateLogical(E);
  if (E->isCommaOp()) {
    const Taint Before = Flow;
    evaluate(E->getLHS());
    Flow = Before;
    AbstractValue Last = evaluate(E->getRHS());
    Last.LoadedBy.reset();
    return Last;
  }
  if (E->isAssignmentOp()) {
    const AbstractValue Right = evaluate(E->getRHS());
    AbstractValue Left = evaluate(E->getLHS());
    const llvm::SaveAndRestore<const Expr *> Updating(Log.Assignment, E);
    if (E->isCompoundAssignmentOp())
      update(Left, E);
    else
      Store.assign(Left, E->getType(), Right, E->getExprLoc());
    return Left;
  }

  const Recorder::Mark Start = Log.mark();
  const AbstractValue Left = evaluate(E->getLHS());
  const AbstractValue Right = evaluate(E->getRHS());
  Log.unsequence(Start);
  const QualType Type = E->getLHS()->getType();
  if (E->isPtrMemOp())
    return Left.punned();
  if (Type->isPointerType() || E->getRHS()->getType()->isPointerType())
    return combineAddresses(E, Left, Right);
  if (E->getOpcode() == BO_Cmp)
    return {};
  if (!E->isComparisonOp())
    return Numbers.compute(E->getOpcode(), Left.Number, Right.Number,
                           E->getType());
  const Affine L = Numbers.exact(Left.Number, Type);
  const Affine R = Numbers.exact(Right.Number, Type);
  Tests[E] = {{Integers::compare(E->getOpcode(), L, R),
               Integers::compare(
                   BinaryOperator::negateComparisonOp(E->getOpcode()), L, R)},
              L,
              R};
  return {};
}

AbstractValue Evaluator::evaluateChoice(const AbstractConditionalOperator *E) {
  const auto *Short = dyn_cast<BinaryConditionalOperator>(E);
  if (Short) {
    const AbstractValue Common = evaluate(Short->getCommon());
    Given[Short->getOpaqueValue()] = Common;
  }
  AbstractValue First;
  AbstractValue Second;
  const Branches Test = choose(
      E->getCond(), [&] { First = evaluate(E->getTrueExpr()); },
      [&] { Second = evaluate(E->getFalseExpr()); });
  if (Short)
    Given.erase(Short->getOpaqueValue());
  if (Test.IfFalse.isAlways())
    First = Second;
  else if (!Test.IfTrue.isAlways())
    First.join(Second);
  First.LoadedBy.reset();
  return First;
}

} // namespace weft
