// On a GPU, a total that leads to a later kernel stays on the device.
// RUN: %weftc --backend=hip --explain %s -- %cflags | FileCheck %s --check-prefix=WHY
// RUN: %weftc --backend=hip %s -- %cflags | grep -v "^ *//" | FileCheck %s
// RUN: %weftc --backend=hip -O0 %s -- %cflags | not grep "deferred.hp[p]"
// RUN: %weftc --backend=openmp %s -- %cflags | not grep "deferred.hp[p]"
// RUN: %build-openmp && %t.exe > %t.out
// RUN: %if simulator %{ %build-lanes32 && %t.exe 2> %t.waits | diff %t.out - %}
// RUN: %if simulator %{ FileCheck %s --check-prefix=WAITS < %t.waits %}
// RUN: %if nvcc %{ %build-cuda %}
// RUN: %if gpu %{ %t.exe 2> %t.waits | diff %t.out - && FileCheck %s --check-prefix=WAITS < %t.waits %}
#include <weft/weft.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>

using weft::Array;

// WHY-LABEL: kernel "dot"
// WHY: keeps s on the device, until the host needs it
// WHY-NEXT: waits: no
// CHECK-LABEL: double dot(
// CHECK-SAME: { const weft_rt::Callee weft_callee; {
// CHECK-NEXT: weft_rt::Deferred<double> s = 0;
// CHECK: weft_rt::deferred_exact(s)
// CHECK: return weft_callee.give(s);
double dot(Array<const double> a, Array<const double> b) {
  double s = 0;
  [[weft::parallel, weft::sum(s), weft::reproducible, weft::name("dot")]]
  for (weft::Index i = 0; i < a.size(); ++i) s += a[i] * b[i];
  return s;
}

// WHY-LABEL: kernel "add"
// WHY-DAG: captures factor: computed on the device
// CHECK-LABEL: void add(
// CHECK-SAME: auto weft_number_factor = weft_callee.argument(1, factor);
// CHECK: weft_rt::formula(factor)
void add(Array<double> to, double factor, Array<const double> from) {
  [[weft::parallel, weft::name("add")]]
  for (weft::Index i = 0; i < to.size(); ++i) to[i] = std::fma(factor, from[i], to[i]);
}

// CHECK-LABEL: void descend(
// CHECK: weft_rt::Deferred<double> rr = weft_rt::result_of([&] { return dot(r, r); }); double unrelated = 2;
// CHECK: const weft_rt::Deferred<double> alpha = rr / weft_rt::result_of([&] { return dot(r, q); });
// CHECK-NEXT: add(r, weft_rt::offer(1, -alpha / unrelated), q);
// CHECK: if (tests && std::sqrt(rr.get()) < 1e-30) break;
void descend(Array<double> r, Array<double> q, bool tests) {
  double rr = dot(r, r), unrelated = 2;
  for (int step = 0; step < 10; ++step) {
    [[weft::parallel]]
    for (weft::Index i = 0; i < q.size(); ++i) q[i] = r[i] * double(1 + i % 5);
    const double alpha = rr / dot(r, q);
    add(r, -alpha / unrelated, q);
    rr = dot(r, r);
    if (tests && std::sqrt(rr) < 1e-30) break;
  }
}

// Each operation rounds as on the host.
// CHECK-LABEL: void rounds(
// CHECK: weft_rt::deferred_reduction(weft_rt::op::Max{}, most)
// CHECK: const auto root = weft_rt::deferred_math::sqrt(most) / 3;
// CHECK: weft_rt::deferred_math::min(
void rounds(Array<const double> x, Array<double> seen) {
  float most = 0;
  [[weft::parallel, weft::max(most)]]
  for (weft::Index i = 0; i < x.size(); ++i) most = std::max(most, float(x[i]));
  const auto root = std::sqrt(most) / 3;
  const double wide = 0.1 / root + 0.3;
  const float narrow = std::min(static_cast<float>(wide / 7), 5.0F);
  [[weft::single]] { seen[0] = root, seen[1] = wide, seen[2] = narrow; }
}

// A long loop gets the values of its formulas from a kernel before it.
// CHECK-LABEL: void in_lambdas(
// CHECK: const auto largest = [&] { const weft_rt::Callee weft_callee; {
void in_lambdas(Array<double> x) {
  const auto largest = [&] {
    double most = 0;
    [[weft::parallel, weft::max(most)]]
    for (weft::Index i = 0; i < x.size(); ++i) most = std::max(most, x[i]);
    return most;
  };
  [&] {
    const double most = largest(), shift = -most, factor = 1 / std::sqrt(std::fabs(most));
    [[weft::parallel]]
    for (weft::Index i = 0; i < x.size(); ++i) x[i] = std::fma(x[i], factor, shift);
  }();
}

// WHY-LABEL: kernel "escapes"
// WHY: total does not stay on the device, because 'scale' has its address taken
// WHY-NEXT: waits: yes
// CHECK-LABEL: void escapes(
// CHECK-NOT: Deferred
// CHECK-LABEL: void count_waits(
void escapes(Array<double> x) {
  double total = 0;
  [[weft::parallel, weft::max(total), weft::name("escapes")]]
  for (weft::Index i = 0; i < x.size(); ++i) total = std::max(total, x[i]);
  double scale = 1 / total;
  double *alias = &scale;
  *alias *= 2;
  [[weft::parallel]]
  for (weft::Index i = 0; i < x.size(); ++i) x[i] *= scale;
}

void count_waits([[maybe_unused]] const char *label) {
#ifdef WEFT_GPU
  static std::size_t before = 0;
  const std::size_t now = weft::detail::gpu::awaited_results();
  std::fprintf(stderr, "%s: %zu\n", label, now - before);
  before = now;
#endif
}

// WAITS: untested: 0
// WAITS-NEXT: tested: 10
// WAITS-NEXT: rounds: 0
// WAITS-NEXT: lambdas: 0
// WAITS-NEXT: escapes: 1
// WAITS-NEXT: plain call: 1
int main() {
  const int n = 3000;
  Array<double> r(n), q(n), seen(3);
  for (int i = 0; i < n; ++i) r[i] = 1 + i % 7;
  descend(r, q, false);
  count_waits("untested");
  descend(r, q, true);
  count_waits("tested");
  rounds(r, seen);
  count_waits("rounds");
  Array<double> many(600000);
  many[5] = 7;
  in_lambdas(many);
  count_waits("lambdas");
  escapes(r);
  count_waits("escapes");
  std::printf("%a %a %a %a %a\n", dot(r, r), many[5], seen[0], seen[1], seen[2]);
  count_waits("plain call");
}
