// Arithmetic on the results of reductions, in a form that the host and a kernel evaluate alike.
#ifndef WEFT_DETAIL_MATH_FORMULA_HPP
#define WEFT_DETAIL_MATH_FORMULA_HPP

#include <weft/detail/math/real_math.hpp>

namespace weft::detail {

enum class Arithmetic : unsigned {
  constant = 1,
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
  static constexpr int max_depth = 4;
  static constexpr int step_bits = 4;

  /// The first step is in the lowest bits.
  std::uint64_t steps = 0;
  /// A bit for each step whose value is rounded to `float`.
  std::uint64_t narrowed = 0;
  /// In the order of their steps: a constant's bits, or what leads to a result.
  std::uint64_t leaves[max_leaves] = {};

  /// `read` gives the value of a result's leaf.
  WEFT_ALSO_HOST_ONLY
  template <class Read> WEFT_HOST_DEVICE WEFT_INLINE double evaluate(Read read) const {
    double top = 0;
    double second = 0;
    double third = 0;
    double fourth = 0;
    int next = 0;
    auto narrows = unsigned(narrowed);
    for (std::uint64_t rest = steps; rest != 0; rest >>= step_bits, narrows >>= 1) {
      const auto operation = Arithmetic(rest % (1 << step_bits));
      if (operation <= Arithmetic::result) {
        fourth = third;
        third = second;
        second = top;
        const std::uint64_t leaf = leaves[next++];
        if (operation == Arithmetic::result)
          top = read(leaf);
        else
          __builtin_memcpy(&top, &leaf, sizeof top);
      } else if (operation < Arithmetic::add) {
        top = detail::operate(operation, top);
      } else {
        top = detail::operate(operation, second, top);
        second = third;
        third = fourth;
      }
      if (narrows % 2 != 0)
        top = float(top);
    }
    return top;
  }
};

} // namespace weft::detail

#endif
