// A table on the stack goes on past a pointer that lies one before a mapping, in unmapped memory.
#include <weft/weft.hpp>

#include <cstdio>
#include <sys/mman.h>
#include <unistd.h>

namespace {

constexpr int count = 64;

long places(int *const *table, const int *cells) {
  long total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < count; ++i)
    total += table[i] + 1 - cells;
  return total;
}

} // namespace

int main() {
  const auto page = static_cast<std::size_t>(getpagesize());
  char *const pages = static_cast<char *>(
      mmap(nullptr, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  int *const cells = reinterpret_cast<int *>(pages + 2 * page);
  int *table[count];
  for (int i = 0; i < count; ++i)
    table[i] = cells + (i + 3) % 8;
  std::printf("%ld\n", places(table, cells));

  munmap(pages + page, page);
  for (int *&entry : table)
    --entry;
  std::printf("%ld\n", places(table, cells));
}
