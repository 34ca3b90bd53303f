// Reproducible sums do not depend on order or nesting, and handle the ends of the range.
#include <weft/weft.hpp>

#include <cmath>
#include <cstdio>
#include <limits>

template <class T> T forwards(weft::Array<const T> x, T total) {
  [[weft::parallel, weft::sum(total), weft::reproducible]]
  for (weft::Index i = 0; i < x.size(); ++i)
    total += x[i];
  return total;
}

template <class T> T backwards_in_pairs(weft::Array<const T> x, T start) {
  weft::Array<T> total(1);
  total[0] = start;
  [[weft::parallel, weft::dynamic(5), weft::sum(total[0]), weft::reproducible]]
  for (weft::Index i = x.size() - 1; i > 0; i -= 2) total[0] = x[i] + total[0] + x[i - 1];
  return total[0];
}

template <class T> T nested(weft::Array<const T> x, T total) {
  [[weft::teams, weft::sum(total), weft::reproducible]]
  for (weft::Index row = 0; row < x.size(); row += 1000) {
    [[weft::threads, weft::sum(total), weft::reproducible]]
    for (int c = 0; c < 1000; c += 50) {
      [[weft::lanes, weft::sum(total), weft::reproducible]]
      for (int l = 0; l < 50; ++l)
        total -= -x[row + c + l];
    }
  }
  return total;
}

template <class T> void run(const char *label) {
  using Limits = std::numeric_limits<T>;
  const int n = 100000;
  weft::Array<T> x(n);
  const auto report = [&](const char *terms, T start) {
    std::printf("%s_%s %.17g %.17g %.17g\n", label, terms, double(forwards<T>(x, start)),
                double(backwards_in_pairs<T>(x, start)), double(nested<T>(x, start)));
  };
  // Each of these sums is exact in the serial program's orders too.
  for (int i = 0; i < n; ++i)
    x[i] = Limits::denorm_min() * T(i % 7 - 2);
  report("subnormal", 0);
  for (int i = 0; i < n; ++i)
    x[i] = i % 2 ? Limits::max() : -Limits::max();
  report("largest", 0);
  for (int i = 0; i < n; ++i)
    x[i] = std::ldexp(T(i % 2 ? 1 : -1), i / 2 % 20);
  report("cancelling", T(0.25));
  x[n / 3] = -Limits::infinity();
  report("infinite", 1);
  x[n / 2] = Limits::infinity();
  std::printf("%s_both_infinities %d\n", label, int(std::isnan(nested<T>(x, 1))));
}

void add_square(double &total, double x) { total += x * x; }

int main() {
  run<float>("float");
  run<double>("double");
  double squares = 0.5, count = 0;
  long long plain = 0;
  [[weft::parallel, weft::sum(squares, count, plain), weft::reproducible]]
  for (int i = 0; i < 70001; ++i) {
    add_square(squares, 0.5 * i);
    if (i % 3 == 0)
      continue;
    ++count;
    plain += i;
  }
  std::printf("through_a_function %.17g %.17g %lld\n", squares, count, plain);
}
