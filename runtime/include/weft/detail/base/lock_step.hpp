// Unroll-and-jam. The body of a jammed kernel is called once to start an iteration, once for each
// step of its serial loop, and once to finish, so that a launch can interleave iterations.
#ifndef WEFT_DETAIL_BASE_LOCK_STEP_HPP
#define WEFT_DETAIL_BASE_LOCK_STEP_HPP

#include <weft/detail/base/tuple.hpp>

#include <cstdint>
#include <type_traits>

namespace weft::detail {

enum class Phase { start, step, finish };

/// The body's last parameter. `State` are the variables that the loop changes. The phase is a
/// constant once the body is inlined, which leaves only that phase's code.
template <class Counter, class... State> struct Step {
  using Values = Tuple<State...>;

  Phase phase;
  Counter counter;
  Tuple<State *...> saved;

  /// Where the loop would begin. Returns whether to run a step.
  WEFT_HOST_DEVICE WEFT_INLINE bool resume(State &...state) const {
    if (phase != Phase::start)
      load(std::index_sequence_for<State...>(), state...);
    return phase == Phase::step;
  }

  /// Where it would end. Returns whether to leave the body.
  WEFT_HOST_DEVICE WEFT_INLINE bool suspend(const State &...state) const {
    if (phase != Phase::finish)
      store(std::index_sequence_for<State...>(), state...);
    return phase != Phase::finish;
  }

private:
  template <std::size_t... I>
  WEFT_HOST_DEVICE WEFT_INLINE void load(std::index_sequence<I...>, State &...state) const {
    ((state = *part<I>(saved)), ...);
  }
  template <std::size_t... I>
  WEFT_HOST_DEVICE WEFT_INLINE void store(std::index_sequence<I...>, const State &...state) const {
    ((*part<I>(saved) = state), ...);
  }
};

template <class Axis, class... State> using StepOf = Step<typename Axis::Counter, State...>;

template <class Counter, std::size_t... I, class... State>
WEFT_HOST_DEVICE WEFT_INLINE Step<Counter, State...>
step_on(Phase phase, Counter counter, TupleParts<std::index_sequence<I...>, State...> &values) {
  return {phase, counter, detail::tuple_of(&part<I>(values)...)};
}

/// The variables of a loop that is cut into slices. Each is a sum, unless it has a bit here.
template <std::uint64_t Minima, std::uint64_t Maxima> class SplitState {
public:
  /// An extreme's start value can count in every slice, and a sum's only in the first. Minus zero
  /// is the identity of floating-point addition.
  template <std::size_t... I, class... Ts>
  WEFT_HOST_DEVICE WEFT_INLINE static void
  clear_sums(TupleParts<std::index_sequence<I...>, Ts...> &values) {
    ((part<I>(values) =
          is_sum<I> ? std::is_floating_point_v<Ts> ? Ts(-Ts()) : Ts() : part<I>(values)),
     ...);
  }

  template <std::size_t... I, class... Ts>
  WEFT_HOST_DEVICE WEFT_INLINE static void
  join(TupleParts<std::index_sequence<I...>, Ts...> &into,
       const TupleParts<std::index_sequence<I...>, Ts...> &from) {
    ((part<I>(into) = joined<I>(part<I>(into), part<I>(from))), ...);
  }

private:
  template <std::size_t I> static constexpr bool is_minimum = (Minima >> I & 1U) != 0;
  template <std::size_t I> static constexpr bool is_sum = ((Minima | Maxima) >> I & 1U) == 0;

  /// A slice ends in a NaN only if it began with one that none of its terms replaced.
  template <std::size_t I, class T> WEFT_HOST_DEVICE WEFT_INLINE static T joined(T a, T b) {
    if constexpr (is_sum<I>)
      return T(a + b);
    else // NOLINTNEXTLINE(misc-redundant-expression): only a NaN differs from itself.
      return (is_minimum<I> ? b < a : a < b) || a != a ? b : a;
  }
};

/// The loop's axis, as a kernel's last capture and argument. Its parameter comes from the variant.
template <class StepType, class Axis> struct Steps {
  using Step = StepType;

  Axis axis;

  template <class Binder> void declare(Binder & /*binder*/) const {}
  template <class Binder> Steps bind(const Binder & /*binder*/) const { return *this; }

  template <std::size_t, class Variant>
  WEFT_HOST_DEVICE WEFT_INLINE Step open(const Variant &variant) const {
    return variant.step;
  }
};

template <class Step, class Axis> Steps<Step, Axis> steps(const Axis &axis) { return {axis}; }

/// Precedes each loop of a window, which must be straight-line code.
#if defined(WEFT_DEVICE_PASS) || defined(__clang__)
#define WEFT_UNROLL_WINDOW _Pragma("unroll")
#elif defined(__NVCC__)
#define WEFT_UNROLL_WINDOW
#else
#define WEFT_UNROLL_WINDOW _Pragma("GCC unroll 16")
#endif

/// Of a jammed kernel's captures or arguments.
template <class... Parts>
WEFT_HOST_DEVICE WEFT_INLINE const auto &steps_of(const Tuple<Parts...> &parts) {
  return part<sizeof...(Parts) - 1>(parts);
}

/// Clang takes `std::declval` for a host function.
template <class Parts>
using StepIn =
    typename std::remove_cvref_t<decltype(steps_of(*static_cast<Parts *>(nullptr)))>::Step;

/// A variant for one call of the body.
template <class Variant, class Step> struct Stepping : Variant {
  Step step;
};

} // namespace weft::detail

#endif
