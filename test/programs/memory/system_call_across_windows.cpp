// Kernels have written only far-apart pieces of a global array when the system gets all of it.
#include <cstdio>
#include <numeric>
#include <unistd.h>

namespace {

constexpr int count = 1 << 21;
constexpr int piece = 1 << 14;
int cells[count];

void fill(int *first, int value) {
  [[weft::parallel]]
  for (int i = 0; i < piece; ++i)
    first[i] = value;
}

} // namespace

int main() {
  std::FILE *const file = std::tmpfile();
  fill(cells + (count / 2), 1);
  fill(cells + count - piece, 2);
  const long written = write(fileno(file), cells, sizeof cells);
  fill(cells + (count / 2), 5);
  fill(cells + count - piece, 7);
  const long got = pread(fileno(file), cells, sizeof cells, 0);
  std::fclose(file);
  std::printf("%ld %ld %d\n", written, got, std::accumulate(cells, cells + count, 0));
}
