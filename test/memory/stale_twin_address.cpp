// A launch leaves device addresses on the stack. One that a later walk takes for an entry of a
// table leads to one object, and not to the unreadable pages that share its block.
// RUN: %build-separate && %t.exe | FileCheck %s
#include <weft/weft.hpp>

#include <weft/detail/capture/binder.hpp>

#include <cstdio>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>
#include <vector>

void add_one(int *const *table, int count) {
  [[weft::parallel]]
  for (int i = 0; i < count; ++i)
    ++table[i][i];
}

int *twin_of(int *pointer) {
  static constexpr weft::detail::Site site{"twin_of", __FILE__, __LINE__};
  const weft::detail::DeviceBinder binder(site, weft::detail::LaunchOptions{});
  return binder.on_device_at(pointer);
}

int main() {
  const auto page = static_cast<std::size_t>(getpagesize());
  char *const pages =
      static_cast<char *>(mmap(nullptr, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(pages + page, page, PROT_READ | PROT_WRITE);
  std::vector<int *> table{reinterpret_cast<int *>(pages + page), nullptr};
  add_one(table.data(), 1);
  table[1] = twin_of(table[0]);
  int other = 5;
  const int *const mapped = std::exchange(table[0], &other);
  add_one(table.data(), 1);
  // CHECK: 1 6 1
  std::printf("%d %d %d\n", *mapped, other, table[1] != mapped);
}
