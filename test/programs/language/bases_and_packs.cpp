// Objects that a kernel reaches through a base class, a pack, or a pointer to a lambda.
#include <weft/weft.hpp>

#include <cstdio>
#include <new>
#include <string>

using weft::Array;
using weft::Index;

// NOLINTBEGIN(bugprone-crtp-constructor-accessibility): as such code is usually written
template <class E> struct Expression {
  double operator[](Index i) const { return static_cast<const E &>(*this).at(i); }
};

struct Vector : Expression<Vector> {
  Array<double> values{6};
  double at(Index i) const { return values[i]; }

  template <class E> void assign(const Expression<E> &source) {
    [[weft::parallel]]
    for (Index i = 0; i < values.size(); ++i)
      values[i] = source[i];
  }
};

template <class L, class R> struct Plus : Expression<Plus<L, R>> {
  Plus(const Expression<L> &left, const Expression<R> &right) : left(left), right(right) {}
  double at(Index i) const { return left[i] + right[i]; }
  const Expression<L> &left;
  const Expression<R> &right;
};

struct Ramp : Expression<Ramp> {
  double slope = 0.5, start = 3;
  double at(Index i) const { return start + slope * double(i); }
};

template <class Derived, int Steps> struct Solver {
  Derived &self() { return *static_cast<Derived *>(this); }

  int run() {
    int total = 0;
    const auto twice = [this](int i) { return 2 * self().source(i); };
    [[weft::parallel, weft::sum(total)]]
    for (int i = 0; i < Steps; ++i) {
      self().history[i] = self().source(i);
      total += twice(i);
    }
    return total;
  }
};

template <int Dimensions, class Flux> struct Scheme {
  int total() const {
    int sum = 0;
    [[weft::parallel, weft::sum(sum)]]
    for (int i = 0; i < Dimensions; ++i)
      sum += static_cast<const Flux *>(this)->flux(i);
    return sum;
  }
};

// NOLINTEND(bugprone-crtp-constructor-accessibility)

struct Named {
  std::string name = "heat";
};

struct Heat : Named, Solver<Heat, 4> {
  Array<int> weights{4};
  int history[4] = {};
  int offset = 7;
  int source(int i) const { return weights[i] + offset; }
};

struct Advection : Scheme<3, Advection> {
  Array<int> speeds{3};
  int flux(int i) const { return speeds[i] + 1; }
};

struct Fluid {
  int density = 2;
};

struct Viscous : virtual Fluid {
  int drag(int speed) const { return density * speed; }
};

struct Buoyant : virtual Fluid {
  int lift() const {
    int sum = 0;
    [[weft::parallel, weft::sum(sum)]]
    for (int i = 0; i < 4; ++i) {
      Viscous local;
      local.density += i;
      sum += local.drag(density);
    }
    return sum;
  }
};

struct Air : Viscous, Buoyant {};

struct Bubble : Fluid {
  int weight() const { return 3 * density; }
};

int weigh(const Fluid &bubble) {
  int sum = 0;
  [[weft::parallel, weft::sum(sum)]]
  for (int i = 0; i < 4; ++i)
    sum += static_cast<const Bubble &>(bubble).weight();
  return sum;
}

int add_all(auto... terms) {
  int total = 0;
  const auto at = [=](int i) { return (1 + ... + terms(i)); };
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < 4; ++i)
    total += (terms(i) + ...) + (0 + ... + terms(i)) * at(i);
  return total;
}

void show(const Array<const double> &values) {
  for (const double value : values)
    std::printf("%g ", value);
  std::printf("\n");
}

int main() {
  Vector a, b;
  a.assign(Ramp());
  b.assign(Plus(Plus(a, Ramp()), a));
  show(b.values);

  Heat heat;
  heat.weights[2] = 10;
  const int total = heat.run();
  std::printf("%d %d\n", total, heat.history[2]);

  Advection advection;
  advection.speeds[1] = 20;
  std::printf("%d %d %d\n", advection.total(), Air().lift(), weigh(Bubble()));

  std::printf("%d\n", add_all([](int i) { return i; }, [w = heat.weights](int i) { return w[i]; }));

  [[weft::parallel]]
  for (int i = 0; i < 3; ++i) {
    void (*const negate)(double &) = [](double &x) { x = -x; };
    negate(a.values[2 * i]);
    new (&b.values[2 * i]) double(i);
  }
  show(a.values);
  show(b.values);
}
