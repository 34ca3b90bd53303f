// Empty and inverted ranges run nothing and leave every reducer's variable untouched.
#include <algorithm>
#include <cstdio>
#include <weft/weft.hpp>

void run(const char *label, int from, int to) {
  weft::Array<int> touched(1);
  int total = 41, product = 3, low = 17, high = -17;
  unsigned mask = 0xF0;
  bool every = false, some = true;
  [[weft::parallel, weft::sum(total), weft::prod(product), weft::min(low), weft::max(high),
    weft::band(mask), weft::land(every), weft::lor(some)]]
  for (int i = from; i < to; i += 7) {
    total += i;
    product *= 2;
    low = std::min(low, -i);
    high = std::max(high, i);
    mask &= 1u;
    every = every && i > 0;
    some = some || i > 0;
    if (i == from)
      touched[0] = 1;
  }
  std::printf("%s %d %d %d %d %u %d %d %d\n", label, total, product, low, high, mask, every, some,
              touched[0]);

  long long points = 5;
  [[weft::parallel, weft::collapse(3), weft::sum(points)]]
  for (int a = 0; a < 4; ++a)
    for (int b = from; b < to; ++b)
      for (int c = 0; c < 3; ++c)
        ++points;
  [[weft::parallel, weft::collapse(2), weft::sum(points)]]
  for (int a = from; a < to; ++a)
    for (int b = from; b < to; ++b)
      points += 100;
  [[weft::parallel, weft::dynamic, weft::sum(points)]]
  for (unsigned u = unsigned(from); u < unsigned(to); ++u)
    points += 10000;
  [[weft::parallel, weft::sum(points)]]
  for (int i = to; i > from; i -= 9)
    points += 1000000;
  std::printf("%s_points %lld\n", label, points);
}

int main() {
  run("equal", 100, 100);
  run("inverted", 100, 95);
  run("one_iteration", 100, 101);
  weft::Array<double> nothing(0);
  double total = 2.5;
  [[weft::parallel, weft::sum(total)]]
  for (double x : nothing)
    total += x;
  std::printf("empty_array %.10g\n", total);
}
