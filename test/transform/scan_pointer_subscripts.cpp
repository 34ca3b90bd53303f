// Raw pointers whose subscripts are not the counter. Where a term may read what its iteration has
// stored, one CPU thread runs the scan, and a launch on another memory throws.
// RUN: %build-serial && %t.exe > %t.serial && FileCheck %s --check-prefixes=CHECK,RIGHT < %t.serial
// RUN: %build-pthreads && env WEFT_NUM_THREADS=5 WEFT_TEAM_SIZE=3 %t.exe | diff %t.serial -
// RUN: %build-separate && env WEFT_NUM_THREADS=5 %t.exe | FileCheck %s --check-prefixes=CHECK,THROWS
// RUN: %weftc --backend=pthreads %s -- %cflags | grep -v "^ *//" | FileCheck %s --check-prefix=TEXT
#include <weft/weft.hpp>

#include <cstdio>
#include <vector>

const int n = 100000;

long strided(long *to, const long *from, int stride) {
  long run = 0;
  [[weft::parallel, weft::scan(run)]]
  for (int i = 0; i < n; ++i) {
    to[i * stride + 1] = run % 7;
    run += from[i * stride];
  }
  return run;
}

long backwards(long *to, const long *from, int last) {
  long run = 0;
  [[weft::parallel, weft::scan(run)]]
  for (int i = 0; i < n; ++i) {
    to[last - i] = 2;
    run += from[-i];
  }
  return run;
}

long gather(long *to, const long *from, const int *order, int count) {
  long run = 0;
  [[weft::parallel, weft::scan(run)]]
  for (int i = 0; i < count; ++i) {
    to[i] = run % 7;
    run += from[order[i]];
  }
  return run;
}

int mixed(int i) { return i ^ 1; }

long computed(long *to, const long *from) {
  long run = 0;
  [[weft::parallel, weft::scan(run)]]
  for (int i = 0; i < n; ++i) {
    to[mixed(i) + 1] = 3;
    if (i % 3 != 0) run += from[i ^ 1];
  }
  return run;
}

long rows(long *to, const long *from) {
  long total = 0;
  [[weft::teams, weft::sum(total)]]
  for (int row = 0; row < 10; ++row) {
    long run = 0;
    [[weft::threads, weft::scan(run)]]
    for (int k = 0; k < 100; ++k) {
      to[row * 100 + k + 1] = 2;
      run += from[row * 100 + k];
    }
    total += run;
  }
  return total;
}

// TEXT-LABEL: long compact(
// TEXT: if (!weft_rt::lies_within(weft_rt::values_in(weft_site, flags,
long compact(long *to, const long *flags, int count) {
  long kept = 0;
  [[weft::parallel, weft::scan(kept)]]
  for (int i = 0; i < count; ++i) {
    if (flags[i] != 0) to[kept] = 4;
    kept += flags[i];
  }
  return kept;
}

// TEXT-LABEL: long compact_by_test(
// TEXT-NOT: scans_in_order
long compact_by_test(long *to, const long *from) {
  long kept = 0;
  [[weft::parallel, weft::scan(kept)]]
  for (int i = 0; i < n; ++i) {
    if (from[i] > 0) to[kept] = i;
    kept += from[i] > 0;
  }
  return kept;
}

int main() {
  std::vector<long> one(2 * n + 2), two(2 * n + 2);
  std::vector<int> order(n);
  for (int i = 0; i < n; ++i) order[i] = n + i;
  long *const a = one.data(), *const b = two.data();
  const auto attempt = [&](const char *name, auto scan) {
    one.assign(one.size(), 1);
    try {
      std::printf("%s: %ld\n", name, scan());
    } catch (const weft::Error &error) {
      std::printf("%s: %s; left %ld %ld\n", name, error.what(), a[1], a[n]);
    }
  };
  // CHECK: columns: 100000
  attempt("columns", [&] { return strided(a, a, 2); });
  // RIGHT-NEXT: one column: {{[0-9]+$}}
  // THROWS-NEXT: one column: {{.*}}scan_pointer_subscripts.cpp:16: 'to' and 'from' may be the same elements, so the scan's term might read what the loop has stored; {{.*}}; left 1 1
  attempt("one column", [&] { return strided(a, a + 1, 2); });
  // CHECK-NEXT: halves: 100000
  attempt("halves", [&] { return backwards(a, a + 2 * n, n); });
  // RIGHT-NEXT: backwards: 200000
  // THROWS-NEXT: backwards: {{.*}}.cpp:26: 'to' and 'from' may be the same elements, {{.*}}; left 1 1
  attempt("backwards", [&] { return backwards(a, a + n, n); });
  // CHECK-NEXT: gather apart: 100000
  attempt("gather apart", [&] { return gather(b, a, order.data(), n); });
  // CHECK-NEXT: gather halves: 100000
  attempt("gather halves", [&] { return gather(a, a, order.data(), n); });
  // CHECK-NEXT: gather on the stack: 6
  attempt("gather on the stack", [&] {
    long to[3], from[3] = {1, 2, 3};
    const int reversed[3] = {2, 1, 0};
    return gather(to, from, reversed, 3);
  });
  // RIGHT-NEXT: gather: 0
  // THROWS-NEXT: gather: {{.*}}.cpp:36: 'to' and 'from' may be the same elements, {{.*}}; left 1 1
  attempt("gather", [&] { return gather(a + n, a, order.data(), n); });
  // CHECK-NEXT: computed apart: 66666
  attempt("computed apart", [&] { return computed(b, a); });
  // RIGHT-NEXT: computed: 199998
  // THROWS-NEXT: computed: {{.*}}.cpp:48: 'to' and 'from' may be the same elements, {{.*}}; left 1 1
  attempt("computed", [&] { return computed(a, a + 1); });
  // CHECK-NEXT: rows apart: 1000
  attempt("rows apart", [&] { return rows(a + 2000, a); });
  // RIGHT-NEXT: rows: 2000
  // THROWS-NEXT: rows: {{.*}}.cpp:58: 'to' and 'from' may be the same elements, {{.*}}; left 1 1
  attempt("rows", [&] { return rows(a, a + 1); });
  // CHECK-NEXT: compact halves: 100000
  attempt("compact halves", [&] { return compact(a, a + n, n); });
  // RIGHT-NEXT: catching up: 7
  // THROWS-NEXT: catching up: {{.*}}.cpp:75: 'to' and 'flags' may be the same elements
  attempt("catching up", [&] {
    a[2] = 3;
    return compact(a, a + 2, 2);
  });
  // CHECK-NEXT: by test: 100000
  attempt("by test", [&] { return compact_by_test(a, a + n); });
}
