// Totals pass through scalar arithmetic, arguments and results to later kernels.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <vector>
#include <weft/weft.hpp>

using Vector = std::vector<double>;

template <class T> T dot(const T *a, const T *b, int n) {
  T total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < n; ++i)
    total += a[i] * b[i];
  return total;
}

struct Solver {
  int n;
  Vector x = Vector(n), r = Vector(n, 1), shadow = r, p = x, v = x, s = x, t = x;

  void multiply(const Vector &from, Vector &to) const {
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      to[i] = (4 + i % 3) * from[i] - (i > 0 ? from[i - 1] : 0) - (i + 1 < n ? from[i + 1] / 2 : 0);
  }
  double product(const Vector &a, const Vector &b) const { return dot(a.data(), b.data(), n); }
  void add(Vector &to, const Vector &a, double factor, const Vector &b) const {
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      to[i] = a[i] + factor * b[i];
  }

  int bicgstab() {
    double rho = 1, alpha = 1, tolerance = 1e-7, omega = 1;
    for (int step = 0;; ++step) {
      const double next = product(shadow, r);
      const auto beta = step == 0 ? 0 : (next / rho) * (alpha / omega);
      rho = next;
      [[weft::parallel]]
      for (int i = 0; i < n; ++i)
        p[i] = r[i] + beta * (p[i] - omega * v[i]);
      multiply(p, v);
      alpha = rho / product(shadow, v);
      add(s, r, -alpha, v);
      multiply(s, t);
      omega = product(t, s) / product(t, t);
      add(x, x, alpha, p);
      add(x, x, omega, s);
      add(r, s, -omega, t);
      if (std::sqrt(product(r, r)) < tolerance)
        return step;
    }
  }
};

float power_iteration(int n) {
  weft::Array<float> x(n), y(n);
  weft::fill(x, 1.0F);
  float largest = 0;
  for (int step = 0; step < 30; ++step) {
    largest = 0;
    [[weft::parallel, weft::max(largest)]]
    for (int i = 0; i < n; ++i) {
      y[i] = x[i] * float(1 + i % 4) + x[(i + 1) % n];
      largest = std::max(largest, std::abs(y[i]));
    }
    const float inverse = 1 / largest;
    [[weft::parallel]]
    for (int i = 0; i < n; ++i)
      x[i] = y[i] * inverse;
  }
  return largest;
}

// The time's formula outgrows its room, and one exception leaves a total unread.
void advance(weft::Array<double> u, int steps, double &reached) {
  double time = 0;
  for (int step = 0; step < 40; ++step) {
    double fastest = 0;
    [[weft::parallel, weft::max(fastest)]]
    for (weft::Index i = 0; i < u.size(); ++i)
      fastest = std::fmax(fastest, u[i]);
    if (step == steps)
      throw std::runtime_error("enough");
    const double dt = std::min(0.3 / fastest, 0.04);
    time += dt;
    [[weft::parallel]]
    for (weft::Index i = 0; i < u.size(); ++i)
      u[i] += dt * (time - u[i]);
  }
  reached = time;
}

void other_places(int n, int none) {
  weft::Array<double> x(n), seen(4);
  weft::fill(x, 0.25);
  const weft::Queue queue;
  double total = 3;
  for (const int count : {none, n, none, n}) {
    [[weft::parallel, weft::sum(total)]]
    for (int i = 0; i < count; ++i)
      total += x[i];
  }
  double third = total / 3;
  [[weft::single]] { seen[0] = third; }
  [[weft::parallel, weft::on(queue), weft::sum(total)]]
  for (int i = 0; i < 4; ++i)
    total += third;
  third *= total;
  [[weft::parallel, weft::host]]
  for (int i = 1; i < 2; ++i)
    seen[i] = third;
  [[weft::single]] { [[weft::atomic]] third += 1; }
  [[weft::parallel, weft::sum(third), weft::reproducible]]
  for (int i = 0; i < n; ++i)
    third += x[i];
  [[weft::teams]]
  for (int i = 0; i < 1; ++i) {
    [[weft::threads]]
    for (int j = 2; j < 4; ++j)
      seen[j] = third / j;
  }
  std::printf("places %.6f %.6f %.6f %.6f\n", seen[0], seen[1], seen[2], seen[3]);
}

int main() {
  Solver solver{3001};
  const bool converged = solver.bicgstab() < 20;
  std::printf("solver %d %.6f %.6f\n", converged, solver.x[0], solver.x[1500]);
  std::printf("power %.4f\n", power_iteration(2000));

  weft::Array<double> u(5000);
  for (int i = 0; i < 5000; ++i)
    u[i] = i % 11;
  double reached = -1;
  try {
    advance(u, 3, reached);
  } catch (const std::runtime_error &) {
    std::printf("left %.6f %.6f\n", reached, u[10]);
  }
  advance(u, -1, reached);
  std::printf("time %.6f %.6f\n", reached, u[10]);
  other_places(1000, 0);
}
