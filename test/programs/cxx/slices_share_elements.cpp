// Slices made on the host or in kernels address the parent's elements and share its coherence
// state.
#include <cstdio>
#include <weft/weft.hpp>
using Line = weft::Array<int, 1, weft::Strided>;

void report(const char *label, weft::Array<const int, 3, weft::Strided> a) {
  long long check = 0, k = 0;
  for (int x = 0; x < a.extent(0); ++x)
    for (int y = 0; y < a.extent(1); ++y)
      for (int z = 0; z < a.extent(2); ++z)
        check += a(x, y, z) * ++k;
  std::printf("%s %lld\n", label, check);
}

void addRamp(Line line, int gain) {
  [[weft::parallel]]
  for (weft::Index i = 0; i < line.size(); ++i)
    line[i] += gain * int(i + 1);
}

Line orphan() {
  weft::Array<int, 2> parent(8, 5);
  parent(6, 3) = 42;
  return parent.slice(weft::all, 3);
}

int main() {
  weft::Array<int, 3> a(5, 7, 9);
  weft::Array<int, 3, weft::ColumnMajor> b(5, 7, 9);
  addRamp(a.slice(2, weft::all, 4), 10);
  a(2, 3, 5) = 77;
  addRamp(a.slice(weft::Range{1, 4}, 3, 4), 1000);
  addRamp(a.slice(0, 0, weft::Range{4, 4}), 5);
  report("crossing_lines", a);
  auto plane = a.slice(weft::all, 6, weft::Range{2, 8});
  addRamp(plane.slice(weft::Range{1, 5}, 2), 3);
  plane(0, 0) = -9;
  weft::fill(a.slice(4, weft::Range{0, 3}, weft::all), 8);
  report("slice_of_a_slice", a);
  [[weft::parallel, weft::collapse(2)]]
  for (int x = 0; x < 5; ++x)
    for (int z = 0; z < 9; ++z) {
      auto from = a.slice(x, weft::all, z);
      Line to = b.slice(x, weft::all, z);
      for (int y = 0; y < from.extent(0); ++y)
        to[6 - y] = from[y] + y;
    }
  report("sliced_in_the_kernel", b);
  weft::copy(a.slice(1, weft::all, weft::all), b.slice(2, weft::all, weft::all));
  report("copy_across_layouts", a);
  Line survivor = orphan();
  addRamp(survivor, 2);
  std::printf("outlives_its_parent %d %d\n", survivor[6], survivor[7]);
}
