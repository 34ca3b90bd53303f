// -O0 turns each optional transformation off, and changes no result.
// RUN: %weftc --backend=cuda %s -o %t.cu -- %cflags -O0 && grep -v "^ *//" %t.cu | FileCheck %s
// RUN: %weftc --backend=cuda -O0 %s -o %t.cu -- %cflags
// RUN: grep -v "^ *//" %t.cu | FileCheck %s --check-prefix=PLAIN \
// RUN:   --implicit-check-not='{{staged<|indexed\(|weft_elements|\.of\(|upwards\(|RegisterRows|start_only|adjacent = true|simd = true}}'
// RUN: %weftc --backend=openmp -O0 --explain %s -- %cflags | FileCheck %s --check-prefix=WHY \
// RUN:   --implicit-check-not='{{SIMD: yes|unit-stride|upwards|adjacent|across}}'
// RUN: %weftc --backend=openmp -O0 %s -o %t.cpp -- %cflags
// RUN: %cxx %t.cpp -o %t.exe %{cflags-openmp} %{libs-openmp} && %t.exe | FileCheck %s --check-prefix=OUT

// The rules are the same.
// RUN: not %weftc --backend=openmp -O0 %s -- %cflags -DRACE 2>&1 | FileCheck %s --check-prefix=RACE
#include <weft/weft.hpp>

#include <cstdio>

struct Field {
  weft::Array<int> cells;
  int &at(int i) const { return cells[i]; }
};

int main() {
  const int n = 33;
  weft::Array<int> a(n), b(n);
  weft::Array<int, 2> m(n, n);
  const Field field{weft::Array<int>(n)};

  // CHECK: upwards(
  // CHECK: staged<weft_rt::Access::write>("a", a)
  // PLAIN: value("a", a,
  // WHY: captures a: by value; not staged because of -O0
  // WHY: SIMD: no, because of -O0
  [[weft::parallel]]
  for (int i = n - 1; i >= 0; --i) a[i] = i;

  // CHECK: .of(field.at(i))
  // CHECK: indexed("a", a)
  // PLAIN: {{ }}field.at(i) = a[n - 1 - i];
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) field.at(i) = a[n - 1 - i];

  // CHECK: adjacent = true
  [[weft::parallel, weft::collapse(2)]]
  for (int j = 0; j < n; ++j)
    for (int i = 0; i < n; ++i) m(i, j) = field.at(j);

  // CHECK: weft_elements.held(0, m(i, j)) *= i;
  [[weft::parallel, weft::collapse(2)]]
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) m(i, j) *= i;

  // CHECK: start_only(run)
  int run = 0;
  [[weft::parallel, weft::scan(run)]]
  for (int i = 0; i < n; ++i) {
    run += a[i];
    b[i] = run;
  }

  // CHECK: RegisterRows
  // WHY: threads loop: SIMD: no, because of -O0
  [[weft::teams]]
  for (int t = 0; t < n; ++t) {
    int held[n];
    [[weft::threads]]
    for (int k = 0; k < n; ++k) held[k] = m(t, k);
    [[weft::threads]]
    for (int k = 0; k < n; ++k) m(t, k) = held[k] + b[k];
  }
  // OUT: 5 27 15 96
  std::printf("%d %d %d %d\n", a[5], field.at(5), b[5], m(3, 5));

#ifdef RACE
  // RACE: :[[@LINE+2]]:{{.*}} error: iterations race on 'a'
  [[weft::parallel]]
  for (int i = 1; i < n; ++i) a[i] = a[i - 1];
#endif
}
