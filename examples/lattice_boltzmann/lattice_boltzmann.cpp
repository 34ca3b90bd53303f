// Flow along a periodic channel, by the D2Q9 lattice Boltzmann method.
//
// An empty channel is checked against Poiseuille's parabola. Then a cylinder is put in the way, and
// the vorticity goes to a PPM picture; some 20000 steps show a street of vortices.
//
// arguments: flow.ppm 100
#include <weft/weft.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <utility>

namespace {

// Direction q and direction 8 - q are opposite.
constexpr int directions = 9;
constexpr int cx[directions] = {-1, 0, 1, -1, 0, 1, -1, 0, 1};
constexpr int cy[directions] = {-1, -1, -1, 0, 0, 0, 1, 1, 1};
constexpr double weight[directions] = {1. / 36, 1. / 9,  1. / 36, 1. / 9, 4. / 9,
                                       1. / 9,  1. / 36, 1. / 9,  1. / 36};

struct Velocity {
  double x = 0, y = 0;
};

double equilibrium(int q, double density, Velocity u) {
  const double along = 3 * (cx[q] * u.x + cy[q] * u.y);
  return weight[q] * density * (1 + along + 0.5 * along * along - 1.5 * (u.x * u.x + u.y * u.y));
}

struct Setup {
  int width, height; // the first and last rows are walls
  int radius;        // of the cylinder
  double viscosity, force, initial_speed;

  bool is_solid(int x, int y) const {
    const int dx = x - width / 5, dy = y - (height / 2 + 2);
    return y == 0 || y == height - 1 || dx * dx + dy * dy < radius * radius;
  }
};

/// The velocity of each cell after that many steps.
weft::Array<Velocity, 2> simulate(const Setup &setup, int steps) {
  const int width = setup.width, height = setup.height;
  const double omega = 1 / (3 * setup.viscosity + 0.5);
  weft::Array<double, 3> now(directions, height, width), next(directions, height, width);
  const weft::Array<Velocity, 2> velocity(height, width);

  [[weft::parallel, weft::collapse(3)]]
  for (int q = 0; q < directions; ++q)
    for (int y = 0; y < height; ++y)
      for (int x = 0; x < width; ++x)
        now(q, y, x) = equilibrium(q, 1, {setup.initial_speed, 0});

  for (int step = 0; step < steps; ++step) {
    [[weft::parallel, weft::collapse(2), weft::name("stream and collide")]]
    for (int y = 1; y < height - 1; ++y)
      for (int x = 0; x < width; ++x) {
        if (setup.is_solid(x, y))
          continue;
        double f[directions], density = 0;
        Velocity momentum;
        for (int q = 0; q < directions; ++q) {
          // What would come out of a solid is what went towards it, turned back.
          const int from_x = (x - cx[q] + width) % width, from_y = y - cy[q];
          f[q] = setup.is_solid(from_x, from_y) ? now(8 - q, y, x) : now(q, from_y, from_x);
          density += f[q];
          momentum.x += cx[q] * f[q];
          momentum.y += cy[q] * f[q];
        }
        const Velocity u{momentum.x / density, momentum.y / density};
        for (int q = 0; q < directions; ++q)
          next(q, y, x) = f[q] + omega * (equilibrium(q, density, u) - f[q]) +
                          3 * weight[q] * cx[q] * setup.force;
        velocity(y, x) = {u.x + 0.5 * setup.force, u.y};
      }
    std::swap(now, next);
  }
  return velocity;
}

void check_against_poiseuille() {
  const Setup setup{
      .width = 4, .height = 23, .radius = 0, .viscosity = 0.15, .force = 1e-5, .initial_speed = 0};
  const auto velocity = simulate(setup, 3000);
  // The walls lie half way between the solid rows and the fluid ones.
  const double half_gap = 0.5 * (setup.height - 2);
  const double exact = setup.force * half_gap * half_gap / (2 * setup.viscosity);
  std::printf("speed in mid-channel %.6f, and by Poiseuille's law %.6f\n",
              velocity(setup.height / 2, 0).x, exact);
}

struct Pixel {
  unsigned char red, green, blue;
};

/// Red and blue for the two senses of rotation, and black for solids.
weft::Array<Pixel, 2> paint_vorticity(const Setup &setup, weft::Array<const Velocity, 2> u) {
  const weft::Array<Pixel, 2> picture(setup.height, setup.width);
  const double full_colour = setup.initial_speed / setup.radius * 2;
  [[weft::parallel, weft::collapse(2)]]
  for (int y = 0; y < setup.height; ++y)
    for (int x = 0; x < setup.width; ++x) {
      if (setup.is_solid(x, y))
        continue;
      const int left = (x + setup.width - 1) % setup.width, right = (x + 1) % setup.width;
      const double curl = 0.5 * (u(y, right).y - u(y, left).y - u(y + 1, x).x + u(y - 1, x).x);
      const auto pale =
          static_cast<unsigned char>(255 * std::max(1 - std::abs(curl) / full_colour, 0.0));
      picture(y, x) = curl > 0 ? Pixel{255, pale, pale} : Pixel{pale, pale, 255};
    }
  return picture;
}

bool write_ppm(const char *path, weft::Array<const Pixel, 2> picture) {
  std::ofstream file(path, std::ios::binary);
  file << "P6 " << picture.extent(1) << ' ' << picture.extent(0) << " 255\n";
  const auto pixels = picture.host_read();
  file.write(reinterpret_cast<const char *>(pixels.data()), std::streamsize(pixels.size_bytes()));
  return bool(file.flush());
}

} // namespace

int main(int argc, char **argv) {
  const int steps = argc == 3 ? int(std::strtol(argv[2], nullptr, 10)) : 0;
  if (steps <= 0) {
    std::fprintf(stderr, "usage: %s PICTURE.ppm STEPS\n", argv[0]);
    return 2;
  }
  check_against_poiseuille();

  const Setup setup{.width = 480,
                    .height = 120,
                    .radius = 12,
                    .viscosity = 0.015,
                    .force = 2.5e-6,
                    .initial_speed = 0.08};
  const auto velocity = simulate(setup, steps);
  if (!write_ppm(argv[1], paint_vorticity(setup, velocity))) {
    std::fprintf(stderr, "cannot write %s\n", argv[1]);
    return 1;
  }
  std::printf("speed beside the cylinder %.8f\n", velocity(setup.height / 3, setup.width / 5).x);
}
