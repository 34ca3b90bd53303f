//===- Variant.h - One form of a kernel, and when a launch may take it ----===//

#ifndef WEFT_FRONTEND_SCHEDULE_VARIANT_H
#define WEFT_FRONTEND_SCHEDULE_VARIANT_H

#include "Frontend/Schedule/Nest.h"

namespace weft::schedule {

/// Plain data, which outlives the AST.
struct Variant {
  /// All lie within the kernel's statement.
  TextEdits Edits;
  /// These add the edited copies of functions that it calls.
  TextEdits Definitions;
  /// Added to the kernel's own.
  std::vector<std::string> Attributes;
  Schedule Launch;
  /// The text of each of the launch's operands.
  std::vector<std::string> Operands;
  /// What becomes of the loop or statement on each line.
  std::map<Line, std::string> Remarks;

  bool operator==(const Variant &) const = default;

  bool mayDecline() const {
    return !Launch.Conditions.empty() || Launch.NeedsSeparateMemory ||
           Launch.GathersAtomics || Launch.Jam || !Launch.Rows.empty();
  }
  /// The placeholder for an expression that the host evaluates.
  std::string operand(const std::string &Text);
};

/// A variant that is being built. A transformation works on a copy, and drops
/// that if it fails.
struct Draft : Variant {
  /// The loops that have joined the kernel's iteration space.
  std::vector<const InnerLoop *> Collapsed;
  /// The launch's variable for the values of each symbol.
  std::map<const Symbol *, std::string> Bounds;

  /// What will change in the copy of each called function.
  std::map<const Code *, TextEdits> CalleeEdits;

  bool isCollapsed(const clang::Stmt *S) const;
  /// The loops directly within \p Loop, or the kernel, that are not collapsed.
  std::vector<const InnerLoop *> loopsIn(const Nest &In,
                                         const InnerLoop *Loop) const;
  /// The counters of the iteration space, outermost first.
  std::vector<const Symbol *> axes(const Nest &In) const;
  /// True if \p Name has one value throughout \p Loop.
  bool isFixed(const Symbol &Name, const InnerLoop &Loop) const;
  /// True if no condition stands between \p Loop and \p S. A jump still may.
  bool runsInEveryIteration(const Nest &In, const clang::Stmt *S,
                            const InnerLoop &Loop) const;
  /// The call that makes the axis of \p Loop, if the host can make it.
  std::optional<std::string> axisOnHost(const Nest &In, const InnerLoop &Loop);
};

/// Why a transformation cannot be made; empty if it has been.
using Obstacle = std::string;

} // namespace weft::schedule

#endif
