// The system joins adjacent mappings, so a kernel that gets all of one may get the runtime's own
// memory with it. The Arrays there must stay what they were.
#include <weft/weft.hpp>

#include <cstdio>
#include <sys/mman.h>
#include <vector>

namespace {

constexpr int row_length = 1 << 19;
constexpr int cell_count = 1 << 21;

void raise(const std::vector<weft::Array<int>> &rows) {
  [[weft::parallel]]
  for (std::size_t r = 0; r < rows.size(); ++r)
    rows[r][r] += 1;
}

} // namespace

int main() {
  std::vector<weft::Array<int>> rows;
  for (int round = 0; round < 3; ++round) {
    rows.emplace_back(row_length);
    raise(rows);
    int *cells = static_cast<int *>(mmap(nullptr, cell_count * sizeof(int), PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    rows.emplace_back(row_length);
    raise(rows);
    [[weft::parallel]]
    for (int i = 0; i < 100; ++i)
      cells[i * i % cell_count] = rows[0][0] + i;
    raise(rows);
    std::printf("%d %d %d\n", cells[81], rows[0][0], rows.back()[rows.size() - 1]);
  }
}
