// The listed parts of the standard library and weft::Complex give their usual results in a kernel.
#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <numbers>
#include <span>
#include <tuple>
#include <utility>
#include <weft/weft.hpp>

int ends(std::span<const int> s) { return s.front() * 3 + s.back() + int(s.size()); }
std::tuple<int, double> both(int i) { return {i % 9, i * 0.5}; }

int main() {
  const int n = 900;
  const std::complex<double> turn(0.6, 0.8);
  const weft::Complex<double> rotor = turn;
  weft::Array<weft::Complex<double>> z(n);
  long long whole = 0;
  double real = 0;
  [[weft::parallel, weft::sum(whole, real)]]
  for (int i = 0; i < n; ++i) {
    assert(i >= 0 && i < n);
    unsigned u = unsigned(i) * 2654435761u;
    std::array<int, 4> local{std::popcount(u), std::countl_zero(u), int(std::rotl(u, 5) % 50),
                             std::abs(450 - i)};
    std::swap(local[0], local[3]);
    std::pair<int, int> p{std::clamp(i, 100, 200), std::max({i % 3, i % 5, 2})};
    auto [digit, half] = both(i);
    int exponent = 0;
    double fraction = std::frexp(half + 1, &exponent);
    whole += 1ll *
             (ends(local) + local[1] + local[2] + p.first * p.second + digit + exponent +
              std::lround(half)) *
             (i + 1);
    whole += std::bit_cast<int>(float(i)) >> 20;
    real += fraction + std::hypot(half, 2) + std::pow(half, 2) / 1000 + std::abs(-0.25 * i) +
            std::erf(i / 900.0) * std::numbers::pi;
    real += std::numeric_limits<float>::epsilon() * 1e7;
    z[i] = rotor * weft::Complex<double>(i, 1) / weft::Complex<double>(2, -1) + 1.0;
  }
  std::complex<double> check = 0;
  for (int i = 0; i < n; ++i)
    check += std::complex<double>(z[i]) * double(i + 1);
  std::printf("integer %lld\nreal %.10g\ncomplex %.10g %.10g\n", whole, real, check.real(),
              check.imag());
}
