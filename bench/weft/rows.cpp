// Loops over rows, each with an inner loop along its row.
#include "data.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace bench {
namespace {

void row_sums(Array<const float, 2> x, Array<float> sums) {
  [[weft::teams]]
  for (Index row = 0; row < x.extent(0); ++row) {
    float total = 0;
    [[weft::threads, weft::sum(total)]]
    for (Index column = 0; column < x.extent(1); ++column)
      total += x(row, column);
    sums[row] = total;
  }
}

void softmax(Array<const float, 2> x, Array<float, 2> y, int rows, int columns) {
  [[weft::teams]]
  for (int row = 0; row < rows; ++row) {
    weft::Scratch<float> e(columns);
    float peak = -std::numeric_limits<float>::max(), total = 0;
    [[weft::threads, weft::max(peak)]]
    for (int column = 0; column < columns; ++column)
      peak = std::max(peak, x(row, column));
    [[weft::threads, weft::sum(total)]]
    for (int column = 0; column < columns; ++column) {
      e[column] = std::exp(x(row, column) - peak);
      total += e[column];
    }
    [[weft::threads]]
    for (int column = 0; column < columns; ++column)
      y(row, column) = e[column] / total;
  }
}

void multiply(const CsrMatrix &a, Array<const double> x, Array<double> y) {
  [[weft::parallel]]
  for (int row = 0; row < a.rows; ++row) {
    double total = 0;
    [[weft::lanes, weft::sum(total)]]
    for (int k = a.start[row]; k < a.start[row + 1]; ++k)
      total += a.value[k] * x[a.column[k]];
    y[row] = total;
  }
}

void plain_softmax(Array<const float, 2> x, Array<float, 2> y, int rows, int columns) {
  [[weft::parallel]]
  for (int row = 0; row < rows; ++row) {
    float peak = x(row, 0), total = 0;
    for (int column = 1; column < columns; ++column)
      peak = std::fmax(peak, x(row, column));
    for (int column = 0; column < columns; ++column)
      total += std::exp(x(row, column) - peak);
    for (int column = 0; column < columns; ++column)
      y(row, column) = std::exp(x(row, column) - peak) / total;
  }
}

void plain_multiply(const CsrMatrix &a, Array<const double> x, Array<double> y) {
  [[weft::parallel]]
  for (int row = 0; row < a.rows; ++row) {
    double total = 0;
    for (int k = a.start[row]; k < a.start[row + 1]; ++k)
      total += a.value[k] * x[a.column[k]];
    y[row] = total;
  }
}

/// The entries of a row lie at random in a band around the diagonal.
CsrMatrix random_matrix(int rows) {
  constexpr int band = 4096;
  const Array<int> length = random_array<int>(16, 49, rows), start(rows + 1);
  int entries = 0;
  [[weft::parallel, weft::scan(entries)]]
  for (int row = 0; row < rows; ++row) {
    entries += length[row];
    start[row + 1] = entries;
  }
  const Array<int> column = random_array<int>(0, band, entries);
  [[weft::parallel]]
  for (int row = 0; row < rows; ++row)
    for (int k = start[row]; k < start[row + 1]; ++k)
      column[k] = (row + column[k]) % rows;
  return {rows, start, column, random_array<double>(-1, 1, entries)};
}

constexpr int row_length = 1024;

void try_row_sums(Trial &trial) {
  const int rows = int(trial.elements() / row_length);
  const auto x = random_array<float>(-1, 1, rows, row_length);
  const Array<float> sums(rows);
  trial.compare(
      RowSums{rows, row_length, x.device_read(), sums.device()}, [&] { row_sums(x, sums); },
      array_check(sums, 1e-3));
}

template <auto Solve> void try_softmax(Trial &trial) {
  const int rows = int(trial.elements() / row_length);
  const Array<float, 2> x = random_array<float>(-4, 4, rows, row_length), y(rows, row_length);
  trial.compare(
      Softmax{rows, row_length, x.device_read(), y.device()},
      [&] { Solve(x, y, rows, row_length); }, array_check(y, 1e-3));
}

template <auto Solve> void try_spmv(Trial &trial) {
  const CsrMatrix a = random_matrix(int(trial.elements() / 64));
  const Array<double> x = random_array<double>(-1, 1, a.rows), y(a.rows);
  trial.compare(product_of(a, x, y), [&] { Solve(a, x, y); }, array_check(y, 1e-9));
}

using enum Workload::Runs;
const Workload all[] = {
    {"row sums", streaming, try_row_sums},
    {"spmv", gpu_only, try_spmv<multiply>},
    {"softmax", gpu_only, try_softmax<softmax>},
    {"plain spmv", large, try_spmv<plain_multiply>},
    {"plain softmax", large, try_softmax<plain_softmax>},
};

} // namespace
} // namespace bench
