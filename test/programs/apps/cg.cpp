// Jacobi-preconditioned conjugate gradients on a 3-D CSR operator, with every scalar kept on the
// device.
#include "cg.hpp"

#include <algorithm>
#include <cstdio>

int main() {
  const solver::Box box{41, 37, 33};
  const auto a = solver::assemble(box);
  const solver::Vector b = solver::source(a.rows), x(a.rows);
  const double residual = solver::solve(a, b, x, 20);
  double total = 0, peak = 0;
  [[weft::parallel, weft::sum(total), weft::max(peak)]]
  for (double v : x) {
    total += v;
    peak = std::max(peak, v);
  }
  std::printf("matrix %d %d\n", a.rows, a.start[a.rows]);
  std::printf("residual %.10g\n", residual);
  std::printf("solution %.10g %.10g %.10g\n", total, peak, x[a.rows / 3]);
}
