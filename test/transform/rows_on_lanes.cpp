// On a CPU, reductions along rows that load a common vector go through their loop together.
// RUN: %weftc --backend=openmp --explain %s -- %cflags | FileCheck %s --check-prefix=WHY
// RUN: %weftc --backend=openmp %s -- %cflags | grep -v "^ *//" | FileCheck %s
// RUN: %run-cpu | FileCheck %s --check-prefix=OUT
#include <weft/weft.hpp>

#include <algorithm>
#include <cstdio>
#include <vector>

// WHY: kernel "product"
// WHY-NEXT: several iterations go through the loop over 'j' together, on SIMD lanes
// CHECK: .step_minima = 0b10,
// CHECK-NEXT: .lock_step = weft_rt::LockStep::split_rows
// CHECK: weft_rt::lanes_loop
void product(const int *a, const int *x, long *y, int rows, int n) {
  [[weft::parallel, weft::name("product")]]
  for (int i = 0; i < rows; ++i) {
    long total = y[i];
    int least = 500;
    for (int j = 1; j < n; ++j) {
      total += a[i * n + j] * x[j];
      least = std::min(least, a[i * n + j] - x[j]);
    }
    y[i] = total * 3 + least;
  }
}

// WHY: kernel "nothing_shared"
// WHY-NEXT: the loop over 'j' runs on SIMD lanes
void nothing_shared(const int *a, long *y, int rows, int n) {
  [[weft::parallel, weft::name("nothing_shared")]]
  for (int i = 0; i < rows; ++i) {
    long total = 0;
    for (int j = 0; j < n; ++j) total += a[i * n + j];
    y[i] += total;
  }
}

struct Model {
  int base;
  int offset(int i) const { return base + i; }
  int weight(int i) const { return base / offset(i); }
};

// Each step would repeat the code before the loop, so that must be cheap.
// WHY: kernel "cheap_start"
// WHY-NEXT: several iterations go through
// WHY: kernel "costly_call"
// WHY-NEXT: the loop over 'j' runs on SIMD lanes
// WHY: kernel "costly_loop"
// WHY-NEXT: the loop over 'j' runs on SIMD lanes
void starts(const int *a, const int *x, long *y, int rows, int n, Model model) {
  [[weft::parallel, weft::name("cheap_start")]]
  for (int i = 0; i < rows; ++i) {
    const int shift = model.offset(i);
    long total = 0;
    for (int j = 0; j < n; ++j) total += (a[i * n + j] - shift) * x[j];
    y[i] += total;
  }
  [[weft::parallel, weft::name("costly_call")]]
  for (int i = 0; i < rows; ++i) {
    const int shift = model.weight(i);
    long total = 0;
    for (int j = 0; j < n; ++j) total += (a[i * n + j] - shift) * x[j];
    y[i] += total;
  }
  [[weft::parallel, weft::name("costly_loop")]]
  for (int i = 0; i < rows; ++i) {
    int shift = 0;
    for (int k = 0; k < 4; ++k) shift = shift * 2 + a[i * n + k];
    long total = 0;
    for (int j = 0; j < n; ++j) total += (a[i * n + j] - shift) * x[j];
    y[i] += total;
  }
}

int main() {
  std::vector<int> a(30'000);
  for (std::size_t k = 0; k < a.size(); ++k) a[k] = int(k * 7 % 1001);
  std::vector<long> y(70, 1);
  product(a.data(), a.data() + 9, y.data(), 70, 129);
  product(a.data(), a.data() + 9, y.data(), 19, 1003);
  product(a.data(), a.data() + 9, y.data(), 70, 20);
  nothing_shared(a.data(), y.data(), 70, 200);
  starts(a.data(), a.data() + 9, y.data(), 70, 200, Model{3});
  unsigned long hash = 0;
  for (const long each : y) hash = hash * 31 + each;
  // OUT: {{^[0-9]+$}}
  std::printf("%lu\n", hash);
}
