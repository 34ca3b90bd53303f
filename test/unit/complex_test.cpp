#include <weft/complex.hpp>

#include <gtest/gtest.h>

#include <complex>
#include <iomanip>
#include <sstream>

namespace {

using Z = weft::Complex<double>;
using Std = std::complex<double>;

static_assert(sizeof(Z) == sizeof(Std) && alignof(Z) == alignof(Std) &&
              std::is_trivially_copyable_v<Z>);
static_assert(std::is_convertible_v<weft::Complex<float>, Z> &&
              !std::is_convertible_v<Z, weft::Complex<float>>);
static_assert(Z(1, 2) * Z(3, -1) / Z(0, 1) + 1 == Z(6, -5));
static_assert(pow(Z(0, 2), -2) == -0.25);

/// Compares a function on both types, on every axis and branch cut, and far from and near the
/// origin.
template <class T, class F> void expect_as_std(const char *name, F function) {
  const T parts[] = {T(-30), T(-2), T(-0.7), T(-0.0), T(0), T(1e-9), T(0.3), T(1.0001), T(5)};
  for (const T re : parts) {
    for (const T im : parts) {
      const std::complex<T> expected = function(std::complex<T>(re, im));
      const std::complex<T> actual = function(weft::Complex<T>(re, im));
      if (std::isfinite(std::abs(expected))) {
        EXPECT_LE(std::abs(actual - expected),
                  200 * std::numeric_limits<T>::epsilon() * std::abs(expected))
            << name << '(' << re << ", " << im << ") = " << actual << ", not " << expected;
      }
    }
  }
}

#define EXPECT_AS_STD(expression)                                                                  \
  expect_as_std<T>(#expression, [](auto z) { return decltype(z)(expression); })

template <class T> void expect_functions_as_std() {
  EXPECT_AS_STD(decltype(z)(abs(z), arg(z)) + conj(z) * norm(z) - proj(z) * real(z) + imag(z));
  EXPECT_AS_STD((T(2) - z) / (z * z + T(3)) + T(1) / z);
  EXPECT_AS_STD(exp(z));
  EXPECT_AS_STD(log(z));
  EXPECT_AS_STD(log10(z));
  EXPECT_AS_STD(sqrt(z));
  EXPECT_AS_STD(pow(z, 3));
  EXPECT_AS_STD(pow(z, T(1.5)));
  EXPECT_AS_STD(pow(T(2), z));
  EXPECT_AS_STD(pow(z, decltype(z)(0.5, 1)));
  EXPECT_AS_STD(sin(z));
  EXPECT_AS_STD(cos(z));
  EXPECT_AS_STD(tan(z));
  EXPECT_AS_STD(sinh(z));
  EXPECT_AS_STD(cosh(z));
  EXPECT_AS_STD(tanh(z));
  EXPECT_AS_STD(asin(z));
  EXPECT_AS_STD(acos(z));
  EXPECT_AS_STD(atan(z));
  EXPECT_AS_STD(asinh(z));
  EXPECT_AS_STD(acosh(z));
  EXPECT_AS_STD(atanh(z));
}

TEST(Complex, HasTheFunctionsOfStdComplex) {
  expect_functions_as_std<float>();
  expect_functions_as_std<double>();
}

TEST(Complex, KeepsItsRangeWhereSquaresWouldNot) {
  EXPECT_EQ(Z(1e300, 1e300) / Z(1e300, -1e300), Z(0, 1));
  EXPECT_EQ(Z(1e-300, 0) / Z(0, 1e-300), Z(0, -1));
  EXPECT_DOUBLE_EQ(sqrt(Z(1.7e308, 1.7e308)).real(), std::sqrt(Std(1.7e308, 1.7e308)).real());
  EXPECT_DOUBLE_EQ(sqrt(Z(-5e-324, 0)).imag(), std::sqrt(5e-324));
  EXPECT_EQ(tanh(Z(1000, 1)).real(), 1);
  EXPECT_TRUE(std::isinf((Z(1, 1) / Z()).real()));
}

TEST(Complex, ConvertsBothWaysAndMixesWithStdComplex) {
  Z z = Std(1, 2);
  Std s = z;
  s += z * s;
  z -= s;
  z *= weft::Complex<float>(0, 1);
  EXPECT_EQ(s, Std(-2, 6));
  EXPECT_EQ(Std(z), Std(4, 3));
  s = z;
  EXPECT_TRUE(z == s);
  EXPECT_EQ(weft::polar(2.0), Z(2));
}

TEST(Complex, IsWrittenAndReadLikeStdComplex) {
  std::stringstream text;
  text << std::setw(12) << std::setprecision(2) << Z(1.234, -5);
  EXPECT_EQ(text.str(), "    (1.2,-5)");
  text << " (3) 4 (5;6)";
  Z a;
  Z b;
  Z c;
  text >> a >> b >> c;
  EXPECT_EQ(a + b + c, Z(8.2, -5));
  EXPECT_FALSE(text >> c);
  EXPECT_EQ(c, 4);
}

} // namespace
