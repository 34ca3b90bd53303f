//===- Evaluator.h - Running code on abstract values ----------------------===//
//
// Walks statements and expressions in program order, and into calls. Memory is
// AbstractStore's business, and functions that are not entered are
// LibraryModels'. Any kind of node that is not listed here counts as opaque.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_ANALYSIS_EVALUATOR_H
#define WEFT_FRONTEND_ANALYSIS_EVALUATOR_H

#include "Frontend/Analysis/LibraryModels.h"
#include "Frontend/Analysis/PathCondition.h"
#include "Frontend/Analysis/TreeIndex.h"

namespace weft {

class Evaluator {
public:
  Evaluator(Unit &U, const TreeIndex &Trees, KernelFacts &Facts);

  /// Runs a kernel or a host expression until the heap stops growing. The
  /// records that remain are those of the last pass.
  void run(const clang::Stmt *Code);

private:
  using Code = PathCondition::Code;

  // EvaluateStatements.cpp
  void execute(const clang::Stmt *S);
  void executeKind(const clang::Stmt *S);
  void executeBlock(const clang::CompoundStmt *S);
  void executeIf(const clang::IfStmt *S);
  void executeSwitch(const clang::SwitchStmt *S);
  void executeReturn(const clang::ReturnStmt *S);
  void executeAtomic(const clang::AttributedStmt *S);
  void executeAssembly(const clang::AsmStmt *S);
  /// Runs one of two pieces of code, as \p Condition decides.
  Branches choose(const clang::Expr *Condition, Code Then, Code Else);
  AbstractObject &variable(const clang::VarDecl *D);
  void declare(const clang::VarDecl *D);
  void declareScratch(const clang::VarDecl *D, AbstractLocation *Handle);
  void destroy(const AbstractValue &Object, clang::QualType Type,
               clang::SourceLocation Loc);

  // EvaluateErrorPaths.cpp
  bool runsOnGpu() const;
  void executeKernelBlock(const clang::CompoundStmt *S);
  /// These return false, and do nothing, for any other expression or call.
  bool evaluateMessage(const clang::Expr *E);
  bool callEnding(const Call &Made);

  // EvaluateSerialLoops.cpp
  void executeFor(const clang::ForStmt *S);
  void executeRangeFor(const clang::CXXForRangeStmt *S);
  void executeDo(const clang::DoStmt *S);
  /// \p Test leaves what decides the next iteration in Influence::Flow.
  void repeat(const clang::Stmt *Loop, const Symbol *Counter, Code Test,
              Code Body, Code Advance);
  Symbol &positionIn(const clang::CXXForRangeStmt *S, unsigned Depth,
                     bool Repeats);
  /// Declares the loop's variable from the element at \p Position.
  void declareElement(const clang::CXXForRangeStmt *S, const Symbol &Position);

  // EvaluateAnnotatedLoops.cpp
  void executeAnnotated(const clang::AttributedStmt *S);
  LoopScope &openScope(const LoopInstance &Loop);
  void evaluateHeader(LoopScope &Scope);
  void startReducers(LoopScope &Scope);
  void executeIteration(LoopScope &Scope, const Taint &Header);
  void joinPartials(const LoopInstance &Loop, size_t Index);
  void finishReducers(LoopScope &Scope);
  AbstractValue reducedStorage(const clang::Expr *Target);

  // EvaluateExpressions.cpp
  AbstractValue evaluate(const clang::Expr *E);
  AbstractValue evaluateKind(const clang::Expr *E);
  void anchor(const clang::Expr *E, AbstractValue &Value, Recorder::Mark Start);
  AbstractValue evaluateName(const clang::ValueDecl *D,
                             clang::SourceLocation Loc);
  AbstractValue evaluateThis(clang::QualType Type, clang::SourceLocation Loc);
  /// The running lambda's capture of \p D, or of `this` if that is null.
  std::optional<AbstractValue> capturedAs(const clang::ValueDecl *D,
                                          clang::SourceLocation Loc);
  /// Records a mention. True if it is in a called function, which does not see
  /// the kernel's copy, and of plain data that needs no location.
  bool noteConstant(const clang::VarDecl *Constant, clang::SourceLocation Loc);
  ConstantHome homeOf(const clang::VarDecl *Constant) const;
  bool isInKernel(clang::SourceLocation Loc) const;
  AbstractValue evaluateMember(const clang::MemberExpr *E);
  AbstractValue evaluateOpaque(const clang::Expr *E);

  // EvaluateOperators.cpp
  AbstractValue evaluateCast(const clang::CastExpr *E);
  void castDown(const AbstractValue &Bases, const clang::CastExpr *E);
  AbstractValue evaluateSubscript(const clang::ArraySubscriptExpr *E);
  AbstractValue evaluateUnary(const clang::UnaryOperator *E);
  AbstractValue evaluateBinary(const clang::BinaryOperator *E);
  AbstractValue evaluateLogical(const clang::BinaryOperator *E);
  AbstractValue combineAddresses(const clang::BinaryOperator *E,
                                 const AbstractValue &Left,
                                 const AbstractValue &Right);
  AbstractValue evaluateChoice(const clang::AbstractConditionalOperator *E);
  /// Reads and writes \p Slots, and returns the old value.
  AbstractValue update(const AbstractValue &Slots, const clang::Expr *E);
  /// Of \p E, which has just been evaluated to \p Value.
  Branches branchesOf(const clang::Expr *E, const AbstractValue &Value);

  // EvaluateObjects.cpp
  /// None if \p E does not create an object.
  std::optional<AbstractValue> evaluateCreation(const clang::Expr *E);
  AbstractValue evaluateConstruct(const clang::CXXConstructExpr *E);
  AbstractValue evaluateAggregate(const clang::Expr *E,
                                  llvm::ArrayRef<clang::Expr *> Parts,
                                  const clang::Expr *Filler);
  AbstractValue evaluateLambda(const clang::LambdaExpr *E);
  AbstractValue evaluateTemporary(const clang::CXXBindTemporaryExpr *E);
  AbstractValue evaluateNew(const clang::CXXNewExpr *E);
  AbstractValue materialize(const clang::Expr *E, const clang::Expr *Init);

  // EvaluateCalls.cpp
  Argument evaluateArgument(const clang::Expr *E);

  llvm::SmallVector<Argument, 4>
  evaluateArguments(const clang::Expr *Site,
                    llvm::ArrayRef<const clang::Expr *> All);
  AbstractValue evaluateCall(const clang::CallExpr *E);
  AbstractValue dispatch(const Call &Made);
  AbstractValue
  dispatchAny(Call Made, llvm::ArrayRef<const clang::FunctionDecl *> Callees);
  AbstractValue enter(const void *Site, clang::SourceLocation Loc,
                      const clang::FunctionDecl *Callee,
                      const AbstractValue &This,
                      llvm::ArrayRef<Argument> Arguments);
  Frame &frameFor(const void *Site, clang::SourceLocation Loc,
                  const clang::FunctionDecl *Callee);
  void passArguments(Frame &Callee, const AbstractValue &This,
                     llvm::ArrayRef<Argument> Arguments);
  void runBody(Frame &Callee);

  Unit &U;
  const TreeIndex &Trees;
  KernelFacts &Facts;
  AbstractHeap &Heap;
  Recorder Log;
  Integers Numbers;
  AbstractStore Store;
  PathCondition Path;
  LibraryModels Library;
  Summaries Summarized;
  /// Log's own.
  Frame *&Top;
  Influence &Taints;
  Taint &Flow;

  /// What one iteration of a serial loop hands to the next.
  struct Carried {
    Taint Decides;
    Influence::ObjectSet NotUniform;
  };
  std::map<std::pair<const Frame *, const clang::Stmt *>, Carried> SerialLoops;
  llvm::DenseMap<const ReducedObject *, AbstractObject *> Partials;
  llvm::DenseMap<std::pair<const clang::FunctionDecl *, unsigned>, Frame *>
      MergedFrames;
  llvm::DenseSet<std::pair<const void *, const clang::FunctionDecl *>>
      EnteredSites;

  // The state of a pass.
  /// The latest outcome of each comparison and logical operator.
  struct Test {
    Branches Outcomes;
    Affine Left = {};
    Affine Right = {};
  };
  llvm::DenseMap<const clang::Expr *, Test> Tests;
  /// Expressions whose value is given: a range-for's `*begin`, and the
  /// condition of `a ?: b`.
  llvm::DenseMap<const clang::Expr *, AbstractValue> Given;
  llvm::SmallVector<const clang::Expr *, 4> AtomicTargets;
  llvm::DenseMap<const clang::FunctionDecl *, unsigned> Running;
  unsigned RunningMerged = 0;
  /// A summary may lack the effects of a recursive call that is still running.
  bool HasPartialSummaries = false;
};

} // namespace weft

#endif
