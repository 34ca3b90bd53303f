// Loops whose iterations each write one element.
#include "data.hpp"

namespace bench {
namespace {

void triad(Array<double> a, Array<const double> b, Array<const double> c, double scale) {
  [[weft::parallel]]
  for (Index i = 0; i < a.size(); ++i)
    a[i] = b[i] + scale * c[i];
}

void axpy(Array<float> y, Array<const float> x, float scale) {
  [[weft::parallel]]
  for (Index i = 0; i < y.size(); ++i)
    y[i] += scale * x[i];
}

void stencil(Array<const double, 3> in, Array<double, 3> out, int edge) {
  [[weft::parallel, weft::collapse(3)]]
  for (int i = 1; i < edge - 1; ++i)
    for (int j = 1; j < edge - 1; ++j)
      for (int k = 1; k < edge - 1; ++k)
        out(i, j, k) =
            0.4 * in(i, j, k) + 0.1 * (in(i, j, k - 1) + in(i, j, k + 1) + in(i, j - 1, k) +
                                       in(i, j + 1, k) + in(i - 1, j, k) + in(i + 1, j, k));
}

void try_triad(Trial &trial, Index n) {
  const Array<double> a(n), b = random_array<double>(-1, 1, n), c = random_array<double>(-1, 1, n);
  const Triad problem{n, a.device(), b.device_read(), c.device_read(), 0.4};
  trial.compare(problem, [&] { triad(a, b, c, problem.scale); }, array_check(a, 1e-9));
}

void try_axpy(Trial &trial) {
  const Index n = trial.elements();
  const Array<float> y(n), x = random_array<float>(-1, 1, n);
  const Axpy problem{n, y.device(), x.device_read(), 0.4F};
  Check check = array_check(y, 1e-4);
  check.reset = [&] { weft::fill(y, 0.25F); };
  trial.compare(problem, [&] { axpy(y, x, problem.scale); }, check);
}

void try_stencil(Trial &trial) {
  const int edge = edge_of(trial.elements(), 3, 64);
  const Array<double, 3> in = random_array<double>(-1, 1, edge, edge, edge), out(edge, edge, edge);
  trial.compare(
      Stencil{edge, in.device_read(), out.device()}, [&] { stencil(in, out, edge); },
      array_check(out, 1e-9));
}

using enum Workload::Runs;
const Workload all[] = {
    {"triad", streaming, [](Trial &trial) { try_triad(trial, trial.elements()); }},
    {"axpy", streaming, try_axpy},
    {"stencil", streaming, try_stencil},
    {"triad of 4096", single, [](Trial &trial) { try_triad(trial, 4096); }},
};

} // namespace
} // namespace bench
