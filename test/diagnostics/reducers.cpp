// RUN: %verify
// RUN: not %weftc --backend=openmp %s -- %cflags -fdiagnostics-parseable-fixits 2>&1 | FileCheck %s
#include <weft/weft.hpp>

#include <algorithm>

// expected-note@* + {{is reduced here}}

struct Tagged {
  int key, tag;
  bool operator<(const Tagged &other) const { return key < other.key; }
  bool operator<=(const Tagged &other) const { return key <= other.key; }
};

void f(weft::Array<double> x, weft::Array<int> out, int n) {
  int count = 0, where = 0;
  double low = 0, total = 0;
  // CHECK: fix-it:{{.*}}:{[[@LINE+1]]:19-[[@LINE+1]]:19}:", weft::sum(count)"
  [[weft::parallel]] // expected-note {{to reduce it, add 'weft::sum(count)'}}
  for (int i = 0; i < n; ++i) count += i; // expected-error {{the kernel writes 'count', which all iterations share}}
  [[weft::parallel, weft::sum(count)]]
  for (int i = 0; i < n; ++i) count *= 2; // expected-error {{does not fit 'weft::sum'; write 'count += e'}}
  [[weft::parallel, weft::sum(count)]]
  for (int i = 0; i < n; ++i) count += x[i]; // expected-error {{a floating-point term}}
  [[weft::parallel, weft::min(low)]]
  for (int i = 0; i < n; ++i) low = std::min(x[i], low); // expected-error {{a NaN makes the result depend on the order}}
  [[weft::parallel, weft::minloc(low, where)]]
  for (int i = 0; i < n; ++i)
    if (x[i] < low) low = x[i]; // expected-error {{must also set 'where'}}
  [[weft::parallel, weft::min(low)]]
  for (int i = 0; i < n; ++i)
    if (x[i] < low) {
      low = x[i];
      out[i] = 1; // expected-error {{'low' holds only a partial result inside the loop; it must not affect 'out'}}
    }
  const double &alias = total;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < n; ++i) total += alias; // expected-error {{reaches the reduced 'total' under another name}}
  [[weft::parallel, weft::prod(total), weft::reproducible]] // expected-error {{scalar 'float' and 'double' sums only}}
  for (int i = 0; i < n; ++i) total *= x[i];
  [[weft::parallel, weft::sum(total), weft::max(total)]] // expected-error {{named by more than one reducer}}
  for (int i = 0; i < n; ++i) {}
  [[weft::teams, weft::sum(total)]]
  for (int t = 0; t < n; ++t) {
    [[weft::threads]] // expected-error {{this loop must name it in the same reducer too}}
    for (int i = 0; i < n; ++i) total += x[i];
  }
  Tagged least{};
  [[weft::parallel, weft::min(least)]]
  for (int i = 0; i < n; ++i) {
    const Tagged next{out[i], i};
    if (next <= least) least = next; // expected-error {{does not fit 'weft::min'}}
  }
}
