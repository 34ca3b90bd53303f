//===- UpdateForms.cpp - How a body may update a reduced object -----------===//

#include "Frontend/Parse/Sites.h"
#include "Frontend/Rules/UpdateChecker.h"

using namespace clang;

namespace weft {

static bool isExtreme(ReducerOp Op) {
  return Op == ReducerOp::Min || Op == ReducerOp::Max;
}

/// The binary operator that a compound assignment or increment applies.
static OverloadedOperatorKind underlying(OverloadedOperatorKind Kind) {
  if (Kind == OO_PlusPlus || Kind == OO_MinusMinus)
    return OO_Plus;
  return BinaryOperator::getOverloadedOperator(
      BinaryOperator::getOpForCompoundAssignment(
          BinaryOperator::getOverloadedOpcode(Kind)));
}

std::string UpdateChecker::example(const std::string &Name) const {
  static constexpr const char *Examples[] = {"'{0} += e'",
                                             "'{0} *= e'",
                                             "'{0} = std::min({0}, e)'",
                                             "'{0} = std::max({0}, e)'",
                                             "'{0} = {0} && e'",
                                             "'{0} = {0} || e'",
                                             "'{0} &= e'",
                                             "'{0} |= e'",
                                             "'{0} ^= e'",
                                             "'reducer.join({0}, e)'"};
  if (R.hasLocation())
    return fmt::format("'if (e {1} {0}) {{ {0} = e; where = ...; }}'", Name,
                       R.Op == ReducerOp::Min ? '<' : '>');
  return fmt::format(fmt::runtime(Examples[static_cast<int>(R.Op)]), Name);
}

void UpdateChecker::run() {
  for (const Expr *Mention : Objects[0])
    checkMention(Mention);
  for (const Expr *Mention : Objects[0])
    if (!Explained.contains(Mention))
      checkRead(Mention);
  for (const Mentions &Where : Objects.drop_front())
    for (const Expr *Mention : Where)
      checkLocation(Mention);
}

void UpdateChecker::report(Diag Id, const Stmt *At,
                           std::vector<std::string> Arguments) {
  std::vector<Diagnostic> Notes;
  if (const auto *Call = dyn_cast_or_null<CallExpr>(FirstCall))
    Notes.push_back({Diag::NoteCallChain,
                     locationOf(Call->getExprLoc()),
                     {displayName(Call->getDirectCallee())}});
  Notes.push_back({Diag::NoteReducedHere, locationOf(R.Loc), {name()}});
  U.report(Id, cast<Expr>(At)->getExprLoc(), std::move(Arguments),
           std::move(Notes));
}

std::string UpdateChecker::name() { return U.textOf(R.Objects[0]); }

/// The element or member of the object that \p Mention leads to.
const Expr *UpdateChecker::cellOf(const Expr *Mention, bool *IsMember) const {
  for (const Expr *Cell = Mention;;) {
    const Expr *Base = Tree.withWrappers(Cell);
    // A callee's pointer to a reduced C array.
    if (Cell->getType()->isPointerType() &&
        isa_and_nonnull<ImplicitCastExpr>(Tree.of(Base)))
      Base = cast<Expr>(Tree.of(Base));
    const Stmt *User = Tree.of(Base);
    // `(c ? a : b) += e` updates each of them as `a += e` would.
    const auto *Select = dyn_cast_or_null<ConditionalOperator>(User);
    if (Select && Select->isLValue() && Select->getCond() != Base &&
        !Rules.IsExact && !R.IsScan &&
        (!Rules.IsPerElement || elementTypeOf(Cell->getType()).isNull()) &&
        operationOf(Tree.user(Select)).Kind != OO_Equal) {
      Cell = Select;
      continue;
    }
    const auto *Member = dyn_cast_or_null<MemberExpr>(User);
    if (Member && IsMember)
      *IsMember = true;
    if (!(Member && isa<FieldDecl>(Member->getMemberDecl())) &&
        subscriptOf(User).Base != Base)
      return Cell;
    Cell = cast<Expr>(User);
  }
}

void UpdateChecker::explain(const Stmt *Root) {
  forEachStmt(Root, [&](const Stmt *S) {
    if (const auto *E = dyn_cast<Expr>(S); E && Objects[0].contains(E))
      Explained.insert(E);
    return true;
  });
}

unsigned UpdateChecker::countMentions(const Stmt *Root, size_t Object) const {
  unsigned Count = 0;
  forEachStmt(Root, [&](const Stmt *S) {
    const auto *E = dyn_cast<Expr>(S);
    Count += E && Objects[Object].contains(E) ? 1 : 0;
    return true;
  });
  return Count;
}

/// True if \p E reads the cell that is being updated.
bool UpdateChecker::takeCell(const Expr *E) {
  if (!isSameExpression(E, Cell, U.AST))
    return false;
  explain(E);
  return true;
}

void UpdateChecker::checkMention(const Expr *Mention) {
  bool IsMember = false;
  Cell = cellOf(Mention, &IsMember);
  const Expr *Operand = Tree.withWrappers(Cell);
  const Stmt *User = Tree.of(Operand);
  const bool IsContainer =
      Rules.IsPerElement && !elementTypeOf(Cell->getType()).isNull();

  if (const auto *Lambda = dyn_cast_or_null<LambdaExpr>(User);
      Lambda && Operand->isGLValue())
    return explain(Mention); // A capture by reference.
  if (IsContainer && IsMember) {
    const StringRef Method =
        identifierOf(cast<MemberExpr>(User)->getMemberDecl());
    if (Method == "size" || Method == "extent")
      return explain(Mention);
  }

  const Operation Op = operationOf(User);
  const bool IsUpdate = Op.Left == Operand && Op.modifies();
  // A member that the struct's own operator joins alone is like a scalar.
  const bool IsOpaque =
      IsMember && !IsContainer && !(IsUpdate && isJoinedAlone(Cell));
  if (R.Op == ReducerOp::Custom || IsOpaque) {
    Found.NeedsRealContainer |= IsContainer || Tree.boundReference(Cell);
    if (IsUpdate && !IsMember)
      checkProvidedReducer(cast<Expr>(User), Op);
    noteJoin(User);
    if (!Tree.isOnlyRead(Cell))
      Found.HidesSide = Mention;
    if (!R.IsScan)
      explain(Mention);
  } else if (IsUpdate && !IsContainer) {
    checkUpdate(Mention, cast<Expr>(User), Op);
  } else if (!followAlias(Mention, Operand, IsContainer) && IsContainer) {
    Found.NeedsRealContainer = true;
  }
}

void UpdateChecker::noteJoin(const Stmt *User) {
  const auto *Call = dyn_cast_or_null<CallExpr>(User);
  if (!Call || identifierOf(Call->getDirectCallee()) != "join" ||
      Call->getNumArgs() != 2 ||
      !isSameExpression(Call->getArg(0), Cell, U.AST))
    return;
  Found.CallsJoin = true;
  if (R.IsScan && countMentions(Call->getArg(1)) != 0)
    report(Diag::ScanTermDepends, Call->getArg(1), {name()});
}

/// Follows the object into a reference, or an Array into a copy of its
/// handle.
bool UpdateChecker::followAlias(const Expr *Mention, const Expr *Operand,
                                bool IsContainer) {
  const Stmt *User = Tree.of(Operand);
  const bool IsHandle = IsContainer && (isArrayHandle(Cell->getType()) ||
                                        isStdClass(Cell->getType(), "span"));
  if (IsHandle && isa_and_nonnull<CXXConstructExpr>(User)) {
    Operand = Tree.withWrappers(cast<Expr>(User));
    User = Tree.of(Operand);
  }
  const VarDecl *Local = Tree.boundReference(Cell);
  // The hidden range of a range-for stands for the loop's own variable.
  if (const auto *Loop = dyn_cast_or_null<CXXForRangeStmt>(Tree.of(User));
      Loop && User == Loop->getRangeStmt()) {
    Local = Loop->getLoopVariable();
    if (!Local->getType()->isReferenceType() || isa<DecompositionDecl>(Local))
      return false;
  }
  const VarDecl *Alias = Local ? Local : parameterFor(User, Operand);
  if (!Alias)
    return false;
  const QualType Type = Alias->getType();
  const bool CanWrite = Type->isPointerOrReferenceType() &&
                        !Type->getPointeeType().isConstQualified();
  const FunctionDecl *Callee = enclosingFunction(Alias);
  // Another file's function cannot be checked, rewritten or split.
  const bool IsTrusted = callableAttribute(Callee) && !Rules.IsExact &&
                         !R.IsScan && !R.hasLocation();
  if (!(CanWrite || IsHandle) || (Local && Rules.IsExact && !IsCallee) ||
      (!Local && ((!Callee->hasBody() && !IsTrusted) ||
                  originOf(Callee) == Origin::Standard)))
    return false;

  Explained.insert(Mention);
  noteJoin(User);
  Found.NeedsRealContainer |= IsContainer || Local || countMentions(User) > 1;
  if (Rules.IsExact && !IsCallee)
    U.rewrite(RewriteKind::ExactArgument,
              U.requireSpan(Cell->getSourceRange(),
                            "this reproducible sum must be converted"));
  if (!Local && (originOf(Callee) == Origin::Runtime || !Callee->hasBody())) {
    Found.HidesSide = Mention;
    return true;
  }
  if (!Local && R.IsScan && countMentions(User) > 1)
    report(Diag::ScanTermDepends, User, {name()});
  if (Visited.insert(Alias).second)
    checkAlias(Alias, Local ? Body : Callee->getBody(),
               IsCallee || Local ? FirstCall : cast<Expr>(User));
  return true;
}

void UpdateChecker::checkAlias(const VarDecl *Alias, const Stmt *Scope,
                               const Expr *Call) {
  Mentions Named;
  forEachStmt(Scope, [&](const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S);
        Name && Name->getDecl() == Alias)
      Named.insert(Name);
    return true;
  });
  UpdateChecker(U, Rules, Found, Scope, Named, Visited, Call).run();
}

void UpdateChecker::checkUpdate(const Expr *Mention, const Expr *Update,
                                Operation Op) {
  Explained.insert(Mention);
  const Stmt *Whole = Update;
  bool Fits = false;
  if (isExtreme(R.Op) && Op.Kind == OO_Equal) {
    const IfStmt *Guard = matchGuardedExtreme(Update, Op.Right);
    Fits = Guard || (!R.hasLocation() && matchExtreme(Op.Right));
    if (Guard)
      Whole = Guard;
  } else if (Op.Kind == OO_Equal) {
    Fits = matchAbsorbing(Op.Right) || matchFold(Op.Right);
  } else {
    Fits = combinesLikeReducer(underlying(Op.Kind), Op.Right, false);
    noteSide(Update, /*IsFirst=*/false);
    if (Fits && Op.Right)
      checkTerm(Op.Right, Update);
  }

  if (!Fits) {
    const bool AddsItself = R.IsScan && Op.Right && Op.Kind != OO_Equal &&
                            countMentions(Op.Right) != 0;
    explain(Update);
    if (const auto *If = enclosingIf(Update))
      explain(If->getCond());
    if (AddsItself)
      return report(Diag::ScanTermDepends, Update, {name()});
    return report(Diag::UpdateContradictsReducer, Update,
                  {name(), R.name(), example(U.textOf(Cell))});
  }
  if (!IsCallee)
    Found.Updates.push_back(Whole);
  if (!R.IsScan && !Tree.isDiscarded(Update))
    reportPartialUse(Update);
}

void UpdateChecker::reportPartialUse(const Expr *At) {
  report(Diag::PartialValueUsed, At,
         {name(), R.Op == ReducerOp::Sum && !Rules.IsPerElement
                      ? "use 'weft::scan' for a running total"
                  : R.Op == ReducerOp::Sum
                      ? "use an atomic to get a running count"
                      : "only update it, as in " + example(name())});
}

void UpdateChecker::checkRead(const Expr *Mention) {
  const Stmt *User = Tree.user(Mention);
  // An inner loop's reducer, or sizeof.
  if (R.IsScan || isa_and_nonnull<AttributedStmt, UnaryExprOrTypeTraitExpr>(
                      Tree.strippedUser(Mention)))
    return;
  if (operationOf(User).Kind == OO_Amp && !operationOf(User).Right)
    return report(Diag::PartialValueUsed, Mention,
                  {name(), "pass it by reference, not by address"});
  reportPartialUse(Mention);
}

Mentions findMentions(const Stmt *Body, const Expr *Object,
                      const ASTContext &AST) {
  Mentions Found;
  forEachStmt(Body, [&](const Stmt *S) {
    const auto *E = dyn_cast<Expr>(S);
    if (!E || strip(E) != E || !isSameExpression(E, Object, AST))
      return true;
    Found.insert(E);
    return false;
  });
  return Found;
}

UpdateFindings checkUpdates(Unit &U, const UpdateRules &Rules, const Stmt *Body,
                            ArrayRef<Mentions> Objects) {
  UpdateFindings Found;
  llvm::SmallPtrSet<const Decl *, 4> Visited;
  UpdateChecker(U, Rules, Found, Body, Objects, Visited, nullptr).run();
  return Found;
}

} // namespace weft
