// Each atomic statement form loses no update, and its captured old or new values form the serial
// set.
#include <algorithm>
#include <cstdio>
#include <weft/weft.hpp>

int main() {
  const int n = 20000;
  weft::Array<int> c(10), oldSeen(n), nowSeen(n + 1);
  weft::Array<unsigned> u(4);
  weft::Array<double> d(2);
  c[4] = 1000000;
  c[5] = -1000000;
  c[9] = 42;
  u[0] = 1;
  u[1] = ~0u;
  d[1] = 1;
  long long loaded = 0;
  [[weft::parallel, weft::sum(loaded)]]
  for (int i = 0; i < n; ++i) {
    int old, now, v;
    [[weft::atomic]] c[0] += i % 7;
    [[weft::atomic]] c[1] -= i % 3 + 1;
    [[weft::atomic]]++ c[2];
    [[weft::atomic]] c[3]--;
    [[weft::atomic]] c[4] = std::min(c[4], 50 + i * 31 % 9973);
    [[weft::atomic]] c[5] = std::max(c[5], -50 - i);
    [[weft::atomic]] old = c[6]++;
    [[weft::atomic]] now = c[7] += 3;
    [[weft::atomic]] c[8] = 77;
    [[weft::atomic]] v = c[9];
    [[weft::atomic]] u[0] *= 2u * i + 1;
    [[weft::atomic]] u[1] &= ~(1u << i % 13);
    [[weft::atomic]] u[2] |= 1u << i % 29;
    [[weft::atomic]] u[3] ^= 2654435761u * i;
    [[weft::atomic]] d[0] += i * 0.25;
    [[weft::atomic]] d[1] /= 1.0001;
    [[weft::atomic]]++ oldSeen[old];
    [[weft::atomic]]++ nowSeen[now / 3];
    loaded += v;
  }
  long long olds = 0, nows = 0;
  for (int i = 0; i < n; ++i) {
    olds += 1ll * oldSeen[i] * (i + 1);
    nows += 1ll * nowSeen[i + 1] * (i + 1);
  }
  std::printf("signed %d %d %d %d %d %d %d %d %d\n", c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7],
              c[8]);
  std::printf("unsigned %u %u %u %u\nreal %.10g %.10g\n", u[0], u[1], u[2], u[3], d[0], d[1]);
  std::printf("captured %lld %lld %lld\n", olds, nows, loaded);
}
