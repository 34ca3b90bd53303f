//===- EvaluateExpressions.cpp - Names, members and the kinds of expression
//-===//

#include "Frontend/AST/ConstantTables.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Analysis/Evaluator.h"

using namespace clang;

namespace weft {

AbstractValue Evaluator::evaluate(const Expr *E) {
  Node *Own = Top->HasTree ? Trees.nodeOf(E) : nullptr;
  const llvm::SaveAndRestore InNode(Top->Current, Own ? Own : Top->Current);
  const Recorder::Mark Start = Log.mark();
  AbstractValue Value;
  if (const AbstractObject *Partial =
          Partials.lookup(Trees.reducedMention(E).Object))
    Value = Partial->Root;
  else if (const auto Known = Given.find(E); Known != Given.end())
    Value = Known->second;
  else
    Value = evaluateKind(E);

  if (llvm::is_contained(AtomicTargets, E))
    for (Address &Each : Value.Addresses)
      Each.IsAtomic = true;
  if (!Top->Callee && Log.Loop &&
      (isa<CallExpr, ArraySubscriptExpr>(E) || Given.contains(E)))
    anchor(E, Value, Start);
  if (const Symbol *Name = Value.Number.asSymbol();
      Name && Name->What == Symbol::Kind::Parameter && !Top->Callee)
    Facts.Spellings[Name].push_back(E);
  return Value;
}

/// Notes that \p E, in the kernel's own text, yields an array's element.
void Evaluator::anchor(const Expr *E, AbstractValue &Value,
                       Recorder::Mark Start) {
  Address *Element = nullptr;
  if (E->isGLValue() && Value.only())
    Element = Value.Addresses.data();
  else if (E->isPRValue() && Value.LoadedBy >= Start.Accesses &&
           Facts.Accesses[*Value.LoadedBy].When == Log.When)
    Element = &Facts.Accesses[*Value.LoadedBy].To;
  if (Element && !Element->Element && Element->IsExact && !Element->IsPunned &&
      Element->Where->isOutside() && Element->Where->isElement() &&
      U.AST.hasSameUnqualifiedType(Element->Where->Type, E->getType()))
    Element->Element = E;
}

/// The operand of an expression that only passes it on.
static const Expr *transparentOperand(const Expr *E) {
  if (const auto *Parens = dyn_cast<ParenExpr>(E))
    return Parens->getSubExpr();
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return Full->getSubExpr();
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return Default->getExpr();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return Default->getExpr();
  if (const auto *Substituted = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return Substituted->getReplacement();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return Rewritten->getSemanticForm();
  if (const auto *List = dyn_cast<InitListExpr>(E);
      List && List->isTransparent())
    return List->getInit(0);
  if (const auto *Indexed = dyn_cast<PackIndexingExpr>(E))
    return Indexed->getSelectedExpr();
  return isa<ChooseExpr, GenericSelectionExpr>(E) ? E->IgnoreParens() : nullptr;
}

/// True for literals, and other expressions that evaluate no operand.
static bool isLeaf(const Expr *E) {
  const auto *TypeId = dyn_cast<CXXTypeidExpr>(E);
  return (TypeId && !TypeId->isPotentiallyEvaluated()) ||
         isa<IntegerLiteral, FloatingLiteral, CharacterLiteral,
             CXXBoolLiteralExpr, StringLiteral, ImaginaryLiteral,
             CXXNullPtrLiteralExpr, GNUNullExpr, ImplicitValueInitExpr,
             CXXScalarValueInitExpr, NoInitExpr, UnaryExprOrTypeTraitExpr,
             CXXNoexceptExpr, TypeTraitExpr, ArrayTypeTraitExpr,
             ConceptSpecializationExpr, RequiresExpr, SizeOfPackExpr,
             SourceLocExpr, PredefinedExpr, OffsetOfExpr, ArrayInitIndexExpr>(
             E);
}

AbstractValue Evaluator::evaluateKind(const Expr *E) {
  // A constant expression has no effects, and the compiler knows its value.
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  if (isa<StringLiteral, PredefinedExpr>(E) && E->isGLValue())
    return Store.constant(/*HoldsAddress=*/false);
  if (isLeaf(E) || (E->isPRValue() && !holdsAddress(E->getType()) &&
                    (Name || isa<ConstantExpr>(E))))
    return Numbers.constant(E);
  if (Name)
    return evaluateName(Name->getDecl(), Name->getLocation());
  if (const Expr *Operand = transparentOperand(E))
    return evaluate(Operand);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(Cast);
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return evaluateMember(Member);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return evaluateSubscript(Element);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return evaluateBinary(Binary);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return evaluateUnary(Unary);
  if (Log.Loop && evaluateMessage(E))
    return E->isGLValue() ? Store.constant(/*HoldsAddress=*/false)
                          : AbstractValue();
  if (const auto *Made = dyn_cast<CallExpr>(E))
    return evaluateCall(Made);
  if (const auto *Select = dyn_cast<AbstractConditionalOperator>(E))
    return evaluateChoice(Select);
  if (isa<CXXThisExpr>(E))
    return evaluateThis(E->getType()->getPointeeType(), E->getExprLoc());
  if (std::optional<AbstractValue> Object = evaluateCreation(E))
    return *Object;
  if (const auto *Block = dyn_cast<StmtExpr>(E)) {
    const Taint Before = Flow;
    AbstractValue Last;
    for (const Stmt *Part : Block->getSubStmt()->body()) {
      Flow = {};
      Last = isa<Expr>(Part)
                 ? evaluate(cast<Expr>(Part))
                 : (execute(Part), Store.unknownValue(E->getType()));
    }
    Flow |= Before;
    return Last;
  }
  if (const auto *Atomic = dyn_cast<AtomicExpr>(E)) {
    SmallVector<Argument, 4> Operands;
    for (const Stmt *Operand : Atomic->children())
      Operands.push_back(evaluateArgument(cast<Expr>(Operand)));
    return Library.callBuiltinAtomic(
        {E, E->getExprLoc(), nullptr, {}, Operands});
  }
  return evaluateOpaque(E);
}

AbstractValue Evaluator::evaluateOpaque(const Expr *E) {
  // These change nothing that the program could still read.
  const bool IsHarmless = isa<CXXDeleteExpr, CXXThrowExpr, CXXTypeidExpr,
                              ShuffleVectorExpr, ConvertVectorExpr>(E);
  if (!isa<ShuffleVectorExpr, ConvertVectorExpr>(E))
    Log.note(IsHarmless ? Event::Kind::Allocation : Event::Kind::OpaqueCode,
             E->getExprLoc());
  AbstractValue Result = Store.unknownValue(U.AST.getReferenceQualifiedType(E));
  for (const Stmt *Child : E->children()) {
    const auto *Operand = dyn_cast_or_null<Expr>(Child);
    if (!Operand) {
      execute(Child);
      continue;
    }
    const AbstractValue Value = evaluate(Operand);
    if (isa<CXXDeleteExpr>(E) && !Value.empty())
      destroy(Value.widened(), cast<CXXDeleteExpr>(E)->getDestroyedType(),
              E->getExprLoc());
    if (IsHarmless && !isa<CXXDeleteExpr>(E))
      continue;
    Library.passToUnseen(Value, U.AST.getReferenceQualifiedType(Operand),
                         E->getExprLoc());
    Result.add(Value.widened());
  }
  if (isa<CXXThrowExpr>(E))
    Path.jump(PathCondition::Exit);
  return Result;
}

std::optional<AbstractValue> Evaluator::capturedAs(const ValueDecl *D,
                                                   SourceLocation Loc) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Top->Callee);
  if (!Method || !Method->getParent()->isLambda())
    return std::nullopt;
  const CXXRecordDecl *Class = Method->getParent();
  for (auto [Capture, Field] : llvm::zip(Class->captures(), Class->fields())) {
    if (D ? !Capture.capturesVariable() || Capture.getCapturedVar() != D
          : !Capture.capturesThis())
      continue;
    AbstractValue Slots = Store.member(Top->This, Field);
    if (!Field->getType()->isReferenceType() &&
        Capture.getCaptureKind() != LCK_This)
      return Slots;
    // An address derives from nothing else that the closure holds.
    const llvm::SaveAndRestore Untainted(Flow);
    Store.read(Slots, Loc);
    return Store.dereference(Slots, Step::Reference);
  }
  return std::nullopt;
}

AbstractValue Evaluator::evaluateThis(QualType Type, SourceLocation Loc) {
  if (!Top->Callee && Top->This.empty())
    return Store.outside(nullptr, Type);
  return Top->IsInitializing ? Top->This
                             : capturedAs(nullptr, Loc).value_or(Top->This);
}

bool Evaluator::isInKernel(SourceLocation Loc) const {
  const CharSourceRange Kernel = U.Sources.getExpansionRange(
      Facts.Loops.front().Instance->Syntax.Statement->getSourceRange());
  return U.Sources.isPointWithin(U.Sources.getExpansionLoc(Loc),
                                 Kernel.getBegin(), Kernel.getEnd());
}

bool Evaluator::noteConstant(const VarDecl *Constant, SourceLocation Loc) {
  auto Reach = [&](const VarDecl *Each) {
    Facts.ReachedConstants.insert(Each->getCanonicalDecl());
  };
  const SmallVector<const VarDecl *> Targets = targetsOf(Constant);
  llvm::for_each(Targets, Reach);
  if (!Constant->hasGlobalStorage() || isCompileTimeConstant(Constant) ||
      isConstantPointer(Constant))
    return false;

  QualType Type = Constant->getType();
  if (isInKernel(Loc)) {
    Facts.CapturedConstants.insert(Constant->getCanonicalDecl());
    // A reference is a second name for what it refers to.
    if (Type->isReferenceType() && !Targets.empty())
      Reach(Constant);
    return false;
  }
  Reach(Constant);
  return !holdsAddress(Type) &&
         Type.isConstantStorage(U.AST, /*ExcludeCtor=*/true,
                                /*ExcludeDtor=*/true);
}

/// False if all the pointers in \p Value are null.
static bool pointsSomewhere(const APValue &Value) {
  auto Any = [](unsigned Count, auto Part) {
    return llvm::any_of(llvm::seq(Count),
                        [&](unsigned I) { return pointsSomewhere(Part(I)); });
  };
  if (Value.isStruct())
    return Any(Value.getStructNumBases(),
               [&](unsigned I) -> auto & { return Value.getStructBase(I); }) ||
           Any(Value.getStructNumFields(),
               [&](unsigned I) -> auto & { return Value.getStructField(I); });
  if (Value.isArray())
    return Any(Value.getArrayInitializedElts(),
               [&](unsigned I) -> auto & {
                 return Value.getArrayInitializedElt(I);
               }) ||
           (Value.hasArrayFiller() && pointsSomewhere(Value.getArrayFiller()));
  return Value.isUnion() ? pointsSomewhere(Value.getUnionValue())
                         : Value.isLValue() && !Value.isNullPointer();
}

static bool mayPointSomewhere(const ValueDecl *Constant) {
  if (!holdsAddress(Constant->getType().getNonReferenceType()))
    return false;
  const auto *Variable = dyn_cast<VarDecl>(Constant);
  const APValue *Value = Variable ? Variable->getEvaluatedValue() : nullptr;
  return !Value || pointsSomewhere(*Value);
}

ConstantHome Evaluator::homeOf(const VarDecl *Constant) const {
  if (!Constant || Constant->getType()->isPointerType())
    return ConstantHome::ReadOnly;
  // Another file may initialise a global in any way.
  const bool IsWritable =
      Constant->hasGlobalStorage()
          ? !Constant->getAnyInitializer(Constant) ||
                !Constant->hasConstantInitialization() ||
                Constant->getTLSKind() != VarDecl::TLS_None
          : !Log.Loop ||
                U.Variables.hasSecondName(
                    Constant, Facts.Loops.front().Instance->Syntax.Statement);
  return IsWritable ? ConstantHome::Writable : ConstantHome::ReadOnly;
}

AbstractValue Evaluator::evaluateName(const ValueDecl *D, SourceLocation Loc) {
  if (isa<FunctionDecl>(D)) {
    AbstractLocation *Code = Store.outside(D, D->getType());
    Code->Owner->What = ObjectKind::Function;
    return Code;
  }
  if (!isa<VarDecl, BindingDecl>(D))
    return {};
  if (const AbstractObject *Local = Top->Objects.lookup(D)) {
    if (Local->Model && Top->Current)
      Facts.Names.insert({Top->Current, Local->Model});
    return D->getType()->isReferenceType()
               ? Store.load(Local->Root, D->getType(), Loc)
               : Local->Root;
  }
  if (std::optional<AbstractValue> Captured = capturedAs(D, Loc))
    return *Captured;
  if (const auto *Binding = dyn_cast<BindingDecl>(D);
      Binding && Top->Objects.contains(Binding->getDecomposedDecl()))
    return evaluate(Binding->getBinding());

  const auto *Variable = dyn_cast<VarDecl>(D);
  const bool IsGlobal = Variable && Variable->hasGlobalStorage();
  if (Log.Loop && IsGlobal && Variable->getTLSKind() != VarDecl::TLS_None &&
      !(isConstant(Variable) && Variable->hasConstantInitialization()) &&
      (!isInKernel(Loc) || isInKernel(D->getLocation())))
    Log.note(Event::Kind::ThreadLocal, Loc).Subject =
        Store.outside(D, D->getType());
  if (Log.Loop && Variable && (IsGlobal || Variable->isConstexpr()) &&
      isConstant(Variable) && noteConstant(Variable, Loc))
    return Store.constant(/*HoldsAddress=*/false, homeOf(Variable));
  // A constant needs no binding, but may hold the address of a variable.
  if (isCompileTimeConstant(D) || (Top->Callee && !IsGlobal))
    return reachesMutableMemory(D->getType())
               ? Store.unknownMemory()
               : Store.constant(mayPointSomewhere(D), homeOf(Variable));
  return Store.outside(D, D->getType());
}

AbstractValue Evaluator::evaluateMember(const MemberExpr *E) {
  AbstractValue Wholes = evaluate(E->getBase());
  const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
  const auto *Method = dyn_cast<CXXMethodDecl>(E->getMemberDecl());
  if (Method && !Method->isStatic())
    return Wholes;
  if (!Field)
    return E->isPRValue() ? Numbers.constant(E)
                          : evaluateName(E->getMemberDecl(), E->getMemberLoc());

  AbstractValue Members = Store.member(Wholes, Field);
  if (Field->getType()->isReferenceType())
    Members = Store.load(Members, Field->getType(), E->getExprLoc());
  if (Log.Loop && originOf(Field) == Origin::User)
    Facts.Fields[Field][E].set_union(Members.locations());
  return Members;
}

} // namespace weft
