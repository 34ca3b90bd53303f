// array, pair, tuple, span, min, max, clamp, swap, assert and printf work in a kernel.
#include "results.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <span>
#include <tuple>
#include <utility>

template <class T> struct Cell {
  std::array<T, 3> at;
  auto operator<=>(const Cell &) const = default;
};

template <class T> struct Arrays {
  void operator()(T x, T y, Results &out) const {
    std::array<T, 3> a{1, x, y}, b{1, y, x};
    out.add(a == b, a != b, a<b, a <= b, a> b, a >= b, (a <=> b) < 0);
    const std::array<std::array<T, 3>, 2> rows{a, b}, same{a, a};
    out.add(rows == same, rows < same);
    out.add(Cell<T>{a} == Cell<T>{b}, Cell<T>{a} < Cell<T>{b}, std::min(a, b)[1]);
    out.add(std::pair(a, 1) == std::pair(b, 1));
    a.swap(b);
    out.add(a[1], a.front(), a.back(), std::get<1>(b), *a.crbegin(), a.size());
    b.fill(x);
    std::swap(a, b);
    for (T value : a)
      out.add(value);
    T plain[2] = {x, y}, other[2] = {y, y};
    std::swap(plain, other);
    out.add(std::to_array(other)[0], std::array{x, y}[1]);
  }
};

struct Tuples {
  void operator()(int i, int j, Results &out) const {
    std::pair p(i, 0.5 * j), q(j, 0.5 * i);
    std::tuple s(i, 0.5, j), t(i, 0.5, i);
    out.add(p == q, p < q, s == t, s < t, s >= t);
    std::swap(p, q);
    std::swap(s, t);
    double half = 0;
    std::tie(i, half) = p;
    std::tie(std::ignore, half, j) = std::make_tuple(1, half + 1, std::exchange(i, 9));
    const auto [a, b, c, d, e] = std::tuple_cat(t, std::make_pair(i, j));
    out.add(half, a, b, c, d, e, std::apply([](int x, double y) { return x - y; }, q));
  }
};

struct Spans {
  void operator()(int i, int j, Results &out) const {
    int values[5] = {i, j, 7, 8, 9};
    const std::span all(values);
    assert(i >= 0 && i < int(all.size()));
    out.add(all.subspan(i)[0], all.first(j + 1).back(), all.last<2>()[0], *all.rbegin());
    std::as_writable_bytes(all)[4] = std::byte(200);
    out.add(values[1], std::as_bytes(all.subspan(i)).size(), int(std::as_bytes(all)[0]));
    out.add(std::min(i, j), std::max({i, j, 2}), std::clamp(i, 1, 3), std::minmax(i, j).second);
    out.add(std::min(i, j, [](int a, int b) { return a > b; }), std::minmax({i, j, 1}).first);
  }
};

int main() {
  report("int", {3, 3, -4}, Arrays<int>{});
  report("byte", {(unsigned char)200, (unsigned char)200, (unsigned char)4},
         Arrays<unsigned char>{});
  report("double", {0.0, -0.0, 2.5}, Arrays<double>{});
  report("tuples", {3, 3, -4}, Tuples{});
  report("spans", {0, 4, 2}, Spans{});
  const int answer = 42;
  [[weft::single]] {
    std::printf("printed %d %.2f %s %lld\n", answer, answer / 8.0, "text", -1LL << 40);
  }
  weft::wait();
}
