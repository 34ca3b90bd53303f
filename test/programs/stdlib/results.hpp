// Prints what a function computes in a kernel: a line for each input, a number for each result.
#pragma once
#include <weft/weft.hpp>

#include <cstdio>

struct Results {
  int count;
  double values[64];
  template <class... Ts> void add(Ts... more) {
    ((values[count++] = static_cast<double>(more)), ...);
  }
};

// The inputs come from memory, so that no compiler can fold the calls away.
template <class T, int N, class F> void report(const char *label, const T (&inputs)[N], F compute) {
  const weft::Array<T> in(inputs);
  weft::Array<Results> out(N);
  [[weft::parallel]]
  for (int i = 0; i < N; ++i)
    compute(in[i], in[(i + 1) % N], out[i]);
  for (const Results &results : out.host_read()) {
    std::printf("%s", label);
    for (int k = 0; k < results.count; ++k)
      std::printf(" %.12g", results.values[k]);
    std::printf("\n");
  }
}
