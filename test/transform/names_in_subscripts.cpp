// The launch computes a subscript only if its text means the same outside the kernel.
// RUN: %weftc --backend=cuda %s -- %cflags | grep -v "^ *//" | FileCheck %s
// RUN: %build-separate && %t.exe | FileCheck %s --check-prefix=OUT
#include <weft/weft.hpp>

#include <array>
#include <cstdio>
#include <vector>

namespace bits {
constexpr int mask = 3;
constexpr int operator""_words(unsigned long long count) { return 4 * count; }
}
struct Traits {
  static constexpr int width = 4;
};
using T = double;

#define SUM [[weft::parallel, weft::sum(total)]]

int main(int argc, char **) {
  std::vector<int> cells(40);
  std::vector<int *> entries;
  for (int &cell : cells) entries.push_back(&(cell = int(entries.size())));
  int *const *table = entries.data();
  const int x = 20 + argc;
  long total = 0;

  // CHECK: weft_rt::entries({{.*}}x / sizeof(T)
  SUM for (int i = 0; i < 2; ++i) total += *table[i + x / sizeof(T)];
  // CHECK-NOT: weft_rt::exactly({{.*}}{{sizeof|mask|width|STEP|tuple_size|_words}}
  SUM for (int i = 0; i < 2; ++i) { using T = char; total += *table[i + x / sizeof(T)]; }
  SUM for (int i = 0; i < 2; ++i) { using W = Traits; total += *table[i + x / W::width]; }
  SUM for (int i = 0; i < 2; ++i) { using namespace bits; total += *table[i + (x >> mask)]; }
  SUM for (int i = 0; i < 2; ++i) { using bits::mask; total += *table[i + (x >> mask)]; }
  SUM for (int i = 0; i < 2; ++i) { namespace b = bits; total += *table[i + (x >> b::mask)]; }
  SUM for (int i = 0; i < 2; ++i) {
    constexpr int n = 7;
    total += *table[i + x / std::tuple_size_v<std::array<int, n>>];
  }
  SUM for (int i = 0; i < 2; ++i) {
#define STEP 5
    total += *table[i + x / STEP];
#undef STEP
  }
  SUM for (int i = 0; i < 2; ++i) { using namespace bits; total += *table[i + x / 1_words]; }
  // OUT: 101
  std::printf("%ld\n", total);
}
