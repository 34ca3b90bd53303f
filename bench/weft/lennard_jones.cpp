#include "../../examples/lennard_jones/system.hpp"
#include "data.hpp"

namespace bench {
namespace {

void simulate(const LennardJones &problem) {
  md::System system({.unit_cells = problem.unit_cells});
  for (int step = 0; step < problem.steps; ++step)
    *problem.energy = system.step().total();
}

void try_dynamics(Trial &trial) {
  double energy = 0;
  const LennardJones problem{
      edge_of(on_gpu ? trial.elements() / 4096 : trial.elements() / 128, 3, 8), 20, &energy};
  trial.compare(problem, [&] { simulate(problem); }, value_check(1e-9, energy));
}

const Workload workload("Lennard-Jones", Workload::Runs::single, try_dynamics);

} // namespace
} // namespace bench
