// Integers that are addresses look like the entries of a table beside them. They keep their values,
// or the launch throws.
// RUN: %build-separate && %t.exe | FileCheck %s
#include <weft/weft.hpp>

#include <cstdint>
#include <cstdio>
#include <span>
#include <sys/mman.h>
#include <vector>

template <class Keys> void show(Keys keys, int *const *table, std::uintptr_t wanted) {
  const std::vector<int> order{1, 0};
  int total = 0;
  try {
    [[weft::parallel, weft::sum(total)]]
    for (int i = 0; i < 2; ++i)
      total += *table[order[i]] * (keys[order[i]] == wanted);
    std::printf("%d\n", total);
  } catch (const weft::Error &error) {
    std::puts(error.what());
  }
}

void compare(int *const *const *planes, const int *wanted) {
  const std::vector<int> order{0, 0};
  int total = 0;
  try {
    [[weft::parallel, weft::sum(total)]]
    for (int i = 0; i < 2; ++i)
      total += planes[order[i]][2 * order[i] + 2] == wanted;
    std::printf("%d\n", total);
  } catch (const weft::Error &error) {
    std::puts(error.what());
  }
}

int main() {
  std::vector<int> cells{3, 4};
  const auto key = reinterpret_cast<std::uintptr_t>(cells.data());
  struct {
    std::uintptr_t before[2];
    int *table[2];
    std::uintptr_t after[2];
  } frame{{key, key + 1}, {&cells[0], &cells[1]}, {7, key}};
  // The table could have negative subscripts.
  // CHECK: addresses.cpp:16: cannot tell the numbers of 'keys' from the pointers of 'table'
  show(+frame.before, frame.table, key);
  frame.before[1] = 7;
  // CHECK-NEXT: 3
  show(+frame.before, frame.table, key);
  // CHECK-NEXT: 4
  show(+frame.after, frame.table, key);

  // With subscripts from 2, the pointer would lie in the table's last entries.
  frame.after[0] = key;
  // CHECK-NEXT: addresses.cpp:16: cannot tell the numbers of 'keys' from the pointers of 'table'
  show(+frame.after, frame.table, key);
  // CHECK-NEXT: 7
  show(std::span(frame.after), frame.table, key);

  void *const mapping =
      mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  auto **const planes = static_cast<int ***>(mapping);
  int **const rows = planes[0] = static_cast<int **>(mapping) + 8;
  rows[0] = rows[2] = cells.data();
  rows[1] = reinterpret_cast<int *>(1);
  // CHECK-NEXT: addresses.cpp:29: cannot tell where the tables that 'planes' leads to end
  compare(planes, cells.data());
}
