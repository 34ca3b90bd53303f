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
    // CHECK: int powers[weft_rt::Blank<weft_declared_order>().value + 1] = {1};
    // CHECK: for (int k = 0; k < order; ++k)
    // CHECK: if constexpr (weft_rt::Blank<weft_declared_order>().value > 1)
    int powers[order + 1] = {1};
    for (int k = 0; k < order; ++k) powers[k + 1] = powers[k] * i;
    if constexpr (order > 1) total += powers[2];
    total += powers[1];
  }
  return total;
}

int main() {
  // OUT: tags 6 20
  std::printf("tags %d %d\n", power_sum(std::integral_constant<int, 1>()),
              power_sum(std::integral_constant<int, 2>()));

  int weights[3] = {5, 6, 7};
  Mesh mesh;
  [[weft::teams]]
  for (int t = 0; t < 4; ++t) {
    // CHECK: const int count = std::size(weft_rt::Blank<weft_declared_weights>().value);
    // CHECK: std::array<int, std::remove_cvref_t<weft_declared_mesh>::dimensions> copy
    // CHECK: static_assert(weft_rt::Blank<decltype(row)>().value.size() == 3);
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
