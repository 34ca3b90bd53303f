// Solves A x = b by conjugate gradients, for a symmetric positive definite matrix in a Matrix
// Market file. b is made from a known x, so the answer can be checked.
//
// arguments: %S/membrane.mtx
#include "matrix_market.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace {

using Vector = weft::Array<double>;
using ConstVector = weft::Array<const double>;

void multiply(const SparseMatrix &a, ConstVector x, Vector y) {
  [[weft::parallel, weft::name("spmv")]]
  for (int row = 0; row < a.rows; ++row) {
    double total = 0;
    [[weft::lanes, weft::sum(total)]]
    for (int k = a.start[row]; k < a.start[row + 1]; ++k)
      total += a.value[k] * x[a.column[k]];
    y[row] = total;
  }
}

double dot(ConstVector x, ConstVector y) {
  double total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (weft::Index i = 0; i < x.size(); ++i)
    total += x[i] * y[i];
  return total;
}

/// Improves `x` from zero. Returns whether the residual fell below `tolerance` times b's length.
bool solve(const SparseMatrix &a, ConstVector b, Vector x, double tolerance) {
  const int n = a.rows;
  const Vector r = b.clone(), p = b.clone(), q(n);
  double rho = dot(r, r);
  const double goal = tolerance * tolerance * rho;
  for (long iteration = 0; rho > goal && iteration < 10L * n; ++iteration) {
    multiply(a, p, q);
    const double alpha = rho / dot(p, q);
    double next_rho = 0;
    [[weft::parallel, weft::sum(next_rho)]]
    for (int i = 0; i < n; ++i) {
      x[i] += alpha * p[i];
      r[i] -= alpha * q[i];
      next_rho += r[i] * r[i];
    }
    const double beta = next_rho / std::exchange(rho, next_rho);
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      p[i] = r[i] + beta * p[i];
  }
  return rho <= goal;
}

bool solve_and_check(const SparseMatrix &a) {
  const Vector known(a.rows), b(a.rows), x(a.rows);
  [[weft::parallel]]
  for (int i = 0; i < a.rows; ++i)
    known[i] = 1 + std::sin(0.1 * i);
  multiply(a, known, b);
  const bool converged = solve(a, b, x, 1e-12);

  double error = 0;
  [[weft::parallel, weft::max(error)]]
  for (int i = 0; i < a.rows; ++i)
    error = std::max(error, std::abs(x[i] - known[i]));

  std::printf("%d rows, %d entries\n", a.rows, int(a.value.size()));
  std::printf("converged: %s\n", converged ? "yes" : "no");
  std::printf("length of x: %.8g\n", std::sqrt(dot(x, x)));
  std::printf("within 1e-8 of the known x: %s\n", error < 1e-8 ? "yes" : "no");
  return converged;
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 2) {
    std::fprintf(stderr, "usage: %s MATRIX.mtx\n", argv[0]);
    return 2;
  }
  try {
    return solve_and_check(read_matrix_market(argv[1])) ? 0 : 1;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
