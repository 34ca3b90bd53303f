// Long runs of short loops, with one attribute each. Nothing here takes a device pointer.
#include "data.hpp"

#include <utility>

namespace bench {
namespace {

Array<double> noise(int n) {
  const Array<double> values(weft::uninitialized, n);
  randomise(values.host().data(), n, 0, 1);
  return values;
}

Check host_check(Array<double> result, double tolerance) {
  return {[result] { weft::fill(result, 0.0); },
          [result] { return Digest{checksum(result.host_read().data(), result.size())}; },
          tolerance};
}

void try_heat(Trial &trial) {
  constexpr int n = Heat::edge;
  const auto first = noise(n * n);
  Array<double> u(n * n), v(n * n);
  const Call solve = [&] {
    weft::copy(u, first);
    weft::copy(v, first);
    for (int step = 0; step < Heat::steps; ++step) {
      [[weft::parallel, weft::collapse(2)]]
      for (int i = 1; i < n - 1; ++i)
        for (int j = 1; j < n - 1; ++j)
          v[i * n + j] = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] +
                                 u[i * n + j + 1]);
      std::swap(u, v);
    }
  };
  trial.compare(Heat{first.host_read().data(), u.host().data(), v.host().data()}, solve,
                host_check(u, 1e-9));
}

/// The 27-point stencil on a cube, with 27 on the diagonal and -1 beside it.
CsrMatrix cube_matrix(int edge) {
  const int rows = edge * edge * edge;
  const auto low = [](int at) { return at > 0 ? at - 1 : at; };
  const auto high = [edge](int at) { return at + 1 < edge ? at + 1 : at; };
  const auto width = [=](int at) { return high(at) - low(at) + 1; };
  const Array<int> start(rows + 1);
  int entries = 0;
  [[weft::parallel, weft::scan(entries)]]
  for (int row = 0; row < rows; ++row) {
    entries += width(row / edge / edge) * width(row / edge % edge) * width(row % edge);
    start[row + 1] = entries;
  }
  const Array<int> column(entries);
  const Array<double> value(entries);
  [[weft::parallel]]
  for (int row = 0; row < rows; ++row) {
    int next = start[row];
    for (int z = low(row / edge / edge); z <= high(row / edge / edge); ++z)
      for (int y = low(row / edge % edge); y <= high(row / edge % edge); ++y)
        for (int x = low(row % edge); x <= high(row % edge); ++x, ++next) {
          column[next] = (z * edge + y) * edge + x;
          value[next] = column[next] == row ? 27 : -1;
        }
  }
  return {rows, start, column, value};
}

void multiply(const CsrMatrix &a, Array<const double> x, Array<double> y) {
  [[weft::parallel]]
  for (int row = 0; row < a.rows; ++row) {
    double total = 0;
    for (int k = a.start[row]; k < a.start[row + 1]; ++k)
      total += a.value[k] * x[a.column[k]];
    y[row] = total;
  }
}

double dot(Array<const double> x, Array<const double> y) {
  double total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (Index i = 0; i < x.size(); ++i)
    total += x[i] * y[i];
  return total;
}

void add(Array<const double> x, double scale, Array<const double> y, Array<double> sum) {
  [[weft::parallel]]
  for (Index i = 0; i < sum.size(); ++i)
    sum[i] = x[i] + scale * y[i];
}

void iterate(const CsrMatrix &a, Array<double> x, Array<double> r, Array<double> p,
             Array<double> q) {
  double rr = dot(r, r);
  for (int step = 0; step < SparseSolve::steps; ++step) {
    multiply(a, p, q);
    const double alpha = rr / dot(p, q);
    add(x, alpha, p, x);
    add(r, -alpha, q, r);
    const double next = dot(r, r);
    add(r, next / rr, p, p);
    rr = next;
  }
}

void try_solver(Trial &trial, int edge) {
  const CsrMatrix a = cube_matrix(edge);
  const Array<double> b = noise(a.rows), x(a.rows), r(a.rows), p(a.rows), q(a.rows);
  const Call solve = [&] {
    weft::fill(x, 0.0);
    weft::copy(r, b);
    weft::copy(p, b);
    iterate(a, x, r, p, q);
  };
  const Spmv product{a.rows,
                     a.start.host_read().data(),
                     a.column.host_read().data(),
                     a.value.host_read().data(),
                     p.host().data(),
                     q.host().data()};
  const SparseSolve problem{product, b.host_read().data(), x.host().data(), r.host().data(),
                            p.host().data()};
  trial.compare(problem, solve, host_check(x, 1e-6));
}

using enum Workload::Runs;
const Workload all[] = {
    {"plain heat_small", first, try_heat},
    {"plain cg_small", first, [](Trial &trial) { try_solver(trial, 32); }},
    {"plain cg_large", large,
     [](Trial &trial) { try_solver(trial, edge_of(trial.elements() / 64, 3, 32)); }},
};

} // namespace
} // namespace bench
