// The plain sum, and variants that show whether its speed is general. Each variant has the plain
// sum's result, and is timed beside it.
#include "data.hpp"

#include <algorithm>

namespace bench {
namespace {

template <class T> T sum(Array<const T> x) {
  T total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (Index i = 0; i < x.size(); ++i)
    total += x[i];
  return total;
}

template <class T> T reproducible_sum(Array<const T> x) {
  T total = 0;
  [[weft::parallel, weft::sum(total), weft::reproducible]]
  for (Index i = 0; i < x.size(); ++i)
    total += x[i];
  return total;
}

float conditional_sum(Array<const float> x) {
  float total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (Index i = 0; i < x.size(); ++i)
    if (x[i] > -1)
      total += x[i];
  return total;
}

float sum_with_range(Array<const float> x) {
  float total = 0, low = 0, high = 0;
  [[weft::parallel, weft::sum(total), weft::min(low), weft::max(high)]]
  for (Index i = 0; i < x.size(); ++i) {
    total += x[i];
    low = std::min(low, x[i]);
    high = std::max(high, x[i]);
  }
  return low < high ? total : 0;
}

/// Over a slice that is misaligned and has an odd size.
float sum_of_inner_slice(Array<const float> x) {
  const auto inner = x.slice(weft::Range{1, x.size() - 2});
  float total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (Index i = 0; i < inner.size(); ++i)
    total += inner[i];
  return total;
}

/// The small mean keeps the total far from zero, and the rounding of a plain float loop small. The
/// elements outside the inner slice are zero.
template <class T> Array<T> terms(Index n) {
  const Array<T> x(n);
  randomise(x.device() + 1, n - 3, -0.48, 0.52);
  return x;
}

void try_sum(Trial &trial) {
  const Array<float> x = terms<float>(trial.elements());
  float total = 0;
  trial.compare(
      Sum{x.size(), x.device_read(), &total}, [&] { total = sum<float>(x); },
      value_check(1e-3, total));
}

template <class T, T (*Variant)(Array<const T>)> void try_variant(Trial &trial) {
  const Array<T> x = terms<T>(trial.elements());
  T total = 0;
  trial.compare({{"Weft", [&] { return Call([&] { total = Variant(x); }); }},
                 {"plain", [&] { return Call([&] { total = sum<T>(x); }); }}},
                value_check(1e-3, total));
}

using enum Workload::Runs;
const Workload all[] = {
    {"sum", streaming, try_sum},
    {"reproducible float sum", streaming, try_variant<float, reproducible_sum<float>>},
    {"reproducible double sum", streaming, try_variant<double, reproducible_sum<double>>},
    {"conditional sum", streaming, try_variant<float, conditional_sum>},
    {"sum with min and max", streaming, try_variant<float, sum_with_range>},
    {"sum of a misaligned slice", streaming, try_variant<float, sum_of_inner_slice>},
};

} // namespace
} // namespace bench
