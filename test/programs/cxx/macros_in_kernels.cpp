// Macros keep their standard meaning in kernels: pasting, variadics, redefinition, __LINE__ and
// inactive branches.
#include <cstdio>
#include <weft/weft.hpp>

#define GAIN 2
#define GAIN_HIGH 50
#define PASTE_GAIN(level) GAIN##level
#define SUM_OF(...) sumOf(__VA_ARGS__)
#define CHECKED(...)                                                                               \
  do {                                                                                             \
    __VA_ARGS__;                                                                                   \
    ++launches;                                                                                    \
  } while (0)
#define AT(i) values[(i)]
#define COUNT n
#define ACCUMULATE(into, term) into += (term)

template <class... T> int sumOf(T... v) { return (0 + ... + v); }

template <class T, int Offset> void shift(weft::Array<T> values, int n) {
  [[weft::parallel]]
  for (int i = 0; i < COUNT; ++i)
    AT(i) += Offset;
}

int main() {
  int n = 640, launches = 0, hidden = 9;
  weft::Array<int> values(n);
#define STAGE (hidden + 1)
  [[weft::parallel]]
  for (int i = 0; i < COUNT; ++i)
    AT(i) = SUM_OF(i % 7, PASTE_GAIN(_HIGH), GAIN) * STAGE;
#undef STAGE
#define STAGE 1000
  [[weft::parallel]]
  for (int i = 0; i < COUNT; ++i) {
#if GAIN > 1
    AT(i) += STAGE + __LINE__;
#else
    AT(i) = not_declared_anywhere;
#endif
  }
#undef STAGE
#ifdef NEVER_DEFINED_BY_ANYONE
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    AT(i) = -1;
    break;
  }
#else
  CHECKED(shift<int, 3>(values, n));
#endif
  long long check = 0;
  [[weft::parallel, weft::sum(check)]]
  for (int i = 0; i < COUNT; ++i)
    ACCUMULATE(check, 1ll * AT(i) * (i + 1));
  std::printf("checksum %lld %d\nline_after_kernels %d\n", check, launches, __LINE__);
}
