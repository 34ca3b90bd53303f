// A number that a launch could take for a table's pointer keeps its value, or the launch throws.
// RUN: %weftc --backend=pthreads --separate-memory %s -- %cflags | FileCheck %s --check-prefix=TEXT
// RUN: %build-separate && %t.exe | FileCheck %s
// RUN: env WEFT_MEMORY=copy %t.exe | FileCheck %s
// TEXT: WEFT_KEEPS_{{ADDRESSES}}_IN_INTEGERS
#include <weft/weft.hpp>

#include <cstdint>
#include <cstdio>
#include <vector>

using Key = std::uintptr_t;

template <class Kernel> void show(Kernel kernel) {
  try {
    std::printf("%d\n", kernel());
  } catch (const weft::Error &error) {
    std::puts(error.what());
  }
}

const std::vector<int> &zero() {
  static const std::vector<int> order{0};
  return order;
}

struct Pool {
  int *table[2];
  Key keys[4096];
};

int matches(int *const *table, Key *const *rows, const Key *wanted) {
  int total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : zero())
    total += *table[at] * static_cast<int>(rows[at][at] == *wanted);
  return total;
}

/// The keys are reached through a second table, and start with one address.
void show_rows(void (*store)(Key *, int *)) {
  static int cells[64][4];
  static int used = 0;
  int *const own = cells[used++];
  own[0] = 3;
  std::vector<Pool> pool(1);
  pool[0].table[0] = pool[0].table[1] = own;
  store(pool[0].keys, own + 1);
  const std::vector<Key> wanted{pool[0].keys[0]};
  const std::vector<Key *> rows{pool[0].keys};
  show([&] { return matches(pool[0].table, rows.data(), wanted.data()); });
}

/// The table is translated in resident memory before another kernel reads the keys.
void show_later_kernel() {
  static int cells[2] = {3, 4};
  std::vector<Pool> pool(1);
  pool[0].table[0] = pool[0].table[1] = cells;
  pool[0].keys[0] = reinterpret_cast<Key>(cells + 1);
  const std::vector<Key> wanted{pool[0].keys[0]};
  const std::vector<Key *> owner{pool[0].keys};
  int *const *const table = pool[0].table;
  Key *const *const rows = owner.data();
  int total = 0;
  for (int step = 0; step < 2; ++step) {
    [[weft::parallel, weft::sum(total)]]
    for (const int at : zero())
      total += *table[at];
    std::printf("%d ", total);
    [[weft::parallel, weft::sum(total)]]
    for (const int at : zero())
      total += 100 * static_cast<int>(rows[at][at] == wanted[at]);
  }
  std::printf("%d\n", total);
}

int main() {
  // CHECK: 3
  show_rows([](Key *key, int *) { *key = 7; });
  // CHECK-NEXT: integers.cpp:34: cannot tell whether 'rows' has a number or a pointer at 0x
  show_rows([](Key *key, int *cell) { *key = reinterpret_cast<Key>(cell); });

  // CHECK-NEXT: 3 106 206
  show_later_kernel();
}
