// After its first step a solver makes no transfer, and a plain host read causes no upload.
#include <weft/weft.hpp>

#include <cstdio>
#include <utility>

struct Grid {
  weft::Array<long long> now, next, source;

  long long smoothed(int i) const { return (now[i - 1] + now[i + 1] + source[i]) / 2; }
};

template <class Body> void for_each(int n, Body body) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    body(i);
}

long long step(Grid &grid, int n) {
  [[weft::parallel]]
  for (int i = 1; i < n - 1; ++i)
    grid.next[i] = grid.smoothed(i);
  std::swap(grid.now, grid.next);
  weft::Array<long long> squares(n);
  weft::Array<const long long> now = grid.now;
  for_each(n, [=](int i) { squares[i] = now[i] * now[i]; });
  long long energy = 0;
  [[weft::parallel, weft::sum(energy)]]
  for (int i = 0; i < n; ++i)
    energy += squares[i];
  return energy;
}

int main() {
  using weft::detail::transfer_counts;
  const int n = 5000;
  Grid grid{weft::Array<long long>(n), weft::Array<long long>(n), weft::Array<long long>(n)};
  for (int i = 0; i < n; ++i)
    grid.source[i] = i % 17;
  step(grid, n);

  const auto warm = transfer_counts();
  long long energy = 0;
  for (int round = 0; round < 10; ++round)
    energy = step(grid, n);
  std::printf("energy %lld uploads %zu downloads %zu\n", energy,
              transfer_counts().uploads - warm.uploads,
              transfer_counts().downloads - warm.downloads);

  for (int round = 0; round < 3; ++round) {
    const long long probe = grid.now[100] + grid.source[100];
    std::printf("probe %lld %lld\n", probe, grid.now[200]);
    step(grid, n);
  }
  std::printf("uploads after reads %zu\n", transfer_counts().uploads - warm.uploads);
}
