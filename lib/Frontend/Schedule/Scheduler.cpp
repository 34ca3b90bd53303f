//===- Scheduler.cpp - Schedules, from one attempt at a file to the next --===//

#include "Frontend/Schedule/Scheduler.h"
#include "Frontend/OpenMP/Constructs.h"
#include "Frontend/Schedule/Attachment.h"
#include <fmt/ranges.h>

using namespace clang;

namespace weft::schedule {

void Scheduler::startAttempt() {
  Runs = {};
  Partitions.clear();
  if (Now <= Stage::Prepared)
    Sites.clear();
}

void Scheduler::plan(Unit &U, const Kernel &Model,
                     const KernelInstance &Instance, const TreeBuilder &Trees) {
  const Directive &Syntax = Instance.Root.Syntax;
  const SourceLocation Begin = Syntax.Statement->getBeginLoc();
  KernelSite Found;
  SourceText Source(U.AST);
  Found.Statement = Source.statement(Syntax.Statement);
  Found.Loop = Source.statement(Syntax.Statement->getSubStmt());
  Found.LineMarker = Source.fileMarker(Begin) + Source.indentationOf(Begin);
  Found.Lines = {
      openmp::placeOf(Syntax.Loc, U.Sources),
      U.Sources.getPresumedLineNumber(Syntax.Statement->getEndLoc())};
  if (!Source.takeFailure() && canBeScheduled(U, Model, Instance)) {
    const Nest In(U, Model, Instance, Trees);
    Found.Plan = planKernel(In, /*MayPrepare=*/Now == Stage::Written);
    Obstacle Why;
    if (!In.Loops.empty() || Found.Plan.Variants.empty())
      Found.Part = Runs.add(In, Found.Plan, Why);
    if (!Why.empty())
      Found.Plan.Remarks.push_back(
          "not fused with the kernel before it, because " + Why);
    for (FileTexts *Read : {&Source.Files, &In.Source.Files})
      for (auto &[Name, Text] : *Read)
        Files[Name] = std::move(Text);
  }

  // A header that is included twice, like a template, has one text for all.
  const auto Same = llvm::find_if(Sites, [&](const KernelSite &Each) {
    return Each.Statement == Found.Statement;
  });
  if (Same == Sites.end())
    return Sites.push_back(std::move(Found));
  if (Same->Part != Found.Part)
    Same->Part.reset();
  if (Same->Plan.hasSameEdits(Found.Plan))
    return;
  KernelPlan &Common = Same->Plan;
  Common.Preparation.clear();
  std::erase_if(Common.Variants, [&](const Variant &Each) {
    return !llvm::is_contained(Found.Plan.Variants, Each);
  });
  Common.Remarks = {
      Common.Variants.empty()
          ? "its loops stay serial, because its instantiations need different "
            "schedules"
          : "it has only the schedules that all its instantiations share"};
}

void Scheduler::observe(Unit &U, Kernel &Model, const KernelInstance &Instance,
                        const TreeBuilder &Trees) {
  const Directive &Syntax = Instance.Root.Syntax;
  const AnnotateAttr *Marker = findAttribute(Syntax.Statement, "weft_schedule");
  if (!Marker) {
    if (Now <= Stage::Prepared && !U.Sink.hasErrors())
      plan(U, Model, Instance, Trees);
    return;
  }
  const size_t Number =
      constantValue(*Marker->args_begin(), U.AST).value_or(-1);
  if (Now == Stage::FusedOnTrial) {
    const std::vector<FusedGroup> Groups =
        U.Sink.hasErrors() ? std::vector<FusedGroup>()
                           : partition(Nest(U, Model, Instance, Trees));
    if (const auto Known = Partitions.try_emplace(Number, Groups).first;
        Known->second != Groups)
      Known->second.clear();
  } else if (Number < Schedules.size()) {
    attach(U, Model, Instance, Trees, Schedules[Number]);
  } else {
    U.report(Diag::UnknownAttribute, Marker->getLocation(), {"weft_schedule"});
  }
}

void Scheduler::finishAttempt(Unit &U) {
  addRemarks(U.Model);
  IsForGpu = U.Model.For.isGpu();
  if (Now != Stage::Written || U.Sink.hasErrors())
    return;
  SourceText Source(U.AST);
  Calls = inlineCalls(U, Runs, Source);
  for (auto &[Name, Text] : Source.Files)
    Files[Name] = std::move(Text);
}

void Scheduler::addHiding(MacroCalls &Found) const {
  for (const KernelSite &Each :
       Now == Stage::Written ? ArrayRef(Sites) : ArrayRef<KernelSite>())
    for (const auto &[File, Offsets] : Each.Plan.Hiding)
      Found[File].insert(Offsets.begin(), Offsets.end());
}

void Scheduler::addRemarks(Program &P) const {
  std::map<std::pair<std::string, unsigned>, std::deque<Kernel *>> ByLine;
  for (Kernel &Each : P.Kernels)
    ByLine[{Each.FileName, Each.Line}].push_back(&Each);
  for (const KernelSite &Each : Sites)
    if (auto &Found = ByLine[{Each.Lines.First.File, Each.Lines.First.Line}];
        !Found.empty()) {
      Found.front()->Remarks = Each.Plan.Remarks;
      for (const auto &[Call, Why] : RefusedCalls)
        if (Call.contains(Each.Lines.First))
          Found.front()->Remarks.push_back(fmt::format(
              "not inlined at line {}, because a copy was refused: {}",
              Call.Lines.back().First.Line, Why));
      Found.pop_front();
    }
}

SourceInput Scheduler::edited(Stage Next, const TextEdits &Edits) {
  Now = Next;
  HasEdits = !Edits.empty();
  SourceInput Text = Base;
  applyEdits(Edits, Files, Text.Replaced);
  return Text;
}

SourceInput Scheduler::scheduled() {
  Schedules.clear();
  return edited(Stage::Scheduled, finalEdits(Sites, Files, Schedules));
}

SourceInput Scheduler::prepared() {
  Base = Written;
  Files = WrittenFiles;
  TextEdits Edits = Preparation;
  for (const InlinedCall &Each : Calls)
    Edits.insert(Each.Edits.begin(), Each.Edits.end());
  return edited(Stage::Prepared, Edits);
}

/// Starts again, once, if some call was inlined for nothing.
std::optional<SourceInput>
Scheduler::withoutIdleCalls(const std::set<std::int64_t> &Fused) {
  if (std::exchange(HasTriedCalls, true) || Fused.size() == Calls.size())
    return std::nullopt;
  for (auto [Number, Each] : llvm::enumerate(Calls))
    if (!Fused.contains(static_cast<std::int64_t>(Number)))
      Each.Edits.clear();
  return prepared();
}

SourceInput Scheduler::finishTrial() {
  std::set<std::int64_t> FusedCalls;
  for (const auto &[First, Groups] : Partitions) {
    size_t Position = First;
    for (const FusedGroup &Group : Groups) {
      KernelSite &Leader = Sites[Position];
      if (!Group.Why.empty())
        Leader.Plan.Remarks.push_back(
            "not fused with the kernel before it, because " + Group.Why);
      std::vector<unsigned> Lines;
      Lines.reserve(Group.Count);
      for (size_t Member = 0; Member < Group.Count; ++Member)
        Lines.push_back(Sites[Position++].Lines.First.Line);
      if (Group.Count == 1)
        continue;
      const std::vector<const FusionPart *> Parts =
          partsOf(ArrayRef(Sites).slice(Position - Group.Count, Group.Count));
      Variant &Form = Leader.Leads.emplace(Group).Form;
      requireOneRange(Parts, Form);
      if (IsForGpu && Parts[0]->HasLoop)
        requireFewRows(*Parts[0], Form);
      for (const FusionPart *Each : Parts)
        if (Each->Call && llvm::any_of(Parts, [&](const FusionPart *Other) {
              return Other->Call != Each->Call;
            }))
          FusedCalls.insert(*Each->Call);
      Leader.Plan.Remarks.push_back(
          fmt::format("fuses the kernels of lines {}", fmt::join(Lines, ", ")));
    }
  }
  const std::optional<SourceInput> Again = withoutIdleCalls(FusedCalls);
  return Again ? *Again : scheduled();
}

std::optional<SourceInput>
Scheduler::advance(const SourceInput &Text,
                   ArrayRef<openmp::Objection> Warnings) {
  if (Now == Stage::FusedOnTrial)
    return finishTrial();
  if (Now == Stage::Scheduled)
    return std::nullopt;
  for (const openmp::Objection &Each : Warnings)
    KnownWarnings.emplace(Each.Reason.Why, Each.Reason.At.File,
                          Each.Reason.At.Line);
  Base = Text;
  if (Now == Stage::Written) {
    Written = Text;
    WrittenFiles = Files;
    for (const KernelSite &Each : Sites)
      Preparation.insert(Each.Plan.Preparation.begin(),
                         Each.Plan.Preparation.end());
    if (!Preparation.empty() || !Calls.empty())
      return prepared();
  }
  if (const TextEdits Trial = trialEdits(Sites); !Trial.empty())
    return edited(Stage::FusedOnTrial, Trial);
  if (std::optional<SourceInput> Again = withoutIdleCalls({}))
    return Again;
  SourceInput Next = scheduled();
  return HasEdits ? std::optional(std::move(Next)) : std::nullopt;
}

static std::string textOf(const openmp::Obstacle &Cause) {
  return Cause.Why == Diag::KernelDoesNotCompile
             ? Cause.Arguments[0]
             : formatDiagnostic(Cause.Why, Cause.Arguments);
}

/// Takes back all calls, or those whose text is where the objection is.
/// Returns whether there were any.
bool Scheduler::refuseCalls(const openmp::Objection &Made, bool AtItsLines) {
  const size_t Before = RefusedCalls.size();
  for (InlinedCall &Each : Calls)
    if (!Each.Edits.empty() &&
        (!AtItsLines || Each.contains(Made.Reason.At) ||
         llvm::any_of(Made.Related, [&](const openmp::Place &At) {
           return Each.contains(At);
         }))) {
      Each.Edits.clear();
      RefusedCalls.emplace_back(Each, textOf(Made.Reason));
    }
  return RefusedCalls.size() != Before;
}

/// A kernel's fusion goes before its own schedule does.
static void drop(KernelSite &Site, const openmp::Obstacle &Cause) {
  if (Site.Leads && !Site.Plan.Variants.empty()) {
    Site.Leads.reset();
    Site.Plan.Remarks.back() =
        "not fused, because that was refused: " + textOf(Cause);
    return;
  }
  Site.Plan.Variants.clear();
  Site.Leads.reset();
  Site.Plan.Remarks = {fmt::format(
      "runs as written, because its schedule was refused: {}", textOf(Cause))};
}

std::optional<SourceInput>
Scheduler::withdraw(ArrayRef<openmp::Objection> Objections) {
  // The trial's kernels may well have races, which its partitions avoid.
  if (Now == Stage::FusedOnTrial)
    return finishTrial();
  bool IsExplained = false;
  const openmp::Objection *Last = nullptr;
  std::set<const KernelSite *> Dropped;
  auto Drop = [&](KernelSite &Site, const openmp::Obstacle &Cause) {
    if ((Site.Plan.Variants.empty() && !Site.Leads) ||
        !Dropped.insert(&Site).second)
      return false;
    drop(Site, Cause);
    return true;
  };
  for (const openmp::Objection &Each : Objections) {
    const openmp::Obstacle &Cause = Each.Reason;
    if (!HasEdits ||
        (!Each.IsError &&
         KnownWarnings.contains({Cause.Why, Cause.At.File, Cause.At.Line})))
      continue;
    Last = &Each;
    if (Now == Stage::Prepared) {
      IsExplained |= refuseCalls(Each, /*AtItsLines=*/true);
      continue;
    }
    for (auto [Position, Site] : llvm::enumerate(Sites)) {
      openmp::LineRange Lines = Site.Lines;
      if (const std::optional<FusedGroup> &Group = Site.Leads)
        Lines.LastLine = Sites[Position + Group->Count - 1].Lines.LastLine;
      auto IsWithin = [&](const openmp::Place &At) {
        return Lines.contains(At);
      };
      if (IsWithin(Cause.At) || llvm::any_of(Each.Related, IsWithin) ||
          llvm::any_of(Site.Plan.Callees, [&](const openmp::LineRange &Callee) {
            return Callee.contains(Cause.At);
          }))
        IsExplained |= Drop(Site, Cause);
    }
  }
  if (!Last)
    return std::nullopt;
  if (Now == Stage::Prepared) {
    if (!IsExplained && !refuseCalls(*Last, /*AtItsLines=*/false))
      Preparation.clear();
    return prepared();
  }
  if (!IsExplained)
    for (KernelSite &Site : Sites)
      Drop(Site, Last->Reason);
  return scheduled();
}

} // namespace weft::schedule
