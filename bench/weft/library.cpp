// Sorting and random numbers. A sort's time includes copying its input.
#include "data.hpp"

namespace bench {
namespace {

template <class Key> void try_sort(Trial &trial) {
  const Index n = trial.elements() / 4;
  const Array<Key> in = random_array<Key>(0, 4e9, n), out(n);
  const Call solve = [&] {
    weft::copy(out, in);
    weft::sort(out);
  };
  trial.compare(Sort<Key>{n, in.device_read(), out.device()}, solve, array_check(out, 1e-9));
}

void try_merge_sort(Trial &trial) {
  const Index n = trial.elements() / 4;
  const Array<unsigned> in = random_array<unsigned>(0, 4e9, n), out(n);
  const Call solve = [&] {
    weft::copy(out, in);
    weft::sort(out, MergeSort::Order());
  };
  trial.compare(MergeSort{{n, in.device_read(), out.device()}}, solve, array_check(out, 1e-9));
}

void try_random_fill(Trial &trial) {
  const Array<float> out(trial.elements());
  struct alignas(16) Four {
    float values[4];
  };
  const Call solve = [&, fours = reinterpret_cast<Four *>(out.device()), n = out.size() / 4] {
    [[weft::parallel]]
    for (Index i = 0; i < n; ++i) {
      weft::Random random(RandomFill::seed, i);
      Four drawn;
      for (float &value : drawn.values)
        value = random.uniform<float>();
      fours[i] = drawn;
    }
  };
  trial.compare(RandomFill{out.size(), out.device()}, solve, array_check(out, 1e-9));
}

using enum Workload::Runs;
const Workload all[] = {{"sort of 32 bits", large, try_sort<unsigned>},
                        {"sort of 64 bits", large, try_sort<double>},
                        {"sort by a comparison", large, try_merge_sort},
                        {"random fill", gpu_only, try_random_fill}};

} // namespace
} // namespace bench
