// A capture is a copy unless the kernel may read it after changing it under another name.
// RUN: %weftc --backend=openmp --explain %s -- %cflags | FileCheck %s
// RUN: %weftc --backend=cuda --explain %s -- %cflags | FileCheck %s --check-prefixes=CHECK,GPU
// RUN: %build-openmp && %t.exe | FileCheck %s --check-prefix=OUT
// RUN: %build-separate && %t.exe | FileCheck %s --check-prefix=OUT
#include <weft/weft.hpp>

#include <cstdio>
#include <vector>

// CHECK-LABEL: "read_after@
// CHECK: captures seen: in memory
// GPU-SAME: ; loaded once unless the kernel writes it
void read_after(std::vector<int> &v, const int &seen) {
  [[weft::parallel]]
  for (int i = 1; i < 8; ++i) {
    v[i] = 10 * i;
    if (i == 7) v[0] = seen;
  }
}

// CHECK-LABEL: "read_before@
// CHECK: captures seen: by value
void read_before(std::vector<int> &v, const int &seen) {
  [[weft::single]] { v[0] = seen + 1; }
}

// CHECK-LABEL: "other_type@
// CHECK: captures seen: by value
void other_type(std::vector<int> &v, const double &seen) {
  [[weft::single]] {
    v[0] = 5;
    v[1] = int(seen);
  }
}

// CHECK-LABEL: "no_address@
// CHECK: captures seen: by value
void no_address(std::vector<int> &v, int seen) {
  [[weft::single]] {
    v[0] = 6;
    v[1] = seen;
  }
}

// A reference may be to an Array's element.
// CHECK-LABEL: "array@
// CHECK: captures seen: in memory
void array(weft::Array<int> a, const int &seen) {
  [[weft::single]] {
    a[0] = 7;
    a[1] = seen;
  }
}

int main() {
  std::vector<int> v(8, 1);
  const auto show = [&](const char *name) { std::printf("%s %d %d\n", name, v[0], v[1]); };
  // OUT: after 70 10
  read_after(v, v[7]);
  show("after");
  // OUT: before 71 10
  read_before(v, v[0]);
  show("before");
  // OUT: other type 5 2
  other_type(v, 2.5);
  show("other type");
  // OUT: no address 6 5
  no_address(v, v[0]);
  show("no address");
  // OUT: array 7 7
  weft::Array<int> a(2);
  array(a, a[0]);
  std::printf("array %d %d\n", a[0], a[1]);
}
