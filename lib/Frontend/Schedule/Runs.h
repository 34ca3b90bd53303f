//===- Runs.h - Neighbouring kernels that might be fused ------------------===//
//
// A run is some kernels of one block that have one range, with only statements
// between them that they can move past. The text alone shows that.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_SCHEDULE_RUNS_H
#define WEFT_FRONTEND_SCHEDULE_RUNS_H

#include "Frontend/Schedule/Planner.h"

namespace weft::schedule {

/// The text of a kernel, in the pieces that a fused one is made of.
struct FusionPart {
  struct Counter {
    std::string Type;
    std::string Name;
    /// The loop's header, with `{0}` for the name and `{1}` for the bound.
    std::string Header;
    std::string Bound;

    bool operator==(const Counter &) const = default;
  };
  std::vector<Counter> Counters;
  /// The attributes that all parts must have in common, and the reducers.
  std::string Modifiers;
  std::string Reducers;
  std::string Name;
  /// The statement in the block, which may hold an `if` and OpenMP's copy for
  /// one thread; and the test that selects that copy.
  FileRange Where;
  std::string Unless;
  /// These put its text, and the text after it, back on their lines.
  std::string StartMarker;
  std::string EndMarker;
  /// Each starts with a line marker.
  std::string Body;
  std::string Statement;
  /// It holds a long loop, and so can only be followed by reductions.
  bool HasLoop = false;
  /// The body as a team runs it, if that is the kernel's schedule.
  std::string TeamBody;
  /// The number of the inlined call that it comes from.
  std::optional<std::int64_t> Call;
  /// It continues the run of the kernel before it.
  bool Follows = false;

  bool operator==(const FusionPart &) const = default;
};

/// Sees the kernels of one attempt, in order.
class RunFinder {
public:
  struct Member {
    /// Valid only while kernels are added.
    const Directive *Syntax;
    const clang::AttributedStmt *Kernel;
    const clang::Stmt *Whole;
    FusionPart Part;
    bool KeepsHandles;
    /// Null for the first of a run.
    const Member *Previous = nullptr;
  };

  /// None if the kernel can be fused with no other. \p Why gets what keeps it
  /// from the kernel just before it, if there is one.
  std::optional<FusionPart> add(const Nest &In, const KernelPlan &Plan,
                                Obstacle &Why);

  /// By their statements in the block.
  std::map<const clang::Stmt *, Member> Members;
};

} // namespace weft::schedule

#endif
