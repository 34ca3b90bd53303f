//===- Promotion.cpp - Elements that a loop keeps in variables ------------===//

#include "Frontend/Schedule/Promotion.h"
#include "Frontend/Analysis/PointsTo.h"
#include "Frontend/Rules/UpdateForms.h"
#include "Frontend/Schedule/Independence.h"

using namespace clang;

namespace weft::schedule {
namespace {

class Promoter {
public:
  Promoter(const Nest &In, Draft &Plan, const InnerLoop &Loop, bool Earlier)
      : In(In), Plan(Plan), Loop(Loop),
        Made(In.accessesIn(Earlier ? 0 : Loop.Counted->FirstAccess,
                           Loop.Counted->EndAccess)) {
    if (const auto *Block = dyn_cast<CompoundStmt>(In.Tree.of(Loop.Statement));
        Block && Earlier)
      Region.assign(Block->body_begin(),
                    llvm::find(Block->body(), Loop.Statement));
    Region.push_back(Loop.Statement);
  }

  Promotion run() {
    for (const Access *Store : In.accessesIn(Loop))
      if (Store->writes() && !llvm::is_contained(Result.Replaced, Store) &&
          isCandidate(*Store))
        tryToPromote(*Store, In.recordOf(*Store).To.Element);
    return Result;
  }

private:
  bool isCandidate(const Access &Store) const {
    const Expr *Element = In.recordOf(Store).To.Element;
    return Element && Element->getType()->isArithmeticType() &&
           !Element->getType()->isEnumeralType() &&
           !Element->getType()->isAnyComplexType() &&
           llvm::all_of(Store.Subscripts,
                        [&](const Affine &Each) {
                          return Each && !Each.anySymbol([&](const Symbol &S) {
                            return !Plan.isFixed(S, Loop);
                          });
                        }) &&
           !namesOwnVariable(Element) &&
           !usesLineNumber(Element, In.U.Sources) &&
           !hasSideEffects(In.U, Element) &&
           Plan.runsInEveryIteration(In, Element, Loop);
  }

  bool namesOwnVariable(const Expr *Element) const {
    return anyStmt(Element, [&](const Stmt *S) {
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      return isa<LambdaExpr, StmtExpr>(S) ||
             (Name &&
              In.encloses(Loop.Statement, Name->getDecl()->getLocation()) &&
              llvm::none_of(Plan.Collapsed, [&](const InnerLoop *Axis) {
                return Axis->Counted->Axis.Counter == Name->getDecl();
              }));
    });
  }

  /// Its address goes nowhere.
  bool isLoadOrStore(const Expr *Mention) const {
    const Stmt *User = In.Tree.user(Mention);
    if (const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(User))
      return Cast->getCastKind() == CK_LValueToRValue;
    if (In.Mentions.isLoadedNumber(Mention))
      return true;
    const Operation Op = operationOf(User);
    return Op.modifies() && strip(Op.Left) == Mention &&
           In.Tree.isDiscarded(cast<Expr>(User));
  }

  /// `element += term`, or its like.
  bool isAddition(const Expr *Mention) const {
    const Operation Op = operationOf(In.Tree.user(Mention));
    return !Mention->getType()->isBooleanType() &&
           (Op.isIncrement() ||
            ((Op.Kind == OO_PlusEqual || Op.Kind == OO_MinusEqual) &&
             (Mention->getType()->isFloatingType() ||
              Op.Right->IgnoreImpCasts()->getType()->isIntegerType())));
  }

  void tryToPromote(const Access &Store, const Expr *Element) {
    Mentions Named;
    const Stmt *First = nullptr;
    for (const Stmt *Each : Region) {
      Named.insert_range(findMentions(Each, Element, In.U.AST));
      First = First || Named.empty() ? First : Each;
      // A jump would skip the store after the loop, or all those in it.
      if (First && anyStmt(Each, llvm::IsaPred<ContinueStmt, LambdaExpr>))
        return;
    }
    Accesses Own;
    Accesses Others;
    for (const Access *Each : Made)
      (Named.contains(In.recordOf(*Each).To.Element) && !Each->IsAtomic &&
               Each->Mode != Access::Kind::Escape && Each->Path == Store.Path &&
               Each->Subscripts == Store.Subscripts &&
               (Each->IsCertain || Each->reads())
           ? Own
           : Others)
          .push_back(Each);
    Draft Trial = Plan;
    if (!First || isa<DeclStmt>(First) || Own.size() < Named.size() ||
        !llvm::all_of(Named, [&](const Expr *E) { return isLoadOrStore(E); }) ||
        !requireUnaliased(In, Trial, Own, Others).empty())
      return;

    const std::string Name =
        fmt::format("weft_element{}", Result.Elements.size());
    for (const Expr *Mention : Named)
      Trial.Edits.insert(
          replacement(In.Source.range(Mention->getSourceRange()), Name));
    const std::string Text = In.Source.text(Element);
    const std::string Load = fmt::format("auto {} = {}; ", Name, Text);
    if (First == Loop.Statement)
      Result.Loads += Load;
    else
      Trial.Edits.insert(
          {In.Source.statement(First), TextEdit::Kind::Region, Load});
    Result.Stores += fmt::format(" {} = {};", Text, Name);
    Result.Elements.push_back(
        {Name, Element->getType(), llvm::all_of(Named, [&](const Expr *E) {
           return In.precedes(E, Loop.Statement) || isAddition(E);
         })});
    llvm::append_range(Result.Replaced, Own);
    Plan = std::move(Trial);
  }

  const Nest &In;
  Draft &Plan;
  const InnerLoop &Loop;
  const Accesses Made;
  std::vector<const Stmt *> Region;
  Promotion Result;
};

} // namespace

Promotion promote(const Nest &In, Draft &Plan, const InnerLoop &Loop,
                  bool Earlier) {
  return Promoter(In, Plan, Loop, Earlier).run();
}

} // namespace weft::schedule
