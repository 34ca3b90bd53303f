// On a GPU, several blocks share the sums of a kernel that has few iterations.
// RUN: %weftc --backend=hip --explain %s -- %cflags | FileCheck %s --check-prefix=WHY
// RUN: %weftc --backend=hip %s -- %cflags | grep -v "^ *//" | FileCheck %s
// RUN: %run-cpu | FileCheck %s --check-prefix=OUT
// RUN: %if simulator %{ %build-lanes64 && env WEFT_PROFILE=1 %t.exe 2> %t.profile | diff %t.out - %}
// RUN: %if simulator %{ FileCheck %s --check-prefix=RAN < %t.profile %}
#include <weft/weft.hpp>

#include <cstdio>
#include <vector>

// WHY: kernel "rows"
// WHY-NEXT: runs on the threads of a team, with sum(total), sum(odd); with few long rows, 'j' is split among blocks
// CHECK: .lock_step = weft_rt::LockStep::split_rows
// CHECK: weft_rt::threads_loop
// RAN-DAG: {{ 2 +[0-9.]+ +[-0-9.]+ +}}loop rows{{( \([^a].*)?$}}
void rows(const int *a, long *sums, int count, int n) {
  [[weft::parallel, weft::name("rows")]]
  for (int i = 0; i < count; ++i) {
    long total = sums[i];
    int odd = 0;
    for (int j = 1; j < n; ++j) {
      total += a[i * n + j];
      odd += a[i * n + j] % 2;
    }
    sums[i] = total * 3 + odd;
  }
}

// WHY: kernel "columns"
// WHY-NEXT: the loop over 'i' is split among threads
// RAN-DAG: {{ 3 +[0-9.]+ +[-0-9.]+ +}}loop columns{{( \([^a].*)?$}}
// No space follows the loop's header.
void columns(const int *a, long *sums, int count, int n) {
  [[weft::parallel, weft::name("columns")]]
  for (int j = 0; j < count; ++j) {
    long total = 7;
    for (int i = n - 1; i >= 0; --i)total += long(a[i * count + j]) * (i % 5);
    sums[j] += total;
  }
}

int main() {
  std::vector<int> a(210'006);
  for (std::size_t k = 0; k < a.size(); ++k) a[k] = int(k * 7 % 1001);
  std::vector<long> sums(40, 1);
  rows(a.data(), sums.data(), 2, 105'003);
  rows(a.data(), sums.data(), 40, 100);
  for (const int count : {1, 3, 37}) columns(a.data(), sums.data(), count, int(a.size()) / count);
  unsigned long hash = 0;
  for (const long sum : sums) hash = hash * 31 + sum;
  // OUT: {{^[0-9]+$}}
  std::printf("%lu\n", hash);
}
