// libstdc++'s debug vectors work in kernels, also when the file itself turns them on.
// backends: serial openmp pthreads separate cuda
#define _GLIBCXX_DEBUG // NOLINT(readability-identifier-naming)
#include <weft/weft.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <deque>
#include <map>
#include <vector>

namespace {

struct Mesh {
  std::vector<std::vector<int>> neighbours;
  std::vector<double> heat;

  [[nodiscard]] double around(int cell) const {
    const std::vector<int> &list = neighbours[cell];
    double total = 0;
    for (std::size_t k = 0; k < list.size(); ++k)
      total += heat[list[k]];
    return total + heat.at(list.front()) - heat[list.back()];
  }
};

struct FromOne : std::vector<double> {
  using vector::vector;
  double operator[](std::size_t i) const { return *(data() + i - 1); }
  [[nodiscard]] double at(std::size_t i) const { return (*this)[i] + 1; }
};

template <class Cells> double second(const Cells &cells) {
  double total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < 2; ++i)
    total += cells[2] + cells.at(1);
  return total;
}

template <class Cells> void twice(Cells &cells) {
  [[weft::parallel]]
  for (std::size_t i = 0; i < cells.size(); ++i)
    cells[i] *= 2;
}

} // namespace

int main() {
  constexpr int n = 5000;
  Mesh mesh;
  for (int i = 0; i < n; ++i) {
    mesh.neighbours.push_back({(i + 1) % n, (i + 7) % n});
    mesh.heat.push_back(i % 11);
  }
  std::vector<double> next(n);
  const auto first = next.begin();
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    next[i] = mesh.around(i);
  std::array<int, 2> pair{1, 2};
  twice(next);
  twice(pair);

  double total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < n; ++i)
    total += next[i];
  std::printf("%g %g %d\n", total, *first, pair[1]);

  std::printf("%g %g\n", second(std::vector<double>{1, 4, 9}), second(FromOne{1, 4, 9}));

  std::sort(next.begin(), next.end());
  std::deque<double> least(2);
  std::copy_n(next.begin(), 2, least.begin());
  const std::map<int, double> ends{{0, least[1]}, {1, next.back()}};
  std::printf("%g %g %zu\n", ends.at(0), ends.at(1), sizeof next / sizeof(void *));
}
