// A small `int` and the upper half of an old pointer are no table's entry.
// RUN: %build-separate && %t.exe | FileCheck %s
#include <weft/weft.hpp>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <sys/mman.h>
#include <vector>

/// With its padding, a count is an address in a mapping that the kernel uses. A spare entry leads
/// to a cell whose table would start at that count.
int padded_count(bool has_spare_entry) {
  struct Cell {
    int count;
    Cell **next;
  };
  constexpr std::uintptr_t border = std::uintptr_t{0x2345} << 32U;
  static auto *const far =
      static_cast<Cell *>(mmap(reinterpret_cast<void *>(border), 4096, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  std::vector<Cell> near(1), stale{{0, reinterpret_cast<Cell **>(near.data())}};
  std::vector<Cell *> links{near.data(), far + 8, has_spare_entry ? stale.data() : nullptr};
  std::memcpy(near.data(), &border, sizeof border);
  near[0].count = 32;
  near[0].next = links.data();
  Cell *const *const table = links.data();
  const std::vector<int> order{0};
  int total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : order)
    total += table[at]->next[at]->count;
  return total;
}

int main() {
  // CHECK: 32
  std::printf("%d\n", padded_count(false));
  try {
    padded_count(true);
  } catch (const weft::Error &error) {
    // CHECK-NEXT: padding.cpp:{{[0-9]+}}: cannot tell whether 'table{{.*}}' has a number
    std::puts(error.what());
  }
}
