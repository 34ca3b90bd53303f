// A reducer on one Array element folds in its device value, leaves its neighbours alone and feeds
// later kernels.
#include <algorithm>
#include <cstdio>
#include <weft/weft.hpp>

int main() {
  const int n = 10007;
  weft::Array<long long> x(n), history(6);
  weft::Array<long long, 2> table(2, 3);
  int where = -1;
  for (int i = 0; i < n; ++i)
    x[i] = (i * 37 + 5) % 101;
  history[0] = 17;
  history[2] = 1000;
  for (int step = 1; step < 6; ++step) {
    [[weft::parallel, weft::sum(history[step])]]
    for (int i = 0; i < n; ++i) history[step] += x[i] * (i % 9);
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      x[i] = (x[i] + history[step] + history[step - 1]) % 1009;
  }
  std::printf("history %lld %lld %lld %lld\n", history[0], history[1], history[2], history[5]);

  [[weft::single]] {
    table(0, 1) = 1000000;
    table(1, 0) = -1;
    table(1, 2) = history[5];
  }
  [[weft::parallel, weft::min(table(0, 1)), weft::sum(table(1, 2)),
    weft::maxloc(table(1, 0), where)]]
  for (int i = 0; i < n; ++i) {
    table(0, 1) = std::min(table(0, 1), x[i] + 3);
    table(1, 2) -= x[i];
    if (x[i] > table(1, 0)) {
      table(1, 0) = x[i];
      where = i;
    }
  }
  [[weft::parallel, weft::sum(table(1, 2))]]
  for (int i = n; i < n; ++i)
    table(1, 2) += 1;
  std::printf("table %lld %lld %lld %lld %d\n", table(0, 0), table(0, 1), table(1, 0), table(1, 2),
              where);
}
