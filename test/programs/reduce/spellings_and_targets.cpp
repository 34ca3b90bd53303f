// Updates may be spelt in many ways, and fold into globals, statics, members and elements.
#include <weft/weft.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <span>
#include <vector>

double global_total = 3;

struct Stats {
  struct {
    double sum = 0;
    int counts[3] = {};
  } inner;
};

void add_both(int &a, int &b) {
  a += 1;
  b += 2;
  ++a;
}

int main() {
  const int n = 30011;
  weft::Array<double> x(n);
  for (int i = 0; i < n; ++i)
    x[i] = (i * 37 + 11) % 101;

  static long calls = 0;
  Stats stats;
  std::vector<double> pair(2);
  const int second = 1;
  [[weft::parallel,
    weft::sum(global_total, calls, stats.inner.sum, stats.inner.counts, pair[second])]]
  for (int i = 0; i < n; ++i) {
    global_total = x[i] + global_total - 2;
    calls = i % 2 ? calls + 1 : calls;
    const auto add = [&](double e) { stats.inner.sum += e; };
    add(x[i]);
    stats.inner.counts[i % 3]++;
    pair[second] -= x[i];
  }
  std::printf("sums %.12g %ld %.12g %d %.12g\n", global_total, calls, stats.inner.sum,
              stats.inner.counts[1], pair[1]);

  weft::Array<double> lowest(2);
  weft::Array<int> lowest_at(1);
  lowest[1] = 1e9;
  double least = 1e9, most = -5, peak = -1;
  int peak_at = -1;
  [[weft::parallel, weft::min(least), weft::max(most), weft::minloc(lowest[1], lowest_at[0]),
    weft::maxloc(peak, peak_at)]]
  for (int i = 0; i < n; ++i) {
    least = std::min({least, x[i] + 2, x[i] + 1});
    most = std::fmax(x[i], most);
    if (lowest[1] >= x[i] && i % 3 != 0) {
      lowest_at[0] = i;
      lowest[1] = x[i];
    }
    for (int j = 0; j < 3; ++j)
      if (x[i] + j % 2 >= peak)
        peak = x[i] + j % 2, peak_at = i * 3 + j;
  }
  std::printf("extremes %g %g %g %d %g %d\n", least, most, lowest[1], lowest_at[0], peak, peak_at);

  std::vector<int> held(5), viewed(10);
  const std::span<int> view(viewed);
  [[weft::parallel, weft::sum(held, view)]]
  for (int i = 0; i < n; ++i) {
    add_both(held[i % 5], held[(i + 1) % 5]);
    view[i % view.size()] += i;
  }
  std::printf("containers %d %d %d\n", held[0], held[4], viewed[3]);

  // The kernel also stores into the rest of these two.
  std::vector<int> offsets(n + 1);
  int last[3] = {};
  [[weft::parallel, weft::scan(offsets[n]), weft::sum(last[0])]]
  for (int i = 0; i < n; ++i) {
    offsets[i] = offsets[n];
    offsets[n] += i % 4;
    last[0] += 2;
    if (i == n - 1)
      last[2] = i;
  }
  std::printf("neighbours %d %d %d %d\n", offsets[n - 1], offsets[n], last[0], last[2]);
}
