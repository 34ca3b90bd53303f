//===- Dependence.h - Whether two accesses reach the same memory ----------===//
//
// Independence is proved by the GCD test and Fourier-Motzkin elimination over
// the subscripts, loop bounds and conditions. A dependence between iterations
// is proved by finding two of them that have it.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_MODEL_DEPENDENCE_H
#define WEFT_MODEL_DEPENDENCE_H

#include "Model/Access.h"
#include <functional>

namespace weft {

enum class Iterations { Same, Different };

struct Dependence {
  enum class Kind {
    Independent,
    /// Independent unless two names stand for overlapping memory, which only
    /// the launch can know.
    UnlessAliased,
    /// Proved. A loop of unknown length is taken to run twice.
    Dependent,
    Unknown,
  };
  Kind Result = Kind::Unknown;
  /// Between iterations: the counters in which two dependent ones differ.
  std::vector<const Symbol *> Differing = {};

  bool operator==(Kind Other) const { return Result == Other; }
};

/// Tests two accesses in one run of \p Around.
Dependence testDependence(const Access &A, const Access &B,
                          const LoopRun &Around, Iterations Which);

/// The same, supposing that the two arrays are one.
Dependence testSubscripts(const Access &A, const Access &B,
                          const LoopRun &Around, Iterations Which);

/// Two accesses meet in different iterations only if Stride times the
/// difference of their counters equals `Offset + Second - First`, plus a
/// difference of each of the Digits.
struct Separation {
  /// A term that both have, whose counter varies within an iteration.
  struct Digit {
    Affine Stride;
    const Symbol *Counter;

    bool operator==(const Digit &) const = default;
  };

  Affine Stride;
  /// The same throughout the loop.
  Affine Offset;
  /// What varies within an iteration, for each access.
  Affine First;
  Affine Second;
  std::vector<Digit> Digits;
  /// It holds only if none of these wraps.
  std::vector<const Symbol *> Unwrapped;

  bool operator==(const Separation &) const = default;
};

struct CarriedDependence {
  Dependence::Kind Result = Dependence::Kind::Unknown;
  /// With Unknown: they are independent if this has no solution, which a launch
  /// can decide from the sizes.
  std::optional<Separation> Unless = {};
};

/// Whether a symbol has one value for both accesses.
using SharingTest = std::function<bool(const Symbol &)>;

/// Tests two accesses to memory from outside the kernel, which differ in
/// \p Counter and agree in what \p Shares accepts.
CarriedDependence testCarried(const Access &A, const Access &B,
                              const Symbol &Counter, const SharingTest &Shares);

/// True if \p Name has one value throughout a run of the serial loop of
/// \p Counter.
bool isInvariantIn(const Symbol &Name, const Symbol &Counter);

/// \p Value as it is if no arithmetic wraps. Adds the symbols that could.
Affine withoutWrapping(const Affine &Value,
                       std::vector<const Symbol *> &Unwrapped);

/// The subscripts of \p B less those of \p A within an iteration of \p Around,
/// if all of these differences are constants.
std::optional<std::vector<std::int64_t>>
distanceBetween(const Access &A, const Access &B, const LoopRun &Around);

} // namespace weft

#endif
