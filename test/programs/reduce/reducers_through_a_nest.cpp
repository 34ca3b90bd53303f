// Reducers of every kind pass through the levels of a nest, with updates at each level.
#include <weft/weft.hpp>

#include <algorithm>
#include <cstdio>

int main() {
  weft::Array<double> rows(8);
  weft::Array<int> last_kept(8);
  double total = 0, best = 1e9;
  int best_at = -1;
  [[weft::teams, weft::sum(total), weft::minloc(best, best_at)]]
  for (int t = 0; t < 8; ++t) {
    double row = 1;
    int highest = 0, kept = 0, positions[300];
    [[weft::threads, weft::sum(row, total), weft::reduce(highest, weft::Max<int>{}),
      weft::scan(kept), weft::minloc(best, best_at)]]
    for (int i = 0; i < 300; ++i) {
      row += i;
      total += 1;
      highest = std::max(highest, i * t % 77);
      if (i % 3 == t % 3)
        positions[kept++] = i;
      const double e = (i * 7 + t) % 13;
      if (e <= best) {
        best = e;
        best_at = t * 1000 + i;
      }
    }
    total += row;
    rows[t] = row + highest;
    last_kept[t] = positions[kept - 1];
  }
  std::printf("teams %g %g %d %g %d\n", total, rows[5], last_kept[7], best, best_at);

  double exact = 0;
  [[weft::teams, weft::sum(exact), weft::reproducible]]
  for (int t = 0; t < 8; ++t) {
    exact += last_kept[t]++ + 0.5;
    [[weft::threads, weft::sum(exact), weft::reproducible]]
    for (int i = 0; i < 300; ++i)
      exact += i * 0.25;
    exact -= 1;
  }
  std::printf("reproducible %g %d\n", exact, last_kept[0]);

  weft::Array<double> bins(7);
  [[weft::parallel, weft::sum(bins)]]
  for (int t = 0; t < 800; ++t) {
    bins[t % 7] += 1;
    [[weft::lanes, weft::sum(bins)]]
    for (int i = 0; i < 30; ++i)
      bins[(i + t) % 7] += i;
    bins[t % 7] += 2;
  }
  std::printf("lanes %g %g\n", bins[0], bins[3]);
}
