// Vectors, std::arrays, spans and C arrays are copied in afresh and back out, also on partial or
// indirect writes.
#include <array>
#include <cstddef>
#include <cstdio>
#include <span>
#include <vector>
#include <weft/weft.hpp>

long long checksum(std::span<const int> values) {
  long long check = 0;
  [[weft::parallel, weft::sum(check)]]
  for (std::size_t i = 0; i < values.size(); ++i)
    check += values[i] * (long long)(i + 1);
  return check;
}
void bump(int &cell, int by) { cell += by; }

int main() {
  std::vector<int> v(100, 4), empty;
  std::array<int, 64> fixed{};
  int plain[50] = {1, 2, 3}, grid[6][9] = {};
  for (int round = 1; round <= 3; ++round) {
    v.resize(v.size() * 3, round);
    v[1] += 100;
    [[weft::parallel]]
    for (std::size_t i = 0; i < v.size(); ++i)
      if (i % 3 == 1)
        bump(v[i], int(i % 11 + empty.size()));
  }
  std::printf("vector %lld %lld\n", checksum(v), checksum(empty));
  [[weft::parallel]]
  for (int i = 0; i < 50; ++i) {
    int *cell = &plain[i];
    *cell += v[i];
    auto &slot = fixed[i + 7];
    slot = *cell + i;
  }
  std::printf("through_aliases %lld %lld\n", checksum(plain), checksum(fixed));
  [[weft::parallel, weft::collapse(2)]]
  for (int r = 0; r < 6; ++r)
    for (int c = 0; c < 9; ++c)
      grid[r][c] = r * 10 + c;
  std::printf("two_dimensional %lld %lld\n", checksum(grid[1]), checksum(grid[5]));
  [[weft::parallel]]
  for (int &x : v)
    x = x * 2 + 1;
  [[weft::parallel]]
  for (auto &x : fixed)
    x += 3;
  [[weft::parallel]]
  for (auto &&x : plain)
    x -= 1;
  std::span<int> middle = std::span<int>(v).subspan(10, 25);
  [[weft::parallel]]
  for (int &x : middle)
    x = -x;
  std::printf("range_for %lld %lld %lld\n", checksum(v), checksum(fixed), checksum(plain));
}
