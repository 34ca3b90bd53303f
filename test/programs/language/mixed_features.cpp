// Kernels use folds, packs, nested containers, dependent bases, constant lambdas and default
// arguments.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <optional>
#include <span>
#include <tuple>
#include <vector>
#include <weft/weft.hpp>
#define SQR(x) ((x) * (x))
#define CLAMP(x) std::min(std::max(x, 0), 50)
struct Vec {
  double x = 0, y = 0;
  Vec() = default;
  Vec(double a, double b = half()) : x(a), y(b) {}
  static double half() { return .5; }
  friend Vec operator+(Vec a, const Vec &b) { return {a.x + b.x, a.y + b.y}; }
  explicit operator double() const { return x + y; }
  ~Vec() {}
};
template <class T> struct Base {
  weft::Array<T> d{10};
  T get(int i) const { return d[i]; }
};
template <class T, int N> struct Der : Base<T> {
  T k = N;
  template <class U> T go(U u) const;
};
template <class A, int M> template <class V> A Der<A, M>::go(V u) const {
  A s = 0;
  [[weft::parallel, weft::sum(s)]]
  for (int i = 0; i < 10; ++i) {
    this->d[i] = i;
    s += this->get(i) * k + u;
  }
  return s;
}
constexpr auto cube = [](int v) { return v * v * v; };
const auto neg = [](int v) { return -v; };
int sq(int v) { return v * v; }
template <class F> int apply(F f, int v) { return f(v); }
template <auto F> int call(int v) { return F(v); }
enum class Mode { a, b };
template <Mode M> int modal(int n) {
  int s = 0;
  [[weft::parallel, weft::sum(s)]]
  for (int i = 0; i < n; ++i) {
    if constexpr (M == Mode::a)
      s += i;
    else
      s += n;
  }
  return s;
}
struct Params {
  static constexpr double c[2] = {1, 2};
  static const int N = 4;
  std::vector<int> v{1, 2, 3};
  std::span<const int> s;
  double w[3] = {1, 2, 3};
};
auto makeScaler(weft::Array<int> a, int k) {
  return [=](int i) { a[i] *= k; };
}
template <class F> void each(int n, F &&f) {
  [[weft::parallel]] for (int i = 0; i < n; ++i)
    f(i);
}
template <class... F> void all(int n, F... f) {
  [[weft::parallel]] for (int i = 0; i < n; ++i)
    (f(i), ...);
}
[[nodiscard]] static inline int nd(int v) noexcept { return v; }
extern "C" int cfun(int v) { return v + 1; }
namespace {
struct Anon {
  int operator()(int i) const { return i; }
};
} // namespace
int main() {
  double t = 0;
  weft::Array<int> a(10), b(10);
  [[weft::parallel, weft::sum(t)]]
  for (int i = 0; i < 10; ++i) {
    Vec v = Vec(i) + Vec(1, 2);
    t += double(v) + SQR(i) + CLAMP(i) + cube(i) + neg(i) + apply(sq, i) + call<sq>(i) + nd(i) +
         cfun(i) + Anon{}(i);
  }
  std::printf("%g %g %d %d %d\n", t, Der<double, 2>().go(1), Der<int, 3>().go(2l),
              modal<Mode::a>(5), modal<Mode::b>(5));
  Params p;
  p.s = p.v;
  t = 0;
  std::optional<int> o = 3;
  std::pair<weft::Array<int>, int> pr{a, 2};
  std::tuple<int, weft::Array<int>> tp{1, b};
  [[weft::parallel, weft::sum(t)]]
  for (std::size_t i = 0; i < 3; ++i) {
    t += p.c[i % 2] + Params::N + p.v[i] + p.s[i] + *o + std::max(0.0, std::numbers::pi);
    p.w[i] += 1;
    pr.first[i] = pr.second;
    std::get<1>(tp)[i] = 7;
  }
  std::printf("%g %g %d %d\n", t, p.w[2], a[2], b[2]);
  each(10, makeScaler(a, 3));
  std::vector<double> v(10, 1.0);
  std::vector<std::vector<int>> vv(10, std::vector<int>(3, 1));
  each(10, [&](int i) {
    v[i] += a[i];
    for (int &e : vv[i])
      e += i;
  });
  all(10, [=](int i) { a[i] += 1; }, [=](auto i) { b[i] += 2; });
  all(10, [=](int i) { a[i] += 1; });
  std::printf("%d %g %d %d\n", a[2], v[2], vv[4][1], b[2]);
  int n = 0;
  static int calls = 2;
  [[weft::parallel, weft::sum(n), weft::collapse(2)]]
  for (auto i = 0u; i < 3; i++)
    for (double e : v) {
      std::array<int, 2> q{int(i), 1};
      if (q == std::array{1, 1})
        continue;
      n += int(e) + calls;
    }
  weft::Array<int, 2> m(4, 8);
  weft::Array<int> r(4);
  [[weft::single]] { r[0] = 5; }
  if (n > 0) [[weft::parallel]]
    for (int i = 0; i < 4; ++i) {
      int z[8];
      [[weft::lanes]] for (int j = 0; j < 8; ++j)
        z[j] = i + j;
      [[weft::lanes]] for (int &e : m.slice(i, weft::all))
        e = z[7];
      r[i] += m(i, 3);
    }
  else
    n = -1;
  for (int e : r)
    n += e;
  std::printf("%d\n", n);
}
template <class... A> void viaLambda(weft::Array<int> o, A... a) {
  each(3, [=](int i) { o[i] = (0 + ... + a); });
}
struct P {
  double x;
  int k;
};
struct Holder {
  int hits = 0;
  std::pair<int, int> two{};
  weft::Array<int> a{4};
  void hit() {
    weft::atomic_inc(&hits);
    weft::atomic_inc(&two.second);
  }
};
struct Late {
  Late() {
    weft::Array<int> o(3);
    viaLambda(o, 1, 2.5);
    std::vector<P> ps(5);
    Holder h;
    [[weft::parallel]] for (int i = 0; i < 5; ++i) {
      ps[i].k = i;
      h.hit();
    }
    std::printf("%d %d %d %d\n", o[1], ps[3].k, h.hits, h.two.second);
  }
} late;
