// A pointer at the border of two variables may belong to either, whatever the entry before it is.
#include <weft/weft.hpp>

#include <cstdio>
#include <initializer_list>
#include <vector>

namespace {

constexpr int count = 64;

// Their sizes are multiples of their alignment, so no padding parts them.
int *one[count];
int *two[count];
int *three[count];

/// The kernel avoids the two entries at the end, and the launch cannot compute its subscripts.
int sum_before(int **own, int origin) {
  std::vector<int> cells(count, 2);
  std::vector<int> order(count);
  for (int i = 0; i < count; ++i) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    own[i] = i < count - 2 ? &cells[i] : reinterpret_cast<int *>(0x4009000000000000);
    order[i] = i - origin;
  }
  int *const *const table = own + origin;
  const int *const first = cells.data();
  int total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < count - 2; ++i)
    total += static_cast<int>(table[order[i]] - first) + ++*table[order[i]];
  return total + cells.front();
}

} // namespace

int main() {
  for (int **const own : {one, two, three})
    std::printf("last %d, end %d\n", sum_before(own, count - 1), sum_before(own, count));
}
