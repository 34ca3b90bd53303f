//===- EvaluateCalls.cpp - Entering the functions that code calls ---------===//
//
// Each call site of each caller has its own frame. A recursive call, or one of
// very many, gets a frame that is merged with others: it loses subscripts, but
// no access.
//
//===----------------------------------------------------------------------===//

#include "Frontend/AST/Queries.h"
#include "Frontend/AST/StandardLibrary.h"
#include "Frontend/Analysis/CallGraph.h"
#include "Frontend/Analysis/Evaluator.h"
#include "clang/Basic/Stack.h"
#include <cmath>

using namespace clang;

namespace weft {

static constexpr size_t MaxExactFrames = 10000;
/// A call that makes fewer is evaluated again, which keeps more detail.
static constexpr double CallsWorthASummary = 32;

Argument Evaluator::evaluateArgument(const Expr *E) {
  const Taint Before = std::exchange(Flow, {});
  AbstractValue Value = evaluate(E);
  Value.LoadedBy.reset();
  return {E, std::move(Value), std::exchange(Flow, Before)};
}

/// True if C++ says in which order the arguments of \p Site are evaluated.
static bool ordersArguments(const Expr *Site) {
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Site))
    return Construct->isListInitialization();
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Site);
  return Operator &&
         (Operator->isAssignmentOp() ||
          llvm::is_contained({OO_LessLess, OO_GreaterGreater, OO_Subscript,
                              OO_Comma, OO_AmpAmp, OO_PipePipe},
                             Operator->getOperator()));
}

SmallVector<Argument, 4>
Evaluator::evaluateArguments(const Expr *Site, ArrayRef<const Expr *> All) {
  SmallVector<Argument, 4> Arguments;
  SmallVector<Recorder::Mark, 4> Starts;
  for (const Expr *Each : All) {
    Starts.push_back(Log.mark());
    Arguments.push_back(evaluateArgument(Each));
  }
  if (!ordersArguments(Site) &&
      (!Top->Callee || originOf(Top->Callee) == Origin::User))
    Log.checkArgumentOrder(Starts, Site->getExprLoc());
  return Arguments;
}

AbstractValue Evaluator::evaluateCall(const CallExpr *E) {
  const CallParts Parts = partsOf(E);
  const FunctionDecl *Direct = E->getDirectCallee();
  const SourceLocation Loc = E->getExprLoc();
  if (isa<CXXPseudoDestructorExpr>(E->getCallee()->IgnoreParens()) ||
      E->isUnevaluatedBuiltinCall(U.AST))
    return {};
  const auto *Member =
      dyn_cast<MemberExpr>(E->getCallee()->IgnoreParenImpCasts());
  const Recorder::Mark Start = Log.mark();
  // The left operand of an operator that is a member is unordered too.
  const bool HasOperand = Parts.Object && isa<CXXOperatorCallExpr>(E) &&
                          cast<CXXOperatorCallExpr>(E)->isInfixBinaryOp();
  SmallVector<const Expr *, 4> Operands(Parts.Arguments);
  if (HasOperand)
    Operands.push_back(Parts.Object);
  SmallVector<Argument, 4> Arguments = evaluateArguments(E, Operands);
  Call Made{E, Loc, Direct, {}, {}};
  if (HasOperand) {
    Flow |= Arguments.back().Tainted;
    Made.This = Arguments.pop_back_val().Value;
  } else if (Parts.Object || (Member && Direct)) {
    Made.This = evaluate(Parts.Object ? Parts.Object : Member->getBase());
  }
  Made.Arguments = Arguments;
  const AbstractValue Callees =
      Direct ? AbstractValue() : evaluate(E->getCallee());
  Log.unsequence(Start);
  const llvm::SaveAndRestore<const Expr *> Updating(
      Log.Assignment, operationOf(E) && !Log.Assignment ? E : Log.Assignment);

  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Direct);
  if (Method && Method->isExplicitObjectMemberFunction() && Parts.Object) {
    Arguments.insert(Arguments.begin(), {Parts.Object, Made.This, Flow});
    Made.Arguments = Arguments;
  }
  if (Method && Method->isVirtual() && !(Member && Member->hasQualifier()))
    return Library.callUnseen(Made);
  if (const FunctionDecl *Unchecked =
          Method ? uncheckedAccessorOf(Method) : nullptr)
    Made.Callee = Unchecked;
  if (Direct)
    return dispatch(Made);

  if (Callees.empty() ||
      llvm::any_of(Callees.Addresses, [](const Address &Code) {
        return Code.Where->Owner->What != ObjectKind::Function;
      })) {
    Log.note(Event::Kind::IndirectCall, Loc);
    return Library.callUnseen(Made);
  }
  const llvm::SaveAndRestore Perhaps(Log.When);
  Log.When.HasUnknown |= !Callees.only();
  SmallVector<const FunctionDecl *> Targets;
  for (const AbstractLocation *Code : Callees.locations())
    Targets.push_back(cast<FunctionDecl>(Code->Owner->Decl));
  return dispatchAny(Made, Targets);
}

AbstractValue Evaluator::dispatchAny(Call Made,
                                     ArrayRef<const FunctionDecl *> Callees) {
  std::optional<AbstractValue> Result;
  for (const FunctionDecl *Callee : Callees) {
    Made.Callee = Callee;
    const AbstractValue Value = dispatch(Made);
    if (Result)
      Result->join(Value);
    else
      Result = Value;
  }
  return *Result;
}

/// The call operator behind the function that a lambda converts to.
static const FunctionDecl *invokedBy(const CXXMethodDecl *Invoker) {
  const CXXMethodDecl *Operator = Invoker->getParent()->getLambdaCallOperator();
  const TemplateArgumentList *Arguments =
      Invoker->getTemplateSpecializationArgs();
  void *Position = nullptr;
  return Arguments
             ? Operator->getDescribedFunctionTemplate()->findSpecialization(
                   Arguments->asArray(), Position)
             : Operator;
}

/// The library's `constexpr` code is plain C++, and so are its algorithms.
static bool isOpaqueLibrary(const FunctionDecl *Callee, bool IsOnHost) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (originOf(Callee) != Origin::Standard)
    return false;
  if (Callee->isConstexpr())
    return Method && identifierOf(Method->getParent()) == "basic_string" &&
           (IsOnHost || !isStringQuery(Method));
  return !IsOnHost || (Method && Method->isInstance()) || isQuery(Callee);
}

AbstractValue Evaluator::dispatch(const Call &Made) {
  const FunctionDecl *Callee = Made.Callee;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Method && Method->isLambdaStaticInvoker())
    return dispatch(
        {Made.Site, Made.Loc, invokedBy(Method), {}, Made.Arguments});
  if (Method &&
      (Method->isCopyAssignmentOperator() ||
       Method->isMoveAssignmentOperator()) &&
      isShallowCopy(Method)) {
    const QualType Type = Method->getFunctionObjectParameterType();
    Flow |= Made.Arguments[0].Tainted;
    Store.assign(Made.This, Type,
                 Store.load(Made.Arguments[0].Value, Type, Made.Loc), Made.Loc);
    return Made.This;
  }
  if (isa<CXXDestructorDecl>(Callee)) {
    if (!Made.This.empty())
      destroy(Made.This, Method->getFunctionObjectParameterType(), Made.Loc);
    return {};
  }

  if (Log.Loop && callEnding(Made))
    return {};
  if (const auto Cases = casesOfVisit(Callee); Log.Loop && !Cases.empty()) {
    // What the variants hold decides which case runs.
    for (const Argument &Variant : Made.Arguments.drop_front()) {
      Flow |= Variant.Tainted;
      Store.read(Variant.Value, Made.Loc);
    }
    const llvm::SaveAndRestore Under(Taints.Control, Taints.Control | Flow);
    const llvm::SaveAndRestore Perhaps(Log.When);
    Log.When.HasUnknown = true;
    return dispatchAny(Made, Cases);
  }
  if (std::optional<AbstractValue> Result = Library.call(Made)) {
    // The update function of atomic_fetch_update.
    if (identifierOf(Callee).starts_with("atomic_") &&
        Made.Arguments.size() > 1)
      for (const FunctionDecl *Update : userFunctionsBehind(Callee))
        if (Update->getOverloadedOperator() == OO_Call)
          Path.loop(nullptr, [&] {
            enter(Made.Site, Made.Loc, Update, Made.Arguments[1].Value,
                  {Argument{nullptr, Result->widened()}});
          });
    return *Result;
  }
  const FunctionDecl *Definition = nullptr;
  if (!Callee->hasBody(Definition) || Callee->isVariadic() ||
      isOpaqueLibrary(Callee, /*IsOnHost=*/!Log.Loop))
    return Library.callUnseen(Made);
  return enter(Made.Site, Made.Loc, Definition, Made.This, Made.Arguments);
}

Frame &Evaluator::frameFor(const void *Site, SourceLocation Loc,
                           const FunctionDecl *Callee) {
  const bool HasTree = Log.Loop && Trees.functionOf(Callee);
  // One frame for each site is linear in the source, whereas a frame that
  // merges the arguments of all sites makes a chain of calls quadratic.
  const bool IsNewSite = EnteredSites.insert({Site, Callee}).second;
  const bool IsTooMany = Facts.Frames.size() > MaxExactFrames && !IsNewSite &&
                         !Top->Calls.contains({Site, Callee});
  const bool IsMerged = Running.lookup(Callee) != 0 || IsTooMany;
  // Recursion through an annotated loop must not reach ever new depths.
  Frame *&Known = IsMerged ? MergedFrames[{Callee, HasTree ? 0 : Log.depth()}]
                           : Top->Calls[{Site, Callee}];
  if (!Known) {
    Known = &Facts.Frames.emplace_back();
    Known->Callee = Callee;
    Known->Caller = Top;
    Known->CallLoc = Loc;
    Known->HasTree = HasTree;
    Known->IsMerged = IsMerged;
    if (IsMerged)
      Known->Returned.emplace();
  }
  return *Known;
}

void Evaluator::passArguments(Frame &Callee, const AbstractValue &This,
                              ArrayRef<Argument> Arguments) {
  const llvm::SaveAndRestore InCall(Top, &Callee);
  if (Callee.IsMerged) {
    const size_t Known = Callee.This.Addresses.size();
    Callee.This.add(AbstractValue::within(This.locations()));
    Heap.noteChange(Callee.This.Addresses.size() > Known ||
                    !Callee.Control.covers(Taints.control()));
    Callee.Control |= Taints.control();
  } else {
    Callee.This = This;
    Callee.Returned.reset();
    Callee.ReturnTaint = {};
  }
  for (auto [Parameter, Passed] :
       llvm::zip(Callee.Callee->parameters(), Arguments)) {
    AbstractObject &Local = variable(Parameter);
    Store.initialize(Local.Root, Parameter->getType(), Passed.Value);
    Heap.addTaint(Local, Passed.Tainted);
  }
}

AbstractValue Evaluator::enter(const void *Site, SourceLocation Loc,
                               const FunctionDecl *Callee,
                               const AbstractValue &This,
                               ArrayRef<Argument> Arguments) {
  ++Log.Calls;
  if (Top->HasTree)
    Top->CurrentCall = Loc;
  const bool IsGroup = Log.Loop && Trees.isGroupFunction(Callee);
  if (IsGroup &&
      !(Top->Current &&
        llvm::is_contained(Top->Current->Callees, Trees.functionOf(Callee))))
    Log.note(Event::Kind::UnplannedCall, Loc, Callee);
  if (Running.lookup(Callee) != 0) {
    Log.note(IsGroup ? Event::Kind::GroupRecursion : Event::Kind::Recursion,
             Loc, Callee);
    Log.Cost = INFINITY;
  }

  // Which variables are uniform is no part of a summary.
  const bool CanSummarize = !IsGroup && !Log.isInSpmd();
  if (CanSummarize && Summarized.hasAny(Callee))
    if (auto Result =
            Summarized.replay(Callee, Summarized.keyOf(This, Arguments)))
      return *Result;

  Frame &Entered = frameFor(Site, Loc, Callee);
  const Summaries::Start From{Log.mark(), Log.Cost, Log.Calls,
                              Numbers.nextNumber()};
  passArguments(Entered, This, Arguments);
  if (Entered.IsActive) {
    HasPartialSummaries = true;
  } else if (!Entered.IsMerged ||
             !Summarized.replay(Callee, Summarized.keyOfMerged())) {

    runWithSufficientStackSpace([] {}, [&] { runBody(Entered); });
    if (RunningMerged == 0 && std::exchange(HasPartialSummaries, false))
      Summarized.clear();
    if (Entered.IsMerged && !IsGroup)
      Summarized.add(Entered, Summarized.keyOfMerged(), From);
    else if (CanSummarize && Log.Calls - From.Calls > CallsWorthASummary)
      Summarized.add(Entered, Summarized.keyOf(This, Arguments), From);
  }
  Flow |= Entered.ReturnTaint;
  return Entered.Returned.value_or(AbstractValue());
}

void Evaluator::runBody(Frame &Callee) {
  const bool IsMerged = Callee.IsMerged;
  Callee.Depth = Top->Depth + 1;
  const llvm::SaveAndRestore InCall(Top, &Callee);
  const llvm::SaveAndRestore Active(Callee.IsActive, true);
  const llvm::SaveAndRestore Merged(RunningMerged, RunningMerged + IsMerged);
  const llvm::SaveAndRestore When(Log.When,
                                  IsMerged ? Branches().IfTrue : Log.When);
  const llvm::SaveAndRestore Repeats(Log.Repeats, Log.Repeats || IsMerged);
  const llvm::SaveAndRestore Order(Log.IsUnordered,
                                   Log.IsUnordered || IsMerged);
  Callee.SerialDepth = Log.When.Counters.size();
  const llvm::SaveAndRestore Under(Taints.Control, IsMerged ? Callee.Control
                                                            : Taints.control());
  const llvm::SaveAndRestore Skips(Taints.Skips, {});
  const llvm::SaveAndRestore InExpression(Flow);
  ++Running[Callee.Callee];
  if (Callee.HasTree)
    Log.Trees.push_back(&Callee);

  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee.Callee))
    for (const CXXCtorInitializer *Init : Constructor->inits()) {
      Flow = {};
      const AbstractValue Value = evaluate(Init->getInit());
      const FieldDecl *Field = Init->getAnyMember();
      for (AbstractLocation *Whole : Callee.This.locations()) {
        Store.initialize(Field ? Heap.field(Whole, Field) : Whole,
                         Field ? Field->getType() : Init->getInit()->getType(),
                         Callee.This.only() ? Value : Value.widened());
        Heap.addTaint(*Whole->Owner, Flow);
      }
    }
  const Stmt *Body = Callee.Callee->getBody();
  Path.region(Body, [&] { execute(Body); });

  if (Callee.HasTree)
    Log.Trees.pop_back();
  --Running[Callee.Callee];
}

} // namespace weft
