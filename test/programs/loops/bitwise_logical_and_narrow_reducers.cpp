// Bitwise and logical reducers use the right identities, and many 8- and 16-bit results pack
// without loss.
#include <cstdint>
#include <cstdio>
#include <weft/weft.hpp>

void narrow(const char *label, int n) {
  std::int8_t a = 0, b = 0, c = 0;
  std::uint8_t wraps = 250;
  std::int16_t d = 0;
  std::uint16_t e = 7;
  double wide = 0;
  [[weft::parallel, weft::sum(a, wide, b, d, c, wraps, e)]]
  for (int i = 0; i < n; ++i) {
    if (i == 0)
      a += 1;
    if (i % 100 == 50) {
      b -= 1;
      c += 2;
    }
    d += std::int16_t(i % 7);
    wraps += std::uint8_t(i);
    e += std::uint16_t(i * 31);
    wide += 0.5;
  }
  std::printf("%s %d %d %d %d %d %d %.10g\n", label, a, b, c, d, wraps, e, wide);
}

int main() {
  const int n = 3001;
  unsigned long long common = ~0ull, any = 1ull << 50, parity = 0x5555;
  int signedCommon = -1;
  bool every = true, almost = true, some = false, none = false;
  [[weft::parallel, weft::band(common, signedCommon), weft::bor(any), weft::bxor(parity),
    weft::land(every, almost), weft::lor(some, none)]]
  for (int i = 0; i < n; ++i) {
    common &= 0x8000000100000010ull | (1ull << i % 64);
    signedCommon = signedCommon & (-4096 + (i | 2));
    any |= 1ull << (i % 20 * 2);
    parity ^= 0x9E3779B97F4A7C15ull * unsigned(i);
    every = every && i >= 0;
    if (i == n - 1)
      almost = false;
    if (i == 1777)
      some = true;
    none = none || i < 0;
  }
  std::printf("bitwise %llu %d %llu %llu\n", common, signedCommon, any, parity);
  std::printf("logical %d %d %d %d\n", every, almost, some, none);
  narrow("one_iteration", 1);
  narrow("many_iterations", n);
}
