// The functions of std::complex agree with the host's library at zeros, infinities and NaNs, and
// where an intermediate result would leave the range.
#include <weft/weft.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdio>
#include <limits>
#include <vector>

namespace {

template <class T> bool is_same_number(std::complex<T> got, std::complex<T> want) {
  using Limits = std::numeric_limits<T>;
  const auto size = [](T x) { return std::isfinite(x) ? std::abs(x) : T(0); };
  const T tolerance =
      std::max(size(want.real()), size(want.imag())) * (200 * Limits::epsilon()) + Limits::min();
  const auto is_same = [&](T a, T b) {
    return a == b || (std::isnan(a) && std::isnan(b)) || std::abs(a - b) <= tolerance;
  };
  return is_same(got.real(), want.real()) && is_same(got.imag(), want.imag());
}

template <class T> std::array<std::complex<T>, 16> functions_of(std::complex<T> z) {
  return {std::exp(z),  std::log(z),   std::log10(z), std::sqrt(z), std::sin(z),  std::cos(z),
          std::tan(z),  std::sinh(z),  std::cosh(z),  std::tanh(z), std::asin(z), std::acos(z),
          std::atan(z), std::asinh(z), std::acosh(z), std::atanh(z)};
}

template <class T> std::array<std::complex<T>, 6> powers_of(std::complex<T> z, std::complex<T> w) {
  return {std::pow(z, w), std::pow(z, w.real()), std::pow(z.real(), w),
          std::pow(z, 0), std::pow(z, 3),        std::pow(z, -2)};
}

template <class T> std::vector<std::complex<T>> all_pairs(const std::vector<T> &parts) {
  std::vector<std::complex<T>> values;
  for (const T real : parts)
    for (const T imaginary : parts)
      values.emplace_back(real, imaginary);
  return values;
}

template <class Results> int count_same(const Results &got, const Results &want) {
  int count = 0;
  for (std::size_t k = 0; k < got.size(); ++k)
    count += int(is_same_number(got[k], want[k]));
  return count;
}

template <class T> void compare(const char *name) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> parts{
      0, -T(0), 1, -1, T(0.5), -3, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()};
  const std::vector<std::complex<T>> plain = all_pairs(parts);
  const int n = int(plain.size());
  std::vector<std::array<std::complex<T>, 6>> powers(plain.size() * plain.size());
  [[weft::parallel]]
  for (int i = 0; i < n * n; ++i)
    powers[i] = powers_of(plain[i / n], plain[i % n]);
  int same_powers = 0;
  for (int i = 0; i < n * n; ++i)
    same_powers += count_same(powers[i], powers_of(plain[i / n], plain[i % n]));

  const T overflows = std::log(Limits::max());
  parts.insert(parts.end(),
               {3 * Limits::denorm_min(), std::sqrt(Limits::min()) / 1000, overflows + T(0.25),
                -overflows - T(0.75), std::sqrt(Limits::max()) * 1000, -Limits::max() * T(0.875)});
  const std::vector<std::complex<T>> values = all_pairs(parts);
  std::vector<std::array<std::complex<T>, 16>> results(values.size());
  [[weft::parallel]]
  for (std::size_t i = 0; i < values.size(); ++i)
    results[i] = functions_of(values[i]);
  int same_results = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    same_results += count_same(results[i], functions_of(values[i]));
  std::printf("%s: %d powers and %d other results agree\n", name, same_powers, same_results);
}

} // namespace

int main() {
  compare<float>("float");
  compare<double>("double");
}
