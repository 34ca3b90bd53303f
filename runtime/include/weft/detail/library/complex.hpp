// `std::complex` on a GPU, by way of weft::Complex. The library computes with `_Complex`, which
// nvcc drops in silence.
#ifndef WEFT_DETAIL_LIBRARY_COMPLEX_HPP
#define WEFT_DETAIL_LIBRARY_COMPLEX_HPP

#include <weft/complex.hpp>

#include <complex>

namespace weft::detail::device_std {

template <class T>
concept DeviceReal = std::is_same_v<T, float> || std::is_same_v<T, double>;

template <class T>
concept DeviceComplex =
    std::is_base_of_v<std::complex<float>, T> || std::is_base_of_v<std::complex<double>, T>;

template <class T>
  requires(!DeviceComplex<T>)
WEFT_HOST_DEVICE constexpr const T &to_weft(const T &value) {
  return value;
}
template <DeviceReal T> WEFT_HOST_DEVICE constexpr Complex<T> to_weft(const std::complex<T> &z) {
  return {z.real(), z.imag()};
}

template <class T> WEFT_HOST_DEVICE constexpr T from_weft(T value) { return value; }
template <class T> WEFT_HOST_DEVICE constexpr std::complex<T> from_weft(Complex<T> z) {
  return {z.real(), z.imag()};
}

/// 1 for an infinity and 0 for anything else, with the part's sign.
template <class T> WEFT_HOST_DEVICE Complex<T> direction_of(Complex<T> z) {
  return {std::copysign(T(std::isinf(z.real())), z.real()),
          std::copysign(T(std::isinf(z.imag())), z.imag())};
}

template <class T> WEFT_HOST_DEVICE bool is_infinite(Complex<T> z) {
  return std::isinf(z.real()) || std::isinf(z.imag());
}

template <class T> WEFT_HOST_DEVICE bool is_finite(Complex<T> z) {
  return std::isfinite(z.real()) && std::isfinite(z.imag());
}

/// Annex G of the C standard, which the host's library follows, has a value for some products and
/// quotients whose parts both come out as NaN.
template <class T> WEFT_HOST_DEVICE constexpr bool is_lost(Complex<T> z) {
  return z.real() != z.real() && z.imag() != z.imag();
}

template <class T> WEFT_HOST_DEVICE Complex<T> recover_product(Complex<T> a, Complex<T> b) {
  const bool overflows = is_infinite(a * b.real()) || is_infinite(a * b.imag());
  if (!is_infinite(a) && !is_infinite(b) && !overflows)
    return a * b;
  const auto factor = [](Complex<T> z) {
    const auto number = [](T x) { return std::isnan(x) ? std::copysign(T(), x) : x; };
    return is_infinite(z) ? direction_of(z) : Complex<T>(number(z.real()), number(z.imag()));
  };
  return factor(a) * factor(b) * T(INFINITY);
}

template <class T> WEFT_HOST_DEVICE Complex<T> recover_quotient(Complex<T> a, Complex<T> b) {
  if (b == Complex<T>() && !is_lost(a))
    return a * std::copysign(T(INFINITY), b.real());
  if (is_infinite(a) && is_finite(b))
    return direction_of(a) * weft::conj(b) * T(INFINITY);
  if (is_infinite(b) && is_finite(a))
    return a * weft::conj(direction_of(b)) * T();
  return a / b;
}

#define WEFT_DEFINE_OPERATION(name, op)                                                            \
  template <class A, class B> WEFT_HOST_DEVICE constexpr auto name(A a, B b) { return a op b; }
WEFT_DEFINE_OPERATION(sum, +)
WEFT_DEFINE_OPERATION(difference, -)
WEFT_DEFINE_OPERATION(product, *)
WEFT_DEFINE_OPERATION(quotient, /)
#undef WEFT_DEFINE_OPERATION

template <class T> WEFT_HOST_DEVICE constexpr Complex<T> product(Complex<T> a, Complex<T> b) {
  const Complex<T> z = a * b;
  return is_lost(z) ? recover_product(a, b) : z;
}

template <class A, class T> WEFT_HOST_DEVICE constexpr Complex<T> quotient(A a, Complex<T> b) {
  const Complex<T> z = a / b;
  return is_lost(z) ? recover_quotient(Complex<T>(a), b) : z;
}

/// By the formulas of the host's library, so that zeros, infinities and NaNs give what they do
/// there.
template <class A, class B> WEFT_HOST_DEVICE auto power(A base, B exponent) {
  using Z = decltype(weft::pow(base, exponent));
  using T = typename Z::value_type;
  const Z z(base);
  if constexpr (!is_complex<B>) {
    if (z.imag() == 0 && z.real() > 0)
      return Z(std::pow(z.real(), T(exponent)));
    const Z scaled = weft::log(z) * T(exponent);
    return weft::polar(std::exp(scaled.real()), scaled.imag());
  } else {
    const Z w(exponent);
    if (!is_complex<A> && z.real() > 0)
      return weft::polar(std::pow(z.real(), w.real()), w.imag() * std::log(z.real()));
    return weft::exp(product(w, weft::log(z)));
  }
}

template <class T> WEFT_HOST_DEVICE Complex<T> power(Complex<T> base, int exponent) {
  Complex<T> result = exponent % 2 != 0 ? base : Complex<T>(1);
  for (int rest = exponent / 2; rest != 0; rest /= 2) {
    base = product(base, base);
    if (rest % 2 != 0)
      result = product(result, base);
  }
  return exponent < 0 ? quotient(T(1), result) : result;
}

/// Whether a call with these arguments is one that weft::Complex must make.
template <class... Ts>
inline constexpr bool needs_weft =
#if defined(WEFT_DEVICE_PASS)
    (DeviceComplex<Ts> || ...);
#else
    false;
#endif

namespace complex {

// Another instantiation may have any type here.
#define WEFT_DEFINE_FUNCTION(name, on_device)                                                      \
  WEFT_ALSO_HOST_ONLY                                                                              \
  template <class... Ts> WEFT_HOST_DEVICE WEFT_INLINE constexpr auto name(Ts... arguments) {       \
    using std::name;                                                                               \
    if constexpr (needs_weft<Ts...>)                                                               \
      return device_std::from_weft(on_device(device_std::to_weft(arguments)...));                  \
    else                                                                                           \
      return name(arguments...);                                                                   \
  }
#define WEFT_DEFINE_SAME(name) WEFT_DEFINE_FUNCTION(name, weft::name)
WEFT_DEFINE_FUNCTION(fabs, weft::abs)
WEFT_DEFINE_FUNCTION(pow, device_std::power)
WEFT_DEFINE_SAME(abs)
WEFT_DEFINE_SAME(acos)
WEFT_DEFINE_SAME(acosh)
WEFT_DEFINE_SAME(arg)
WEFT_DEFINE_SAME(asin)
WEFT_DEFINE_SAME(asinh)
WEFT_DEFINE_SAME(atan)
WEFT_DEFINE_SAME(atanh)
WEFT_DEFINE_SAME(conj)
WEFT_DEFINE_SAME(cos)
WEFT_DEFINE_SAME(cosh)
WEFT_DEFINE_SAME(exp)
WEFT_DEFINE_SAME(log)
WEFT_DEFINE_SAME(log10)
WEFT_DEFINE_SAME(norm)
WEFT_DEFINE_SAME(proj)
WEFT_DEFINE_SAME(sin)
WEFT_DEFINE_SAME(sinh)
WEFT_DEFINE_SAME(sqrt)
WEFT_DEFINE_SAME(tan)
WEFT_DEFINE_SAME(tanh)
#undef WEFT_DEFINE_SAME
#undef WEFT_DEFINE_FUNCTION

template <class T>
WEFT_HOST_DEVICE WEFT_INLINE std::complex<T> polar(const T &radius, const T &angle = T()) {
#if defined(WEFT_DEVICE_PASS)
  return device_std::from_weft(weft::polar(radius, angle));
#else
  return std::polar(radius, angle);
#endif
}

/// Wraps a number that becomes a complex one of another precision.
template <class To, class From>
WEFT_HOST_DEVICE WEFT_INLINE constexpr std::complex<To> converted(const std::complex<From> &z) {
  return {static_cast<To>(z.real()), static_cast<To>(z.imag())};
}

/// The left side of an assignment whose right side has another type. Those are members, which no
/// overload can take the place of.
template <class T> struct Assigned {
  std::complex<T> &z;

  // NOLINTNEXTLINE(misc-unconventional-assign-operator)
  WEFT_HOST_DEVICE constexpr std::complex<T> &operator=(T x) const {
    return z = std::complex<T>(x);
  }
  // NOLINTNEXTLINE(misc-unconventional-assign-operator)
  template <class U>
  WEFT_HOST_DEVICE constexpr std::complex<T> &operator=(const std::complex<U> &x) const {
    return z = complex::converted<T>(x);
  }

#define WEFT_DEFINE_UPDATE(op)                                                                     \
  WEFT_HOST_DEVICE constexpr std::complex<T> &operator op## = (T x) const { return z = z op x; }   \
  template <class U>                                                                               \
  WEFT_HOST_DEVICE constexpr std::complex<T> &operator op## = (const std::complex<U> &x) const {   \
    using Wider = std::common_type_t<T, U>;                                                        \
    return *this = complex::converted<Wider>(z) op complex::converted<Wider>(x);                   \
  }
  WEFT_DEFINE_UPDATE(+)
  WEFT_DEFINE_UPDATE(-)
  WEFT_DEFINE_UPDATE(*)
  WEFT_DEFINE_UPDATE(/)
#undef WEFT_DEFINE_UPDATE
};

template <class T> WEFT_HOST_DEVICE WEFT_INLINE constexpr decltype(auto) assigned(T &&object) {
  // A derived class has operators of its own.
  using Z = std::remove_reference_t<T>;
  if constexpr (needs_weft<Z> &&
                (std::is_same_v<Z, std::complex<float>> || std::is_same_v<Z, std::complex<double>>))
    return Assigned<typename Z::value_type>{object};
  else
    return static_cast<T &&>(object);
}

} // namespace complex
} // namespace weft::detail::device_std

#if defined(WEFT_DEVICE_PASS)
// These are better matches than the library's operators, also in its algorithms and in reducers.
namespace std {

#define WEFT_DEFINE_BINARY(op, name, Left, Right)                                                  \
  template <class T>                                                                               \
    requires weft::detail::device_std::DeviceReal<T>                                               \
  WEFT_HOST_DEVICE constexpr complex<T> operator op(const Left &a, const Right &b) {               \
    namespace own = weft::detail::device_std;                                                      \
    return own::from_weft(own::name(own::to_weft(a), own::to_weft(b)));                            \
  }
#define WEFT_DEFINE_UPDATE(op, T)                                                                  \
  WEFT_HOST_DEVICE constexpr complex<T> &operator op## = (complex<T> & a, const complex<T> &b) {   \
    return a = a op b;                                                                             \
  }
#define WEFT_DEFINE_OPERATORS(op, name)                                                            \
  WEFT_DEFINE_BINARY(op, name, complex<T>, complex<T>)                                             \
  WEFT_DEFINE_BINARY(op, name, complex<T>, T)                                                      \
  WEFT_DEFINE_BINARY(op, name, T, complex<T>)                                                      \
  WEFT_DEFINE_UPDATE(op, float)                                                                    \
  WEFT_DEFINE_UPDATE(op, double)
WEFT_DEFINE_OPERATORS(+, sum)
WEFT_DEFINE_OPERATORS(-, difference)
WEFT_DEFINE_OPERATORS(*, product)
WEFT_DEFINE_OPERATORS(/, quotient)
#undef WEFT_DEFINE_OPERATORS
#undef WEFT_DEFINE_UPDATE
#undef WEFT_DEFINE_BINARY

} // namespace std
#endif

#endif
