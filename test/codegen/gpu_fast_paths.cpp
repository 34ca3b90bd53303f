// Plain loops get 16-byte accesses, read-only loads, shuffles and shared-memory instructions.
// REQUIRES: nvcc
// RUN: split-file %s %t
// RUN: for name in axpy guarded count stencil update scan histogram gather tile referred; do \
// RUN:   %weftc --backend=cuda %t/$name.cpp -o %t/$name.cu -- %cflags && \
// RUN:   %ptx %t/$name.cu > %t/$name.ptx && \
// RUN:   FileCheck %t/$name.cpp --input-file=%t/$name.ptx \
// RUN:     --implicit-check-not='{{div\.|rem\.|ld\.local|st\.local}}' || exit 1; done

//--- axpy.cpp
#include <weft/weft.hpp>
// CHECK: .entry
// CHECK-COUNT-2: ld.global.v4.{{[bu]}}32
// CHECK: st.global.wb.v4.{{[bu]}}32
// CHECK-NOT: .entry
void axpy(weft::Array<float> y, weft::Array<const float> x, float scale) {
  [[weft::parallel]]
  for (weft::Index i = 0; i < y.size(); ++i)
    y[i] += scale * x[i];
}

//--- guarded.cpp
// Error paths make no call, and leave the arrays staged.
#include <weft/weft.hpp>

#include <cstdlib>
#include <iostream>
#include <vector>
// CHECK: .entry
// CHECK-NOT: call
// CHECK: ld.global.v4.{{[bu]}}32
// CHECK-NOT: call
// CHECK: st.global.wb.v4.{{[bu]}}32
// CHECK-NOT: call
void scale(float *y, const float *x, const std::vector<float> &scales, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    if (x[i] == 0) {
      printf("cell %d\n", i);
      std::cerr << "cannot scale " << x[i] << std::endl;
      std::exit(1);
    }
    y[i] = scales.at(0) * x[i];
  }
}

//--- count.cpp
#include <weft/weft.hpp>
// CHECK-COUNT-4: ld.global.v4.{{[bu]}}32
// CHECK-COUNT-5: shfl.sync.down
int count(weft::Array<const unsigned char> x) {
  int above = 0;
  [[weft::parallel, weft::sum(above)]]
  for (weft::Index i = 0; i < x.size(); ++i)
    above += x[i] > 100;
  return above;
}

//--- stencil.cpp
#include <weft/weft.hpp>
// A thread runs four points, with read-only loads.
// CHECK-COUNT-12: ld.global.nc.{{[bu]}}64
void stencil(weft::Array<const double, 3> in, weft::Array<double, 3> out, int n) {
  [[weft::parallel, weft::collapse(3)]]
  for (int i = 1; i < n - 1; ++i)
    for (int j = 0; j < n; ++j)
      for (int k = 0; k < n; ++k)
        out(i, j, k) = in(i - 1, j, k) + in(i, j, k) + in(i + 1, j, k);
}

//--- update.cpp
#include <weft/weft.hpp>
// A thread loads the elements of all four points before it stores one.
// CHECK-COUNT-4: ld.global.{{[bf]}}64
// CHECK: st.global.{{[bf]}}64
// CHECK-NOT: ld.global.{{[bf]}}64
// CHECK-COUNT-3: st.global.{{[bf]}}64
void update(weft::Array<double, 2> u, weft::Array<const float, 2> du, int n) {
  [[weft::parallel, weft::collapse(2)]]
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      u(i, j) += du(i, j);
}

//--- scan.cpp
#include <weft/weft.hpp>
// CHECK-COUNT-8: ld.global.v4.{{[bu]}}32
// CHECK-COUNT-8: st.global.wb.v4.{{[bu]}}32
void scan(weft::Array<const int> in, weft::Array<int> out) {
  int total = 0;
  [[weft::parallel, weft::scan(total)]]
  for (weft::Index i = 0; i < in.size(); ++i) {
    total += in[i];
    out[i + 1] = total;
  }
}

//--- histogram.cpp
#include <weft/weft.hpp>
// CHECK: ld.global.v4.{{[bu]}}32
// CHECK-COUNT-16: {{atom|red}}{{.*}}.shared
void histogram(weft::Array<const unsigned char> x, weft::Array<unsigned> bins) {
  [[weft::parallel, weft::sum(bins)]]
  for (weft::Index i = 0; i < x.size(); ++i)
    ++bins[x[i]];
}

//--- gather.cpp
#include <weft/weft.hpp>
// A later index is asked for early, and a neighbour's members come in one load.
// CHECK: prefetch.global
// CHECK: ld.global.nc.{{[bu]}}32
// CHECK: ld.global.nc.v4.{{[bu]}}32
struct Body {
  float x, y, z, mass;
};
float pull(const Body &b) { return b.x > 0 ? b.y * b.mass : b.z; }
void gather(weft::Array<const Body> bodies, weft::Array<const int, 2, weft::Native> near,
            weft::Array<float> out, int n, int count) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    float total = 0;
    for (int k = 0; k < count; ++k)
      total += pull(bodies[near(i, k)]);
    out[i] = total;
  }
}

//--- tile.cpp
#include <weft/weft.hpp>
// CHECK: ld.global.nc
// CHECK: st.shared
// CHECK: ld.shared.{{[bf]}}32
void transpose(weft::Array<const float, 3> in, weft::Array<float, 3> out) {
  [[weft::teams]]
  for (int t = 0; t < int(in.extent(0)); ++t) {
    float tile[32][33];
    [[weft::threads, weft::collapse(2)]]
    for (int i = 0; i < 32; ++i)
      for (int j = 0; j < 32; ++j)
        tile[i][j] = in(t, i, j);
    [[weft::threads, weft::collapse(2)]]
    for (int i = 0; i < 32; ++i)
      for (int j = 0; j < 32; ++j)
        out(t, i, j) = tile[j][i];
  }
}

//--- referred.cpp
// The stores might change `shape`. If the launch finds that they do not, its members are loaded once.
#include <weft/weft.hpp>
struct Shape {
  int first, second;
  weft::Array<double> unused;
};
// CHECK: .entry
// CHECK: st.global.{{[bu]}}32 [[[ROW:%rd[0-9]+]]+{{[0-9]+72}}]
// CHECK-NOT: ld.global
// CHECK: st.global.{{[bu]}}32 [[[ROW]]+{{[0-9]+76}}]
// CHECK-NOT: ld.global
// CHECK: st.global.{{[bu]}}32 [[[ROW]]+{{[0-9]+80}}]
void referred(weft::Array<int> out, const Shape &shape, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    out[3 * i] = shape.first;
    out[3 * i + 1] = shape.first + shape.second;
    out[3 * i + 2] = shape.first - shape.second;
  }
}
