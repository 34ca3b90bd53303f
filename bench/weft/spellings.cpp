// The same work, spelt in other ways that should be just as fast.
#include "data.hpp"

namespace bench {
namespace {

struct Particles {
  Array<float> x, v;
  float dt;
};

void drift(Array<float> x, Array<const float> v, float dt) {
  [[weft::parallel]]
  for (Index i = 0; i < x.size(); ++i)
    x[i] += dt * v[i];
}

void drift_members(const Particles &p) {
  [[weft::parallel]]
  for (Index i = 0; i < p.x.size(); ++i)
    p.x[i] += p.dt * p.v[i];
}

void drift_as_nest(Array<float, 2> x, Array<const float, 2> v, float dt) {
  [[weft::parallel, weft::collapse(2)]]
  for (int i = 0; i < x.extent(0); ++i)
    for (int j = 0; j < x.extent(1); ++j)
      x(i, j) += dt * v(i, j);
}

void drift_across(Array<float, 2> x, Array<const float, 2> v, float dt) {
  [[weft::parallel, weft::collapse(2)]]
  for (int j = 0; j < x.extent(1); ++j)
    for (int i = 0; i < x.extent(0); ++i)
      x(i, j) += dt * v(i, j);
}

void drift_down(Array<float> x, Array<const float> v, float dt) {
  [[weft::parallel]]
  for (Index i = x.size() - 1; i >= 0; --i)
    x[i] += dt * v[i];
}

void compare_with_drift(Trial &trial, const Particles &p, const Call &spelling) {
  trial.compare({{"Weft", [&] { return spelling; }},
                 {"plain", [&] { return Call([&] { drift(p.x, p.v, p.dt); }); }}},
                array_check(p.x, 1e-6));
}

Particles particles(Index n) { return {Array<float>(n), random_array<float>(0, 1, n), 0.4F}; }

void try_members(Trial &trial) {
  const Particles p = particles(trial.elements());
  compare_with_drift(trial, p, [&] { drift_members(p); });
}

void try_down(Trial &trial) {
  const Particles p = particles(trial.elements());
  compare_with_drift(trial, p, [&] { drift_down(p.x, p.v, p.dt); });
}

template <auto Nest> void try_nest(Trial &trial) {
  const Index edge = edge_of(trial.elements(), 2, 1) - 1;
  const Particles p = particles(edge * edge);
  const auto x = Array<float, 2>::wrap(p.x.device(), edge, edge);
  const auto v = Array<float, 2>::wrap(p.v.device(), edge, edge);
  compare_with_drift(trial, p, [&] { Nest(x, v, p.dt); });
}

void offsets_before(Array<const int> counts, Array<int> offsets) {
  int total = 0;
  [[weft::parallel, weft::scan(total)]]
  for (Index i = 0; i < counts.size(); ++i) {
    offsets[i] = total;
    total += counts[i];
  }
}

void offsets_after(Array<const int> counts, Array<int> offsets) {
  int total = 0;
  [[weft::parallel, weft::scan(total)]]
  for (Index i = 0; i < counts.size() - 1; ++i) {
    total += counts[i];
    offsets[i + 1] = total;
  }
}

void try_offsets(Trial &trial) {
  const Array<int> counts = random_array<int>(0, 4, trial.elements()), offsets(counts.size());
  trial.compare({{"Weft", [&] { return Call([&] { offsets_after(counts, offsets); }); }},
                 {"plain", [&] { return Call([&] { offsets_before(counts, offsets); }); }}},
                array_check(offsets));
}

using enum Workload::Runs;
const Workload all[] = {
    {"axpy on members", streaming, try_members},
    {"axpy counting down", streaming, try_down},
    {"axpy as a nest of odd size", streaming, try_nest<drift_as_nest>},
    {"axpy with loops exchanged", streaming, try_nest<drift_across>},
    {"scan into the next element", streaming, try_offsets},
};

} // namespace
} // namespace bench
