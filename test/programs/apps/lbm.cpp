// D2Q9 lattice Boltzmann flow, driven by a body force through a channel with a cylinder in it.
#include <array>
#include <cmath>
#include <cstdio>
#include <utility>
#include <weft/weft.hpp>

namespace d2q9 {
constexpr int Q = 9;
constexpr int cx[Q] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
constexpr int cy[Q] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
inline constexpr std::array<double, Q> weight = {4. / 9,  1. / 9,  1. / 9,  1. / 9, 1. / 9,
                                                 1. / 36, 1. / 36, 1. / 36, 1. / 36};
constexpr auto opposite = [] {
  std::array<int, Q> table{};
  for (int a = 0; a < Q; ++a)
    for (int b = 0; b < Q; ++b)
      if (cx[a] == -cx[b] && cy[a] == -cy[b])
        table[a] = b;
  return table;
}();

struct Moments {
  double rho, ux, uy;
};

inline Moments moments(const double (&f)[Q]) {
  Moments m{0, 0, 0};
  for (int q = 0; q < Q; ++q) {
    m.rho += f[q];
    m.ux += cx[q] * f[q];
    m.uy += cy[q] * f[q];
  }
  return {m.rho, m.ux / m.rho, m.uy / m.rho};
}

inline double equilibrium(int q, const Moments &m) {
  const double cu = 3 * (cx[q] * m.ux + cy[q] * m.uy);
  return weight[q] * m.rho * (1 + cu + 0.5 * cu * cu - 1.5 * (m.ux * m.ux + m.uy * m.uy));
}

struct Bgk {
  double omega, bodyForce;
  void operator()(double (&f)[Q]) const {
    const Moments m = moments(f);
    for (int q = 0; q < Q; ++q)
      f[q] += omega * (equilibrium(q, m) - f[q]) + 3 * weight[q] * cx[q] * bodyForce;
  }
};

enum class Cell : unsigned char { fluid, wall, obstacle };

class Channel {
  int nx, ny;
  weft::Array<Cell, 2> kind;
  weft::Array<double, 3> now, next;

public:
  Channel(int width, int height)
      : nx(width), ny(height), kind(ny, nx), now(Q, ny, nx), next(Q, ny, nx) {
    [[weft::parallel, weft::collapse(2)]]
    for (int y = 0; y < ny; ++y)
      for (int x = 0; x < nx; ++x) {
        const int dx = x - nx / 4, dy = y - 2 * ny / 5;
        kind(y, x) = y == 0 || y == ny - 1     ? Cell::wall
                     : dx * dx + dy * dy < 150 ? Cell::obstacle
                                               : Cell::fluid;
        for (int q = 0; q < Q; ++q)
          now(q, y, x) = equilibrium(q, {1.0, 0.04, 0.0});
      }
  }

  template <class Collision> double step(const Collision &collide) {
    double drag = 0;
    [[weft::parallel, weft::collapse(2), weft::sum(drag), weft::name("stream and collide")]]
    for (int y = 1; y < ny - 1; ++y)
      for (int x = 0; x < nx; ++x) {
        if (kind(y, x) != Cell::fluid)
          continue;
        double f[Q];
        for (int q = 0; q < Q; ++q) {
          const int sx = (x - cx[q] + nx) % nx, sy = y - cy[q];
          const Cell source = kind(sy, sx);
          f[q] = source == Cell::fluid ? now(q, sy, sx) : now(opposite[q], y, x);
          if (source == Cell::obstacle)
            drag -= 2 * cx[q] * f[q];
        }
        collide(f);
        for (int q = 0; q < Q; ++q)
          next(q, y, x) = f[q];
      }
    std::swap(now, next);
    return drag;
  }

  void report() const {
    double mass = 0, energy = 0, fastest = 0;
    int fluid = 0;
    [[weft::parallel, weft::collapse(2), weft::sum(mass, energy, fluid), weft::max(fastest)]]
    for (int y = 0; y < ny; ++y)
      for (int x = 0; x < nx; ++x) {
        if (kind(y, x) != Cell::fluid)
          continue;
        double f[Q];
        for (int q = 0; q < Q; ++q)
          f[q] = now(q, y, x);
        const auto [rho, ux, uy] = moments(f);
        ++fluid;
        mass += rho;
        energy += 0.5 * rho * (ux * ux + uy * uy);
        fastest = std::fmax(fastest, std::hypot(ux, uy));
      }
    std::printf("fluid_cells %d\nmass %.10g\nenergy %.10g\nmax_speed %.10g\n", fluid, mass, energy,
                fastest);
  }
};
} // namespace d2q9

int main() {
  d2q9::Channel channel(301, 123);
  const d2q9::Bgk collision{1.2, 1e-5};
  for (int t = 1; t <= 60; ++t) {
    const double drag = channel.step(collision);
    if (t % 30 == 0)
      std::printf("drag %d %.10g\n", t, drag);
  }
  channel.report();
}
