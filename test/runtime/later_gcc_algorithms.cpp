// In libstdc++ 13 and 14, `std::copy` of one element calls a host function, which nvcc would drop.
// The device copies element by element instead.
//
// REQUIRES: later-gcc, nvcc
// RUN: %weftc --backend=cuda --compiler=%root/build/tools/gcc/bin/g++ %s -o %t.cu -- %cflags
// RUN: %nvcc -ccbin %root/build/tools/gcc/bin/g++ -arch=sm_90 -ptx %t.cu -o %t.ptx %{cflags-cuda}
// RUN: FileCheck %s < %t.ptx
// CHECK: st.global.f64
#include <algorithm>

void copy_rows(const double *from, double *to, int rows) {
  [[weft::parallel]]
  for (long i = 0; i < rows; ++i)
    std::copy(from + 8 * i, from + 8 * i + 1, to + 8 * i);
}

void sort_rows(int *cells, int rows) {
  [[weft::parallel]]
  for (long i = 0; i < rows; ++i)
    std::sort(cells + 8 * i, cells + 8 * i + 8);
}
