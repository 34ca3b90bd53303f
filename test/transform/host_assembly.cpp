// The host's assembly compiles in code that nvcc also reads for the device.
// REQUIRES: nvcc
// RUN: %weftc --backend=cuda %s -o %t.cu -- %cflags && FileCheck %s < %t.cu
// RUN: %ptx %t.cu > /dev/null
// RUN: %run-cpu | FileCheck %s --check-prefix=OUT
#include <cstdio>

#define KEEP(word) do { asm volatile("" : "+m"(word) : : "cc"); } while (false)

template <bool OnHost> int plus_one(int word) {
  // CHECK: {{^}}  if constexpr (OnHost) WEFT_HOST_ASSEMBLY(asm volatile("" : "+m"(word) : : "cc"));
  if constexpr (OnHost) asm volatile("" : "+m"(word) : : "cc");
  return word + 1;
}

int main() {
  int words[8] = {};
  // CHECK: {{^}}  asm volatile("" : "+m"(words[0]) : : "cc");
  asm volatile("" : "+m"(words[0]) : : "cc");
  const auto bump = [&](int k) {
    // CHECK: {{^}}    WEFT_HOST_ASSEMBLY(asm volatile("" : "+m"(words[k]) : : "cc"));
    asm volatile("" : "+m"(words[k]) : : "cc");
    words[k] += 2;
  };
  bump(7);
  [[weft::teams, weft::host]] for (int t = 0; t < 2; ++t) {
    [[weft::threads]] for (int i = 0; i < 4; ++i) {
      KEEP(words[4 * t + i]);
      ++words[4 * t + i];
    }
  }
  [[weft::parallel]] for (int i = 0; i < 8; ++i) words[i] = plus_one<false>(words[i]);
  // OUT: 2 5
  std::printf("%d %d\n", words[0], plus_one<true>(words[7]));
}
