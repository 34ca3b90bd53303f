// What a kernel could tell from a copy by its address is used in place.
// RUN: %weftc --backend=pthreads %s -- %cflags 2>/dev/null | grep -v "^ *//" | FileCheck %s
// RUN: %build-pthreads && %t.exe | FileCheck %s --check-prefix=OUT
#include <weft/weft.hpp>

#include <cstdio>

const double nodes[] = {-0.5, 0, 0.5};
constexpr const double *middle = nodes + 1;
int index_of(const double *node) { return int(node - nodes); }

int main() {
  int a[4] = {1, 2, 3, 4};
  const int *end = a + 4;
  int distance = 0, found = 0, indices = 0, total = 0;
  // CHECK: weft_rt::in_memory("a", a
  [[weft::parallel, weft::sum(distance)]]
  for (int i = 0; i < 4; ++i) distance += int(end - &a[i]);

  // CHECK: weft_rt::in_memory("nodes", nodes
  [[weft::parallel, weft::sum(found)]]
  for (int i = 0; i < 3; ++i) found += nodes + i == middle;

  // CHECK: weft_rt::in_memory("nodes", nodes
  [[weft::parallel, weft::sum(indices)]]
  for (int i = 0; i < 3; ++i) indices += index_of(&nodes[i]);

  // Addresses within one copy agree.
  // CHECK: weft_rt::value("a", a
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < 2; ++i)
    for (const int *p = a; p != nullptr && p != a + 4; ++p) total += *p;

  // OUT: 10 1 3 20
  std::printf("%d %d %d %d\n", distance, found, indices, total);
}
