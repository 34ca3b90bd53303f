// Loops need not run in the order of a flat array's indices to join the iteration space.
// RUN: %weftc --backend=hip --explain %s -- %cflags | FileCheck %s --check-prefix=WHY
// RUN: %weftc --backend=hip %s -- %cflags | FileCheck %s
// RUN: %run-cpu > %t.expected
// RUN: %if simulator %{ %build-lanes64 && env WEFT_PROFILE=1 %t.exe 2> %t.profile | diff %t.expected - %}
// RUN: %if simulator %{ FileCheck %s --check-prefix=RAN < %t.profile %}
#include "../programs/loops/Inputs/numbers.hpp"

// WHY: teams kernel "permute"
// WHY: is transposed in a tile
// CHECK: weft_rt::never_meet(1, weft_bounds_j, 0 - (0), weft_rt::digit(weft_bounds_plane, weft_bounds_k))
// RAN-DAG: {{ 1 .*}}loop{{ +}}permute ({{.*}}index_order.cpp
void permute(int *to, const int *from, int n, int plane) {
  [[weft::parallel, weft::name("permute")]]
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      for (int k = 0; k < n; ++k) to[k * plane + i * n + j] = from[(i * n + j) * n + k];
}

// The rows overlap in the second call.
// WHY: kernel "sweep"
// WHY-NEXT: the loop over 'j' joins the iteration space
// RAN-DAG: {{ 1 .*}}loop{{ +}}sweep{{( \(/.*)?$}}
// RAN-DAG: {{ 1 .*}}loop{{ +}}sweep (as written)
void sweep(unsigned *u, int n, int pitch) {
  [[weft::parallel, weft::name("sweep")]]
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      for (int k = 1; k < n; ++k)
        u[i * n * n + k * pitch + j] += 3 * u[i * n * n + (k - 1) * pitch + j];
}

int main() {
  constexpr int n = 35;
  auto to = numbers<int>(n * n * n, 1);
  permute(to.data(), numbers<int>(n * n * n, 2).data(), n, n * n);
  report("permuted", to);
  auto u = numbers<unsigned>(n * n * n, 3);
  sweep(u.data(), n, n);
  sweep(u.data(), n, n - 1);
  report("swept", u);
}
