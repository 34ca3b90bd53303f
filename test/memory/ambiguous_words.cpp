// A number that a launch could take for a table's pointer keeps its value, or the launch throws.
// RUN: %weftc --backend=pthreads --separate-memory %s -- %cflags | FileCheck %s --check-prefix=TEXT
// RUN: %weftc --backend=pthreads %s -- %cflags | not grep "weft_rt::expose[d]("
// RUN: %build-separate && %t.exe | FileCheck %s
// RUN: env WEFT_MEMORY=copy %t.exe | FileCheck %s
// TEXT-NOT: WEFT_EXPOSE_{{ALL}}
#include <weft/weft.hpp>

#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <sys/mman.h>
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

struct Tagged {
  // TEXT: key(weft_rt::{{exposed}}(weft_rt::{{exposed}}(reinterpret_cast<Key>(cell)) | 1U))
  explicit Tagged(int *cell) : key(reinterpret_cast<Key>(cell) | 1U) {}
  Key key;
};

template <class To, class From> To convert(From from) { return To(from); }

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

/// With its padding, a count is an address in a mapping that the kernel uses. A spare entry leads
/// to a cell whose table would start at that count.
int padded_count(bool has_spare_entry) {
  struct Cell {
    int count;
    Cell **next;
  };
  constexpr Key border = Key{0x2345} << 32U;
  static auto *const far =
      static_cast<Cell *>(mmap(reinterpret_cast<void *>(border), 4096, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  std::vector<Cell> near(1), stale{{0, reinterpret_cast<Cell **>(near.data())}};
  std::vector<Cell *> links{near.data(), far + 8, has_spare_entry ? stale.data() : nullptr};
  std::memcpy(near.data(), &border, sizeof border);
  near[0].count = 32;
  near[0].next = links.data();
  Cell *const *const table = links.data();
  int total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : zero())
    total += table[at]->next[at]->count;
  return total;
}

int main() {
  // CHECK: 3
  show_rows([](Key *key, int *) { *key = 7; });
  // CHECK-COUNT-7: words.cpp:39: cannot tell whether 'rows' has a number or a pointer at 0x
  show_rows([](Key *key, int *cell) { *key = reinterpret_cast<Key>(cell); });
  show_rows([](Key *key, int *cell) {
    const auto first = reinterpret_cast<Key>(cell);
    *key = first + sizeof(int);
  });
  show_rows([](Key *key, int *cell) { *key = Tagged(cell).key; });
  show_rows([](Key *key, int *cell) { *key = convert<Key>(convert<int *>(cell)); });
  show_rows([](Key *key, int *cell) { *key = std::hash<int *>()(cell); });
  show_rows([](Key *key, int *cell) { *key = std::bit_cast<Key>(cell); });
  // TEXT: weft_rt::copy_{{exposed}}(key, static_cast<void *>(&cell), sizeof *key)
  show_rows([](Key *key, int *cell) { std::memcpy(key, static_cast<void *>(&cell), sizeof *key); });
  // CHECK-NEXT: {{^3$}}
  // TEXT: *key = reinterpret_cast<Key>(cell) % {{4;}}
  show_rows([](Key *key, int *cell) { *key = reinterpret_cast<Key>(cell) % 4; });

  // CHECK-NEXT: 3 106 206
  show_later_kernel();
  // CHECK-NEXT: 32
  show([] { return padded_count(false); });
  // CHECK-NEXT: cannot tell whether 'table' has a number or a pointer
  show([] { return padded_count(true); });
}
