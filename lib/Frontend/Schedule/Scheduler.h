//===- Scheduler.h - Schedules, from one attempt at a file to the next ----===//
//
// A schedule is planned on the kernel as written, and applied to its text. The
// next attempt then checks it by the rules that hold for a user's attributes,
// and any objection withdraws it.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_SCHEDULE_SCHEDULER_H
#define WEFT_FRONTEND_SCHEDULE_SCHEDULER_H

#include "Frontend/Parse/Parser.h"
#include "Frontend/Schedule/Inlining.h"
#include "Frontend/Schedule/ScheduledText.h"

namespace weft::schedule {

class Scheduler {
public:
  /// Call these for each attempt, in this order.
  void startAttempt();
  void observe(Unit &U, Kernel &Model, const KernelInstance &Instance,
               const TreeBuilder &Trees);
  void finishAttempt(Unit &U);

  /// After an attempt without errors: the text of the next, if there is to be
  /// one. \p Warnings are those of the user's own text.
  std::optional<SourceInput>
  advance(const SourceInput &Text, llvm::ArrayRef<openmp::Objection> Warnings);
  /// The text without the edits that caused \p Objections, if any did.
  std::optional<SourceInput>
  withdraw(llvm::ArrayRef<openmp::Objection> Objections);

  /// Adds the macro calls that stand in the way of a schedule.
  void addHiding(MacroCalls &Found) const;

  /// The user's text has been accepted, and its warnings shown.
  bool hasBegun() const { return Now != Stage::Written; }

private:
  /// What has been done to the text that is being analysed. A stage with
  /// nothing to do is skipped.
  enum class Stage { Written, Prepared, FusedOnTrial, Scheduled };

  void plan(Unit &U, const Kernel &Model, const KernelInstance &Instance,
            const TreeBuilder &Trees);
  SourceInput edited(Stage Next, const TextEdits &Edits);
  void addRemarks(Program &P) const;
  SourceInput prepared();
  std::optional<SourceInput>
  withoutIdleCalls(const std::set<std::int64_t> &Fused);
  bool refuseCalls(const openmp::Objection &Made, bool AtItsLines);
  SourceInput finishTrial();
  SourceInput scheduled();

  Stage Now = Stage::Written;
  bool IsForGpu = false;
  /// The text that the stage's edits apply to, and the files that they are in.
  SourceInput Base;
  FileTexts Files;
  bool HasEdits = false;
  std::set<std::tuple<Diag, std::string, unsigned>> KnownWarnings;

  /// The user's text, and the edits that prepare it.
  SourceInput Written;
  FileTexts WrittenFiles;
  TextEdits Preparation;
  /// One that has been taken back has no edits.
  std::vector<InlinedCall> Calls;
  /// The calls that were objected to, each with the reason.
  std::vector<std::pair<InlinedCall, std::string>> RefusedCalls;
  bool HasTriedCalls = false;

  std::vector<KernelSite> Sites;
  RunFinder Runs;
  /// By the position of a run's first kernel; empty if the trial has failed.
  std::map<size_t, std::vector<FusedGroup>> Partitions;
  /// By the number in a kernel's `weft_schedule` attribute.
  std::vector<Schedule> Schedules;
};

} // namespace weft::schedule

#endif
