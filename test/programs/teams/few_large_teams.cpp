// With fewer teams than threads, inner loops of every kind share out their iterations and agree on
// their results: locations, large values, histograms, dynamic chunks and several scans.
#include <algorithm>
#include <cstdio>
#include <weft/weft.hpp>

struct Moments {
  long long power[40];
  Moments &operator+=(const Moments &other) {
    for (int k = 0; k < 40; ++k)
      power[k] += other.power[k];
    return *this;
  }
};

long long run(int teams, int width) {
  weft::Array<int, 2> x(teams, width), out(teams, width);
  for (int t = 0; t < teams; ++t)
    for (int c = 0; c < width; ++c)
      x(t, c) = (c * 7919 + t * 31) % 211;
  long long grand = 0;
  int least = 1000, leastTeam = -1;
  [[weft::teams, weft::dynamic, weft::sum(grand), weft::minloc(least, leastTeam)]]
  for (int t = 0; t < teams; ++t) {
    int low = 1000, first = -1, high = -1, last = -1;
    [[weft::threads, weft::dynamic(3), weft::minloc(low, first), weft::maxloc(high, last)]]
    for (int c = 0; c < width; ++c) {
      if (x(t, c) < low) {
        low = x(t, c);
        first = c;
      }
      if (x(t, c) >= high) {
        high = x(t, c);
        last = c;
      }
    }

    Moments moments{};
    [[weft::threads, weft::dynamic, weft::sum(moments)]]
    for (int c = 0; c < width; ++c)
      moments.power[c % 40] += x(t, c);

    int histogram[16] = {};
    [[weft::threads, weft::sum(histogram)]]
    for (int c = 0; c < width; ++c)
      ++histogram[x(t, c) % 16];

    int evens = first, peak = 0;
    [[weft::threads, weft::scan(evens), weft::scan(peak, weft::Max<int>{})]]
    for (int c = 0; c < width; ++c) {
      if (x(t, c) % 2 == 0)
        ++evens;
      peak = std::max(peak, x(t, c));
      out(t, c) = evens + peak + histogram[c % 16];
    }

    int kept = 0;
    [[weft::threads, weft::scan(kept)]]
    for (int c = 0; c < width; ++c)
      if (x(t, c) > 100)
        out(t, kept++) += c;

    grand += (evens + peak + last + kept + moments.power[t % 40] + out(t, width - 1)) * (t + 1);
    if (low < least) {
      least = low;
      leastTeam = t;
    }
  }
  long long k = 0;
  for (int v : out.host_read())
    grand += v * (++k % 1009);
  return grand + 7 * leastTeam;
}

int main() {
  for (int teams : {1, 2, 11})
    std::printf("%d %lld %lld %lld\n", teams, run(teams, 1), run(teams, 97), run(teams, 40001));
}
