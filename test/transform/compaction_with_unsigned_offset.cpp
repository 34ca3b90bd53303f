// A compaction in place is found though its subscript could wrap.
// RUN: %weftc --backend=cuda %s -- %cflags | grep -v "^ *//" | FileCheck %s
// RUN: %build-separate && %t.exe | FileCheck %s --check-prefix=OUT
#include <weft/weft.hpp>

#include <cstdio>

int main() {
  weft::Array<unsigned> cells(100);
  unsigned kept = 3;
  try {
    // CHECK: weft_rt::require_disjoint(
    [[weft::parallel, weft::scan(kept)]]
    for (weft::Index i = 0; i < 100; ++i)
      if (cells[i] % 4 == 0) cells[kept++ - 3] = cells[i] + 1;
  } catch (const weft::Error &error) {
    // OUT: offset.cpp:13: 'cells' and 'cells' are the same elements
    std::puts(error.what());
  }

  // The element before `out` is read, but never stored.
  const unsigned *const in = &cells[0];
  unsigned *const out = &cells[50];
  kept = 0;
  [[weft::parallel, weft::scan(kept)]]
  for (int i = 0; i < 50; ++i)
    if (in[i] == 0) { ++kept; out[kept - 1] = i; }
  // OUT-NEXT: 50 49
  std::printf("%u %u\n", kept, cells[99]);

  // Nor is it if the increment is larger, or comes last.
  weft::Array<unsigned> wide(150);
  const unsigned *const terms = &wide[0];
  unsigned *const pairs = &wide[50];
  kept = 0;
  [[weft::parallel, weft::scan(kept)]]
  for (int i = 0; i < 50; ++i)
    if (terms[i] == 0) { kept += 2; pairs[kept - 2] = pairs[kept - 1] = i; }
  // OUT-NEXT: 100 49
  std::printf("%u %u\n", kept, wide[149]);

  weft::fill(cells, 0U);
  kept = 1;
  [[weft::parallel, weft::scan(kept)]]
  for (int i = 0; i < 50; ++i)
    if (cells[i + 50] == 0) { cells[kept - 1] = i; ++kept; }
  // OUT-NEXT: 51 49
  std::printf("%u %u\n", kept, cells[49]);
}
