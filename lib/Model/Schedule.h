//===- Schedule.h - How weftc has chosen to run a kernel's plain loops ----===//
//
// Most of a schedule is in the kernel's rewritten text, as the attributes that
// an expert would write. This is the rest: what its launch checks, and what no
// attribute can say.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_MODEL_SCHEDULE_H
#define WEFT_MODEL_SCHEDULE_H

#include "Support/Span.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weft {

/// Unroll-and-jam: neighbouring iterations of the kernel go through one serial
/// loop together. See `LockStep` in the runtime.
struct LockStep {
  enum class Form { Strip, Tile, Split, SplitRows, Window };
  Form How = Form::Strip;
  /// A step is cheap enough to be copied many times.
  bool IsLight = false;
  /// Neighbouring iterations load the same element in a step.
  bool SharesLoads = false;
  /// In a tile, they load from rows of their own.
  bool LoadsAcrossRows = false;
  /// The call that makes the loop's axis.
  std::string Axis;
  std::string Counter;
  /// The variables that the loop changes.
  std::vector<std::string> StateNames;
  std::vector<std::string> StateTypes;
  /// A bit for each of them that a split loop joins so, and not by adding.
  std::uint64_t Minima = 0;
  std::uint64_t Maxima = 0;

  Span Header = {};
  Span Body = {};
  /// A window's loops.
  std::vector<Span> Unrolled = {};

  bool operator==(const LockStep &) const = default;
};

struct Schedule {
  enum class Role {
    /// There is no other form of the kernel.
    Only,
    /// The launch may decline it, and the next kernel then runs.
    Preferred,
    /// The kernel as it was written.
    Fallback,
  };
  Role Is = Role::Only;

  /// Code for the host, in which `{0}` stands for the first of the Operands.
  std::vector<std::string> Declarations;
  std::vector<std::string> Conditions;
  /// The lengths of the loops that have become `threads` loops.
  std::vector<std::string> Trips;
  std::vector<Span> Operands;

  /// The launch must find that nothing written is reached under two names.
  bool NeedsSeparateMemory = false;
  /// The user did not write the kernel's `threads` loops.
  bool InfersTeams = false;
  /// Its reducers of containers stand for atomic statements.
  bool GathersAtomics = false;
  std::optional<LockStep> Jam;

  bool operator==(const Schedule &) const = default;
};

} // namespace weft

#endif
