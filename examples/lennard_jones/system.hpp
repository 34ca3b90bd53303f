// Lennard-Jones atoms in a periodic box, in reduced units: velocity Verlet with neighbour lists.
#ifndef WEFT_EXAMPLES_LENNARD_JONES_SYSTEM_HPP
#define WEFT_EXAMPLES_LENNARD_JONES_SYSTEM_HPP

#include <weft/weft.hpp>

#include <algorithm>
#include <cmath>

namespace md {

struct Vec3 {
  double x = 0, y = 0, z = 0;

  Vec3 &operator+=(const Vec3 &other) {
    x += other.x;
    y += other.y;
    z += other.z;
    return *this;
  }
};

inline Vec3 operator*(double s, const Vec3 &v) { return {s * v.x, s * v.y, s * v.z}; }
inline double dot(const Vec3 &a, const Vec3 &b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

constexpr Vec3 fcc_basis[4] = {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}};

struct Parameters {
  int unit_cells = 15; // along each side
  double lattice = 1.68, cutoff = 2.5, skin = 0.3, dt = 0.004;
  int steps_between_lists = 10;
};

/// Per atom.
struct Energy {
  double potential = 0, kinetic = 0;

  double total() const { return potential + kinetic; }
};

class System {
public:
  /// A face-centred cubic crystal, with scattered velocities.
  explicit System(const Parameters &p)
      : p_(p), atoms_(4 * p.unit_cells * p.unit_cells * p.unit_cells),
        side_(p.unit_cells * p.lattice), bins_(int(side_ / (p.cutoff + p.skin))), position_(atoms_),
        velocity_(atoms_), force_(atoms_), degree_(atoms_), neighbour_(atoms_, 16) {
    [[weft::parallel]]
    for (int i = 0; i < atoms_; ++i) {
      const int m = p.unit_cells, x = i / 4 % m, y = i / 4 / m % m, z = i / 4 / (m * m);
      Vec3 site = fcc_basis[i % 4];
      site += Vec3{x + 0.25, y + 0.25, z + 0.25};
      position_[i] = p.lattice * site;
      velocity_[i] = {std::sin(1.3 * i), std::cos(2.1 * i), std::sin(0.7 * i + 1)};
    }
    list_neighbours();
    compute_forces();
  }

  Energy step() {
    half_kick();
    [[weft::parallel, weft::name("drift")]]
    for (int i = 0; i < atoms_; ++i)
      position_[i] += p_.dt * velocity_[i];
    if (++steps_ % p_.steps_between_lists == 0)
      list_neighbours();
    compute_forces();
    return {potential_, half_kick()};
  }

  int atoms() const { return atoms_; }
  long listed_pairs() const { return listed_pairs_; }
  double potential() const { return potential_; }

private:
  using Table = weft::Array<int, 2, weft::Native>;

  /// The atoms of cell c are member[first[c]] up to member[first[c + 1]].
  struct Cells {
    weft::Array<int> first, member;
  };

  Cells sort_into_cells() const {
    const int cells = bins_ * bins_ * bins_;
    const weft::Array<int> count(cells), first(cells + 1);
    const weft::Array<int> slot(weft::uninitialized, atoms_), member(weft::uninitialized, atoms_);
    [[weft::parallel]]
    for (int i = 0; i < atoms_; ++i)
      slot[i] = weft::atomic_fetch_add(&count[cell_of(position_[i], 0, 0, 0)], 1);
    int sorted = 0;
    [[weft::parallel, weft::scan(sorted)]]
    for (int c = 0; c < cells; ++c) {
      sorted += count[c];
      first[c + 1] = sorted;
    }
    [[weft::parallel]]
    for (int i = 0; i < atoms_; ++i)
      member[first[cell_of(position_[i], 0, 0, 0)] + slot[i]] = i;
    return {first, member};
  }

  /// Grows the table until the longest list fits.
  void list_neighbours() {
    const Cells cells = sort_into_cells();
    const double reach = p_.cutoff + p_.skin;
    for (;;) {
      int longest = 0;
      long entries = 0;
      [[weft::parallel, weft::max(longest), weft::sum(entries), weft::name("neighbours")]]
      for (int i = 0; i < atoms_; ++i) {
        const Vec3 here = position_[i];
        int found = 0;
        for (int near = 0; near < 27; ++near) {
          const int c = cell_of(here, near % 3 - 1, near / 3 % 3 - 1, near / 9 - 1);
          for (int k = cells.first[c]; k < cells.first[c + 1]; ++k) {
            const int j = cells.member[k];
            const Vec3 d = separation(here, position_[j]);
            if (j == i || dot(d, d) >= reach * reach)
              continue;
            if (found < neighbour_.extent(1))
              neighbour_(i, found) = j;
            ++found;
          }
        }
        degree_[i] = found;
        longest = std::max(longest, found);
        entries += found;
      }
      listed_pairs_ = entries / 2;
      if (longest <= neighbour_.extent(1))
        return;
      neighbour_ = Table(weft::uninitialized, atoms_, longest + 16);
    }
  }

  /// The potential is shifted to be zero at the cutoff.
  void compute_forces() {
    const double cutoff2 = p_.cutoff * p_.cutoff, c6 = 1 / (cutoff2 * cutoff2 * cutoff2);
    const double shift = 4 * c6 * (c6 - 1);
    double potential = 0;
    [[weft::parallel, weft::sum(potential), weft::name("forces")]]
    for (int i = 0; i < atoms_; ++i) {
      Vec3 force;
      for (int k = 0; k < degree_[i]; ++k) {
        const Vec3 d = separation(position_[i], position_[neighbour_(i, k)]);
        const double r2 = dot(d, d);
        if (r2 >= cutoff2)
          continue;
        const double s6 = 1 / (r2 * r2 * r2);
        force += 24 * s6 * (2 * s6 - 1) / r2 * d;
        potential += 0.5 * (4 * s6 * (s6 - 1) - shift);
      }
      force_[i] = force;
    }
    potential_ = potential / atoms_;
  }

  /// Returns the kinetic energy per atom.
  double half_kick() {
    double kinetic = 0;
    [[weft::parallel, weft::sum(kinetic), weft::name("kick")]]
    for (int i = 0; i < atoms_; ++i) {
      velocity_[i] += 0.5 * p_.dt * force_[i];
      kinetic += 0.5 * dot(velocity_[i], velocity_[i]);
    }
    return kinetic / atoms_;
  }

  double nearest_image(double d) const {
    return d > 0.5 * side_ ? d - side_ : d < -0.5 * side_ ? d + side_ : d;
  }

  Vec3 separation(const Vec3 &a, const Vec3 &b) const {
    return {nearest_image(a.x - b.x), nearest_image(a.y - b.y), nearest_image(a.z - b.z)};
  }

  int cell_of(const Vec3 &r, int dx, int dy, int dz) const {
    const auto bin = [this](double x, int offset) {
      return (int(std::floor(x / side_ * bins_)) + offset + 2 * bins_) % bins_;
    };
    return bin(r.x, dx) + bins_ * (bin(r.y, dy) + bins_ * bin(r.z, dz));
  }

  Parameters p_;
  int atoms_;
  double side_;
  int bins_; // cells along each side
  weft::Array<Vec3> position_, velocity_, force_;
  weft::Array<int> degree_;
  Table neighbour_;
  int steps_ = 0;
  long listed_pairs_ = 0;
  double potential_ = 0;
};

} // namespace md

#endif
