// Plain loops become SIMD with several accumulators, at -O2 and with no fast-math.
// REQUIRES: x86_64, clang
// RUN: %weftc --backend=pthreads %s -o %t.cpp -- %cflags
// RUN: %cxx -march=x86-64-v3 %{cflags-pthreads} -S %t.cpp -o %t.gcc.s
// RUN: %clangxx -march=x86-64-v3 %{cflags-pthreads} -S %t.cpp -o %t.clang.s
// RUN: %cxx -march=x86-64-v4 %{cflags-pthreads} -S %t.cpp -o - | FileCheck %s --check-prefix=WIDE
// RUN: for check in SUM CONDITIONAL LOCATION COUNT ROWS SLICE STENCIL STREAM ROOT TWO DOWN AHEAD; do \
// RUN:   FileCheck %s --check-prefix=$check < %t.gcc.s && \
// RUN:   FileCheck %s --check-prefix=$check < %t.clang.s || exit 1; done
#include <weft/weft.hpp>

#include <cmath>

// Each kernel has an instruction to itself, so that the order of the functions does not matter.

// SUM-COUNT-4: vaddps {{.*}}({{.*}}), %ymm
// WIDE-COUNT-4: vaddps {{.*}}({{.*}}), %zmm
// AHEAD: prefetcht0 4096(
float sum(weft::Array<const float> x) {
  float total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (weft::Index i = 0; i < x.size(); ++i) total += x[i];
  return total;
}

// CONDITIONAL-COUNT-4: vdivpd {{.*}}%ymm
double conditional(weft::Array<const double> x) {
  double total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (weft::Index i = 0; i < x.size(); ++i)
    if (x[i] > 0) total += 1 / x[i];
  return total;
}

// LOCATION-COUNT-4: {{vminps|vcmpltps}} {{.*}}%ymm
int location(weft::Array<const float> x) {
  float least = 1e30f;
  int where = -1;
  [[weft::parallel, weft::minloc(least, where)]]
  for (int i = 0; i < x.size(); ++i)
    if (x[i] < least) { least = x[i]; where = i; }
  return where;
}

// COUNT: {{vpaddb|vpsubb}} {{.*}}%ymm
int count(weft::Array<const unsigned char> x, unsigned char limit) {
  int above = 0;
  [[weft::parallel, weft::sum(above)]]
  for (weft::Index i = 0; i < x.size(); ++i)
    if (x[i] > limit) ++above;
  return above;
}

// ROWS-COUNT-4: {{vmaxpd|vcmpltpd}} {{.*}}%ymm
void row_maxima(weft::Array<const double, 2> x, weft::Array<double> maxima) {
  [[weft::teams]]
  for (int row = 0; row < x.extent(0); ++row) {
    double most = 0;
    [[weft::threads, weft::max(most)]]
    for (int c = 0; c < x.extent(1); ++c)
      if (x(row, c) > most) most = x(row, c);
    maxima[row] = most;
  }
}

// SLICE: vdivps {{.*}}({{.*}}), %ymm
void invert(weft::Array<float, 1, weft::Strided> x) {
  [[weft::parallel]]
  for (weft::Index i = 0; i < x.size(); ++i) x[i] = 1 / x[i];
}

// STENCIL: vsubpd {{.*}}({{.*}}), %ymm
void difference(weft::Array<const double, 2> in, weft::Array<double, 2> out) {
  [[weft::parallel, weft::collapse(2)]]
  for (int i = 1; i < in.extent(0); ++i)
    for (int j = 1; j < in.extent(1); ++j) out(i, j) = in(i - 1, j) - in(i, j - 1);
}

// STREAM: {{vmovntdq|vmovntps}} %ymm
void negate(weft::Array<const short> in, weft::Array<short> out) {
  [[weft::parallel]]
  for (weft::Index i = 0; i < in.size(); ++i) out[i] = -in[i];
}

// ROOT: vsqrtpd {{.*}}%ymm
double longest(weft::Array<const double> squares) {
  double most = 0;
  [[weft::parallel, weft::max(most)]]
  for (weft::Index i = 0; i < squares.size(); ++i) most = std::fmax(most, std::sqrt(squares[i]));
  return most;
}

// DOWN: vpmullw {{.*}}%ymm
void square(weft::Array<short> x, int n) {
  [[weft::parallel]]
  for (int i = n - 1; i >= 0; --i) x[i] *= x[i];
}

// TWO: vpmulld {{.*}}%ymm
void two_statements(weft::Array<int, 2> a, weft::Array<int, 2> b, weft::Array<int, 2> c) {
  [[weft::parallel, weft::collapse(2)]]
  for (int i = 0; i < a.extent(0); ++i)
    for (int j = 0; j < a.extent(1); ++j) {
      a(i, j) += c(i, j);
      b(i, j) *= c(i, j);
    }
}
