// An array behind an accessor gets a proxy, if each use of an element is in the body's own text.
// RUN: %weftc --backend=cuda %s -o %t.cu -- %cflags && grep -v "^ *//" %t.cu | FileCheck %s
// RUN: %weftc --backend=openmp --explain %s -- %cflags | FileCheck %s --check-prefix=CPU
// RUN: %run-cpu | FileCheck %s --check-prefix=OUT
// RUN: %if nvcc %{ %ptx %t.cu | FileCheck %s --check-prefix=PTX %}
#include <weft/weft.hpp>

#include <cstdio>
#include <vector>

using weft::Array;

// CHECK: weft_member_cells_(
template <class T> class Field {
public:
  explicit Field(int n) : cells_(n) {}
  T &operator()(int i) const { return cells_[i]; }
  T get(int i) const { return cells_[i]; }
  void set(int i, T value) const { cells_[i] = value; }
  T twice(int i) const { return 2 * cells_[i]; }

private:
  Array<T> cells_;
};
struct Grid {
  Array<int, 2> cells;
};
int &cell(const Grid &grid, int i, int j) { return grid.cells(i, j); }
struct Body {
  int x, y, z, mass;
};

// CHECK-LABEL: void staged(
// CHECK: weft_array_out{{[a-z_]*}}.of(out(i)) = weft_array_in{{[a-z_]*}}.of(in.get(i)) + i;
// CHECK-DAG: staged<weft_rt::Access::write>("out.cells_", out.weft_member_cells_())
// CHECK-DAG: staged<weft_rt::Access::read>("in.cells_", in.weft_member_cells_())
// CPU-LABEL: "staged@
// CPU-DAG: captures out.cells_: unit-stride stores
// CPU-DAG: captures in.cells_: unit-stride loads
// PTX-DAG: ld.global.v4.{{[bu]}}32
// PTX-DAG: st.global.wb.v4.{{[bu]}}32
void staged(Field<int> out, Field<int> in, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) out(i) = in.get(i) + i;
}

// CHECK-LABEL: void indexed(
// CHECK: .of(in(n - 1 - i))
// CHECK-DAG: indexed("in.cells_", in.weft_member_cells_())
// CHECK-DAG: staged<weft_rt::Access::update>("out.cells_",
// PTX-DAG: ld.global.nc.{{[bu]}}32
void indexed(Field<int> out, Field<int> in, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) out(i) += in(n - 1 - i);
}

// CHECK-LABEL: void pointwise(
// CHECK: weft_elements.fetch(0, cell(grid, i, j));
// CHECK: weft_elements.held(0, cell(grid, i, j)) += i * j;
void pointwise(const Grid &grid, int n) {
  [[weft::parallel, weft::collapse(2)]]
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) cell(grid, i, j) += i * j;
}

// CHECK-LABEL: void whole_elements(
// CHECK: ElementCopy<
// CHECK: const Body &other = {{.*}}.of(weft_array_bodies{{.*}}).of(bodies(n - 1 - i));
// CHECK: indexed("bodies.cells_",
// PTX-DAG: ld.global.nc.v4.{{[bu]}}32
void whole_elements(Field<int> out, Field<Body> bodies, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    const Body &other = bodies(n - 1 - i);
    out(i) = other.mass > 0 ? other.x + other.y : other.z;
  }
}

// CHECK-LABEL: void hidden(
// CHECK-NOT: weft_array
void hidden(Field<int> out, Field<int> in, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) out.set(i, in.twice(i));
}

// One use that no proxy can stand for keeps all of them on memory.
void partly_hidden(Field<int> out, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    out(i) += 1;
    out.set(i, out.twice(i));
  }
}

// A container behind an accessor has a proxy only where there is one memory.
// CPU-LABEL: "container@
// CPU: captures items: unit-stride stores
int &item(std::vector<int> &items, int i) { return items[i]; }
void container(std::vector<int> &items, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) item(items, i) = i;
}

// CHECK-LABEL: int main(
int main() {
  const int n = 37;
  const Field<int> a(n), b(n);
  // OUT: staged 5 10
  staged(a, b, n);
  staged(b, a, n);
  std::printf("staged %d %d\n", a(5), b(5));
  // OUT: in place 15
  staged(b, b, n);
  std::printf("in place %d\n", b(5));
  // OUT: indexed 98
  indexed(a, b, n);
  std::printf("indexed %d\n", a(5));
  // OUT: pointwise 15
  const Grid grid{Array<int, 2>(n, n)};
  pointwise(grid, n);
  std::printf("pointwise %d\n", cell(grid, 3, 5));
  // OUT: whole elements 32 -30
  const Field<Body> bodies(n);
  for (int i = 0; i < n; ++i) bodies(i) = {i, 1, -i, i % 2};
  whole_elements(a, bodies, n);
  std::printf("whole elements %d %d\n", a(5), a(6));
  // OUT: hidden 130
  hidden(b, a, n);
  partly_hidden(b, n);
  std::printf("hidden %d\n", b(5));
  // OUT: container 5
  std::vector<int> items(n);
  container(items, n);
  std::printf("container %d\n", items[5]);
}
