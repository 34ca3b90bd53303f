// Only a pointer that the kernel gets a copy of can be moved to the allocation that it stands for.
// RUN: %build-separate && %t.exe | FileCheck %s
#include <weft/weft.hpp>

#include <cstdint>
#include <cstdio>
#include <vector>

long *global_cells;
long &cell(long i) { return global_cells[i]; }

void add_one(long first, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) cell(first + i) += 1;
}

int main() {
  std::vector<long> cells(5000), other(5000);
  global_cells = cells.data() - 1;
  add_one(1, 5000);
  global_cells = cells.data();
  add_one(100, 4900);
  // CHECK: near: 1 2
  std::printf("near: %ld %ld\n", cells[0], cells[4999]);

  const long first = (std::intptr_t(cells.data()) - std::intptr_t(&other[10])) / 8;
  global_cells = cells.data() - first;
  try {
    add_one(first, 5000);
  } catch (const weft::Error &error) {
    // CHECK-NEXT: far_pointer_in_memory.cpp:13: 'global_cells' (0x{{.*}}) lies outside the allocation that its subscripts reach
    std::puts(error.what());
  }
  // CHECK-NEXT: left 1 0
  std::printf("left %ld %ld\n", cells[0], other[10]);
}
