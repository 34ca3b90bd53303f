// Kernels and callees in a header that is included twice are translated, and may call back into the
// source file.
#include "kernel_in_user_header.hpp"
#include <cstdio>

static int definedAfterMain(int v);

int main() {
  const int n = 811;
  weft::Array<int> a(n), b(n);
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    a[i] = definedAfterMain(grid::wrap(-i * 5, 97));
  grid::smooth(b, a);
  grid::smooth(a, b);
  std::printf("integer %lld\n", grid::Summary<long long>{3}.of(a));
  std::printf("real %.10g\n", grid::Summary<double>{0.25}.of(b));
  std::printf("callee_on_the_host %d\n", grid::wrap(-1, n));
}

int grid::definedInTheSource(int v) { return v % 509; }
static int definedAfterMain(int v) { return v < 2 ? v : v % 2 + 2 * definedAfterMain(v / 3); }
