// Loops that count down, and nests that cross the layout of their arrays.
#include <cstdio>
#include <vector>
#include <weft/weft.hpp>

using weft::Array;

void count_down(int n) {
  const Array<int> x(n + 1), y(n + 1);
  long long total = 0;
  [[weft::parallel]]
  for (int i = n; i > 0; --i)
    x[i] = i % 7;
  [[weft::parallel, weft::sum(total)]]
  for (auto i = static_cast<unsigned>(n) - 1; i != ~0U; i--) {
    y[i + 1] = x[i] + 1;
    total += i * x[i];
  }
  int most = -1, where = -1;
  [[weft::parallel, weft::maxloc(most, where)]]
  for (int i = n; i >= 0; --i)
    if (y[i] > most) {
      most = y[i];
      where = i;
    }
  std::printf("down %d: %lld %d %d\n", n, total, most, where);
}

void wrap_round() {
  std::vector<int> seen(256);
  [[weft::parallel]]
  for (unsigned char c = 99; c != 120; --c)
    seen[c] += c + 1;
  std::printf("wrapped %d %d %d %d %d\n", seen[0], seen[99], seen[100], seen[120], seen[121]);
}

void transpose(int rows, int columns) {
  const Array<int, 2> a(rows, columns), b(columns, rows);
  const Array<int, 2, weft::ColumnMajor> c(rows, columns);
  [[weft::parallel, weft::collapse(2)]]
  for (int j = columns - 1; j >= 0; --j)
    for (int i = 0; i < rows; ++i)
      a(i, j) += (7 * i + 3 * j) % 101;
  [[weft::parallel, weft::collapse(2)]]
  for (int j = 0; j < columns; ++j)
    for (int i = 0; i < rows; ++i)
      b(j, i) += a(i, j) + 1;
  long long total = 0;
  double exact = 0;
  [[weft::parallel, weft::collapse(2), weft::sum(total), weft::sum(exact), weft::reproducible]]
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < columns; ++j) {
      c(i, j) += a(i, j) + b(j, i);
      total += (i + 2LL * j) * c(i, j);
      exact += 0.5 * c(i, j);
    }
  int most = -1, row = -1, column = -1;
  [[weft::parallel, weft::collapse(2), weft::maxloc(most, row, column)]]
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < columns; ++j)
      if (c(i, j) > most) {
        most = c(i, j);
        row = i;
        column = j;
      }
  std::printf("%d x %d: %lld %.1f %d %d %d\n", rows, columns, total, exact, most, row, column);
}

void batches(int count, int side) {
  const Array<short, 3> in(count, side, side), out(count, side, side);
  [[weft::parallel, weft::collapse(3)]]
  for (int k = 0; k < side; ++k)
    for (int j = 0; j < side; ++j)
      for (int b = 0; b < count; ++b)
        in(b, j, k) = static_cast<short>(b + 2 * j + 5 * k);
  long long total = 0;
  [[weft::parallel, weft::collapse(3), weft::sum(total)]]
  for (int b = 0; b < count; ++b)
    for (int i = 1; i < side; ++i)
      for (int j = 0; j < side; ++j) {
        out(b, i, j) += in(b, j, i);
        total += 1LL * i * out(b, i, j);
      }
  std::printf("batches %lld %d\n", total, out(count - 1, 2, 1));
}

int main() {
  for (const int n : {0, 1, 100003})
    count_down(n);
  wrap_round();
  transpose(1, 700);
  transpose(700, 1);
  transpose(256, 384);
  transpose(1031, 517);
  batches(5, 150);
}
