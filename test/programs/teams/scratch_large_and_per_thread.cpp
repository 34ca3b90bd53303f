// Scratch too large for the chip spills correctly, and thread-level scratch is private to each
// iteration.
#include <cstdio>
#include <weft/weft.hpp>

void run(int teams, int rows, int columns) {
  weft::Array<long long> out(teams);
  [[weft::teams(64, 4)]]
  for (int t = 0; t < teams; ++t) {
    const int padded = columns + 1;
    weft::Scratch<int, 2> tile(rows, padded);
    double fixed[9000];
    [[weft::threads, weft::collapse(2)]]
    for (int r = 0; r < rows; ++r)
      for (int c = 0; c < columns; ++c)
        tile(r, c) = (r * 31 + c * 7 + t) % 251;
    [[weft::threads]]
    for (int k = 0; k < 9000; ++k)
      fixed[k] = k % 10 + t;
    long long total = 0;
    [[weft::threads, weft::sum(total)]]
    for (int c = 0; c < columns; ++c) {
      weft::Scratch<int> column(rows);
      int few[4];
      [[weft::lanes]]
      for (int r = 0; r < rows; ++r)
        column[r] = tile(rows - 1 - r, c);
      [[weft::lanes]]
      for (int k = 0; k < 4; ++k)
        few[k] = column[k % rows] + c;
      long long mine = few[3] + few[0] + int(fixed[8999 - c]);
      for (int r = 0; r < rows; ++r)
        mine += column[r] * (r + 1);
      total += mine * (c + 1);
    }
    out[t] = total + tile.extent(1);
  }
  long long check = 0;
  for (int t = 0; t < teams; ++t)
    check += out[t] * (t + 1);
  std::printf("tile_%d_by_%d %lld\n", rows, columns, check);
}

int main() {
  run(100, 3, 5);
  run(9, 96, 127);
  run(5, 400, 700);
  run(2, 1, 1);
}
