// The time steps with a pragma in place of each attribute.
#include "../peer.hpp"

#include <algorithm>
#include <tuple>

namespace bench {
namespace {

void heat(const Heat &p) {
  constexpr int n = Heat::edge;
  double *u = p.u;
  double *v = p.v;
  std::copy_n(p.first, n * n, u);
  std::copy_n(p.first, n * n, v);
  for (int step = 0; step < Heat::steps; ++step, std::swap(u, v)) {
#pragma omp parallel for
    for (int i = 1; i < n - 1; ++i)
      for (int at = (i * n) + 1; at < (i * n) + n - 1; ++at)
        v[at] = 0.25 * (u[at - n] + u[at + n] + u[at - 1] + u[at + 1]);
  }
}

void multiply(const Spmv &a) {
#pragma omp parallel for
  for (int row = 0; row < a.rows; ++row) {
    double total = 0;
    for (int k = a.start[row]; k < a.start[row + 1]; ++k)
      total += a.value[k] * a.x[a.column[k]];
    a.y[row] = total;
  }
}

double dot(int n, const double *x, const double *y) {
  double total = 0;
#pragma omp parallel for reduction(+ : total)
  for (int i = 0; i < n; ++i)
    total += x[i] * y[i];
  return total;
}

void add(int n, const double *x, double scale, const double *y, double *sum) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    sum[i] = x[i] + (scale * y[i]);
}

void solve(const SparseSolve &s) {
  const int n = s.product.rows;
  const double *const q = s.product.y;
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    s.x[i] = 0;
    s.r[i] = s.p[i] = s.b[i];
  }
  double rr = dot(n, s.r, s.r);
  for (int step = 0; step < SparseSolve::steps; ++step) {
    multiply(s.product);
    const double alpha = rr / dot(n, s.p, q);
    add(n, s.x, alpha, s.p, s.x);
    add(n, s.r, -alpha, q, s.r);
    const double next = dot(n, s.r, s.r);
    add(n, s.r, next / rr, s.p, s.p);
    rr = next;
  }
}

[[maybe_unused]] const std::tuple peers{openmp(heat), openmp(solve)};

} // namespace
} // namespace bench
