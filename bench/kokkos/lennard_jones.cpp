#include "kokkos_peer.hpp"

namespace bench {
namespace {

struct Vec3 {
  double x = 0, y = 0, z = 0;

  KOKKOS_FUNCTION void add(double scale, const Vec3 &v) {
    x += scale * v.x;
    y += scale * v.y;
    z += scale * v.z;
  }
  KOKKOS_FUNCTION double norm2() const { return x * x + y * y + z * z; }
};

constexpr double lattice = 1.68, cutoff = 2.5, reach = cutoff + 0.3, dt = 0.004;

struct PeriodicBox {
  double side;
  int bins;

  KOKKOS_FUNCTION double image(double d) const {
    return d > 0.5 * side ? d - side : d < -0.5 * side ? d + side : d;
  }
  KOKKOS_FUNCTION Vec3 separation(const Vec3 &a, const Vec3 &b) const {
    return {image(a.x - b.x), image(a.y - b.y), image(a.z - b.z)};
  }
  KOKKOS_FUNCTION int bin(double x, int offset) const {
    return (int(Kokkos::floor(x / side * bins)) + offset + 2 * bins) % bins;
  }
  KOKKOS_FUNCTION int cell(const Vec3 &r, int dx = 0, int dy = 0, int dz = 0) const {
    return bin(r.x, dx) + bins * (bin(r.y, dy) + bins * bin(r.z, dz));
  }
};

struct System {
  using Table = Kokkos::View<int **>;

  explicit System(int unit_cells)
      : atoms(4 * unit_cells * unit_cells * unit_cells),
        box{unit_cells * lattice, int(unit_cells * lattice / reach)}, position("position", atoms),
        velocity("velocity", atoms), force("force", atoms), degree("degree", atoms),
        neighbour("neighbour", atoms, 16) {}

  int atoms;
  PeriodicBox box;
  Kokkos::View<Vec3 *> position, velocity, force;
  Kokkos::View<int *> degree;
  Table neighbour;
};

void place_atoms(const System &s, int m) {
  Kokkos::parallel_for(
      "lattice", s.atoms, KOKKOS_LAMBDA(int i) {
        const Vec3 basis[4] = {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}};
        const int x = i / 4 % m, y = i / 4 / m % m, z = i / 4 / (m * m);
        Vec3 site = basis[i % 4];
        site.add(1, {x + 0.25, y + 0.25, z + 0.25});
        s.position(i).add(lattice, site);
        s.velocity(i) = {Kokkos::sin(1.3 * i), Kokkos::cos(2.1 * i), Kokkos::sin(0.7 * i + 1)};
      });
}

void build_neighbours(System &s) {
  const int cells = s.box.bins * s.box.bins * s.box.bins;
  const Kokkos::View<int *> count("count", cells), first("first", cells);
  const Kokkos::View<int *> slot(Kokkos::view_alloc(Kokkos::WithoutInitializing, "slot"), s.atoms);
  const Kokkos::View<int *> member(Kokkos::view_alloc(Kokkos::WithoutInitializing, "member"),
                                   s.atoms);
  Kokkos::parallel_for(
      "count", s.atoms, KOKKOS_LAMBDA(int i) {
        slot(i) = Kokkos::atomic_fetch_add(&count(s.box.cell(s.position(i))), 1);
      });
  Kokkos::parallel_scan(
      "offsets", cells, KOKKOS_LAMBDA(int c, int &offset, bool is_final) {
        if (is_final)
          first(c) = offset;
        offset += count(c);
      });
  Kokkos::parallel_for(
      "sort", s.atoms,
      KOKKOS_LAMBDA(int i) { member(first(s.box.cell(s.position(i))) + slot(i)) = i; });

  for (;;) {
    int longest = 0;
    long pairs = 0;
    Kokkos::parallel_reduce(
        "neighbours", s.atoms,
        KOKKOS_LAMBDA(int i, int &most, long &total) {
          const Vec3 here = s.position(i);
          int found = 0;
          for (int near = 0; near < 27; ++near) {
            const int c = s.box.cell(here, near % 3 - 1, near / 3 % 3 - 1, near / 9 - 1);
            for (int k = first(c); k < first(c) + count(c); ++k) {
              const int j = member(k);
              if (j == i || s.box.separation(here, s.position(j)).norm2() >= reach * reach)
                continue;
              if (found < s.neighbour.extent_int(1))
                s.neighbour(i, found) = j;
              ++found;
            }
          }
          s.degree(i) = found;
          most = Kokkos::max(most, found);
          total += found;
        },
        Kokkos::Max<int>(longest), pairs);
    if (longest <= s.neighbour.extent_int(1))
      return;
    s.neighbour = System::Table(Kokkos::view_alloc(Kokkos::WithoutInitializing, "neighbour"),
                                s.atoms, longest + 16);
  }
}

double compute_forces(const System &s) {
  const double cutoff2 = cutoff * cutoff, c6 = 1 / (cutoff2 * cutoff2 * cutoff2);
  const double shift = 4 * c6 * (c6 - 1);
  double potential = 0;
  Kokkos::parallel_reduce(
      "forces", s.atoms,
      KOKKOS_LAMBDA(int i, double &sum) {
        Vec3 force;
        for (int k = 0; k < s.degree(i); ++k) {
          const Vec3 d = s.box.separation(s.position(i), s.position(s.neighbour(i, k)));
          const double r2 = d.norm2();
          if (r2 >= cutoff2)
            continue;
          const double s6 = 1 / (r2 * r2 * r2);
          force.add(24 * s6 * (2 * s6 - 1) / r2, d);
          sum += 0.5 * (4 * s6 * (s6 - 1) - shift);
        }
        s.force(i) = force;
      },
      potential);
  return potential / s.atoms;
}

void drift(const System &s) {
  Kokkos::parallel_for(
      "drift", s.atoms, KOKKOS_LAMBDA(int i) { s.position(i).add(dt, s.velocity(i)); });
}

double half_kick(const System &s) {
  double kinetic = 0;
  Kokkos::parallel_reduce(
      "kick", s.atoms,
      KOKKOS_LAMBDA(int i, double &sum) {
        s.velocity(i).add(0.5 * dt, s.force(i));
        sum += 0.5 * s.velocity(i).norm2();
      },
      kinetic);
  return kinetic / s.atoms;
}

void lennard_jones(const LennardJones &problem) {
  System system(problem.unit_cells);
  place_atoms(system, problem.unit_cells);
  build_neighbours(system);
  compute_forces(system);
  for (int step = 1; step <= problem.steps; ++step) {
    half_kick(system);
    drift(system);
    if (step % 10 == 0)
      build_neighbours(system);
    const double potential = compute_forces(system);
    *problem.energy = potential + half_kick(system);
  }
}

const KokkosPeer<LennardJones> peer(lennard_jones);

} // namespace
} // namespace bench
