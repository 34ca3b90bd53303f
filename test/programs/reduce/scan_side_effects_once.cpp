// Compaction with two scans beside reducers performs each store, atomic and reducer update exactly
// once.
#include <algorithm>
#include <cstdio>
#include <weft/weft.hpp>

long long checksum(weft::Array<const int> a) {
  long long check = 0;
  for (weft::Index i = 0; i < a.size(); ++i)
    check += a[i] * (i + 1);
  return check;
}

int main() {
  const int n = 50021;
  weft::Array<int> x(n), visits(n), even(n + 2), odd(2 * n), calls(1);
  for (int i = 0; i < n; ++i)
    x[i] = i * 131 % 1013 - 200;
  int evens = 2, odds = 0, largest = 0;
  long long weight = 0, positions = 0;
  [[weft::parallel, weft::scan(evens), weft::scan(odds), weft::sum(weight, positions),
    weft::max(largest)]]
  for (int i = 0; i < n; ++i) {
    visits[i] += 1;
    weft::atomic_inc(&calls[0]);
    const int v = x[i];
    weight += v;
    if (v < 0)
      continue;
    if (v % 2 == 0) {
      even[evens++] = v;
    } else {
      for (int copy = 0; copy <= v % 4 / 2; ++copy)
        odd[odds++] = v + copy;
    }
    positions += evens;
    largest = std::max(largest, v);
    x[i] = -v;
  }
  std::printf("totals %d %d %lld %lld %d %d\n", evens, odds, weight, positions, largest, calls[0]);
  std::printf("arrays %lld %lld %lld %lld\n", checksum(even), checksum(odd), checksum(visits),
              checksum(x));
}
