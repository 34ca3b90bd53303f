// The solver of cg.cpp, which the benchmark runs too.
#ifndef WEFT_TEST_APPS_CG_HPP
#define WEFT_TEST_APPS_CG_HPP

#include <weft/weft.hpp>

#include <algorithm>
#include <cmath>

namespace solver {
using Vector = weft::Array<double>;
using ConstVector = weft::Array<const double>;

template <class Scalar, class Ordinal = int> struct CsrMatrix {
  Ordinal rows = 0;
  weft::Array<Ordinal> start, column;
  weft::Array<Scalar> value;

  void apply(weft::Array<const Scalar> x, weft::Array<Scalar> y) const {
    [[weft::parallel, weft::name("spmv")]]
    for (Ordinal r = 0; r < rows; ++r) {
      Scalar acc = 0;
      [[weft::lanes, weft::sum(acc)]]
      for (Ordinal k = start[r]; k < start[r + 1]; ++k)
        acc += value[k] * x[column[k]];
      y[r] = acc;
    }
  }
};

struct Box {
  int nx, ny, nz;
  int cells() const { return nx * ny * nz; }
  template <class Visit> void forStencil(int row, Visit visit) const {
    const int i = row % nx, j = row / nx % ny, k = row / (nx * ny);
    for (int c = std::max(k - 1, 0); c <= std::min(k + 1, nz - 1); ++c)
      for (int b = std::max(j - 1, 0); b <= std::min(j + 1, ny - 1); ++b)
        for (int a = std::max(i - 1, 0); a <= std::min(i + 1, nx - 1); ++a)
          visit(a + nx * (b + ny * c));
  }
};

inline double diagonal(int row) { return 26.0 + 0.01 * (row % 7); }

inline CsrMatrix<double> assemble(const Box &box) {
  CsrMatrix<double> a;
  a.rows = box.cells();
  a.start = weft::Array<int>(a.rows + 1);
  int entries = 0;
  [[weft::parallel, weft::scan(entries)]]
  for (int r = 0; r < a.rows; ++r) {
    int length = 0;
    box.forStencil(r, [&](int) { ++length; });
    entries += length;
    a.start[r + 1] = entries;
  }
  a.column = weft::Array<int>(weft::uninitialized, entries);
  a.value = Vector(weft::uninitialized, entries);
  [[weft::parallel]]
  for (int r = 0; r < a.rows; ++r) {
    int k = a.start[r];
    box.forStencil(r, [&](int c) {
      a.column[k] = c;
      a.value[k++] = c == r ? diagonal(r) : -1.0;
    });
  }
  return a;
}

inline Vector source(int rows) {
  Vector b(rows);
  [[weft::parallel]]
  for (int i = 0; i < rows; ++i)
    b[i] = 1.0 + 0.5 * std::sin(0.01 * i);
  return b;
}

enum Slot { Rho, RhoNext, Curvature, Alpha, Beta, SlotCount };

inline double solve(const CsrMatrix<double> &a, ConstVector b, Vector x, int iterations) {
  const int n = a.rows;
  Vector r(n), z(n), p(n), q(n), s(int{SlotCount});
  [[weft::parallel, weft::sum(s[Rho])]]
  for (int i = 0; i < n; ++i) {
    r[i] = b[i];
    p[i] = b[i] / diagonal(i);
    s[Rho] += r[i] * p[i];
  }
  for (int it = 0; it < iterations; ++it) {
    a.apply(p, q);
    [[weft::parallel, weft::sum(s[Curvature])]]
    for (int i = 0; i < n; ++i) s[Curvature] += p[i] * q[i];
    [[weft::single]] {
      s[Alpha] = s[Rho] / s[Curvature];
      s[Curvature] = 0;
    }
    [[weft::parallel, weft::sum(s[RhoNext])]]
    for (int i = 0; i < n; ++i) {
      x[i] += s[Alpha] * p[i];
      r[i] -= s[Alpha] * q[i];
      z[i] = r[i] / diagonal(i);
      s[RhoNext] += r[i] * z[i];
    }
    [[weft::single]] {
      s[Beta] = s[RhoNext] / s[Rho];
      s[Rho] = s[RhoNext];
      s[RhoNext] = 0;
    }
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      p[i] = z[i] + s[Beta] * p[i];
  }
  return std::sqrt(s[Rho]);
}
} // namespace solver

#endif
