//===- UpdateForms.cpp - How a body may update a reduced object -----------===//

#include "Frontend/UpdateForms.h"
#include "Frontend/Queries.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace weft {
namespace {

bool isExtreme(ReducerOp Op) {
  return Op == ReducerOp::Min || Op == ReducerOp::Max;
}

/// The binary operator that a compound assignment or increment applies.
OverloadedOperatorKind underlying(OverloadedOperatorKind Kind) {
  if (Kind == OO_PlusPlus || Kind == OO_MinusMinus)
    return OO_Plus;
  return BinaryOperator::getOverloadedOperator(
      BinaryOperator::getOpForCompoundAssignment(
          BinaryOperator::getOverloadedOpcode(Kind)));
}

std::string exampleOf(const ReducerSyntax &R, const std::string &Name) {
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

/// Checks one name of the object in one body: the loop's, or a callee's.
class Checker {
public:
  Checker(Unit &U, const UpdateRules &Rules, UpdateFindings &Found,
          const Stmt *Body, ArrayRef<Mentions> Objects,
          llvm::SmallPtrSetImpl<const Decl *> &Visited, bool IsCallee)
      : U(U), Rules(Rules), R(Rules.Reducer), Found(Found), Body(Body),
        Tree(Body), Objects(Objects), Visited(Visited), IsCallee(IsCallee) {}

  void run() {
    for (const Expr *Mention : Objects[0])
      checkMention(Mention);
    for (const Expr *Mention : Objects[0])
      if (!Explained.contains(Mention))
        checkRead(Mention);
    for (const Mentions &Where : Objects.drop_front())
      for (const Expr *Mention : Where)
        checkLocation(Mention);
  }

private:
  void report(Diag Id, const Stmt *At, std::vector<std::string> Arguments) {
    U.report(Id, cast<Expr>(At)->getExprLoc(), std::move(Arguments),
             {{Diag::NoteReducedHere, locationOf(R.Loc), {name()}}});
  }

  std::string name() { return U.textOf(R.Objects[0]); }

  /// The element or member of the object that \p Mention leads to.
  const Expr *cellOf(const Expr *Mention, bool *IsMember = nullptr) const {
    for (const Expr *Cell = Mention;;) {
      const Expr *Base = Tree.withWrappers(Cell);
      // A callee's pointer to a reduced C array.
      if (Cell->getType()->isPointerType() &&
          isa_and_nonnull<ImplicitCastExpr>(Tree.of(Base)))
        Base = cast<Expr>(Tree.of(Base));
      const Stmt *User = Tree.of(Base);
      const auto *Member = dyn_cast_or_null<MemberExpr>(User);
      if (Member && IsMember)
        *IsMember = true;
      if (!(Member && isa<FieldDecl>(Member->getMemberDecl())) &&
          subscriptOf(User).Base != Base)
        return Cell;
      Cell = cast<Expr>(User);
    }
  }

  void explain(const Stmt *Root) {
    forEachStmt(Root, [&](const Stmt *S) {
      if (const auto *E = dyn_cast<Expr>(S); E && Objects[0].contains(E))
        Explained.insert(E);
      return true;
    });
  }

  unsigned countMentions(const Stmt *Root, size_t Object = 0) const {
    unsigned Count = 0;
    forEachStmt(Root, [&](const Stmt *S) {
      const auto *E = dyn_cast<Expr>(S);
      Count += E && Objects[Object].contains(E) ? 1 : 0;
      return true;
    });
    return Count;
  }

  /// True if \p E reads the cell that is being updated.
  bool takeCell(const Expr *E) {
    if (!isSameExpression(E, Cell, U.AST))
      return false;
    explain(E);
    return true;
  }

  void checkMention(const Expr *Mention) {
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
    const bool IsUpdate =
        Op.Left == Operand &&
        (Op.isIncrement() || CXXOperatorCallExpr::isAssignmentOp(Op.Kind));
    if (R.Op == ReducerOp::Custom || (IsMember && !IsContainer)) {
      Found.NeedsRealContainer |= IsContainer || Tree.boundReference(Cell);
      noteJoin(User);
      if (!R.IsScan)
        explain(Mention);
    } else if (IsUpdate && !IsContainer) {
      checkUpdate(Mention, cast<Expr>(User), Op);
    } else if (!followAlias(Mention, Operand, IsContainer) && IsContainer) {
      Found.NeedsRealContainer = true;
    }
  }

  void noteJoin(const Stmt *User) {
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
  bool followAlias(const Expr *Mention, const Expr *Operand, bool IsContainer) {
    const Stmt *User = Tree.of(Operand);
    const bool IsHandle = IsContainer && (isArrayHandle(Cell->getType()) ||
                                          isStdClass(Cell->getType(), "span"));
    if (IsHandle && isa_and_nonnull<CXXConstructExpr>(User)) {
      Operand = Tree.withWrappers(cast<Expr>(User));
      User = Tree.of(Operand);
    }
    const VarDecl *Local = Tree.boundReference(Cell);
    const VarDecl *Alias = Local ? Local : parameterFor(User, Operand);
    if (!Alias)
      return false;
    const QualType Type = Alias->getType();
    const bool CanWrite = (Type->isReferenceType() || Type->isPointerType()) &&
                          !Type->getPointeeType().isConstQualified();
    const FunctionDecl *Callee = enclosingFunction(Alias);
    if (!(CanWrite || IsHandle) || (Local && Rules.IsExact && !IsCallee) ||
        (!Local &&
         (!Callee->hasBody() || originOf(Callee) == Origin::Standard)))
      return false;

    Explained.insert(Mention);
    noteJoin(User);
    Found.NeedsRealContainer |= IsContainer || Local || countMentions(User) > 1;
    if (Rules.IsExact && !IsCallee)
      U.rewrite(RewriteKind::ExactArgument,
                U.requireSpan(Cell->getSourceRange(),
                              "this reproducible sum must be converted"));
    if (!Local && originOf(Callee) == Origin::Runtime)
      return true;
    if (!Local && R.IsScan && countMentions(User) > 1)
      report(Diag::ScanTermDepends, User, {name()});
    if (Visited.insert(Alias).second)
      checkAlias(Alias, Local ? Body : Callee->getBody(), IsCallee || !Local);
    return true;
  }

  void checkAlias(const VarDecl *Alias, const Stmt *Scope, bool InCallee) {
    Mentions Named;
    forEachStmt(Scope, [&](const Stmt *S) {
      if (const auto *Name = dyn_cast<DeclRefExpr>(S);
          Name && Name->getDecl() == Alias)
        Named.insert(Name);
      return true;
    });
    Checker(U, Rules, Found, Scope, Named, Visited, InCallee).run();
  }

  void checkUpdate(const Expr *Mention, const Expr *Update, Operation Op) {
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
                    {name(), R.name(), exampleOf(R, U.textOf(Cell))});
    }
    if (!IsCallee)
      Found.Updates.push_back(Whole);
    if (!R.IsScan && !Tree.isDiscarded(Update))
      reportPartialUse(Update);
  }

  /// \p IsOnRight: the object is the right operand.
  bool combinesLikeReducer(OverloadedOperatorKind Kind, const Expr *Term,
                           bool IsOnRight) const {
    const QualType Type = Cell->getType();
    const bool IsLogical = Type->isBooleanType() ||
                           (Term && strip(Term)->isKnownToHaveBooleanValue());
    switch (R.Op) {
    case ReducerOp::Sum:
      return Kind == OO_Plus || (Kind == OO_Minus && !IsOnRight);
    case ReducerOp::Prod:
      return Kind == OO_Star ||
             (Kind == OO_Slash && !IsOnRight && !Type->isIntegerType());
    case ReducerOp::LogicalAnd:
      return Kind == OO_AmpAmp || (Kind == OO_Amp && IsLogical);
    case ReducerOp::LogicalOr:
      return Kind == OO_PipePipe || (Kind == OO_Pipe && IsLogical);
    case ReducerOp::BitAnd:
      return Kind == OO_Amp || (Kind == OO_AmpAmp && Type->isBooleanType());
    case ReducerOp::BitOr:
      return Kind == OO_Pipe || (Kind == OO_PipePipe && Type->isBooleanType());
    case ReducerOp::BitXor:
      return Kind == OO_Caret ||
             (Kind == OO_ExclaimEqual && Type->isBooleanType());
    default:
      return false;
    }
  }

  void checkTerm(const Expr *Term, const Expr *Update) {
    if (Cell->getType()->isIntegerType() && R.Op <= ReducerOp::Prod &&
        Term->getType()->isFloatingType())
      report(Diag::FloatingTermInInteger, Update, {U.textOf(Cell)});
    if (R.IsScan && countMentions(Term) != 0)
      report(Diag::ScanTermDepends, Term, {name()});
    if (Rules.IsExact && IsCallee)
      U.rewrite(RewriteKind::ExactTerm,
                U.requireSpan(Term->getSourceRange(),
                              "this term must be rounded before it is added"));
  }

  /// `v = true` for `lor`, and `v = false` for `land`.
  bool matchAbsorbing(const Expr *Value) const {
    const auto Constant = constantValue(Value, U.AST);
    const bool IsBool = Cell->getType()->isBooleanType();
    if (R.Op == ReducerOp::LogicalOr || (R.Op == ReducerOp::BitOr && IsBool))
      return Constant == 1;
    return (R.Op == ReducerOp::LogicalAnd || R.Op == ReducerOp::BitAnd) &&
           Constant == 0;
  }

  /// `v + e - f` and its like, perhaps converted back to the type of v.
  bool matchFold(const Expr *Value) {
    if (takeCell(Value))
      return true;
    Value = strip(Value);
    const bool IsProxy = Rules.IsExact && !IsCallee;
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(Value); Cast && !IsProxy)
      return U.AST.hasSameUnqualifiedType(Cast->getType(), Cell->getType()) &&
             matchFold(Cast->getSubExpr());
    if (const auto *Select = dyn_cast<ConditionalOperator>(Value);
        Select && !IsProxy)
      return llvm::all_of(
          std::array{Select->getTrueExpr(), Select->getFalseExpr()},
          [&](const Expr *E) { return matchAbsorbing(E) || matchFold(E); });

    const Operation Op = operationOf(Value);
    if (!Op.Right)
      return false;
    const bool IsOnRight = countMentions(Op.Left) == 0;
    const Expr *Term = IsOnRight ? Op.Left : Op.Right;
    if (!combinesLikeReducer(Op.Kind, Term, IsOnRight) ||
        !matchFold(IsOnRight ? Op.Right : Op.Left))
      return false;
    checkTerm(Term, Value);
    return true;
  }

  struct Contest {
    const Expr *Candidate = nullptr;
    /// The test is true when the candidate beats the object.
    bool CandidateWins = false;
    bool IsStrict = false;
  };

  Contest matchComparison(const Expr *Test) {
    const Operation Op = operationOf(strip(Test));
    const bool IsLess = Op.Kind == OO_Less || Op.Kind == OO_LessEqual;
    if (!IsLess && Op.Kind != OO_Greater && Op.Kind != OO_GreaterEqual)
      return {};
    const bool IsOnRight = isSameExpression(Op.Right, Cell, U.AST);
    const Expr *Candidate = IsOnRight ? Op.Left : Op.Right;
    if (countMentions(Candidate) != 0 ||
        !takeCell(IsOnRight ? Op.Right : Op.Left))
      return {};
    return {Candidate, (IsLess == IsOnRight) == (R.Op == ReducerOp::Min),
            Op.Kind == OO_Less || Op.Kind == OO_Greater};
  }

  /// True if \p Stored is the candidate, perhaps converted to the object's
  /// type.
  bool storesCandidate(const Expr *Stored, const Expr *Candidate) const {
    const auto *Cast = dyn_cast<ExplicitCastExpr>(strip(Stored));
    return isSameExpression(Stored, Candidate, U.AST) ||
           (Cast && isSameExpression(Cast->getSubExpr(), Candidate, U.AST));
  }

  /// Objects of a class can compare equal and still differ, and of those the
  /// runtime keeps the first.
  bool keepsFirstOfEquals(const Contest &Test) const {
    return !Cell->getType()->isRecordType() ||
           Test.IsStrict == Test.CandidateWins;
  }

  void reportNanOrder(const Expr *At) {
    if (Cell->getType()->isFloatingType())
      report(Diag::NanOrder, At, {exampleOf(R, U.textOf(Cell))});
  }

  /// `std::min(v, e)`, `std::fmin(v, e)` and `e < v ? e : v`.
  bool matchExtreme(const Expr *Value) {
    if (takeCell(Value))
      return true;
    Value = strip(Value);
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(Value))
      return matchExtreme(Cast->getSubExpr());
    if (const auto *Select = dyn_cast<ConditionalOperator>(Value)) {
      const Contest Test = matchComparison(Select->getCond());
      const Expr *Winner = Select->getTrueExpr();
      const Expr *Loser = Select->getFalseExpr();
      if (!Test.Candidate)
        return matchExtreme(Winner) && matchExtreme(Loser);
      if (!Test.CandidateWins)
        std::swap(Winner, Loser);
      if (!storesCandidate(Winner, Test.Candidate) || !takeCell(Loser) ||
          !keepsFirstOfEquals(Test))
        return false;
      Found.KeepsNan = true;
      if (!Test.CandidateWins)
        reportNanOrder(Value);
      return true;
    }

    StringRef Callee = standardCallee(Value);
    const bool SkipsNan = Callee.consume_front("f");
    if (!(SkipsNan ? Callee.starts_with(nameOf(R.Op)) : Callee == nameOf(R.Op)))
      return false;
    SmallVector<const Expr *> Operands(cast<CallExpr>(Value)->arguments());
    if (const auto *List =
            dyn_cast<CXXStdInitializerListExpr>(strip(Operands[0]));
        List && Operands.size() == 1)
      Operands = SmallVector<const Expr *>(
          cast<InitListExpr>(strip(List->getSubExpr()))->inits());
    else if (Operands.size() != 2)
      return false;
    const auto *Own = llvm::find_if(
        Operands, [&](const Expr *E) { return countMentions(E) != 0; });
    if (Own == Operands.end() || !matchExtreme(*Own) ||
        (Own != Operands.begin() && Cell->getType()->isRecordType()))
      return false;
    (SkipsNan ? Found.SkipsNan : Found.KeepsNan) = true;
    if (!SkipsNan && Own != Operands.begin())
      reportNanOrder(Value);
    // GCC does not vectorise a choice between two references.
    const auto *Name =
        dyn_cast<DeclRefExpr>(strip(cast<CallExpr>(Value)->getCallee()));
    if (!SkipsNan && cast<CallExpr>(Value)->getNumArgs() == 2 && Name &&
        Name->hasQualifier())
      U.rewrite(RewriteKind::PortableFunction,
                U.span({Name->getBeginLoc(), Name->getLocation()}),
                Callee.str());
    return true;
  }

  /// The `if` of whose first branch \p E is a statement.
  const IfStmt *enclosingIf(const Expr *E) const {
    const Stmt *Branch = Tree.withWrappers(E);
    while (operationOf(Tree.of(Branch)).Kind == OO_Comma ||
           isa_and_nonnull<CompoundStmt, FullExpr>(Tree.of(Branch)))
      Branch = Tree.of(Branch);
    const auto *If = dyn_cast_or_null<IfStmt>(Tree.of(Branch));
    return If && If->getThen() == Branch ? If : nullptr;
  }

  Contest matchConjunct(const Expr *Test) {
    const Operation Op = operationOf(strip(Test));
    if (Op.Kind != OO_AmpAmp)
      return matchComparison(Test);
    return matchConjunct(countMentions(Op.Left) != 0 ? Op.Left : Op.Right);
  }

  /// `if (e < v) { v = e; ... }`.
  const IfStmt *matchGuardedExtreme(const Expr *Update, const Expr *Stored) {
    const IfStmt *If = enclosingIf(Update);
    if (!If || countMentions(Stored) != 0)
      return nullptr;
    const Contest Test = matchConjunct(If->getCond());
    if (!Test.CandidateWins || !storesCandidate(Stored, Test.Candidate))
      return nullptr;
    Found.KeepsNan = true;
    if (!R.hasLocation())
      return keepsFirstOfEquals(Test) ? If : nullptr;

    (Test.IsStrict ? Found.KeepsFirstTie : Found.KeepsLastTie) = true;
    if (!IsCallee)
      Found.Hits.push_back(Update);
    else if (!Test.IsStrict)
      report(Diag::UpdateContradictsReducer, Update,
             {name(), R.name(), "a '<=' or '>=' update in the loop itself"});
    const QualType Candidate = strip(Test.Candidate)->getType();
    if (Candidate->isFloatingType() &&
        (!Cell->getType()->isFloatingType() ||
         U.AST.getFloatingTypeOrder(Candidate, Cell->getType()) > 0))
      report(Diag::NarrowedCandidate, Update, {name()});
    for (size_t Where = 1; Where < Objects.size(); ++Where)
      if (countMentions(If->getThen(), Where) == 0)
        report(Diag::LocationNotSet, Update,
               {name(), U.textOf(R.Objects[Where])});
    return If;
  }

  void reportPartialUse(const Expr *At) {
    report(Diag::PartialValueUsed, At,
           {name(), R.Op == ReducerOp::Sum && !Rules.IsPerElement
                        ? "use 'weft::scan' for a running total"
                    : R.Op == ReducerOp::Sum
                        ? "use an atomic to get a running count"
                        : "only update it, as in " + exampleOf(R, name())});
  }

  void checkRead(const Expr *Mention) {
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

  /// A location is only ever set, and only where the value is compared.
  void checkLocation(const Expr *Mention) {
    const Expr *Operand = Tree.withWrappers(cellOf(Mention));
    const Stmt *User = Tree.of(Operand);
    if (isa_and_nonnull<AttributedStmt, LambdaExpr>(User) ||
        (parameterFor(User, Operand) && countMentions(User) != 0))
      return;
    const Operation Op = operationOf(User);
    const IfStmt *If = Op.Kind == OO_Equal && Op.Left == Operand
                           ? enclosingIf(cast<Expr>(User))
                           : nullptr;
    if (!If || countMentions(If->getCond()) == 0)
      report(Diag::PartialValueUsed, Mention,
             {U.textOf(Mention), "only set it, as in " + exampleOf(R, name())});
  }

  Unit &U;
  const UpdateRules &Rules;
  const ReducerSyntax &R;
  UpdateFindings &Found;
  const Stmt *Body;
  const Parents Tree;
  ArrayRef<Mentions> Objects;
  llvm::SmallPtrSetImpl<const Decl *> &Visited;
  const bool IsCallee;

  /// The mentions that are part of a valid update.
  llvm::SmallPtrSet<const Expr *, 8> Explained;
  /// What the update being checked changes.
  const Expr *Cell = nullptr;
};

} // namespace

UpdateFindings checkUpdates(Unit &U, const UpdateRules &Rules, const Stmt *Body,
                            ArrayRef<Mentions> Objects) {
  UpdateFindings Found;
  llvm::SmallPtrSet<const Decl *, 4> Visited;
  Checker(U, Rules, Found, Body, Objects, Visited, false).run();
  return Found;
}

} // namespace weft
