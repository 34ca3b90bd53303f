// A captured number that the kernel computes itself, from the results of earlier kernels.
#ifndef WEFT_DETAIL_GPU_THREAD_FORMULA_ARGUMENT_HPP
#define WEFT_DETAIL_GPU_THREAD_FORMULA_ARGUMENT_HPP

#include <weft/detail/arch/intrinsics.hpp>
#include <weft/detail/capture/arguments.hpp>
#include <weft/detail/math/formula.hpp>

namespace weft::detail::gpu {

template <class T> struct FormulaArg {
  DeviceFormula formula;

  [[nodiscard]] WEFT_HOST_DEVICE WEFT_INLINE T evaluate() const { return T(formula.evaluate()); }

  template <std::size_t, class Variant>
  WEFT_HOST_DEVICE WEFT_INLINE T open(const Variant & /*variant*/) const {
    return evaluate();
  }
};

/// Opens one argument. For a formula, it is made once by each thread, and keeps the value.
template <class Arg> struct Opener {
  WEFT_GPU_INLINE explicit Opener(const Arg & /*argument*/) {}

  template <std::size_t I, class Variant>
  WEFT_GPU_INLINE decltype(auto) open(const Arg &argument, const Variant &variant) const {
    return argument.template open<I>(variant);
  }
};

template <class T> struct Opener<FormulaArg<T>> {
  WEFT_GPU_INLINE explicit Opener(const FormulaArg<T> &argument) : value(argument.evaluate()) {}

  template <std::size_t, class Variant>
  WEFT_GPU_INLINE T open(const FormulaArg<T> & /*argument*/, const Variant & /*variant*/) const {
    return value;
  }

  T value;
};

template <class Arg> inline constexpr bool is_formula = false;
template <class T> inline constexpr bool is_formula<FormulaArg<T>> = true;

/// A thread's `with_parameters`, which evaluates no formula twice.
template <class Arguments> class Parameters {
public:
  WEFT_GPU_INLINE explicit Parameters(const Arguments & /*arguments*/) {}

  template <class Variant, class Function>
  WEFT_GPU_INLINE void pass(const Arguments &arguments, const Variant &variant,
                            Function &&function) const {
    detail::with_parameters(arguments, variant, function);
  }
};

template <class... Args>
  requires(is_formula<Args> || ...)
class Parameters<Tuple<Args...>> {
  template <std::size_t... I> using Arguments = TupleParts<std::index_sequence<I...>, Args...>;

public:
  template <std::size_t... I>
  WEFT_GPU_INLINE explicit Parameters(const Arguments<I...> &arguments)
      : openers_(detail::tuple_of(Opener<Args>(detail::part<I>(arguments))...)) {}

  template <std::size_t... I, class Variant, class Function>
  WEFT_GPU_INLINE void pass(const Arguments<I...> &arguments, const Variant &variant,
                            Function &&function) const {
    function(detail::as_lvalue(
        detail::part<I>(openers_).template open<I>(detail::part<I>(arguments), variant))...);
  }

private:
  Tuple<Opener<Args>...> openers_;
};

} // namespace weft::detail::gpu

#endif
