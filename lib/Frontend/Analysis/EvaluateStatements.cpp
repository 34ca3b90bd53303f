//===- EvaluateStatements.cpp - Statements and declarations ---------------===//

#include "Frontend/AST/Queries.h"
#include "Frontend/Analysis/Aliases.h"
#include "Frontend/Analysis/AtomicForms.h"
#include "Frontend/Analysis/Evaluator.h"

using namespace clang;

namespace weft {

Evaluator::Evaluator(Unit &U, const TreeIndex &Trees, KernelFacts &Facts)
    : U(U), Trees(Trees), Facts(Facts), Heap(Facts.Heap), Log(Facts),
      Numbers(U.AST, Facts.Table.Symbols), Store(U.AST, Facts, Log, Numbers),
      Path(Facts, Log), Library(U.AST, Facts, Log, Numbers, Store),
      Summarized(Log), Top(Log.Top), Taints(Log.Taints), Flow(Taints.Flow) {
  Top = &Facts.Frames.emplace_back();
  Top->HasTree = Top->IsActive = true;
  Log.Trees.push_back(Top);
}

void Evaluator::run(const Stmt *Code) {
  do {
    Facts.Accesses.clear();
    Facts.Events.clear();
    Facts.Comparisons.clear();
    Facts.AddressStores.clear();
    Facts.SerialLoops.clear();
    Facts.Spellings.clear();
    Facts.Loads.clear();
    Facts.Loops.clear();
    Facts.Table.Loops.clear();
    Numbers.clear();
    Store.clear();
    Summarized.clear();
    Tests.clear();
    Taints = {};
    Log.LastWrite = 0;
    Log.Calls = 0;
    execute(Code);
    applyAliasedStores(U, Facts);
  } while (Heap.takeChanged());
  Facts.Calls = Log.Calls;
}

void Evaluator::execute(const Stmt *S) {
  if (!S)
    return;
  Flow = {};
  if (const auto *E = dyn_cast<Expr>(S)) {
    const Operation Op = operationOf(E->IgnoreImplicit());
    const bool Adds =
        Op.isIncrement() || Op.Kind == OO_PlusEqual || Op.Kind == OO_MinusEqual;
    const llvm::SaveAndRestore Statement(
        Log.Accumulation, Adds && E->getType()->isArithmeticType()
                              ? E->IgnoreImplicit()
                              : nullptr);
    evaluate(E);
    return;
  }
  Node *Own = Top->HasTree ? Trees.nodeOf(S) : nullptr;
  const llvm::SaveAndRestore InNode(Top->Current, Own ? Own : Top->Current);
  executeKind(S);
}

void Evaluator::executeKind(const Stmt *S) {
  if (loopKindOf(S))
    return executeAnnotated(cast<AttributedStmt>(S));
  if (findAttribute(S, "atomic"))
    return executeAtomic(cast<AttributedStmt>(S));

  switch (S->getStmtClass()) {
  case Stmt::DeclStmtClass:
    for (const Decl *D : cast<DeclStmt>(S)->decls())
      if (const auto *Local = dyn_cast<VarDecl>(D))
        declare(Local);
      else if (const auto *Other = dyn_cast<NamedDecl>(D);
               Other && Log.Loop && !Top->Callee)
        Facts.OtherDeclarations.insert(Other);
    return;
  case Stmt::CompoundStmtClass:
    return executeBlock(cast<CompoundStmt>(S));
  case Stmt::IfStmtClass:
    return executeIf(cast<IfStmt>(S));
  case Stmt::SwitchStmtClass:
    return executeSwitch(cast<SwitchStmt>(S));
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    Path.caseLabel();
    return execute(cast<SwitchCase>(S)->getSubStmt());
  case Stmt::ForStmtClass:
    return executeFor(cast<ForStmt>(S));
  case Stmt::CXXForRangeStmtClass:
    return executeRangeFor(cast<CXXForRangeStmt>(S));
  case Stmt::DoStmtClass:
    return executeDo(cast<DoStmt>(S));
  case Stmt::WhileStmtClass: {
    const auto *While = cast<WhileStmt>(S);
    return repeat(
        S, nullptr,
        [&] {
          execute(While->getConditionVariableDeclStmt());
          execute(While->getCond());
        },
        [&] { execute(While->getBody()); }, [] {});
  }
  case Stmt::ReturnStmtClass:
    return executeReturn(cast<ReturnStmt>(S));
  case Stmt::BreakStmtClass:
  case Stmt::ContinueStmtClass:
    (isa<BreakStmt>(S) ? Taints.Skips.Breaks : Taints.Skips.Continues) |=
        Taints.control();
    llvm::set_intersect(Taints.UniformAtJumps, Taints.Uniform);
    return Path.jump(isa<BreakStmt>(S) ? PathCondition::Break
                                       : PathCondition::Continue);
  case Stmt::GotoStmtClass:
  case Stmt::IndirectGotoStmtClass:
    for (const Stmt *Target : S->children())
      execute(Target);
    Taints.Skips.Exits |= Taints.control();
    return Path.jump(PathCondition::Exit);
  case Stmt::LabelStmtClass:
    Taints.Uniform.clear();
    return execute(cast<LabelStmt>(S)->getSubStmt());
  case Stmt::GCCAsmStmtClass:
  case Stmt::MSAsmStmtClass:
    return executeAssembly(cast<AsmStmt>(S));
  case Stmt::CXXTryStmtClass:
    for (const Stmt *Part : S->children())
      Path.branch({}, [&] { execute(Part); }, [] {});
    return;
  case Stmt::CXXCatchStmtClass:
    if (const VarDecl *Caught = cast<CXXCatchStmt>(S)->getExceptionDecl())
      Store.initialize(variable(Caught).Root, Caught->getType(),
                       Store.unknownMemory());
    break;

  case Stmt::AttributedStmtClass:
  case Stmt::NullStmtClass:
    break;
  default:
    Log.note(Event::Kind::OpaqueCode, S->getBeginLoc());
    Log.When.HasUnknown = true;
  }
  for (const Stmt *Child : S->children())
    execute(Child);
}

Branches Evaluator::choose(const Expr *Condition, Code Then, Code Else) {
  const Taint Before = std::exchange(Flow, {});
  Branches Test = branchesOf(Condition, evaluate(Condition));
  const llvm::SaveAndRestore Under(Taints.Control, Taints.Control | Flow);
  Influence::ObjectSet Other = Taints.Uniform;
  Path.branch(Test, Then, [&] {
    std::swap(Other, Taints.Uniform);
    Else();
  });
  Taints.keepUniformOnly(Other);
  Flow |= Before;
  return Test;
}

/// True if \p S throws, or is a call that does not return.
static bool fails(const Stmt *S) {
  const Expr *E = isa<Expr>(S) ? strip(cast<Expr>(S)) : nullptr;
  const auto *Call = dyn_cast_or_null<CallExpr>(E);
  return isa_and_nonnull<CXXThrowExpr>(E) ||
         (Call && Call->getDirectCallee() &&
          Call->getDirectCallee()->isNoReturn());
}

static bool mayJump(const Stmt *S) {
  bool Found = false;
  forEachStmt(S, [&](const Stmt *Part) {
    return !(Found |= isa<ReturnStmt, GotoStmt, BreakStmt, ContinueStmt>(Part));
  });
  return Found;
}

void Evaluator::executeBlock(const CompoundStmt *S) {
  if (Log.Loop)
    return executeKernelBlock(S);
  ArrayRef<const Stmt *> Parts(S->body_begin(), S->size());
  // On the host, what leads to a failure happens once however often it is
  // asked.
  if (!Parts.empty() && fails(Parts.back()))
    while (!Parts.empty() && !mayJump(Parts.back()))
      Parts = Parts.drop_back();
  for (const Stmt *Part : Parts)
    execute(Part);
}

void Evaluator::executeIf(const IfStmt *S) {
  execute(S->getInit());
  execute(S->getConditionVariableDeclStmt());
  if (S->isConsteval())
    return execute(S->isNegatedConsteval() ? S->getThen() : S->getElse());
  if (const std::optional<const Stmt *> Kept = S->getNondiscardedCase(U.AST))
    return execute(*Kept);
  auto Take = [&](const Stmt *Branch) {
    if (Branch && (Log.Loop || !fails(Branch)))
      execute(Branch);
  };
  Flow = {};
  choose(
      S->getCond(), [&] { Take(S->getThen()); }, [&] { Take(S->getElse()); });
}

void Evaluator::executeSwitch(const SwitchStmt *S) {
  execute(S->getInit());
  execute(S->getConditionVariableDeclStmt());
  execute(S->getCond());
  const llvm::SaveAndRestore Breaks(Taints.Skips.Breaks);
  const llvm::SaveAndRestore Under(Taints.Control, Taints.Control | Flow);
  const Influence::ObjectSet Outer =
      std::exchange(Taints.UniformAtJumps, Taints.Uniform);
  Path.switchBody([&] { execute(S->getBody()); });
  Taints.keepUniformOnly(Taints.UniformAtJumps);
  llvm::set_intersect(Taints.UniformAtJumps, Outer);
}

void Evaluator::executeReturn(const ReturnStmt *S) {
  AbstractValue Value =
      S->getRetValue() ? evaluate(S->getRetValue()) : AbstractValue();
  // A serial loop's counter means nothing after the loop.
  if (Top->IsMerged || Log.When.Counters.size() > Top->SerialDepth)
    Value = Value.widened();
  const Taint Inputs = Flow | Taints.control();
  if (Top->IsMerged) {
    const size_t Known = Top->Returned->Addresses.size();
    Top->Returned->add(Value);
    Heap.noteChange(Top->Returned->Addresses.size() > Known ||
                    !Top->ReturnTaint.covers(Inputs));
  } else if (Top->Returned) {
    Top->Returned->join(Value);
  } else {
    Top->Returned = Value;
  }
  Top->ReturnTaint |= Inputs;
  Taints.Skips.Exits |= Taints.control();
  Path.jump(PathCondition::Exit);
}

void Evaluator::executeAtomic(const AttributedStmt *S) {
  const llvm::SaveAndRestore<const Stmt *> Inside(Log.Atomic, S);
  const llvm::SaveAndRestore Targets(AtomicTargets, {});
  for (const AtomicSyntax &Each : matchAtomic(U, S))
    AtomicTargets.append({Each.Target, Each.Reread});
  Log.note(Event::Kind::Atomic, S->getBeginLoc());
  Log.Cost += LibraryModels::AtomicCost;
  for (const Expr *Scope : findAttribute(S, "atomic")->args())
    evaluate(Scope);
  const auto *Whole = dyn_cast<Expr>(S->getSubStmt());
  if (!Whole)
    return execute(S->getSubStmt());
  // Each thread sees another old value, but all may load the same one.
  const Operation Op = operationOf(strip(Whole));
  Flow.Rank |= Log.isInSpmd() &&
               (Op.Kind != OO_Equal || operationOf(strip(Op.Right)).modifies());
  evaluate(Whole);
}

void Evaluator::executeAssembly(const AsmStmt *S) {
  const SourceLocation Loc = S->getAsmLoc();
  const bool ClobbersMemory =
      !isa<GCCAsmStmt>(S) || cast<GCCAsmStmt>(S)->isAsmGoto() ||
      llvm::any_of(llvm::seq(S->getNumClobbers()),
                   [&](unsigned I) { return S->getClobber(I) == "memory"; });
  Log.note(ClobbersMemory ? Event::Kind::OpaqueCode : Event::Kind::Assembly,
           Loc);
  for (const Expr *Input : S->inputs())
    Library.passToUnseen(evaluate(Input),
                         Input->isGLValue() ? U.AST.getLValueReferenceType(
                                                  Input->getType().withConst())
                                            : Input->getType(),
                         Loc);
  for (const Expr *Output : S->outputs()) {
    const AbstractValue Slot = evaluate(Output);
    Store.read(Slot, Output->getExprLoc());
    Store.write(Slot, Output->getExprLoc());
    if (holdsAddress(Output->getType()))
      Library.passToUnseen(
          Slot, U.AST.getLValueReferenceType(Output->getType()), Loc);
  }
}

AbstractObject &Evaluator::variable(const VarDecl *D) {
  AbstractObject &Local = Store.local(D, D->getType(), D);
  Local.Model = Top->HasTree ? Trees.variableOf(D) : nullptr;
  return Local;
}

void Evaluator::declare(const VarDecl *D) {
  if (!D->hasLocalStorage())
    return;
  Flow = {};
  AbstractObject &Local = variable(D);
  if (isRuntimeClass(D->getType(), "Scratch") && constructionOf(D))
    return declareScratch(D, Local.Root);

  constexpr std::int64_t LargestOnStack = 256 * 1024;
  if (D->getType()->isConstantSizeType() &&
      U.AST.getTypeSizeInChars(D->getType()).getQuantity() > LargestOnStack)
    Log.note(Event::Kind::HugeLocal, D->getLocation()).Subject = Local.Root;
  for (const auto *Array = U.AST.getAsVariableArrayType(D->getType()); Array;
       Array = U.AST.getAsVariableArrayType(Array->getElementType()))
    evaluate(Array->getSizeExpr());
  if (const Expr *Init = D->getInit()) {
    Store.initialize(Local.Root, D->getType(), evaluate(Init));
    Heap.addTaint(Local, Flow);
  }
  Taints.define(Local, Flow, Log.isInSpmd());
  if (const auto *Bindings = dyn_cast<DecompositionDecl>(D))
    for (const BindingDecl *Binding : Bindings->flat_bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(Holder);
  if (const auto *Cleanup = D->getAttr<CleanupAttr>()) {
    const llvm::SaveAndRestore Later(Log.IsUnordered, true);
    Log.note(Event::Kind::OpaqueCall, D->getLocation(),
             Cleanup->getFunctionDecl());
    Library.passToUnseen(Local.Root, U.AST.getPointerType(D->getType()),
                         D->getLocation());
  }
  destroy(Local.Root, D->getType(), D->getLocation());
}

void Evaluator::declareScratch(const VarDecl *D, AbstractLocation *Handle) {
  const CXXConstructExpr *Construct = constructionOf(D);
  for (const Expr *Extent : Construct->arguments())
    evaluate(Extent);
  AbstractObject &Elements =
      Store.local(Construct, elementTypeOf(D->getType()), D);
  Elements.What = ObjectKind::Scratch;
  Log.note(Event::Kind::Scratch, D->getLocation()).Subject = Elements.Root;
  Store.bind(Handle, Address{Elements.Root, std::vector(Elements.Root->rank(),
                                                        Affine::constant(0))});
}

/// A destructor is evaluated where its object is made, as code that may run at
/// any later point.
void Evaluator::destroy(const AbstractValue &Object, QualType Type,
                        SourceLocation Loc) {
  if (const ArrayType *Array = U.AST.getAsArrayType(Type))
    return Type.isDestructedType()
               ? destroy(Store.firstElement(Object).widened(),
                         Array->getElementType(), Loc)
               : void();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor())
    return;
  const llvm::SaveAndRestore Later(Log.IsUnordered, true);
  const llvm::SaveAndRestore Value(Flow);
  if (isRuntimeClass(Type, "Token"))
    Library.useTokens({}, Loc);
  if (originOf(Class) == Origin::Runtime)
    return;
  if (!Class->isUnion())
    for (const FieldDecl *Field : Class->fields())
      if (Field->getType().isDestructedType())
        destroy(Store.member(Object, Field), Field->getType(), Loc);
  for (const CXXBaseSpecifier &Base : Class->bases())
    destroy(Object, Base.getType(), Loc);

  const FunctionDecl *Destructor = Class->getDestructor();
  const bool IsUsers = originOf(Class) == Origin::User;
  if (!Destructor || !Destructor->isUserProvided() || (!IsUsers && !Log.Loop))
    return;
  if (Destructor->hasBody(Destructor) && (IsUsers || Destructor->isConstexpr()))
    enter(Object.Addresses[0].Where, Loc, Destructor, Object, {});
  else
    Library.callUnseen({nullptr, Loc, Destructor, Object, {}});
}

} // namespace weft
