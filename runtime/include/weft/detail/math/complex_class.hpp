// weft::Complex and its arithmetic.
#ifndef WEFT_DETAIL_MATH_COMPLEX_CLASS_HPP
#define WEFT_DETAIL_MATH_COMPLEX_CLASS_HPP

#include <weft/detail/base/config.hpp>

#include <limits>
#include <type_traits>

namespace weft {

template <class T> class Complex;

namespace detail {

template <class T> inline constexpr bool is_complex = false;
template <class T> inline constexpr bool is_complex<Complex<T>> = true;

/// `std::complex`, recognised by its shape so that <complex> need not be included.
template <class C>
concept StdComplex = !is_complex<C> && requires(C z, typename C::value_type part) {
  z.real(part);
  z.imag(part);
  C(z.real(), z.imag());
};

} // namespace detail

/// A complex number that kernels can use, with the layout and operations of `std::complex<T>`.
/// A product with an infinite factor may be NaN, as with `-fcx-fortran-rules`.
template <class T> class Complex {
public:
  using value_type = T;

  WEFT_HOST_DEVICE constexpr Complex(T re = T(), T im = T()) : re_(re), im_(im) {}

  template <class U>
  WEFT_HOST_DEVICE constexpr explicit(sizeof(U) > sizeof(T)) Complex(const Complex<U> &z)
      : re_(T(z.real())), im_(T(z.imag())) {}

  template <detail::StdComplex C>
  WEFT_HOST_DEVICE constexpr explicit(sizeof(C) > 2 * sizeof(T)) Complex(const C &z)
      : re_(T(z.real())), im_(T(z.imag())) {}

  template <detail::StdComplex C>
    requires std::is_same_v<typename C::value_type, T>
  WEFT_HOST_DEVICE constexpr operator C() const {
    return C(re_, im_);
  }

  template <class U> WEFT_HOST_DEVICE constexpr Complex &operator=(const Complex<U> &z) {
    return *this = Complex(z);
  }

  WEFT_HOST_DEVICE constexpr T real() const { return re_; }
  WEFT_HOST_DEVICE constexpr T imag() const { return im_; }
  WEFT_HOST_DEVICE constexpr void real(T re) { re_ = re; }
  WEFT_HOST_DEVICE constexpr void imag(T im) { im_ = im; }

  WEFT_HOST_DEVICE friend constexpr Complex operator+(Complex z) { return z; }
  WEFT_HOST_DEVICE friend constexpr Complex operator-(Complex z) { return Complex(-z.re_, -z.im_); }

  WEFT_HOST_DEVICE friend constexpr Complex operator+(Complex a, Complex b) {
    return Complex(a.re_ + b.re_, a.im_ + b.im_);
  }
  WEFT_HOST_DEVICE friend constexpr Complex operator+(Complex a, T b) {
    return Complex(a.re_ + b, a.im_);
  }
  WEFT_HOST_DEVICE friend constexpr Complex operator+(T a, Complex b) {
    return Complex(a + b.re_, b.im_);
  }

  WEFT_HOST_DEVICE friend constexpr Complex operator-(Complex a, Complex b) {
    return Complex(a.re_ - b.re_, a.im_ - b.im_);
  }
  WEFT_HOST_DEVICE friend constexpr Complex operator-(Complex a, T b) {
    return Complex(a.re_ - b, a.im_);
  }
  WEFT_HOST_DEVICE friend constexpr Complex operator-(T a, Complex b) {
    return Complex(a - b.re_, -b.im_);
  }

  WEFT_HOST_DEVICE friend constexpr Complex operator*(Complex a, Complex b) {
    return Complex(a.re_ * b.re_ - a.im_ * b.im_, a.re_ * b.im_ + a.im_ * b.re_);
  }
  WEFT_HOST_DEVICE friend constexpr Complex operator*(Complex a, T b) {
    return Complex(a.re_ * b, a.im_ * b);
  }
  WEFT_HOST_DEVICE friend constexpr Complex operator*(T a, Complex b) { return b * a; }

  /// Smith's method: nothing is squared, so the range is that of the result.
  WEFT_HOST_DEVICE friend constexpr Complex operator/(Complex a, Complex b) {
    if constexpr (std::is_integral_v<T>) {
      return a * Complex(b.re_, -b.im_) / T(b.re_ * b.re_ + b.im_ * b.im_);
    } else {
      if (magnitude(b.re_) < magnitude(b.im_)) {
        a = Complex(a.im_, -a.re_);
        b = Complex(b.im_, -b.re_);
      }
      // Each sum below is at most twice its largest term.
      if constexpr (std::is_floating_point_v<T>) {
        constexpr T large = std::numeric_limits<T>::max() / 2;
        if (magnitude(b.re_) > large || magnitude(a.re_) > large || magnitude(a.im_) > large) {
          a = a * T(0.5);
          b = b * T(0.5);
        }
      }
      if (b.re_ == 0)
        return a / (b.re_ + b.im_);
      const T ratio = b.im_ / b.re_;
      return Complex(a.re_ + a.im_ * ratio, a.im_ - a.re_ * ratio) / (b.re_ + b.im_ * ratio);
    }
  }
  WEFT_HOST_DEVICE friend constexpr Complex operator/(Complex a, T b) {
    return Complex(a.re_ / b, a.im_ / b);
  }
  WEFT_HOST_DEVICE friend constexpr Complex operator/(T a, Complex b) { return Complex(a) / b; }

  WEFT_HOST_DEVICE friend constexpr bool operator==(Complex a, Complex b) {
    return a.re_ == b.re_ && a.im_ == b.im_;
  }

#define WEFT_COMPOUND_ASSIGNMENT(op)                                                               \
  WEFT_HOST_DEVICE constexpr Complex &operator op## = (T x) { return *this = *this op x; }         \
  WEFT_HOST_DEVICE constexpr Complex &operator op## = (Complex z) { return *this = *this op z; }   \
  template <class U> WEFT_HOST_DEVICE constexpr Complex &operator op## = (const Complex<U> &z) {   \
    return *this = *this op Complex(z);                                                            \
  }                                                                                                \
  template <detail::StdComplex C> friend constexpr C &operator op## = (C & left, Complex z) {      \
    return left op## = C(z.re_, z.im_);                                                            \
  }
  WEFT_COMPOUND_ASSIGNMENT(+)
  WEFT_COMPOUND_ASSIGNMENT(-)
  WEFT_COMPOUND_ASSIGNMENT(*)
  WEFT_COMPOUND_ASSIGNMENT(/)
#undef WEFT_COMPOUND_ASSIGNMENT

private:
  WEFT_HOST_DEVICE static constexpr T magnitude(T x) { return x < 0 ? -x : x; }

  T re_;
  T im_;
};

template <detail::StdComplex C> Complex(const C &) -> Complex<typename C::value_type>;

} // namespace weft

#endif
