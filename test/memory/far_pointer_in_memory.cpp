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

long sum_of_some(const long *values, const std::vector<long> &index) {
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (std::size_t i = 0; i < index.size(); ++i)
    if (index[i] >= 0) total += values[index[i]];
  return total;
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

  // No subscript can be computed here, but the pointer does not land in the earlier allocation.
  const std::vector<long> earlier(100000, 1), later(100000, 2);
  try {
    std::printf("sum %ld\n", sum_of_some(later.data() - 50000, {50000, -1, 149999}));
  } catch (const weft::Error &error) {
    // CHECK-NEXT: far_pointer_in_memory.cpp:19: cannot tell how much memory 'values'
    std::puts(error.what());
  }
}
