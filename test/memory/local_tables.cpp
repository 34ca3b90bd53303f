// Local tables of pointers get their extents declared, wherever a statement can follow them.
// RUN: %weftc --backend=cuda %s -- %cflags | grep -v "^ *//" | FileCheck %s \
// RUN:   --check-prefix=CODE --implicit-check-not='{{; WEFT_LOCAL_[TO]}}'
// RUN: %weftc --backend=pthreads %s -- %cflags | grep -v "^ *//" | not grep '; WEFT_LOCAL_[TO][AB]'
// RUN: %build-separate && %t.exe | FileCheck %s
#include <weft/weft.hpp>

#include <array>
#include <cstdio>
#include <thread>
#include <vector>

namespace {

struct Row {
  const int *cells;
};

const int *cells_of(const int *cells) { return cells; }
const int *cells_of(Row row) { return row.cells; }

template <class Entry> void show(const Entry *table, int last, const int *first) {
  const std::vector<int> order{last, 0};
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (const int at : order)
    total += cells_of(table[at]) - first;
  std::printf("%ld\n", total);
}

template <class Table> void show_own(Table table, const int *first) {
  // One instantiation makes this a reference.
  Table own = table;
  show(std::data(own), 1, first);
}

/// It is also evaluated as a constant.
constexpr int maybe_show(const int *first, bool shows) {
  // CODE: WEFT_LOCAL_TABLE(rows);
  const int *rows[] = {first, first};
  if (shows)
    show(rows, 1, first);
  return 1;
}
static_assert(maybe_show(nullptr, false) == 1);

int without_launch(const int *cells) {
  const int *unused[] = {cells};
  return *unused[0];
}

} // namespace

int main(int count, char ** /*arguments*/) {
  const std::vector<int> cells(9);
  const int *const first = cells.data();

  // CODE: plain[] = {first + 1, first + 2}; WEFT_LOCAL_TABLE(plain);
  const int *plain[] = {first + 1, first + 2};
  // CHECK: 3
  show(plain, 1, first);
  // CHECK-NEXT: 3
  std::thread([&] { show(plain, 1, first); }).join();

  // CODE: WEFT_LOCAL_TABLE(wrapped);
  std::array<Row, 2> wrapped{{{first + 3}, {first + 4}}};
  // CHECK-NEXT: 7
  show(wrapped.data(), 1, first);
  // CHECK-NEXT: 7
  show_own<std::array<Row, 2>>(wrapped, first);
  // CHECK-NEXT: 7
  show_own<std::array<Row, 2> &>(wrapped, first);

  // CODE: WEFT_LOCAL_OBJECT(one);
  const Row one{first + 5};
  // CHECK-NEXT: 10
  show(&one, 0, first);

  // CHECK-NEXT: 0
  maybe_show(first, true);

  // No launch follows these in their scope.
  for (int i = 0; i < count; ++i) {
    const int *pair[] = {first, first + i};
    count += *pair[i % 2];
  }

  // A jump cannot pass the declaration of an extent.
  switch (count) {
  case 0:
    const int *skipped[1];
    [[fallthrough]];
  default:
    skipped[0] = first + 6;
    // CHECK-NEXT: 12
    show(skipped, 0, first);
  }
  return without_launch(first);
}
