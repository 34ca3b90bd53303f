// NaN, infinities, signed zeros and ties fall as in the serial loop, for each spelling and loop
// shape.
#include <weft/weft.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <limits>

template <class T> void run(const char *label, T start, int n) {
  const T nan = std::numeric_limits<T>::quiet_NaN();
  weft::Array<T> x(n);
  for (int i = 0; i < n; ++i)
    x[i] = i % 3 == 0 ? nan : T((i * 37 + 11) % 101);
  T least = start, most = start, skipping = start, first = start, last = start, zero = -T(0);
  int first_at = -1, last_at = -1;
  [[weft::parallel, weft::min(least, skipping), weft::max(most), weft::minloc(first, first_at),
    weft::maxloc(last, last_at), weft::sum(zero)]]
  for (int i = 0; i < n; ++i) {
    least = std::min(least, x[i]);
    most = x[i] > most ? x[i] : most;
    skipping = std::fmin(skipping, x[i]);
    if (x[i] < first) {
      first = x[i];
      first_at = i;
    }
    if (x[i] >= last) {
      last = x[i];
      last_at = i;
    }
    zero -= T(0);
  }
  std::printf("%s %g %g %g %g %d %g %d %d\n", label, least, most, skipping, first, first_at, last,
              last_at, int(std::signbit(zero)));
}

struct Cell {
  short row, column;
};

int main() {
  for (int n : {1, 70, 200003}) {
    run<float>("float", 50, n);
    run<double>("nan_start", std::numeric_limits<double>::quiet_NaN(), n);
    run<double>("infinite_start", std::numeric_limits<double>::infinity(), n);
    run<float>("tied_start", 100, n);
  }

  signed char low = 127;
  Cell cell{-1, -1};
  long long flat = -1;
  [[weft::parallel, weft::collapse(2), weft::dynamic(7), weft::minloc(low, cell, flat)]]
  for (int r = 300; r > 0; r -= 3)
    for (unsigned c = 5; c <= 900; ++c) {
      const auto v = static_cast<signed char>((r * 31 + c * 17) % 113 - 60);
      if (v <= low) {
        low = v;
        cell = Cell{short(r), short(c)};
        flat = r * 1000 + c;
      }
    }
  std::printf("collapsed %d %d %d %lld\n", low, cell.row, cell.column, flat);

  weft::Array<int> where(40);
  float overall = -1;
  int overall_row = -1;
  [[weft::teams, weft::maxloc(overall, overall_row)]]
  for (int row = 0; row < 40; ++row) {
    float best = -1;
    int at = -1;
    [[weft::threads, weft::maxloc(best, at)]]
    for (int c = 0; c < 1000; ++c)
      if (float((c * 7 + row) % (90 + row % 9)) > best) {
        best = float((c * 7 + row) % (90 + row % 9));
        at = c;
      }
    where[row] = at;
    if (best > overall) {
      overall = best;
      overall_row = row;
    }
  }
  std::printf("teams %g %d %d %d\n", overall, overall_row, where[0], where[39]);
}
