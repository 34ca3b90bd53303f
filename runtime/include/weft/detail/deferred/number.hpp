// What weftc puts in the place of a local `float` or `double` that leads from one kernel's reducer
// to another kernel.
#ifndef WEFT_DETAIL_DEFERRED_NUMBER_HPP
#define WEFT_DETAIL_DEFERRED_NUMBER_HPP

#include <weft/detail/gpu/device/pending_number.hpp>

namespace weft::detail {

template <class T> class Deferred;

template <class T> struct PlainNumber {
  using Type = T;
};
template <class T> struct PlainNumber<Deferred<T>> {
  using Type = T;
};

/// The type of `a + b`, if neither were deferred.
template <class A, class B>
using SumOf = decltype(typename PlainNumber<A>::Type() + typename PlainNumber<B>::Type());

/// A number that is either known, or pending on the device. It never converts to a plain number by
/// itself, so every wait is spelt `get()`.
template <class T> class Deferred {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>);

public:
  Deferred() = default;
  template <class U>
    requires std::is_arithmetic_v<U>
  Deferred(U value) : value_(static_cast<T>(value)) {}
  template <class U> Deferred(const Deferred<U> &other) {
    if (other.is_known() || !gpu::rounds_to_nearest())
      value_ = static_cast<T>(other.get());
    else
      *this = Deferred(other.pending());
  }
  explicit Deferred(const gpu::PendingNumber &pending) : pending_(pending) {
    if constexpr (std::is_same_v<T, float>)
      pending_.narrow();
  }

  [[nodiscard]] bool is_known() const { return pending_.empty(); }
  [[nodiscard]] gpu::PendingNumber pending() const {
    return is_known() ? gpu::PendingNumber(static_cast<double>(value_)) : pending_;
  }

  /// Waits, and gives the variable that the serial program has.
  T &get() { return settled(); }
  const T &get() const { return settled(); }

  [[nodiscard]] Deferred with(Arithmetic operation) const {
    if (is_known() || !gpu::rounds_to_nearest())
      return detail::operate(operation, get());
    gpu::PendingNumber result = pending_;
    result.apply(operation);
    return Deferred(result);
  }

  [[nodiscard]] Deferred with(Arithmetic operation, const Deferred &right) const {
    if ((is_known() && right.is_known()) || !gpu::rounds_to_nearest())
      return detail::operate(operation, get(), right.get());
    gpu::PendingNumber result = pending();
    result.apply(operation, right.pending());
    return Deferred(result);
  }

  Deferred operator-() const { return with(Arithmetic::negate); }

// Operands go by value, since a reference to a constant needs its capture or definition.
#define WEFT_DEFERRED_OPERATOR(sign, operation)                                                    \
  template <class U> Deferred<SumOf<T, U>> operator sign(U right) const {                          \
    return Deferred<SumOf<T, U>>(*this).with(Arithmetic::operation, right);                        \
  }                                                                                                \
  template <class U>                                                                               \
    requires std::is_arithmetic_v<U>                                                               \
  friend Deferred<SumOf<T, U>> operator sign(U left, const Deferred &right) {                      \
    return Deferred<SumOf<T, U>>(left).with(Arithmetic::operation, right);                         \
  }                                                                                                \
  template <class U> Deferred &operator sign## = (U right) { return *this = *this sign right; }

  WEFT_DEFERRED_OPERATOR(+, add)
  WEFT_DEFERRED_OPERATOR(-, subtract)
  WEFT_DEFERRED_OPERATOR(*, multiply)
  WEFT_DEFERRED_OPERATOR(/, divide)
#undef WEFT_DEFERRED_OPERATOR

private:
  T &settled() const {
    if (!is_known())
      value_ = static_cast<T>(pending_.take_value());
    return value_;
  }

  mutable T value_ = 0;
  mutable gpu::PendingNumber pending_;
};

template <class T> Deferred<typename PlainNumber<T>::Type> deferred(T number) { return number; }

/// The standard functions of the same names. Each deferred argument has the type of the result.
namespace deferred_math {

template <class T> Deferred<T> sqrt(const Deferred<T> &x) { return x.with(Arithmetic::sqrt); }
template <class T> Deferred<T> abs(const Deferred<T> &x) { return x.with(Arithmetic::abs); }
template <class T> Deferred<T> fabs(const Deferred<T> &x) { return x.with(Arithmetic::abs); }

#define WEFT_DEFERRED_FUNCTION(name)                                                               \
  template <class A, class B> auto name(A a, B b) {                                                \
    using Result = std::conditional_t<std::is_arithmetic_v<A>, B, A>;                              \
    return Result(a).with(Arithmetic::name, b);                                                    \
  }

WEFT_DEFERRED_FUNCTION(min)
WEFT_DEFERRED_FUNCTION(max)
WEFT_DEFERRED_FUNCTION(fmin)
WEFT_DEFERRED_FUNCTION(fmax)
#undef WEFT_DEFERRED_FUNCTION

} // namespace deferred_math

} // namespace weft::detail

#endif
