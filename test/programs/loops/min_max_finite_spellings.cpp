// Every spelling of min and max finds the true extreme of one-signed data; also valid under
// -ffinite-math-only.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <weft/weft.hpp>

int main() {
  const int n = 5003;
  weft::Array<double> x(n);
  for (int i = 0; i < n; ++i)
    x[i] = 2.5 + (i * 7919 + 1234) % n;
  double a = 1e300, b = 1e300, c = 1e300, d = 1e300;
  [[weft::parallel, weft::min(a, b, c, d)]]
  for (int i = 0; i < n; ++i) {
    a = std::min(a, x[i]);
    b = std::fmin(b, x[i] + 1);
    if (x[i] + 2 < c)
      c = x[i] + 2;
    d = x[i] + 3 < d ? x[i] + 3 : d;
  }
  std::printf("min_of_positives %.10g %.10g %.10g %.10g\n", a, b, c, d);

  a = b = c = d = -1e300;
  [[weft::parallel, weft::max(a, b), weft::max(c, d)]]
  for (int i = 0; i < n; ++i) {
    double e = -x[i];
    a = std::max(a, e);
    b = std::fmax(b, 2 * e);
    if (3 * e > c)
      c = 3 * e;
    d = 4 * e > d ? 4 * e : d;
  }
  std::printf("max_of_negatives %.10g %.10g %.10g %.10g\n", a, b, c, d);

  double floor = 1, ceiling = 1e6;
  [[weft::parallel, weft::min(floor), weft::max(ceiling)]]
  for (int i = 0; i < n; ++i) {
    floor = std::min(floor, x[i]);
    ceiling = std::max(ceiling, x[i]);
  }
  std::printf("start_value_wins %.10g %.10g\n", floor, ceiling);
}
