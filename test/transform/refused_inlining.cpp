// A function whose copy breaks a rule keeps its calls, and other calls are still inlined.
// RUN: %weftc --backend=openmp --explain %s -- %cflags | FileCheck %s

// CHECK: kernel "shift"
// CHECK-NEXT: not inlined at line [[#@LINE+12]], because a copy was refused: {{.+}}
void shift(double *to, const double *from, int n) {
  [[weft::parallel, weft::name("shift")]]
  for (int i = 0; i < n; ++i) to[i] = from[i + 1];
}

void twice(double *x, int n) {
  [[weft::parallel, weft::name("twice")]]
  for (int i = 0; i < n; ++i) x[i] *= 2;
}

void never_called(double *x, int n) {
  shift(x, x, n);
  shift(x, x, n);
}

// CHECK: kernel "twice + twice"
void four_times(double *x, int n) {
  twice(x, n);
  twice(x, n);
}
