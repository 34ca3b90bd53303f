// What the search of a mapping finds is copied, and becomes resident once a kernel names it.
// RUN: %build-separate && %t.exe | FileCheck %s
#include <weft/weft.hpp>

#include <cstdio>
#include <sys/mman.h>
#include <vector>

int main() {
  constexpr int n = 1 << 16;
  std::vector<int> near(n), far(n);
  auto **const table = static_cast<int **>(
      mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  table[0] = near.data();
  table[1] = reinterpret_cast<int *>(-1);
  table[2] = far.data();
  const std::vector<int> rows{0, 2};
  for (int step = 0; step < 2; ++step) {
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      table[rows[i % 2]][i] += 100;
    far[1] += 1000;
  }

  const std::size_t before = weft::detail::transfer_counts().downloads;
  for (int step = 0; step < 10; ++step) {
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      far[i] += 1;
  }
  const std::size_t downloads = weft::detail::transfer_counts().downloads - before;
  // CHECK: 200 10 2210, after 0 downloads
  std::printf("%d %d %d, after %zu downloads\n", near[0], far[0], far[1], downloads);
}
