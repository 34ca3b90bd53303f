// weft::Complex and the functions of <complex>, which argument-dependent lookup finds. Infinities
// and NaNs give what Annex G of the C standard lists.
#ifndef WEFT_COMPLEX_HPP
#define WEFT_COMPLEX_HPP

#include <weft/detail/math/complex_class.hpp>
#include <weft/detail/math/real_math.hpp>

#include <iosfwd>
#include <limits>

namespace weft {
namespace detail {

template <class T> WEFT_HOST_DEVICE constexpr Complex<T> times_i(Complex<T> z) {
  return {-z.imag(), z.real()};
}
template <class T> WEFT_HOST_DEVICE constexpr Complex<T> over_i(Complex<T> z) {
  return {z.imag(), -z.real()};
}

template <class T> WEFT_HOST_DEVICE bool is_infinite(T x) {
  return real_math::fabs(x) > std::numeric_limits<T>::max();
}

template <class T> WEFT_HOST_DEVICE bool is_finite(T x) {
  return real_math::fabs(x) <= std::numeric_limits<T>::max();
}

template <class T> WEFT_HOST_DEVICE bool is_nan(T x) { return !is_finite(x) && !is_infinite(x); }

/// Whether 1 is lost beside `z`, so that an inverse function is its asymptote.
template <class T> WEFT_HOST_DEVICE bool is_huge(Complex<T> z) {
  const T limit = 1 / std::numeric_limits<T>::epsilon();
  return real_math::fabs(z.real()) > limit || real_math::fabs(z.imag()) > limit;
}

/// `factor * exp(x) * scale`, which may be in range although `exp(x)` is not.
template <class T> WEFT_HOST_DEVICE T times_exp(T factor, T x, T scale = 1) {
  const T root = real_math::exp(x / 4);
  return factor * root * scale * root * root * root;
}

/// `factor * hyperbolic`, for the sinh or cosh of `x`. A zero wins over an infinity or a NaN.
template <class T> WEFT_HOST_DEVICE T times_hyperbolic(T factor, T hyperbolic, T x) {
  const T sign = real_math::copysign(T(1), hyperbolic);
  if (factor == 0 || hyperbolic == 0)
    return real_math::copysign(T(0), factor) * sign;
  return is_infinite(hyperbolic) ? times_exp(factor, real_math::fabs(x), sign / 2)
                                 : factor * hyperbolic;
}

/// The type in which `pow` of a `Complex<T>` and a `U` works: an integer counts as `double`.
template <class T, class U>
using PowerType = decltype(T() + std::conditional_t<std::is_integral_v<U>, double, U>());

} // namespace detail

template <class T> WEFT_HOST_DEVICE constexpr T real(const Complex<T> &z) { return z.real(); }
template <class T> WEFT_HOST_DEVICE constexpr T imag(const Complex<T> &z) { return z.imag(); }

template <class T> WEFT_HOST_DEVICE constexpr T norm(const Complex<T> &z) {
  return z.real() * z.real() + z.imag() * z.imag();
}

template <class T> WEFT_HOST_DEVICE constexpr Complex<T> conj(const Complex<T> &z) {
  return {z.real(), -z.imag()};
}

template <class T> WEFT_HOST_DEVICE T abs(const Complex<T> &z) {
  return detail::real_math::hypot(z.real(), z.imag());
}
template <class T> WEFT_HOST_DEVICE T arg(const Complex<T> &z) {
  return detail::real_math::atan2(z.imag(), z.real());
}

template <class T> WEFT_HOST_DEVICE Complex<T> proj(const Complex<T> &z) {
  if (detail::is_infinite(z.real()) || detail::is_infinite(z.imag()))
    return {abs(z), detail::real_math::copysign(T(0), z.imag())};
  return z;
}

template <class T>
WEFT_HOST_DEVICE Complex<T> polar(T radius, std::type_identity_t<T> angle = T()) {
  return {radius * detail::real_math::cos(angle), radius * detail::real_math::sin(angle)};
}

template <class T> WEFT_HOST_DEVICE Complex<T> exp(const Complex<T> &z) {
  const T radius = detail::real_math::exp(z.real());
  if (z.imag() == 0)
    return {radius, z.imag()};
  const Complex<T> unit = weft::polar(T(1), z.imag());
  if (detail::is_infinite(z.real()) && !detail::is_finite(z.imag()))
    return {radius, radius == 0 ? radius : unit.imag()};
  if (detail::is_infinite(radius))
    return {detail::times_exp(unit.real(), z.real()), detail::times_exp(unit.imag(), z.real())};
  return unit * radius;
}

template <class T> WEFT_HOST_DEVICE Complex<T> log(const Complex<T> &z) {
  namespace math = detail::real_math;
  const T radius = abs(z);
  if (detail::is_infinite(radius) || radius < std::numeric_limits<T>::min()) {
    const T scale = radius > 1 ? T(0.5) : T(0x1p64);
    return {math::log(abs(z * scale)) - math::log(scale), arg(z)};
  }
  if (radius < T(0.5) || !(radius < 2))
    return {math::log(radius), arg(z)};
  // Near the unit circle the radius has lost the digits that its logarithm needs.
  const bool wide = math::fabs(z.real()) > math::fabs(z.imag());
  const T large = wide ? z.real() : z.imag();
  const T small = wide ? z.imag() : z.real();
  return {math::log1p((large - 1) * (large + 1) + small * small) / 2, arg(z)};
}

template <class T> WEFT_HOST_DEVICE Complex<T> log10(const Complex<T> &z) {
  return log(z) / detail::real_math::log(T(10));
}

template <class T> WEFT_HOST_DEVICE Complex<T> sqrt(const Complex<T> &z) {
  namespace math = detail::real_math;
  if (detail::is_infinite(z.imag()))
    return {math::fabs(z.imag()), z.imag()};
  if (z == Complex<T>())
    return {0, z.imag()};
  // Scaling by an even power of two keeps the sum finite and normal.
  const T root_of_scale = math::fabs(z.real()) + math::fabs(z.imag()) <= 1 ? T(0x1p32) : T(0.5);
  const Complex<T> scaled = z * (root_of_scale * root_of_scale);
  const T large = math::sqrt(math::fabs(scaled.real()) / 2 + abs(scaled) / 2) / root_of_scale;
  const T small = math::fabs(z.imag()) / large / 2;
  if (z.real() >= 0)
    return {large, math::copysign(small, z.imag())};
  return {small, math::copysign(large, z.imag())};
}

template <class T, class U>
WEFT_HOST_DEVICE Complex<detail::PowerType<T, U>> pow(const Complex<T> &base,
                                                      const Complex<U> &exponent) {
  using Result = Complex<detail::PowerType<T, U>>;
  if (exponent == Complex<U>())
    return Result(1);
  return exp(Result(exponent) * log(Result(base)));
}

template <class T, class U>
  requires std::is_arithmetic_v<U>
WEFT_HOST_DEVICE Complex<detail::PowerType<T, U>> pow(const Complex<T> &base, U exponent) {
  using Real = detail::PowerType<T, U>;
  const Complex<Real> z(base);
  return weft::polar(detail::real_math::pow(abs(z), Real(exponent)), Real(exponent) * arg(z));
}

template <class T, class U>
  requires std::is_arithmetic_v<U>
WEFT_HOST_DEVICE Complex<detail::PowerType<T, U>> pow(U base, const Complex<T> &exponent) {
  using Real = detail::PowerType<T, U>;
  return pow(Complex<Real>(Real(base)), exponent);
}

/// By repeated multiplication, so that small powers of whole numbers are exact.
template <class T> WEFT_HOST_DEVICE constexpr Complex<T> pow(const Complex<T> &base, int exponent) {
  Complex<T> power(1);
  Complex<T> square = base;
  for (int rest = exponent; rest != 0; rest /= 2) {
    if (rest % 2 != 0)
      power *= square;
    if (rest / 2 != 0)
      square *= square;
  }
  return exponent < 0 ? T(1) / power : power;
}

namespace detail {

/// `(cos y * first, sin y * second)` for `z = (x, y)`, where the two are the sinh and cosh of `x`.
template <class T> WEFT_HOST_DEVICE Complex<T> hyperbolic(const Complex<T> &z, T first, T second) {
  const T x = z.real();
  const Complex<T> unit = weft::polar(T(1), z.imag());
  if (is_infinite(x) && !is_finite(z.imag()))
    return {real_math::fabs(x), unit.imag()};
  return {times_hyperbolic(unit.real(), first, x), times_hyperbolic(unit.imag(), second, x)};
}

} // namespace detail

template <class T> WEFT_HOST_DEVICE Complex<T> sinh(const Complex<T> &z) {
  namespace math = detail::real_math;
  return detail::hyperbolic(z, math::sinh(z.real()), math::cosh(z.real()));
}

template <class T> WEFT_HOST_DEVICE Complex<T> cosh(const Complex<T> &z) {
  namespace math = detail::real_math;
  return detail::hyperbolic(z, math::cosh(z.real()), math::sinh(z.real()));
}

template <class T> WEFT_HOST_DEVICE Complex<T> tanh(const Complex<T> &z) {
  namespace math = detail::real_math;
  if (z.imag() == 0 && detail::is_nan(z.real()))
    return z;
  if (!detail::is_finite(z.imag())) {
    const T nan = std::numeric_limits<T>::quiet_NaN();
    if (detail::is_infinite(z.real()))
      return {math::copysign(T(1), z.real()), math::copysign(T(0), z.imag())};
    return {z.real() == 0 ? z.real() : nan, nan};
  }
  // Beyond this the real part rounds to 1, and sinh squared would soon overflow.
  if (math::fabs(z.real()) > T(std::numeric_limits<T>::digits) / 2)
    return {math::copysign(T(1), z.real()),
            4 * math::sin(z.imag()) * math::cos(z.imag()) * math::exp(-2 * math::fabs(z.real()))};
  const T tangent = math::tan(z.imag());
  const T secant_squared = 1 + tangent * tangent;
  const T sine = math::sinh(z.real());
  return Complex<T>(secant_squared * math::cosh(z.real()) * sine, tangent) /
         (1 + secant_squared * sine * sine);
}

template <class T> WEFT_HOST_DEVICE Complex<T> sin(const Complex<T> &z) {
  return detail::times_i(sinh(detail::over_i(z)));
}
template <class T> WEFT_HOST_DEVICE Complex<T> cos(const Complex<T> &z) {
  return cosh(detail::times_i(z));
}
template <class T> WEFT_HOST_DEVICE Complex<T> tan(const Complex<T> &z) {
  return detail::over_i(tanh(detail::times_i(z)));
}

// The inverse functions use Kahan's formulas, which keep the side of each branch cut.

template <class T> WEFT_HOST_DEVICE Complex<T> asin(const Complex<T> &z) {
  namespace math = detail::real_math;
  if (detail::is_huge(z))
    return {math::atan2(z.real(), math::fabs(z.imag())),
            math::copysign(log(z).real() + math::log(T(2)), z.imag())};
  if (z.real() == 0 && detail::is_nan(z.imag()))
    return z;
  const Complex<T> minus = sqrt(T(1) - z);
  const Complex<T> plus = sqrt(T(1) + z);
  return {math::atan2(z.real(), (minus * plus).real()), math::asinh((conj(minus) * plus).imag())};
}

template <class T> WEFT_HOST_DEVICE Complex<T> acosh(const Complex<T> &z) {
  namespace math = detail::real_math;
  if (detail::is_huge(z))
    return log(z) + math::log(T(2));
  if (z.real() == 0 && detail::is_nan(z.imag()))
    return {z.imag(), math::atan2(T(1), T(0))};
  const Complex<T> minus = sqrt(z - T(1));
  const Complex<T> plus = sqrt(z + T(1));
  return {math::asinh((conj(minus) * plus).real()), 2 * math::atan2(minus.imag(), plus.real())};
}

template <class T> WEFT_HOST_DEVICE Complex<T> acos(const Complex<T> &z) {
  const Complex<T> turned = acosh(z);
  return {detail::real_math::fabs(turned.imag()),
          -detail::real_math::copysign(turned.real(), z.imag())};
}

template <class T> WEFT_HOST_DEVICE Complex<T> atanh(const Complex<T> &z) {
  namespace math = detail::real_math;
  const T x = math::fabs(z.real());
  const T y = z.imag();
  if (x == 0 && detail::is_nan(y))
    return z;
  if (detail::is_huge(z)) {
    const T half = abs(z / T(2));
    const T real = detail::is_infinite(half) ? 0 : x / half / half / 4;
    const T angle = detail::is_nan(half + math::fabs(y)) ? half + y : math::atan2(T(1), T(0));
    return {math::copysign(real, z.real()), math::copysign(angle, y)};
  }
  const T distance = math::hypot(1 - x, y);
  const T real = distance < T(0.25) ? (math::log(math::hypot(1 + x, y)) - math::log(distance)) / 2
                                    : math::log1p(x / distance / distance * 4) / 4;
  return {math::copysign(real, z.real()), math::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}

template <class T> WEFT_HOST_DEVICE Complex<T> asinh(const Complex<T> &z) {
  return detail::over_i(asin(detail::times_i(z)));
}
template <class T> WEFT_HOST_DEVICE Complex<T> atan(const Complex<T> &z) {
  return detail::over_i(atanh(detail::times_i(z)));
}

/// Writes `(re,im)`. A field width applies to the whole, where <sstream> has been included.
template <class T, class Char, class Traits>
std::basic_ostream<Char, Traits> &operator<<(std::basic_ostream<Char, Traits> &out,
                                             const Complex<T> &z) {
  const auto write = [&z](auto &stream) { stream << '(' << z.real() << ',' << z.imag() << ')'; };
  if constexpr (requires { sizeof(std::basic_ostringstream<Char, Traits>); }) {
    std::basic_ostringstream<Char, Traits> text;
    text.copyfmt(out);
    text.width(0);
    write(text);
    out << text.str();
  } else {
    write(out);
  }
  return out;
}

/// Reads `re`, `(re)` or `(re,im)`.
template <class T, class Char, class Traits>
std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &in, Complex<T> &z) {
  T re{};
  T im{};
  Char mark{};
  if (in >> mark && mark != in.widen('(')) {
    in.putback(mark) >> re;
  } else {
    if (in >> re >> mark && mark == in.widen(','))
      in >> im >> mark;
    if (mark != in.widen(')'))
      in.setstate(in.failbit);
  }
  if (in)
    z = {re, im};
  return in;
}

} // namespace weft

#endif
