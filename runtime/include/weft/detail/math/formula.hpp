// Arithmetic on the results of reductions, in a form that the host and a kernel evaluate alike.
#ifndef WEFT_DETAIL_MATH_FORMULA_HPP
#define WEFT_DETAIL_MATH_FORMULA_HPP

#include <weft/detail/math/real_math.hpp>

namespace weft::detail {

enum class Arithmetic : unsigned {
  none,
  constant,
  result,
  negate,
  sqrt,
  abs,
  add,
  subtract,
  multiply,
  divide,
  min,
  max,
  fmin,
  fmax
};

template <class T> WEFT_HOST_DEVICE WEFT_INLINE T operate(Arithmetic operation, T a) {
  return operation == Arithmetic::negate ? -a
         : operation == Arithmetic::sqrt ? real_math::sqrt(a)
                                         : real_math::fabs(a);
}

template <class T> WEFT_HOST_DEVICE WEFT_INLINE T operate(Arithmetic operation, T a, T b) {
  if (operation == Arithmetic::divide)
    return a / b;
  if (operation == Arithmetic::multiply)
    return a * b;
  if (operation < Arithmetic::multiply)
    return operation == Arithmetic::add ? a + b : a - b;
  // NOLINTNEXTLINE(misc-redundant-expression): true for NaN
  const bool skips = operation >= Arithmetic::fmin && a != a;
  const bool is_min = operation == Arithmetic::min || operation == Arithmetic::fmin;
  return skips || (is_min ? b < a : a < b) ? b : a;
}

/// A program for a stack machine. Its steps are known only at run time, so no compiler can fuse
/// two. It computes in `double`: for these operations, rounding that to `float` is exact too.
struct Formula {
  static constexpr int max_steps = 16;
  static constexpr int max_leaves = 8;
  static constexpr int step_bits = 4;

  /// The first step is in the lowest bits.
  std::uint64_t steps = 0;
  /// A bit for each step whose value is rounded to `float`.
  std::uint64_t narrowed = 0;
  /// In the order of their steps: a constant's bits, or what leads to a result.
  std::uint64_t leaves[max_leaves] = {};

  [[nodiscard]] WEFT_HOST_DEVICE WEFT_INLINE Arithmetic operation(int step) const {
    return Arithmetic((steps >> (step * step_bits)) % (1 << step_bits));
  }
  [[nodiscard]] WEFT_HOST_DEVICE WEFT_INLINE bool narrows(int step) const {
    return (narrowed >> step) % 2 != 0;
  }

  WEFT_ALSO_HOST_ONLY
  template <class Read>
  WEFT_HOST_DEVICE WEFT_INLINE double leaf(int position, Arithmetic kind, Read read) const {
    double value = 0;
    __builtin_memcpy(&value, &leaves[position], sizeof value);
    return kind == Arithmetic::result ? read(leaves[position]) : value;
  }

  /// `read` gives the value of a result's leaf.
  WEFT_ALSO_HOST_ONLY
  template <class Read> WEFT_HOST_DEVICE WEFT_INLINE double evaluate(Read read) const {
    // In memory, the stack costs a kernel no registers.
    double stack[max_leaves];
    double top = 0;
    int depth = 0;
    int next = 0;
#if defined(__CUDA_ARCH__) || defined(__AMDGCN__)
#pragma unroll 1
#endif
    for (int step = 0; step < max_steps && operation(step) != Arithmetic::none; ++step) {
      if (const Arithmetic own = operation(step); own <= Arithmetic::result) {
        stack[depth++] = top;
        top = leaf(next++, own, read);
      } else if (own < Arithmetic::add) {
        top = detail::operate(own, top);
      } else {
        top = detail::operate(own, stack[--depth], top);
      }
      if (narrows(step))
        top = float(top);
    }
    return top;
  }
};

/// A formula whose results' leaves are addresses on the device. Every thread of a kernel evaluates
/// it before all else, so the commonest shapes need no interpreter.
struct DeviceFormula {
  /// For the last three, the formula has only the steps of its leaves.
  enum class Shape : std::uint64_t { general, leaf, quotient, negated_quotient };

  Formula formula;
  Shape shape;

  [[nodiscard]] WEFT_HOST_DEVICE WEFT_INLINE double evaluate() const {
    const auto read = [](std::uint64_t address)
                          WEFT_INLINE_LAMBDA { return *reinterpret_cast<const double *>(address); };
    if (shape == Shape::general)
      return formula.evaluate(read);
    const double first = formula.leaf(0, formula.operation(0), read);
    if (shape == Shape::leaf)
      return first;
    const double quotient = first / formula.leaf(1, formula.operation(1), read);
    return shape == Shape::quotient ? quotient : -quotient;
  }
};

} // namespace weft::detail

#endif
