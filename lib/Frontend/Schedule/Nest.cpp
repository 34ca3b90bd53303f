//===- Nest.cpp - A kernel's plain loops, and what each does --------------===//

#include "Frontend/Schedule/Nest.h"
#include "Frontend/AST/Names.h"
#include "Frontend/Parse/LoopForm.h"

using namespace clang;

namespace weft::schedule {

bool isLoop(const Stmt *S) {
  return isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(S);
}

Nest::Nest(Unit &U, const Kernel &Model, const KernelInstance &Instance,
           const TreeBuilder &Trees)
    : U(U), Model(Model), Root(Instance.Root.Syntax), Facts(Instance.Facts),
      Table(Model.Tables.back()), Mentions(Instance.Mentions),
      Codes{{&Facts.Frames.front(), Parents(Root.Statement)}},
      Tree(Codes.front().Tree), Source(U.AST), Trees(Trees) {
  findLoops(Codes.front(), Root.Body, nullptr, /*IsPinned=*/false);
}

static bool isShort(const Stmt *Loop, const ASTContext &AST) {
  if (const auto *Do = dyn_cast<DoStmt>(Loop))
    return constantValue(Do->getCond(), AST) == 0;
  return constantTrips(Loop, AST).value_or(ShortestLoop) < ShortestLoop;
}

bool asksForFunctionName(const Stmt *S) {
  const auto *Default = dyn_cast<CXXDefaultArgExpr>(S);
  return isa<PredefinedExpr, SourceLocExpr>(S) ||
         (Default && anyStmt(Default->getExpr(), asksForFunctionName));
}

/// A copy of the definition would lack what only an earlier declaration says.
static bool inheritsLinkage(const FunctionDecl *Definition) {
  const FunctionDecl *First = Definition->getFirstDecl();
  return First->getStorageClass() != Definition->getStorageClass() ||
         (First != Definition && Definition->isInlined() &&
          !Definition->isInlineSpecified());
}

/// Null unless a copy of the callee under another name can take its place.
const Frame *Nest::frameOf(const CallExpr *Call) const {
  const FunctionDecl *Definition = nullptr;
  if (!Call->getDirectCallee() || isa<CXXOperatorCallExpr>(Call) ||
      !Call->getDirectCallee()->hasBody(Definition) ||
      originOf(Definition) != Origin::User)
    return nullptr;
  const FunctionDecl *Written = patternOf(Definition);
  const auto *Method = dyn_cast<CXXMethodDecl>(Written);
  if (identifierOf(Written).empty() ||
      U.Sources.isInSystemHeader(Written->getLocation()) ||
      Written->getQualifier() || inheritsLinkage(Written) ||
      Written->getFriendObjectKind() != Decl::FOK_None ||
      Written->isFunctionTemplateSpecialization() || Written->isConstexpr() ||
      encloses(Root.Statement, Written->getLocation()) ||
      (Method ? Method->isVirtual()
              : !U.Sources.isBeforeInTranslationUnit(Written->getEndLoc(),
                                                     Root.Loc)) ||
      anyStmt(Definition->getBody(), asksForFunctionName))
    return nullptr;
  return Facts.Frames.front().Calls.lookup({Call, Definition});
}

InnerLoop Nest::describe(const Code &In, const Stmt *Loop,
                         bool IsPinned) const {
  InnerLoop Found;
  Found.In = &In;
  Found.Statement = Loop;
  if (const auto Known = Facts.SerialLoops.find({In.Call, Loop});
      Known != Facts.SerialLoops.end())
    Found.Counted = &Known->second;
  Found.Obstacle = IsPinned ? "of 'weft::serial'" : obstacleIn(Found);
  return Found;
}

const InnerLoop &Nest::describeShort(const Stmt *Loop) const {
  return ShortLoops.emplace_back(
      describe(Codes.front(), Loop, /*IsPinned=*/false));
}

void Nest::findLoops(const Code &In, const Stmt *S, InnerLoop *Outer,
                     bool IsPinned) {
  if (isa<LambdaExpr>(S))
    return;
  IsPinned |= findAttribute(S, "serial") != nullptr;
  if (isLoop(S) && !isShort(S, U.AST)) {
    InnerLoop &Added = Loops.emplace_back(describe(In, S, IsPinned));
    Added.Outer = Outer;
    (Outer ? Outer->Inner : Outermost).push_back(&Added);
    Outer = &Added;
  }
  for (const Stmt *Child : childrenOf(S))
    findLoops(In, Child, Outer, IsPinned);
  const auto *Call = In.Site ? nullptr : dyn_cast<CallExpr>(S);
  if (const Frame *Entered = Call ? frameOf(Call) : nullptr) {
    const Stmt *Body = Entered->Callee->getBody();
    if (anyStmt(Body, isLoop))
      findLoops(Codes.emplace_back(Code{Entered, Parents(Body), Call}), Body,
                Outer, IsPinned);
  }
}

static bool leavesLoop(const Stmt *S, bool CatchesBreak) {
  if (isa<LambdaExpr>(S))
    return false;
  if (isa<GotoStmt, ReturnStmt>(S) || (isa<BreakStmt>(S) && !CatchesBreak))
    return true;
  return llvm::any_of(childrenOf(S), [&](const Stmt *Child) {
    return leavesLoop(Child, CatchesBreak || isLoop(S) || isa<SwitchStmt>(S));
  });
}

/// A pragma or an attribute would lose its loop.
bool Nest::followsPragma(const InnerLoop &Loop) const {
  const std::optional<Token> Before = Lexer::findPreviousToken(
      Loop.Statement->getBeginLoc(), U.Sources, U.AST.getLangOpts(),
      /*IncludeComments=*/false);
  if (!Before)
    return true;
  const Stmt *Around = Loop.In->Tree.of(Loop.Statement);
  if (const auto *For = dyn_cast<ForStmt>(Around))
    return Before->getLocation() != For->getRParenLoc();
  if (const auto *For = dyn_cast<CXXForRangeStmt>(Around))
    return Before->getLocation() != For->getRParenLoc();
  if (const auto *If = dyn_cast<IfStmt>(Around))
    return !llvm::is_contained({If->getRParenLoc(), If->getElseLoc()},
                               Before->getLocation());
  return !isa<CompoundStmt>(Around) ||
         !Before->isOneOf(tok::semi, tok::l_brace, tok::r_brace);
}

std::string Nest::obstacleIn(const InnerLoop &Loop) const {
  const SerialLoop *Counted = Loop.Counted;
  if (!Counted || Loop.counter().Step == 0 ||
      mentions(Counted->Axis.Bound, Counted->Axis.Counter))
    return "it does not count by a constant step to a fixed bound";
  if (leavesLoop(Loop.body(), /*CatchesBreak=*/false))
    return "it may end early";
  if (Loop.header()->getForLoc().isMacroID() ||
      Loop.header()->getRParenLoc().isMacroID())
    return "a macro spells it";
  if (followsPragma(Loop))
    return "a directive, a label or an attribute precedes it";
  for (size_t I = Counted->FirstEvent; I < Counted->EndEvent; ++I)
    if (const Event &Each = Facts.Events[I];
        Each.isObservable() && Each.What != Event::Kind::Atomic)
      return "it prints, or has another effect whose order matters";
  if (llvm::any_of(recordsIn(Loop), [](const AccessRecord &Each) {
        return Each.To.Where->Type.isVolatileQualified();
      }))
    return "it uses volatile memory";
  return "";
}

Accesses Nest::accessesIn(size_t First, size_t End) const {
  Accesses Found;
  for (auto Each = llvm::partition_point(
           Table.Accesses, [&](const Access &A) { return A.Order <= First; });
       Each != Table.Accesses.end() && Each->Order <= End; ++Each)
    if (Each->Path->Kind == ObjectKind::Outside)
      Found.push_back(&*Each);
  return Found;
}

ArrayRef<AccessRecord> Nest::recordsIn(const InnerLoop &Loop) const {
  return ArrayRef(Facts.Accesses)
      .take_front(Loop.Counted->EndAccess)
      .drop_front(Loop.Counted->FirstAccess);
}

std::vector<const AccessRecord *>
Nest::carriedWrites(const InnerLoop &Loop) const {
  llvm::DenseSet<const void *> Parts;
  forEachStmt(Loop.Statement,
              [&](const Stmt *S) { return Parts.insert(S).second; });
  auto IsOwn = [&](const AbstractObject &Object) {
    const Frame *Call = Object.In;
    for (; Call != Loop.In->Call; Call = Call->Caller) {
      if (!Call->Caller || Call->IsMerged)
        return false;
      if (Call->Caller == Loop.In->Call)
        return encloses(Loop.Statement, Call->CallLoc);
    }
    if (Object.Decl)
      return encloses(Loop.Statement, Object.Decl->getLocation());
    return llvm::any_of(Call->Objects, [&](const auto &Entry) {
      return Entry.second == &Object && Parts.contains(Entry.first);
    });
  };
  std::vector<const AccessRecord *> Found;
  for (const AccessRecord &Each : recordsIn(Loop))
    if (const AbstractObject &Owner = *Each.To.Where->Owner;
        Each.writes() && Owner.What == ObjectKind::Local && !IsOwn(Owner))
      Found.push_back(&Each);
  return Found;
}

bool Nest::callsLongLoop() const {
  return llvm::any_of(Facts.Accesses, [&](const AccessRecord &Each) {
    return Each.At.Loop && Each.At.Call->Callee &&
           Each.LastOrder != Each.Order &&
           (Each.When.HasUnknown ||
            llvm::any_of(Each.When.Counters,
                         [](const Symbol *Counter) {
                           return Counter->trips().value_or(ShortestLoop) >=
                                  std::int64_t{ShortestLoop};
                         })) &&
           llvm::none_of(Outermost, [&](const InnerLoop *Loop) {
             return Loop->Counted ? Loop->Counted->FirstAccess < Each.Order &&
                                        Each.Order <= Loop->Counted->EndAccess
                                  : encloses(Loop->Statement, Each.At.TreeLoc);
           });
  });
}

bool Nest::precedes(const Stmt *A, const Stmt *B) const {
  return U.Sources.isBeforeInTranslationUnit(A->getEndLoc(), B->getBeginLoc());
}

Line Nest::lineOf(const Stmt *S) const {
  return {U.Sources.getPresumedLineNumber(S->getBeginLoc()), 0};
}

Line Nest::lineOf(const InnerLoop &Loop) const {
  const Line Own = lineOf(Loop.Statement);
  return Loop.In->Site ? Line(lineOf(Loop.In->Site).first, Own.first) : Own;
}

bool Nest::namesOwnVariable(const Stmt *S) const {
  return llvm::any_of(namesIn(S), [&](const DeclRefExpr *Name) {
    return encloses(Root.Statement, Name->getDecl()->getLocation());
  });
}

bool Nest::mayInterleave() const {
  return !Root.IsDynamic && !Model.IsTooLargeToInline &&
         llvm::all_of(Root.Reducers, [](const ReducerSyntax &Each) {
           return !Each.hasLocation() &&
                  Each.Objects[0]->getType()->isArithmeticType();
         });
}

bool Nest::canCopy(const Stmt *Code, StringRef Text) const {
  return canBeCopied(Code, Text) &&
         llvm::none_of(U.CounterUses,
                       [&](SourceLocation Loc) { return encloses(Code, Loc); });
}

std::optional<std::string> Nest::hostText(const Expr *E,
                                          bool MustBeHarmless) const {
  HostExpressionBuilder Builder(U, Trees, Root, Facts, MustBeHarmless);
  if (namesOwnVariable(E) || usesLineNumber(E, U.Sources) || !Builder.add(E))
    return std::nullopt;
  SourceText Own(U.AST);
  std::string Text = Own.text(withoutBraces(E));
  return Own.takeFailure() || Text.empty() ? std::nullopt
                                           : std::optional(std::move(Text));
}

std::string plainNameOf(QualType Type, const ASTContext &AST) {
  return Type.getCanonicalType().getUnqualifiedType().getAsString(
      AST.getPrintingPolicy());
}

std::string Nest::typeOf(const VarDecl *Local) const {
  // The instantiations of a template need one spelling.
  const QualType Type = Local->getType();
  if (U.ContextNotes.empty() || !Type->isArithmeticType())
    return typeOf(Type);
  SourceText Own(U.AST);
  std::string Written = Own.text(
      Own.range(Local->getTypeSourceInfo()->getTypeLoc().getSourceRange()));
  return Own.takeFailure() || isa<BuiltinType>(Type) ||
                 Type->getContainedAutoType() ||
                 Written.find_first_of("(<") != std::string::npos
             ? typeOf(Type)
             : Written;
}

} // namespace weft::schedule
