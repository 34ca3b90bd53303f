// Products and quotients of std::complex treat infinities, NaNs and zeros as the host's library
// does.
#include <weft/weft.hpp>

#include <cmath>
#include <complex>
#include <cstdio>
#include <limits>
#include <vector>

namespace {

template <class T> bool is_same_number(T a, T b) {
  return a == b || (std::isnan(a) && std::isnan(b)) || (std::isfinite(b) && std::abs(a - b) < 1e-5);
}

template <class T> bool is_same_number(std::complex<T> a, std::complex<T> b) {
  return is_same_number(a.real(), b.real()) && is_same_number(a.imag(), b.imag());
}

template <class T> void compare(const char *name) {
  using Limits = std::numeric_limits<T>;
  const T parts[] = {0, 2, -3, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()};
  std::vector<std::complex<T>> values;
  for (const T real : parts)
    for (const T imaginary : parts)
      values.emplace_back(real, imaginary);
  const int n = int(values.size());
  std::vector<std::complex<T>> products(values.size() * values.size()), quotients = products;
  [[weft::parallel]]
  for (int i = 0; i < n * n; ++i) {
    products[i] = values[i / n] * values[i % n];
    quotients[i] = values[i / n] / values[i % n];
  }
  int same_products = 0, same_quotients = 0;
  for (int i = 0; i < n * n; ++i) {
    same_products += int(is_same_number(products[i], values[i / n] * values[i % n]));
    same_quotients += int(is_same_number(quotients[i], values[i / n] / values[i % n]));
  }
  std::printf("%s: %d products and %d quotients agree\n", name, same_products, same_quotients);

  const T large = Limits::max() * T(0.75);
  [[weft::single]] { quotients[0] = std::complex<T>(0, large) / std::complex<T>(large, large); }
  std::printf("near overflow: %g %g\n", double(quotients[0].real()), double(quotients[0].imag()));
}

} // namespace

int main() {
  compare<float>("float");
  compare<double>("double");
}
