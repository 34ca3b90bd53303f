#include "data.hpp"

#include <limits>

namespace bench {
namespace {

double dot(Array<const double> x, Array<const double> y) {
  double total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (Index i = 0; i < x.size(); ++i)
    total += x[i] * y[i];
  return total;
}

int count_above(Array<const std::uint8_t> x, std::uint8_t limit) {
  int count = 0;
  [[weft::parallel, weft::sum(count)]]
  for (Index i = 0; i < x.size(); ++i)
    count += x[i] > limit;
  return count;
}

void minloc(Array<const float> x, int n, float &least, int &where) {
  least = std::numeric_limits<float>::max();
  [[weft::parallel, weft::minloc(least, where)]]
  for (int i = 0; i < n; ++i)
    if (x[i] < least) {
      least = x[i];
      where = i;
    }
}

void histogram(Array<const std::uint8_t> x, Array<unsigned> bins) {
  [[weft::parallel, weft::sum(bins)]]
  for (Index i = 0; i < x.size(); ++i)
    ++bins[x[i]];
}

void try_dot(Trial &trial, Index n) {
  const Array<double> x = random_array<double>(0, 1, n), y = random_array<double>(0, 1, n);
  double total = 0;
  trial.compare(
      Dot{n, x.device_read(), y.device_read(), &total}, [&] { total = dot(x, y); },
      value_check(1e-10, total));
}

void try_count(Trial &trial) {
  const auto x = random_array<std::uint8_t>(0, 256, trial.elements());
  int count = 0;
  const CountAbove problem{x.size(), x.device_read(), 100, &count};
  trial.compare(problem, [&] { count = count_above(x, problem.limit); }, value_check(0, count));
}

void try_minloc(Trial &trial) {
  const int n = int(trial.elements());
  const Array<float> x = random_array<float>(-1, 1, n);
  [[weft::single]] { x[n / 7 * 5] = -2; }
  float least = 0;
  int where = 0;
  trial.compare(
      MinLoc{n, x.device_read(), &least, &where}, [&] { minloc(x, n, least, where); },
      value_check(0, least, where));
}

void try_histogram(Trial &trial) {
  const auto x = random_array<std::uint8_t>(0, 256, trial.elements());
  const Array<unsigned> bins(256);
  trial.compare(
      Histogram{x.size(), x.device_read(), bins.device()}, [&] { histogram(x, bins); },
      array_check(bins));
}

using enum Workload::Runs;
const Workload all[] = {
    {"dot", streaming, [](Trial &trial) { try_dot(trial, trial.elements()); }},
    {"count", streaming, try_count},
    {"minloc", streaming, try_minloc},
    {"histogram", streaming, try_histogram},
    {"dot of 4096", single, [](Trial &trial) { try_dot(trial, 4096); }},
};

} // namespace
} // namespace bench
