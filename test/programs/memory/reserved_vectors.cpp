// Some programs reserve a vector, never resize it, and use its room.
#include <cstdio>
#include <vector>

struct Matrix {
  std::vector<int> columns;
  std::vector<double> values;

  void fill(int count) {
    [[weft::parallel]]
    for (int i = 0; i < count; ++i) {
      columns[i] = count - 1 - i;
      values[i] = i % 7;
    }
  }
};

static double permuted_sum(const Matrix &matrix, int count) {
  double total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < count; ++i)
    total += matrix.values[matrix.columns[i]] * (i % 3);
  return total;
}

int main() {
  for (const int count : {50, 200'000}) {
    Matrix matrix;
    matrix.columns.reserve(count + 1);
    matrix.values.reserve(count + 1);
    matrix.values[count] = 5;
    matrix.fill(count);
    matrix.values[1] += matrix.values[count];
    std::printf("%d %g %g\n", matrix.columns[3], matrix.values[1], permuted_sum(matrix, count));
  }
}
