// The totals of OpenMP's loops stay on the device too, but no pragma meets a deferred number.
// REQUIRES: simulator
// RUN: %weftc --backend=hip --from-openmp %s -o %t.hip -- %cflags 2> /dev/null
// RUN: grep -v "^ *//" %t.hip | FileCheck %s
// RUN: %simulator --lanes=32 -fopenmp -std=c++20 -O1 %t.hip -o %t.exe %{cflags-lanes32} %{libs-lanes32}
// RUN: %t.exe | FileCheck %s --check-prefix=RAN
#include <omp.h>

#include <cstdio>
#include <vector>

// CHECK-LABEL: void normalise(
// CHECK: weft_rt::Deferred<double> total = 0;
// CHECK: weft_alone = omp_get_max_threads() == 1) { auto &weft_number_total = total.get(); { auto &total = weft_number_total; {
// CHECK: weft_rt::deferred_reduction(weft_rt::op::Sum{}, total)
// CHECK: weft_rt::formula(inverse)
void normalise(double *x, int n) {
  double total = 0;
#pragma omp parallel for reduction(+ : total)
  for (int i = 0; i < n; ++i) total += x[i];
  double inverse = 1 / total;
#pragma omp parallel for default(none) firstprivate(inverse, n) shared(x)
  for (int i = 0; i < n; ++i) x[i] *= inverse;
}

// CHECK-LABEL: void in_tasks(
// CHECK-NOT: Deferred
// CHECK-LABEL: int main(
void in_tasks(double *x, int n) {
  double total = 0;
#pragma omp parallel for reduction(+ : total)
  for (int i = 0; i < n; ++i) total += x[i];
#pragma omp task shared(total)
  total *= 4;
#pragma omp taskwait
#pragma omp parallel for
  for (int i = 0; i < n; ++i) x[i] *= total;
}

// RAN: 0.03125
// RAN-NEXT: 0.03125
int main() {
  std::vector<double> x(128, 2);
  for (const int threads : {2, 1}) {
    omp_set_num_threads(threads);
    normalise(x.data(), 128);
    in_tasks(x.data(), 128);
    std::printf("%g\n", x[5]);
  }
}
