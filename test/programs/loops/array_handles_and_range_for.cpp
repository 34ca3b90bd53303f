// Array copies share elements, clones do not, swapped handles follow their data, and range-for
// binds as written.
#include <cstdio>
#include <utility>
#include <weft/weft.hpp>

long long checksum(weft::Array<const int> a) {
  long long check = 0;
  [[weft::parallel, weft::sum(check)]]
  for (weft::Index i = 0; i < a.size(); ++i)
    check += a[i] * (i + 1);
  return check;
}

weft::Array<int> ramp(int n) {
  weft::Array<int> a(weft::uninitialized, n);
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    a[i] = i % 50;
  return a;
}

int main() {
  const int n = 1500;
  weft::Array<int> a = ramp(n), alias = a, snapshot = a.clone(), next(n);
  std::printf("value_initialised %lld\n", checksum(next));
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    alias[i] += 1;
    a[i] *= 2;
    alias[i] += 3;
  }
  std::printf("shared %lld %lld %lld\n", checksum(a), checksum(alias), checksum(snapshot));
  [[weft::parallel]]
  for (int &v : a)
    v += v % 7;
  long long squares = 0;
  [[weft::parallel, weft::sum(squares)]]
  for (int v : a) {
    v *= v;
    squares += v;
  }
  std::printf("range_for %lld %lld\n", checksum(a), squares);
  for (int step = 0; step < 5; ++step) {
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      next[i] = (a[(i + 1) % n] + 2 * a[(i + n - 1) % n]) % 1013;
    std::swap(a, next);
  }
  std::printf("ping_pong %lld %lld %lld\n", checksum(a), checksum(next), checksum(alias));
  weft::copy(snapshot, a);
  weft::fill(a, 3);
  std::printf("copy_and_fill %lld %lld\n", checksum(snapshot), checksum(a));
}
