#include "../../test/programs/apps/cg.hpp"
#include "data.hpp"

namespace bench {
namespace {

void solve(const ConjugateGradients &problem) {
  const auto a = solver::assemble({problem.edge, problem.edge, problem.edge});
  *problem.residual =
      solver::solve(a, solver::source(a.rows), solver::Vector(a.rows), problem.iterations);
}

void try_solver(Trial &trial) {
  double residual = 0;
  const ConjugateGradients problem{
      edge_of(on_gpu ? trial.elements() / 128 : trial.elements() / 4, 3, 16), 50, &residual};
  trial.compare(problem, [&] { solve(problem); }, value_check(1e-6, residual));
}

const Workload workload("conjugate gradients", Workload::Runs::single, try_solver);

} // namespace
} // namespace bench
