// Iteration counts and counter values above 2^32 are not truncated, in flat and collapsed loops.
#include <cstdio>
#include <weft/weft.hpp>
using u64 = unsigned long long;

// Lets GCC fold the counting loops, which keeps the serial program quick.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__NVCC__)
#pragma GCC optimize("O2")
#endif

u64 countFlat(u64 n) {
  u64 count = 0;
  [[weft::parallel, weft::sum(count)]]
  for (u64 i = 0; i != n; ++i)
    count += 1;
  return count;
}

u64 countCollapsed(unsigned rows) {
  u64 count = 0;
  [[weft::parallel, weft::collapse(4), weft::sum(count)]]
  for (unsigned r = 0; r < rows; ++r)
    for (int a = 0; a < 7; ++a)
      for (int b = 0; b < 5; ++b)
        for (int c = 0; c < 3; ++c)
          count += 1;
  return count;
}

int main() {
  std::printf("flat %llu\n", countFlat((1ull << 32) + 257));
  std::printf("collapsed %llu\n", countCollapsed(41000001));
  u64 check = 0;
  weft::Index last = 0;
  [[weft::parallel, weft::sum(check), weft::max(last)]]
  for (weft::Index i = 5; i < (weft::Index(1) << 39) - 255; i += 10000019) {
    check += u64(i >> 20) * u64(i % 1021);
    if (i > last)
      last = i;
  }
  std::printf("wide_counter %llu %lld\n", check, (long long)last);
}
