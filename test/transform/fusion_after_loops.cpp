// A small reduction joins the kernel before it, which keeps the schedule of its inner loop.
// RUN: %weftc --backend=hip --explain %s -- %cflags | FileCheck %s --check-prefix=WHY
// RUN: %run-cpu > /dev/null
// RUN: %if simulator %{ %build-lanes32 && env WEFT_PROFILE=1 %t.exe 2> %t.profile | diff %t.out - %}
// RUN: %if simulator %{ FileCheck %s --check-prefix=RAN < %t.profile %}
#include <cstdio>
#include <vector>

using Vector = std::vector<long>;

void multiply(const std::vector<int> &start, const Vector &values, const Vector &x, Vector &y) {
  [[weft::parallel, weft::name("multiply")]]
  for (std::size_t i = 0; i < y.size(); ++i) {
    long sum = 0;
    for (int k = start[i]; k < start[i + 1]; ++k) sum += values[k] * x[k % 100];
    y[i] = sum;
  }
}

long dot(const Vector &a, const Vector &b) {
  long total = 0;
  [[weft::parallel, weft::sum(total), weft::name("dot")]]
  for (std::size_t i = 0; i < a.size(); ++i) total += a[i] * b[i];
  return total;
}

// WHY: teams kernel "multiply + dot"
// WHY: runs if its arrays do not overlap and the ranges are equal and the sizes suit it
// WHY: teams kernel "multiply"
// WHY: parallel kernel "dot"
// RAN-DAG: {{ 1 +[0-9.]+ +[-0-9.]+ +}}reduction multiply + dot
// RAN-DAG: {{ 1 +[0-9.]+ +[-0-9.]+ +}}reduction dot
long energy(const std::vector<int> &start, const Vector &values, const Vector &x, Vector &y) {
  multiply(start, values, x, y);
  return dot(x, y);
}

// WHY: parallel kernel "stores"
// WHY-NEXT: not fused with the kernel before it, because only a small reduction can follow a long loop
// WHY: kernel "second"
// WHY: not fused with the kernel before it, because it holds a long loop
// WHY: parallel kernel "shifted"
// WHY-NEXT: not fused with the kernel before it
long apart(const int *start, const long *values, long *y, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    long sum = 0;
    for (int k = start[i]; k < start[i + 1]; ++k) sum += values[k];
    y[i] = sum;
  }
  [[weft::parallel, weft::name("stores")]]
  for (int i = 0; i < n; ++i) y[i] += 1;
  [[weft::parallel, weft::name("second")]]
  for (int i = 0; i < n; ++i) {
    long sum = y[i];
    for (int k = start[i]; k < start[i + 1]; ++k) sum += 2 * values[k];
    y[i] = sum;
  }
  long total = 0;
  [[weft::parallel, weft::sum(total), weft::name("shifted")]]
  for (int i = 0; i < n; ++i) total += y[i + 1];
  return total;
}

int main() {
  const int n = 500;
  std::vector<int> start = {0};
  for (int i = 0; i < n; ++i) start.push_back(start.back() + i % 40);
  Vector values(start.back()), x(n), y(n);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = long(k % 13) - 5;
  for (int i = 0; i < n; ++i) x[i] = i % 7;
  std::printf("%ld\n", energy(start, values, x, y));
  x.resize(200);
  std::printf("%ld\n", energy(start, values, x, y));
  std::printf("%ld\n", apart(start.data(), values.data(), y.data(), n - 1));
}
