//===- Affine.h - Integer expressions over loop counters ------------------===//
//
// A sum of terms, such as `i * n + j - 1`. It is affine in the counters, with
// coefficients that may be symbols themselves.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_MODEL_AFFINE_H
#define WEFT_MODEL_AFFINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weft {

struct Reducer;
struct Symbol;

/// The least and the greatest value of an integer.
struct Interval {
  __int128 Min = 0;
  __int128 Max = 0;

  bool contains(Interval Other) const {
    return Min <= Other.Min && Other.Max <= Max;
  }
};

/// Unknown by default. Any operation on an unknown value gives another, and so
/// does one whose result would be very large.
class Affine {
public:
  struct Term {
    llvm::SmallVector<const Symbol *, 2> Factors;
    std::int64_t Coefficient = 0;

    bool operator==(const Term &) const = default;
  };

  Affine() = default;
  static Affine constant(std::int64_t Value);
  static Affine of(const Symbol &Name);

  explicit operator bool() const { return IsKnown; }
  /// Compares the forms. Two unknown values are equal in this sense.
  bool operator==(const Affine &) const = default;

  Affine operator+(const Affine &Other) const;
  Affine operator*(const Affine &Other) const;
  Affine operator+(std::int64_t Value) const { return *this + constant(Value); }
  Affine operator*(std::int64_t Value) const { return *this * constant(Value); }
  Affine operator-(const Affine &Other) const { return *this + Other * -1; }

  const std::vector<Term> &terms() const { return Terms; }
  std::int64_t constantTerm() const { return Constant; }
  std::optional<std::int64_t> asConstant() const;
  /// Null unless it is just one symbol.
  const Symbol *asSymbol() const;
  /// The coefficient of the term that is just \p Name.
  std::int64_t coefficientOf(const Symbol &Name) const;
  bool anySymbol(llvm::function_ref<bool(const Symbol &)> Test) const;
  bool mentions(const Symbol &Name) const;
  Affine substitute(llvm::function_ref<Affine(const Symbol &)> ValueOf) const;
  /// Of a known value.
  Interval range() const;
  std::string str() const;

private:
  bool addTerm(const Term &Added);

  /// Ordered by their factors, with no coefficient of 0.
  std::vector<Term> Terms;
  std::int64_t Constant = 0;
  bool IsKnown = false;
};

/// An integer that the compiler can name but not compute.
struct Symbol {
  enum class Kind {
    /// The same for the whole launch.
    Parameter,
    /// The counter of an annotated or a serial loop.
    Counter,
    /// A result that is not affine, such as `index[i]` or `i % 8`.
    Computed,
    /// One reading of a scan's running value.
    Running,
  };
  Kind What = Kind::Parameter;
  std::string Name;
  /// Orders the symbols of one table.
  unsigned Number = 0;
  Interval Range;
  /// How many annotated loops enclose its definition.
  unsigned Depth = 0;
  /// It takes several values in one iteration of the innermost of those.
  bool Repeats = false;

  /// A counter's first value, the bound that it does not pass, and its step,
  /// which is 0 if it is no constant.
  Affine First;
  Affine Last;
  std::int64_t Step = 0;

  /// It is this value, unless that lies outside Range and wraps.
  Affine Unwrapped;

  /// Running: the scan.
  const Reducer *Scan = nullptr;
  /// The iteration may already have updated it.
  bool FollowsUpdate = false;
  /// All that an iteration may add to it, if the scan is a sum.
  Affine Term;

  /// How the code around the launch names a parameter, the axis of one of the
  /// kernel's counters, or the array from which every iteration loads it. Empty
  /// if it cannot.
  std::string Source;
  /// The subscript of that load.
  Affine LoadedAt;

  /// A counter's number of values, if that is a constant.
  std::optional<std::int64_t> trips() const;
};

/// `[i, j + 1]`; empty if there are none.
std::string spell(llvm::ArrayRef<Affine> Subscripts);

} // namespace weft

#endif
