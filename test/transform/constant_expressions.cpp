// A variable whose type alone makes an expression constant may become a capture, or be shared.
// RUN: %weftc --backend=cuda %s -- %cflags | grep -v "^ *//" | FileCheck %s
// RUN: %build-separate && %t.exe | FileCheck %s --check-prefix=OUT
// RUN: %if nvcc %{ %weftc --backend=cuda %s -o %t.cu -- %cflags && %ptx %t.cu > /dev/null %}
#include <weft/weft.hpp>

#include <array>
#include <cstdio>
#include <iterator>
#include <vector>

struct Mesh {
  static constexpr int dimensions = 3;
  weft::Array<int> cells{4};
};

int power_sum(auto order) {
  int total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < 4; ++i) {
    // CHECK: int powers[weft_rt::blank<weft_declared_order>() + 1] = {1};
    // CHECK: for (int k = 0; k < order; ++k)
    // CHECK: if constexpr (weft_rt::blank<weft_declared_order>() > 1)
    int powers[order + 1] = {1};
    for (int k = 0; k < order; ++k) powers[k + 1] = powers[k] * i;
    if constexpr (order > 1) total += powers[2];
    total += powers[1];
  }
  return total;
}

template <class T, int N> constexpr int countof(T (&)[N]) { return N; }
constexpr bool is_writable(Mesh &) { return true; }
constexpr bool is_writable(const Mesh &) { return false; }
template <int N> constexpr int by_value(std::integral_constant<int, N> tag) { return tag; }
struct Quad {
  int at[4];
  Quad() { at[0] = 1; }
  constexpr int size() const { return 4; }
};

// The stand-in is an lvalue with the variable's qualifiers, and no constructor runs for it.
void stand_ins() {
  const Mesh fixed;
  Mesh open;
  std::integral_constant<int, 7> seven;
  weft::Array<int> out(5);
  const auto in_copy = [open] { constexpr bool writable = is_writable(open); return writable; };
  [[weft::teams]]
  for (int t = 0; t < 1; ++t) {
    int own[10];
    Quad quad;
    // CHECK: countof(weft_rt::blank<decltype(own)>())
    constexpr int length = countof(own);
    constexpr int corners = quad.size();
    [[weft::threads]]
    for (int k = 0; k < corners; ++k) own[k] = quad.at[k] = length + k;
    out[0] = own[3] + quad.at[0];
    if constexpr (is_writable(fixed)) out[1] = 1; else out[1] = 2;
    if constexpr (is_writable(open)) out[2] = 1; else out[2] = 2;
    constexpr int passed = by_value(seven);
    out[3] = passed;
    out[4] = in_copy();
  }
  // OUT: stand-ins 23 2 1 7 0
  std::printf("stand-ins %d %d %d %d %d\n", out[0], out[1], out[2], out[3], out[4]);
}

int main() {
  stand_ins();
  // OUT: tags 6 20
  std::printf("tags %d %d\n", power_sum(std::integral_constant<int, 1>()),
              power_sum(std::integral_constant<int, 2>()));

  int weights[3] = {5, 6, 7};
  Mesh mesh;
  [[weft::teams]]
  for (int t = 0; t < 4; ++t) {
    // CHECK: const int count = std::size(weft_rt::blank<weft_declared_weights>());
    // CHECK: std::array<int, std::remove_cvref_t<weft_declared_mesh>::dimensions> copy
    // CHECK: static_assert(weft_rt::blank<decltype(row)>().size() == 3);
    const int count = std::size(weights);
    std::array<int, count> row;
    [[weft::threads]]
    for (int k = 0; k < count; ++k) row[k] = weights[k] * t;
    std::array<int, mesh.dimensions> copy = row;
    static_assert(row.size() == 3);
    mesh.cells[t] = copy[2];
  }
  // OUT: sizes 21
  std::printf("sizes %d\n", mesh.cells[3]);
}
