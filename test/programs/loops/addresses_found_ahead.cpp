// Tiles and held elements find their addresses ahead of the body, where names, macros and
// references must mean what they do in it.
#include "Inputs/numbers.hpp"

#include <algorithm>
#include <utility>

constexpr int side = 200;

struct Product {
  int k;

  void run(int *c, const int *a, const int *b, int n) const {
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j) {
        const int row = i * k;
        int total = 0;
        for (int k = 0; k < n; ++k)
          total += a[row + k] * b[(k * n) + j];
        c[(i * n) + j] = total;
      }
  }
};

#define AT ((i * n) + j)
static void macro_changes(int *u, const int *v, int n) {
  [[weft::parallel, weft::collapse(2)]]
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      const int x = v[AT];
    // clang-format off
/* from here on, transposed */ #undef AT
/* from here on, transposed */ #define AT ((j * n) + i)
      // clang-format on
      u[AT] += x;
    }
}

#pragma push_macro("AT")
#undef AT
#define AT ((i * n) + j)
static void macro_returns(int *u, const int *v, int n) {
  [[weft::parallel, weft::collapse(2)]]
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      const int x = v[AT];
#pragma pop_macro("AT")
      u[AT] += x;
    }
}

static void ties_by_address(int *u, const int *v, int n) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    int state = 0;
    for (int j = 0; j < n; ++j) {
      state = (state / 2) + std::min(v[(i * n) + j], v[n * n / 2],
                                     [](const int &a, const int &b) { return &a < &b; });
      u[(i * n) + j] = state;
    }
  }
}

static void needs_lvalue(int *u, const int *v, int n) {
  [[weft::parallel, weft::collapse(2)]]
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      u[(i * n) + j] = std::as_const(v[(i * n) + j]);
}

int main() {
  const auto a = numbers<int>(side * side, 1);
  const auto b = numbers<int>(side * side, 2);
  auto c = numbers<int>(side * side, 3);
  Product{side}.run(c.data(), a.data(), b.data(), side);
  report("member", c);
  macro_changes(c.data(), a.data(), side);
  macro_returns(c.data(), b.data(), side);
  report("macro", c);
  ties_by_address(c.data(), a.data(), side);
  report("address", c);
  needs_lvalue(c.data(), b.data(), side);
  report("lvalue", c);
}
