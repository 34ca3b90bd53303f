// Molecular dynamics of a Lennard-Jones crystal. Two things are known: the energy of the perfect
// lattice, from its shells of neighbours, and that the total energy stays the same.
#include "system.hpp"

#include <cmath>
#include <cstdio>

namespace {

double pair_energy(double r) { return 4 * (std::pow(r, -12) - std::pow(r, -6)); }

/// Shell n of a face-centred cubic lattice lies at sqrt(n / 2) lattice constants.
double lattice_energy(const md::Parameters &p) {
  double energy = 0;
  int shell = 0;
  for (const int atoms : {12, 6, 24, 12, 24, 8}) {
    const double r = p.lattice * std::sqrt(++shell / 2.0);
    if (r < p.cutoff)
      energy += 0.5 * atoms * (pair_energy(r) - pair_energy(p.cutoff));
  }
  return energy;
}

} // namespace

int main() {
  const md::Parameters parameters;
  md::System system(parameters);
  std::printf("%d atoms\n", system.atoms());
  std::printf("lattice energy %.9f per atom, and from its shells %.9f\n", system.potential(),
              lattice_energy(parameters));

  std::printf("step   pairs     potential      kinetic         total\n");
  for (int step = 1; step <= 20; ++step) {
    const md::Energy energy = system.step();
    if (step % 5 == 0)
      std::printf("%4d %7ld %13.9f %12.9f %13.9f\n", step, system.listed_pairs(), energy.potential,
                  energy.kinetic, energy.total());
  }
}
