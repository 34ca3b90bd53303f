//===- Collapse.cpp - Inner loops that join the iteration space -----------===//

#include "Frontend/Schedule/Collapse.h"
#include "Frontend/AST/Names.h"
#include "Frontend/Schedule/Independence.h"
#include "Frontend/Schedule/Strides.h"

using namespace clang;

namespace weft::schedule {

static bool declaresPlainValues(const Stmt *S) {
  const auto *Declaration = dyn_cast<DeclStmt>(S);
  return isa<NullStmt>(S) ||
         (Declaration && llvm::all_of(Declaration->decls(), [](const Decl *D) {
            const auto *Local = dyn_cast<VarDecl>(D);
            return Local && !Local->getType()->isArrayType() &&
                   !Local->needsDestruction(Local->getASTContext());
          }));
}

/// True if \p Body is some declarations and then \p Loop.
static bool endsIn(const Stmt *Body, const Stmt *Loop) {
  const auto *Block = dyn_cast<CompoundStmt>(Body);
  if (!Block)
    return Body == Loop;
  return !Block->body_empty() && endsIn(Block->body_back(), Loop) &&
         llvm::all_of(llvm::drop_end(Block->body()), declaresPlainValues);
}

/// True if the loop's counter would hide a name, or be hidden, further up.
static bool clashes(const Nest &In, const InnerLoop &Loop) {
  const DeclarationName Name = Loop.Counted->Axis.Counter->getDeclName();
  auto Declares = [&](const Stmt *S) {
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    return Declaration && In.precedes(S, Loop.Statement) &&
           llvm::any_of(Declaration->decls(), [&](const Decl *D) {
             return isa<DecompositionDecl>(D) ||
                    cast<NamedDecl>(D)->getDeclName() == Name;
           });
  };
  return usesName(In.Root.Statement, Name, Loop.Statement) ||
         anyStmt(In.Root.Statement, Declares) ||
         In.namesOwnVariable(Loop.header()->getInit());
}

/// True if the declarations before \p Loop only compute values, and so can be
/// evaluated again in each of its iterations. Serial loops around it may step.
static bool followsPureCode(const Nest &In, const InnerLoop &Loop) {
  auto IsPure = [&](const AccessRecord &Each) {
    return !Each.At.Loop ||
           (Each.To.Where->Owner->What != ObjectKind::Partial &&
            !Each.To.Where->Type.isVolatileQualified() &&
            !(Each.writes() && Each.To.Where->isOutside()));
  };
  return llvm::all_of(
             ArrayRef(In.Facts.Accesses).take_front(Loop.Counted->FirstAccess),
             IsPure) &&
         llvm::none_of(
             ArrayRef(In.Facts.Events).take_front(Loop.Counted->FirstEvent),
             [](const Event &Each) {
               return Each.At.Loop &&
                      (Each.isObservable() || Each.What == Event::Kind::Ending);
             });
}

/// \p Passed is the outermost serial loop around \p Loop, if there is one.
static bool tryToJoin(const Nest &In, Draft &Plan, const InnerLoop &Loop,
                      const InnerLoop *Passed) {
  Draft Trial = Plan;
  if (!In.carriedWrites(Loop).empty() || clashes(In, Loop) ||
      !followsPureCode(In, Loop) ||
      !llvm::all_of(Loop.Counted->Axis.header(),
                    [&](const Expr *Part) {
                      return In.hostText(Part, /*MustBeHarmless=*/Passed);
                    }) ||
      !requireIndependent(In, Trial, In.accessesIn(0, Loop.Counted->EndAccess),
                          Loop, Passed ? *Passed : Loop)
           .empty())
    return false;
  Trial.Collapsed.push_back(&Loop);
  Plan = std::move(Trial);
  return true;
}

/// The short loop that \p Body ends in, if each iteration of \p Axis fills a
/// record of its own with it, as in `x[8 * i + k]`.
static const InnerLoop *loopOverRecord(const Nest &In, const Stmt *Body,
                                       const Symbol &Axis) {
  const Stmt *Last = Body;
  while (isa<CompoundStmt>(Last) && !cast<CompoundStmt>(Last)->body_empty())
    Last = cast<CompoundStmt>(Last)->body_back();
  if (!isa<ForStmt>(Last) || !endsIn(Body, Last))
    return nullptr;
  const InnerLoop &Loop = In.describeShort(Last);
  // Every thread will repeat what precedes the loop.
  constexpr size_t MostRepeatedAccesses = 2;
  if (!Loop.Obstacle.empty() ||
      In.accessesIn(0, Loop.Counted->FirstAccess).size() >
          MostRepeatedAccesses ||
      anyStmt(Body, [&](const Stmt *S) {
        return S->getStmtClass() == Stmt::CallExprClass && In.precedes(S, Last);
      }))
    return nullptr;
  constexpr std::uint64_t SectorBytes = 32;
  bool Fills = false;
  for (const Access *Each : In.accessesIn(Loop)) {
    const Stride Along = strideOf(*Each, Loop.counter());
    const Stride Across = strideOf(*Each, Axis);
    if (Along > Stride::Unit)
      return nullptr;
    Fills |=
        Each->writes() && Along == Stride::Unit && Across == Stride::Other &&
        Each->Path->Bytes * Loop.counter().trips().value_or(0) >= SectorBytes;
  }
  return Fills ? &Loop : nullptr;
}

Draft collapse(const Nest &In) {
  constexpr size_t MostAxes = 6;
  Draft Plan;
  const ForStmt *Kernel = In.Root.Axes[0].For;
  if (!Kernel || findAttribute(In.Root.Statement, "collapse") ||
      In.callsLongLoop())
    return Plan;
  const InnerLoop *Passed = nullptr;
  const Stmt *Body = In.Root.Body;
  for (ArrayRef<const InnerLoop *> Next = In.Outermost;
       Next.size() == 1 && Plan.Collapsed.size() + 1 < MostAxes;
       Next = Next[0]->Inner) {
    const InnerLoop &Loop = *Next[0];
    if (!Loop.Obstacle.empty() || !endsIn(Body, Loop.Statement))
      break;
    if (!tryToJoin(In, Plan, Loop, Passed)) {
      // Each new axis would get its own copy of what the loop carries.
      // And interchange changes which of equal extremes comes first.
      if (!In.carriedWrites(Loop).empty() ||
          llvm::any_of(In.Root.Reducers,
                       std::mem_fn(&ReducerSyntax::hasLocation)))
        break;
      Passed = Passed ? Passed : &Loop;
    }
    Body = Loop.body();
  }
  if (In.U.Model.For.isGpu() && In.Loops.empty() && In.Root.Reducers.empty())
    if (const InnerLoop *Loop = loopOverRecord(In, Body, *Plan.axes(In).back()))
      tryToJoin(In, Plan, *Loop, nullptr);
  if (Plan.Collapsed.empty())
    return Plan;

  std::string Headers;
  for (const InnerLoop *Loop : Plan.Collapsed) {
    const FileRange Header = In.Source.range(
        {Loop->header()->getForLoc(), Loop->header()->getRParenLoc()});
    Headers.append(" ").append(In.Source.text(Header));
    Plan.Edits.insert(replacement(Header));
    Plan.Remarks[In.lineOf(*Loop)] = fmt::format(
        "the loop over '{}' joins the iteration space", Loop->counter().Name);
  }
  Plan.Edits.insert(
      {In.Source.bodyOf(Kernel), TextEdit::Kind::Region, Headers});
  Plan.Attributes.push_back(
      fmt::format("collapse({})", Plan.Collapsed.size() + 1));
  return Plan;
}

} // namespace weft::schedule
