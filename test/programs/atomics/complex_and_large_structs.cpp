// Atomics on complex numbers and on 3- to 40-byte structs finish under full contention and are
// never torn.
#include <cstdio>
#include <weft/weft.hpp>
using Z = weft::Complex<double>;

struct Five {
  long long v[5];
};
struct Colour {
  unsigned char r, g, b;
};

int main() {
  weft::Array<Z> z(3);
  weft::Array<weft::Complex<float>> small(1);
  weft::Array<Five> five(2);
  weft::Array<Colour> colours(3);
  [[weft::parallel]]
  for (int i = 0; i < 2; ++i)
    weft::atomic_add(&z[0], Z(1, 0));
  z[2] = Z(1, 0);
  long long torn = 0, exchanged = 0;
  [[weft::parallel, weft::sum(torn, exchanged)]]
  for (int i = 0; i < 1000; ++i) {
    const Z old = weft::atomic_fetch_add(&z[1], Z(-i, 2 * i));
    torn += old.imag() != -2 * old.real();
    [[weft::atomic]] z[2] *= Z(0.6, 0.8);
    [[weft::atomic]] small[0] += weft::Complex<float>(1, float(i % 4));
    weft::atomic_fetch_update(&five[0], [i](Five f) {
      for (int k = 0; k < 5; ++k)
        f.v[k] += (k + 1) * i;
      return f;
    });
    const Five seen = weft::atomic_load(&five[0]);
    torn += seen.v[4] != 5 * seen.v[0];
    const Five previous = weft::atomic_exchange(&five[1], Five{{i, i, i, i, i}});
    torn += previous.v[0] != previous.v[4];
    exchanged += previous.v[2];
    weft::atomic_fetch_update(&colours[i % 3], [](Colour c) {
      c.r += 1;
      c.g += 2;
      c.b += 3;
      return c;
    });
  }
  std::printf("two_adders %.10g\nsum %.10g %.10g\n", z[0].real(), z[1].real(), z[1].imag());
  std::printf("product %.10g %.10g\nfloat %.10g %.10g\n", z[2].real(), z[2].imag(), small[0].real(),
              small[0].imag());
  std::printf("structs %lld %lld %lld %lld\n", torn, five[0].v[0], five[0].v[4],
              exchanged + five[1].v[2]);
  std::printf("colours %d %d %d\n", colours[0].r, colours[1].g, colours[2].b);
}
