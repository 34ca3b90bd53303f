// Team code with macros, pragmas, gotos and side effects in headers; names that CUDA declares too.
#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstdio>
#include <vector>
#include <weft/weft.hpp>
#define FOR_K for (int k = 0; k < 2; ++k)
#define BUMP(x)                                                                                    \
  do {                                                                                             \
    (x) += 1;                                                                                      \
  } while (0)
using namespace std;
namespace geo {
struct float2 {
  float a, b;
};
inline float norm(float v) { return v * 2; }
} // namespace geo
using namespace geo;
template <class T> T max(T a, T b, T c) { return a > b ? (a > c ? a : c) : (b > c ? b : c); }
struct Op {
  virtual ~Op() = default;
  int k = 2;
  int f(int i) const { return k * i; }
};
struct Cfg {
  static inline int mutableOne = 4;
  static constexpr std::array<int, 2> tab{5, 6};
};
template <class T> struct Tab {
  static const T v[2];
};
template <class T> const T Tab<T>::v[2] = {1, 2};
int rec(int n) { return n < 2 ? 1 : n * rec(n - 1); }
void fold(double &s, int &at, double v, int i) {
  if (v < s) {
    s = v;
    at = i;
  }
}
int main() {
  weft::Array<int> a(4), w(2);
  weft::Array<int, 2> m(4, 16);
  weft::TokenPool pool(2);
  Op op;
  Cfg cfg;
  [[weft::teams]]
  for (int t = 0; t < 4; ++t) {
    auto tok = weft::Token(pool);
    auto s = weft::Scratch<int>(16);
    assert(t < 4);
    w[tok.value()] += 1;
    BUMP(a[t]);
    FOR_K a[t] += k;
#pragma unroll
    for (int k = 0; k < 2; ++k)
      a[t] += 10;
    int x = 0, y[3] = {1, 2, a[t]++};
    if (int z = a[t]++; z > 0)
      x = z;
    for (int k = a[t]++ % 2; k < 2; k++) {
      [[weft::threads]] for (int c = 0; c < 16; ++c) { s[c] = c + x + y[2] + k; }
      [[weft::threads]] for (int c = 0; c < 16; ++c)
        m(t, c) += s[15 - c];
    }
    int i = 0;
  again:
    [[weft::threads]] for (int c = 0; c < 16; ++c)
      m(t, c) += a[t];
    a[t] += m(t, 3) % 3;
    if (++i < 2)
      goto again;
  }
  printf("%d %d %d\n", a[3], m(3, 4), w[0] + w[1]);
  long s = 0;
  double lo = 1e9;
  int at = -1;
  const char *str = nullptr;
  (void)str;
  [[weft::parallel, weft::sum(s), weft::minloc(lo, at)]]
  for (int i = 0; i < 20; ++i) {
    float2 f{norm(float(i)), 1};
    s += ::max(i, 3, 5) + max(i, 7) + int(f.a) + op.f(i) + Cfg::mutableOne + cfg.tab[i % 2] +
         Tab<int>::v[i % 2] + rec(i % 5) + abs(-i) + int(sqrt(i));
    fold(lo, at, (i - 7) * (i - 7), i);
  }
  printf("%ld %g %d\n", s, lo, at);
}
