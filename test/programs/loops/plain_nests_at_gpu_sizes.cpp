// Plain nests at sizes that select each form of a GPU's schedules: large and small tiles, whole
// or not, split loops with and without shared loads, short records, and gathered atomics.
#include "Inputs/numbers.hpp"

#include <weft/weft.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

template <class T> static void product(const T *a, const T *b, T *c, int m, int n, int depth) {
  [[weft::parallel]]
  for (int i = 0; i < m; ++i)
    for (int k = 0; k < depth; ++k)
      for (int j = 0; j < n; ++j)
        c[(i * n) + j] += a[(i * depth) + k] * b[(k * n) + j];
}

static void distances(const std::vector<int> &a, const std::vector<int> &b, std::vector<int> &c,
                      int m, int n, int depth) {
  [[weft::parallel]]
  for (int i = 0; i < m; ++i)
    for (int j = 0; j < n; ++j) {
      int total = i;
      for (int k = 0; k < depth; ++k)
        total += std::abs(a[(i * depth) + k] - b[(j * depth) + k]);
      c[(i * n) + j] = total;
    }
}

static void tiles(int m, int n, int depth, int offset) {
  const auto a = numbers<int>((m * depth) + offset, 1);
  const auto b = numbers<int>(n * depth, 2);
  auto c = numbers<int>(m * n, 3);
  product(a.data() + offset, b.data(), c.data(), m, n, depth);
  report("product", c);
  distances(a, b, c, m, n, depth);
  report("distances", c);
  const std::vector<double> x(a.begin(), a.end());
  const std::vector<double> y(b.begin(), b.end());
  std::vector<double> z(c.size());
  product(x.data() + offset, y.data(), z.data(), m, n, depth);
  report("product of doubles", z);
}

static void extremes(int m, int n) {
  auto a = numbers<float>(m * n, 4);
  for (int k = 0; k < m * n; ++k)
    a[k] = k % 7 == 0 ? NAN : a[k] * float(k % 1013);
  std::vector<float> results(4 * std::size_t(n));
  [[weft::parallel]]
  for (int j = 0; j < n; ++j) {
    float greatest = a[j];
    float least = NAN;
    int count = 5;
    for (int i = 0; i < m; ++i) {
      greatest = std::max(greatest, a[(i * n) + j]);
      least = std::fmin(least, -a[(i * n) + j]);
      count += a[(i * n) + j] > 900 ? 1 : 0;
    }
    results[j] = greatest;
    results[n + j] = least;
    results[(2 * n) + j] = float(count);
  }
  report("extremes", results);
}

static void filter(int n, int taps) {
  const auto a = numbers<int>(n + taps, 5);
  const auto weights = numbers<int>(taps, 6);
  auto out = numbers<int>(n, 7);
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    int total = out[i];
    int peak = -1;
    for (int k = 0; k < taps; ++k) {
      total += weights[k] * a[i + k];
      peak = std::max(peak, a[i + k] * k);
    }
    out[i] = total + peak;
  }
  report("filter", out);
}

static void records(const int *from, int *to, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    for (int k = 0; k < 8; ++k)
      to[(8 * i) + k] = from[(8 * i) + k] + from[8 * i];
}

static void count(const int *keys, int *bins, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    [[weft::atomic]] bins[keys[i] - 3] += 2;
  }
}

int main() {
  tiles(1500, 1532, 20, 0);
  tiles(1500, 1532, 16, 1);
  tiles(531, 750, 19, 0);
  tiles(60, 120, 17, 0);
  for (const int n : {3, 100, 40'000})
    extremes(n < 1000 ? 30'000 : 21, n);
  filter(40'001, 33);
  filter(35'001, 131);
  filter(300'003, 17);

  auto keys = numbers<int>(80'000, 8);
  std::vector<int> sums(keys.size());
  records(keys.data(), sums.data(), 10'000);
  records(sums.data(), sums.data(), 10'000);
  report("records", sums);

  for (int &key : keys)
    key += 3;
  std::vector<int> bins(70, 1);
  count(keys.data(), bins.data(), 80'000);
  for (int &key : keys)
    key -= 3;
  count(keys.data(), bins.data() + 3, 80'000);
  report("bins", bins);
}
