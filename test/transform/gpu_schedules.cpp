// The forms that a GPU takes for the nests of a test program, and that each of them then runs.
// RUN: %weftc --backend=hip --explain %s -- %cflags | FileCheck %s --check-prefix=WHY
// RUN: %weftc --backend=hip %s -- %cflags | grep -v "^ *//" | FileCheck %s
// RUN: %if simulator %{ %build-lanes64 && env WEFT_PROFILE=1 %t.exe 2> %t.profile | diff %S/../programs/loops/plain_nests_at_gpu_sizes.expected - %}
// RUN: %if simulator %{ FileCheck %s --check-prefix=RAN < %t.profile %}
#include "../programs/loops/plain_nests_at_gpu_sizes.cpp"

// WHY: kernel "distances
// WHY: tiles of iterations go through the loop over 'k' together
// WHY: fetches a, b ahead, into shared memory
// CHECK: weft_elements.fetch(1, b[(j * depth) + k]);
// CHECK: std::abs(weft_elements.held(0, a[(i * depth) + k]) - weft_elements.held(1, b[(j * depth) + k]))
// CHECK: Held{.shared_along = 0b10, .along_steps = true}, weft_rt::Held{.shared_along = 0b1, .along_steps = true}

// WHY: kernel "extremes
// WHY-NEXT: the loop over 'i' is split among threads
// CHECK: .step_minima = 0b10,
// CHECK: .step_maxima = 0b1,
// RAN-DAG: {{ 3 +[0-9.]+ +[-0-9.]+ +}}loop{{ +}}extremes@{{[^ ]*$}}

// CHECK: .step_shares_loads = true
// RAN-DAG: {{ 3 +[0-9.]+ +[-0-9.]+ +}}loop{{ +}}filter@{{[^ ]*$}}

// WHY: kernel "records
// WHY-NEXT: the loop over 'k' joins the iteration space
// RAN-DAG: loop{{ +}}records@{{[^ ]*$}}
// RAN-DAG: {{ 1 +[0-9.]+ +[-0-9.]+ +}}loop{{ +}}records@{{.*}} (as written)

// Only a pointer on the left of its subscript can become a span, or this would not compile.
void reversed(const int *keys, int *bins, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    [[weft::atomic]] keys[i][bins] += 1;
  }
}

// A pointer into the middle of an allocation may have negative subscripts.
// WHY: additions to 'bins' are gathered privately
// CHECK: weft_rt::allocation_at(bins)
// RAN-DAG: {{ 1 +[0-9.]+ +[-0-9.]+ +}}reduction{{ +}}count@
// RAN-DAG: {{ 1 +[0-9.]+ +[-0-9.]+ +}}loop{{ +}}count@{{.*}} (as written)

// Only light passes over a row ask for a team that keeps it in cache.
// CHECK-LABEL: void centre(
// CHECK: .rereads_rows = true
void centre(float *x, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    float total = 0;
    for (int j = 0; j < n; ++j) total += x[i * n + j];
    for (int j = 0; j < n; ++j) x[i * n + j] -= total / n;
  }
}
