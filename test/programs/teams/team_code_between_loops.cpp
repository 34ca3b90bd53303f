// Team code reads and writes what its threads loops use, through early exits, swapped scratch and
// a loop whose end depends on a reduction.
#include <algorithm>
#include <cstdio>
#include <utility>
#include <weft/weft.hpp>

void smooth(weft::Scratch<int> to, weft::Scratch<int> from) {
  [[weft::threads]]
  for (int c = 0; c < from.size(); ++c)
    to[c] = (from[c] + from[(c + 1) % from.size()]) / 2;
}

int main() {
  const int teams = 13;
  for (int width : {1, 5, 64, 333}) {
    weft::Array<int, 2> a(teams, width);
    weft::Array<int> sweeps(teams);
    long long columns[5] = {};
    [[weft::teams, weft::sum(columns)]]
    for (int t = 0; t < teams; ++t) {
      weft::Scratch<int> now(width), next(width);
      [[weft::threads]]
      for (int c = 0; c < width; ++c)
        now[c] = (c * c + 17 * t) % 97;
      if (now[width - 1] % 5 == 0)
        continue;
      now[0] += now[width / 2];

      for (int spread = 100; spread > 20 && sweeps[t] < 30; ++sweeps[t]) {
        smooth(next, now);
        std::swap(now, next);
        int low = 1000, high = 0;
        [[weft::threads, weft::min(low), weft::max(high)]]
        for (int c = 0; c < width; ++c) {
          low = std::min(low, now[c]);
          high = std::max(high, now[c]);
        }
        spread = high - low;
        if (spread % 11 == 0)
          break;
      }

      columns[t % 5] += now[0];
      [[weft::threads, weft::sum(columns)]]
      for (int c = 0; c < width; ++c) {
        a(t, c) = now[width - 1 - c];
        columns[c % 5] += now[c];
      }
    }
    long long check = 0, k = 0;
    for (int v : a.host_read())
      check += v * ++k;
    for (int v : sweeps.host_read())
      check += v * ++k;
    for (long long v : columns)
      check += v * ++k;
    std::printf("width_%d %lld\n", width, check);
  }
}
