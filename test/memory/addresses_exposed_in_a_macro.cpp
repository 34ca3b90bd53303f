// Where weftc cannot edit the conversion of a pointer, any integer may hold an address.
// RUN: %weftc --backend=pthreads --separate-memory %s -- %cflags | FileCheck %s --check-prefix=TEXT
// RUN: %build-separate && %t.exe | FileCheck %s
// TEXT: WEFT_EXPOSE_{{ALL}}_ADDRESSES
#include <weft/weft.hpp>

#include <cstdint>
#include <cstdio>
#include <vector>

#define KEY_OF(pointer) reinterpret_cast<std::uintptr_t>(pointer)

struct Pool {
  int *table[2];
  std::uintptr_t keys[2];
};

int main() {
  std::vector<int> cells{3, 4};
  const std::vector<int> order{0};
  std::vector<Pool> pool{{{cells.data(), cells.data()}, {KEY_OF(&cells[1]), 7}}};
  const std::vector<std::uintptr_t> wanted{pool[0].keys[0]};
  int *const *const table = pool[0].table;
  const std::uintptr_t *const keys = pool[0].keys;
  int total = 0;
  try {
    // CHECK: macro.cpp:[[#@LINE+1]]: cannot tell whether 'keys' has a number or a pointer
    [[weft::parallel, weft::sum(total)]]
    for (const int at : order)
      total += *table[at] * static_cast<int>(keys[at] == wanted[at]);
    std::printf("%d\n", total);
  } catch (const weft::Error &error) {
    std::puts(error.what());
  }
}
