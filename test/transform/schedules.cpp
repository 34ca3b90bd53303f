// What becomes of the plain loops in a kernel, on a GPU and on a CPU.
// RUN: %weftc --backend=hip --explain %s -- %cflags | FileCheck %s --check-prefixes=WHY,GPU
// RUN: %weftc --backend=pthreads --explain %s -- %cflags | FileCheck %s --check-prefixes=WHY,CPU
// RUN: %weftc --backend=hip %s -- %cflags | grep -v "^ *//" | FileCheck %s --check-prefix=DEVICE
// RUN: %weftc --backend=pthreads %s -- %cflags | grep -v "^ *//" | FileCheck %s --check-prefix=HOST
// RUN: %weftc --backend=hip -O0 %s -- %cflags | not grep "^[^/]*weft_done"
// RUN: %run-cpu | FileCheck %s --check-prefix=OUT
#include <weft/weft.hpp>

#include <cmath>
#include <cstdio>

using weft::Array;

// WHY-LABEL: kernel "stencil@
// GPU-NEXT: line [[#@LINE+12]]: the loop over 'j' joins the iteration space
// GPU-NEXT: line [[#@LINE+12]]: the loop over 'k' joins the iteration space
// GPU-NEXT: runs if its arrays do not overlap and the strides keep iterations apart; otherwise the next form does
// GPU: kernel "stencil@{{.*}}", as written
// DEVICE: if (weft_rt::never_meet(weft_bounds_ld, weft_bounds_j,
// DEVICE: .needs_separate_memory = true
// DEVICE: weft_done = weft_rt::launch_parallel
// DEVICE-NEXT: weft_rt::space(weft_axis0, weft_axis1, weft_axis2)
// DEVICE: if (!weft_done) { /* weft::parallel */
void stencil(const int *from, int *to, int n, int ld) {
  [[weft::parallel]] for (int i = 0; i < n; ++i) {
    const int plane = i * n * ld;
    for (int j = 0; j < n; ++j)
      for (int k = 1; k < n; ++k) to[plane + j * ld + k] = from[plane + j * ld + k - 1];
  }
}

// WHY-LABEL: kernel "rows@
// GPU-NEXT: line [[#@LINE+10]]: the loop over 'j' runs on the threads of a team, with maxloc(top, at), sum(weft_element0)
// CPU-NEXT: line [[#@LINE+9]]: the loop over 'j' runs on SIMD lanes, with maxloc(top, at), sum(weft_element0)
// DEVICE: /* weft::teams */
// DEVICE: weft_rt::threads_loop<
// HOST: weft_rt::are_apart(weft_rt::written(weft_rt::extent_of_elements(sums)),
// HOST: auto weft_element0 = sums[i];
// HOST: weft_rt::lanes_loop<
void rows(Array<const int> a, Array<int> sums, Array<int> where, int n) {
  [[weft::parallel]] for (int i = 0; i < n; ++i) {
    int top = -1, at = -1;
    for (int j = 0; j < n; ++j) {
      sums[i] += a[i * n + j];
      if (a[i * n + j] > top) { top = a[i * n + j]; at = j; }
    }
    where[i] = at;
  }
}

// WHY-LABEL: kernel "columns@
// GPU-NEXT: line [[#@LINE+8]]: the loop over 'i' is split among threads, which join their results
// CPU-NEXT: line [[#@LINE+7]]: strips of iterations go through the loop over 'i' together
// DEVICE: .lock_step = weft_rt::LockStep::split
// HOST: .lock_step = weft_rt::LockStep::strip
// HOST: weft_step.resume(s)) do s += a[i * n + j]; while (false); if (weft_step.suspend(s)) return;
void columns(Array<const int> a, Array<int> sums, int n) {
  [[weft::parallel]] for (int j = 0; j < n; ++j) {
    int s = 0;
    for (int i = 0; i < n; ++i) s += a[i * n + j];
    sums[j] = s;
  }
}

// WHY-LABEL: kernel "product@
// WHY-NEXT: line [[#@LINE+5]]: tiles of iterations go through the loop over 'k' together
// WHY-NEXT: line [[#@LINE+5]]: the loop over 'j' joins the iteration space
template <class T> void product(const T *a, const T *b, T *c, int n) {
  [[weft::parallel]] for (int i = 0; i < n; ++i) {
    int j, k;
    for (k = 0; k < n; ++k)
      for (j = 0; j < n; ++j) c[i * n + j] += a[i * n + k] * b[k * n + j];
  }
}

// WHY-LABEL: kernel "through_call@
// GPU-NEXT: line [[#@LINE+9]], in the callee at line [[#@LINE+5]]: the loop over 'k' runs on the threads of a team, with sum(s)
// CPU-NEXT: line [[#@LINE+8]], in the callee at line [[#@LINE+4]]: the loop over 'k' runs on SIMD lanes, with sum(s)
// HOST: static T weft_dot_{{[0-9_]+}}(const T *x, const T *y, int n)
template <class T> static T dot(const T *x, const T *y, int n) {
  T s = 0;
  for (int k = 0; k < n; ++k) s += x[k] * y[k];
  return s;
}
void through_call(const int *a, int *norms, int n) {
  [[weft::parallel]] for (int i = 0; i < n; ++i) norms[i] = dot(a + i * n, a + i * n, n);
}

// WHY-LABEL: kernel "histogram@
// WHY-NEXT: line [[#@LINE+5]]: additions to 'bins' are gathered privately
// HOST: if (weft_rt::is_worth_gathering(bins))
// HOST: .gathers_atomics = true
void histogram(Array<long> bins, int n) {
  [[weft::parallel]] for (int i = 0; i < n; ++i) {
    [[weft::atomic]] ++bins[i % 7];
  }
}

// WHY-LABEL: kernel "must_stay@
// CPU-NEXT: line [[#@LINE+9]]: the loop stays serial, because one iteration may read an element of 'a' that another writes
// GPU-NEXT: line [[#@LINE+8]]: the loop over 'j' keeps its order
// WHY-NEXT: line [[#@LINE+8]]: the loop stays serial, because it may end early
// CPU-NEXT: line [[#@LINE+9]]: the loop stays serial, because it carries 'lost' from one iteration to the next
// WHY: line [[#@LINE+13]]: the loop stays serial, because of 'weft::serial'
// CPU-NEXT: line [[#@LINE+13]]: the loop stays serial, because it carries 'scale' from one iteration to the next
void must_stay(Array<float> a, Array<float> out, int n) {
  [[weft::parallel]] for (int i = 0; i < n; ++i) {
    float sum = 0, lost = 0, scale = 1;
    for (int j = 1; j < n; ++j) a[i * n + j] += a[i * n + j - 1];
    for (int j = 0; j < n; ++j)
      if (a[i * n + j] > 9) break; else sum += a[i * n + j];
    for (int j = 0; j < n; ++j) {
      const float term = a[i * n + j] - lost, next = sum + term;
      lost = (next - sum) - term;
      sum = next;
    }
    [[weft::serial]] for (int j = 0; j < n; ++j) sum += a[i * n + j];
    for (int j = 0; j < n; ++j) scale *= a[i * n + j] > 0 ? 1 : 2;
    out[i] = sum * scale;
  }
}

// WHY-LABEL: kernel "reproducible@
// GPU-NEXT: line [[#@LINE+7]]: the loop over 'j' keeps its order
// CPU-NEXT: line [[#@LINE+6]]: the loop stays serial, because the kernel is reproducible
// HOST: total += std::exp(s);
double reproducible(Array<const float> a, int n) {
  double total = 0;
  [[weft::parallel, weft::sum(total), weft::reproducible]] for (int i = 0; i < n; ++i) {
    double s = 0;
    for (int j = 0; j < n; ++j) s += a[i * n + j] - a[i * n + j];
    total += std::exp(s);
  }
  return total;
}

// HOST: a[i] = weft_rt::vector_math::exp(a[i] - a[i]) + weft_rt::vector_math::log<double>(1);
void ones(Array<float> a) {
  [[weft::parallel]] for (weft::Index i = 0; i < a.size(); ++i) a[i] = std::exp(a[i] - a[i]) + log(1);
}

int main() {
  const int n = 20;
  Array<int> a(n * n * n), b(n * n * n), sums(n), where(n);
  Array<float> f(n * n), out(n);
  Array<long> bins(7);
  for (int k = 0; k < n * n * n; ++k) a[k] = k % 23;
  stencil(a.host().data(), b.host().data(), n, n);
  rows(a, sums, where, n);
  // OUT: 21 199 2
  std::printf("%d %d %d\n", b[22], sums[1], where[1]);
  columns(a, sums, n);
  through_call(a.host().data(), where.host().data(), n);
  product(a.host().data(), a.host().data(), b.host().data(), n);
  histogram(bins, 70000);
  // OUT: 232 2470 2546 10000
  std::printf("%d %d %d %ld\n", sums[1], where[0], b[21], bins[3]);
  ones(f);
  must_stay(f, out, n);
  // OUT: 465 20
  std::printf("%g %g\n", out[2], reproducible(f, n));
}
