// Softened all-pairs gravity for a rotating disc, staged through scratch tiles and advanced by
// leapfrog steps.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <limits>
#include <numbers>
#include <vector>
#include <weft/weft.hpp>

namespace nbody {
template <class T> struct Vec {
  T x, y, z;
  Vec &operator+=(const Vec &o) {
    x += o.x;
    y += o.y;
    z += o.z;
    return *this;
  }
  Vec operator-(const Vec &o) const { return {x - o.x, y - o.y, z - o.z}; }
  Vec operator*(T s) const { return {x * s, y * s, z * s}; }
  T norm2() const { return x * x + y * y + z * z; }
};
using Vec3 = Vec<double>;
struct alignas(32) Body {
  Vec3 at;
  double mass;
};
struct Config {
  int bodies = 5003, tile = 96;
  double softening = 0.05, dt = 0.01;
};

struct Bounds {
  Vec3 low, high;
};
struct Enclose {
  Bounds identity() const {
    constexpr double inf = std::numeric_limits<double>::infinity();
    return {{inf, inf, inf}, {-inf, -inf, -inf}};
  }
  void join(Bounds &into, const Bounds &from) const {
    into.low = {std::min(into.low.x, from.low.x), std::min(into.low.y, from.low.y),
                std::min(into.low.z, from.low.z)};
    into.high = {std::max(into.high.x, from.high.x), std::max(into.high.y, from.high.y),
                 std::max(into.high.z, from.high.z)};
  }
};

class Disc {
  Config cfg;
  weft::Array<Body> body;
  weft::Array<Vec3> velocity, acceleration;

public:
  explicit Disc(const Config &c)
      : cfg(c), body(c.bodies), velocity(c.bodies), acceleration(c.bodies) {
    const double golden = 2 * std::numbers::pi / (std::numbers::phi * std::numbers::phi);
    for (int i = 0; i < cfg.bodies; ++i) {
      const double r = std::sqrt((i + 0.5) / cfg.bodies), a = golden * i;
      body[i] = {{r * std::cos(a), r * std::sin(a), 0.05 * std::sin(5.0 * i)},
                 (0.5 + i % 3 * 0.5) / cfg.bodies};
      velocity[i] = {-body[i].at.y, body[i].at.x, 0};
    }
  }

  // Sets the accelerations and returns the potential energy.
  double gravity() {
    const int n = cfg.bodies, tile = cfg.tile;
    const double eps2 = cfg.softening * cfg.softening;
    double potential = 0;
    [[weft::teams(tile), weft::sum(potential), weft::name("gravity")]]
    for (int first = 0; first < n; first += tile) {
      weft::Scratch<Body> sources(tile);
      weft::Scratch<Vec3> pull(tile);
      const int mine = std::min(tile, n - first);
      [[weft::threads]]
      for (int t = 0; t < mine; ++t)
        pull[t] = {0, 0, 0};
      double teamPotential = 0;
      for (int from = 0; from < n; from += tile) {
        const int loaded = std::min(tile, n - from);
        [[weft::threads]]
        for (int s = 0; s < loaded; ++s)
          sources[s] = body[from + s];
        [[weft::threads, weft::sum(teamPotential)]]
        for (int t = 0; t < mine; ++t) {
          const Body me = body[first + t];
          Vec3 a{};
          for (int s = 0; s < loaded; ++s) {
            if (from + s == first + t)
              continue;
            const Body &other = sources[s];
            const Vec3 d = other.at - me.at;
            const double inverse = 1 / std::sqrt(d.norm2() + eps2);
            a += d * (other.mass * inverse * inverse * inverse);
            teamPotential -= 0.5 * me.mass * other.mass * inverse;
          }
          pull[t] += a;
        }
      }
      [[weft::threads]]
      for (int t = 0; t < mine; ++t)
        acceleration[first + t] = pull[t];
      potential += teamPotential;
    }
    return potential;
  }

  void advance(double kick, double drift) {
    [[weft::parallel]]
    for (int i = 0; i < cfg.bodies; ++i) {
      velocity[i] += acceleration[i] * (kick * cfg.dt);
      body[i].at += velocity[i] * (drift * cfg.dt);
    }
  }

  void report(int step, double potential) const {
    const Enclose enclose;
    Bounds box = enclose.identity();
    double kinetic = 0, spin = 0;
    [[weft::parallel, weft::sum(kinetic, spin), weft::reduce(box, enclose)]]
    for (int i = 0; i < cfg.bodies; ++i) {
      const Body &b = body[i];
      kinetic += 0.5 * b.mass * velocity[i].norm2();
      spin += b.mass * (b.at.x * velocity[i].y - b.at.y * velocity[i].x);
      enclose.join(box, {b.at, b.at});
    }
    const Vec3 size = box.high - box.low;
    std::printf("energy %d %.10g %.10g\nspin %d %.10g\n", step, kinetic, potential, step, spin);
    std::printf("extent %d %.10g %.10g %.10g\n", step, size.x, size.y, size.z);
  }
};
} // namespace nbody

int main() {
  nbody::Disc disc({.bodies = 6007, .tile = 48});
  double potential = disc.gravity();
  disc.report(0, potential);
  const int steps = 2;
  for (int step = 0; step < steps; ++step) {
    disc.advance(0.5, 1);
    potential = disc.gravity();
    disc.advance(0.5, 0);
  }
  disc.report(steps, potential);
}
