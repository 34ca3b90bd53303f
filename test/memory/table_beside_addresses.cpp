// Integers that are addresses look like the entries of a table beside them.
// RUN: %build-separate && %t.exe | FileCheck %s
#include <weft/weft.hpp>

#include <cstdint>
#include <cstdio>
#include <span>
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

int main() {
  std::vector<int> cells{3, 4};
  const auto key = reinterpret_cast<std::uintptr_t>(cells.data());
  struct {
    std::uintptr_t keys[2];
    long gap;
    int *table[2];
  } frame{{7, 7}, 1, {&cells[0], &cells[1]}};
  // CHECK: 7
  show(+frame.keys, frame.table, 7);
  frame.keys[0] = key + 1;
  frame.keys[1] = key;
  // CHECK-NEXT: addresses.cpp:14: cannot tell the addresses in 'keys' from the pointers of 'table'
  show(+frame.keys, frame.table, key);
  // CHECK-NEXT: 4
  show(std::span(frame.keys), frame.table, key);
}
