//===- Planner.cpp - The choice among a kernel's schedules ----------------===//

#include "Frontend/Schedule/Planner.h"
#include "Frontend/Analysis/PointsTo.h"
#include "Frontend/OpenMP/Constructs.h"
#include "Frontend/Schedule/Collapse.h"
#include "Frontend/Schedule/Gather.h"
#include "Frontend/Schedule/Jam.h"
#include "Frontend/Schedule/LocalNames.h"
#include "Frontend/Schedule/RowTiles.h"
#include "Frontend/Schedule/Spread.h"
#include "Frontend/Schedule/Transpose.h"

using namespace clang;

namespace weft::schedule {

using Reasons = std::map<const InnerLoop *, Obstacle>;

bool canBeScheduled(const Unit &U, const Kernel &Model,
                    const KernelInstance &Instance) {
  return U.Model.For.Optimizes && Model.Root->Kind == LoopKind::Parallel &&
         Instance.Facts.Loops.size() == 1;
}

/// Why the kernel must stay as it is written; empty if it need not.
static Obstacle obstacleIn(const Nest &In) {
  const Loop &Root = *In.Model.Root;
  if (!In.Model.IsDeviceLegal ||
      (In.Model.IsHost && In.U.Model.For.hasTwoMemories()))
    return "the kernel needs the host";
  if (Root.Traits.Synchronizes || Root.Traits.HasScratch)
    return "the kernel orders memory or has scratch";
  if (llvm::any_of(Root.Reducers, [](const Reducer &Each) {
        return Each.Form == ReducerForm::Scan || Each.Order != JoinOrder::Any ||
               Each.Op == ReducerOp::Custom || Each.Form == ReducerForm::Copies;
      }))
    return "the kernel has a scan or a reducer that must keep its order";
  // Moved text must find the same things by its names.
  if (anyStmt(In.Root.Body, [](const Stmt *S) {
        const auto *Declaration = dyn_cast<DeclStmt>(S);
        return Declaration &&
               !llvm::all_of(Declaration->decls(),
                             llvm::IsaPred<VarDecl, StaticAssertDecl>);
      }))
    return "the kernel declares a type, or has a 'using'";
  // A declined launch has evaluated the header already.
  SmallVector<const Expr *> Header = {In.Root.Queue};
  for (const AxisSyntax &Axis : In.Root.Axes)
    llvm::append_range(Header, Axis.header());
  for (const ReducerSyntax &Each : In.Root.Reducers)
    llvm::append_range(Header, Each.Objects);
  if (llvm::any_of(Header,
                   [&](const Expr *Part) {
                     return Part && hasSideEffects(In.U, Part);
                   }) ||
      !In.canCopy(In.Root.Statement,
                  In.Source.verbatim(In.Source.statement(In.Root.Statement))))
    return "the kernel's text cannot be repeated";
  return "";
}

/// Coalescing comes first, then reuse in registers, then filling the device.
static std::vector<Draft> planForGpu(const Nest &In, Reasons &Serial) {
  const Draft Flat = collapse(In);
  std::vector<Draft> Found;
  std::optional<Draft> Best = spread(In, Flat, Serial);
  if (std::optional<Draft> Tiled =
          Best ? jam(In, Flat, LockStep::Form::Tile) : std::nullopt)
    Found.push_back(std::move(*Tiled));
  if (std::optional<Draft> Kept = keepRows(In, Flat))
    Found.push_back(std::move(*Kept));
  if (std::optional<Draft> ForFewRows =
          Best ? jam(In, Flat, LockStep::Form::SplitRows) : std::nullopt) {
    for (auto &[At, Remark] : ForFewRows->Remarks)
      if (const std::string &Usual = Best->Remarks[At]; Usual != Remark)
        Remark = fmt::format("{}; with few long rows, {}", Usual, Remark);
    Found.push_back(std::move(*ForFewRows));
  }
  if (!Best)
    Best = jam(In, Flat, LockStep::Form::Tile);
  if (!Best)
    Best = jam(In, Flat, LockStep::Form::Split);
  if (!Best)
    Best = jamWindow(In, Flat);
  if (!Best)
    Best = tileRows(In, Flat);
  if (!Best)
    Best = gatherAtomics(In, Flat);
  if (!Best)
    Best = tileTransposes(In, Flat);
  if (Best)
    Found.push_back(std::move(*Best));
  if (!Flat.Collapsed.empty() && (Found.empty() || Found.back().mayDecline()))
    Found.push_back(Flat);
  return Found;
}

/// A CPU has threads enough in the outer loop, and needs only vectors.
static std::vector<Draft> planForCpu(const Nest &In, Reasons &Serial) {
  const Draft Flat = collapse(In);
  const std::optional<Draft> OnLanes = spread(In, {}, Serial);
  std::optional<Draft> Best = jam(In, Flat, LockStep::Form::Tile);
  if (!Best)
    Best = jamWindow(In, Flat);
  if (!Best)
    Best = jam(In, Flat,
               OnLanes ? LockStep::Form::SplitRows : LockStep::Form::Strip);
  if (!Best && !OnLanes)
    Best = gatherAtomics(In, {});
  std::vector<Draft> Found;
  if (Best)
    Found.push_back(std::move(*Best));
  if (OnLanes)
    Found.push_back(*OnLanes);
  return Found;
}

static std::vector<std::string> remarksOn(const Nest &In,
                                          const std::vector<Variant> &Variants,
                                          Reasons Serial) {
  std::map<Line, std::string> ByLine;
  if (!Variants.empty())
    ByLine = Variants[0].Remarks;
  for (const InnerLoop &Loop : In.Loops)
    if (Serial.contains(&Loop))
      ByLine.try_emplace(In.lineOf(Loop),
                         "the loop stays serial, because " + Serial[&Loop]);
  std::vector<std::string> Remarks;
  Remarks.reserve(ByLine.size());
  for (const auto &[At, Text] : ByLine)
    Remarks.push_back(fmt::format(
        "line {}{}: {}", At.first,
        At.second == 0 ? ""
                       : fmt::format(", in the callee at line {}", At.second),
        Text));
  return Remarks;
}

KernelPlan planKernel(const Nest &In, bool MayPrepare) {
  KernelPlan Plan;
  if (In.Loops.empty() && In.Root.Axes.size() == 1 &&
      !(In.U.Model.For.isGpu() && anyStmt(In.Root.Body, isLoop)) &&
      llvm::none_of(In.Table.Accesses, std::mem_fn(&Access::IsAtomic)))
    return Plan;
  Reasons Serial;
  Obstacle Why = obstacleIn(In);
  if (Why.empty()) {
    if (MayPrepare && !In.Loops.empty())
      Plan.Preparation = localizeNames(In);
    if (In.Source.takeFailure())
      Plan.Preparation.clear();
    for (const Draft &Each : In.U.Model.For.isGpu() ? planForGpu(In, Serial)
                                                    : planForCpu(In, Serial))
      Plan.Variants.push_back(static_cast<const Variant &>(Each));
    In.Source.statement(In.Root.Statement->getSubStmt());
    if (In.Source.takeFailure() && !Plan.Variants.empty()) {
      Why = "a macro hides text that would change";
      Plan.Hiding = In.Source.Hiding;
    }
  }
  if (!Why.empty()) {
    Plan.Variants.clear();
    for (const InnerLoop *Loop : In.Outermost)
      Serial[Loop] = Why;
  }
  for (const Code &Each : llvm::drop_begin(In.Codes))
    Plan.Callees.push_back(
        {openmp::placeOf(Each.Call->Callee->getBeginLoc(), In.U.Sources),
         In.U.Sources.getPresumedLineNumber(Each.Call->Callee->getEndLoc())});
  Plan.Remarks = remarksOn(In, Plan.Variants, Serial);
  return Plan;
}

} // namespace weft::schedule
