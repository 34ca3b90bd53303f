//===- Schedule.h - How weftc has chosen to run a kernel's plain loops ----===//
//
// Most of a schedule is in the kernel's rewritten text, as the attributes that
// an expert would write. This is the rest: what its launch checks, and what no
// attribute can say.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_MODEL_SCHEDULE_H
#define WEFT_MODEL_SCHEDULE_H

#include "Model/Elements.h"
#include "llvm/ADT/STLFunctionalExtras.h"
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

/// A part of each thread's row of one array, in shared memory.
struct RowTile {
  /// Of the element that a step stores, if it stores one.
  AddressSlice Address;
  /// How many steps each mention's element is ahead of that one.
  std::map<Span, std::int64_t> Mentions = {};
  std::int64_t Least = 0;
  std::int64_t Greatest = 0;
  /// Otherwise the loop reads only what it has stored, and what precedes that.
  bool IsLoaded = false;
  bool IsStored = false;

  bool operator==(const RowTile &) const = default;
};

/// A serial loop that runs in chunks, on tiles.
struct TiledLoop {
  std::vector<RowTile> Tiles;
  std::string Counter;
  /// The name of its comparison.
  std::string Test;
  bool Descends = false;
  /// The tiles hold whole rows, which last through the loop around this one.
  bool IsKept = false;

  /// That loop, or else this one. Until the kernel is built, all spans count
  /// from its start.
  Span Whole;
  Span Loop;
  Span Start;
  Span Bound;
  Span Increment;
  Span Body;

  bool operator==(const TiledLoop &) const = default;
  void moveSpans(llvm::function_ref<Span(Span)> Move);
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
  std::vector<TiledLoop> Rows;

  bool operator==(const Schedule &) const = default;
};

} // namespace weft

#endif
