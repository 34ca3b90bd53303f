#include "data.hpp"

namespace bench {
namespace {

void exclusive_scan(Array<const int> in, Array<int> out) {
  int total = 0;
  [[weft::parallel, weft::scan(total)]]
  for (Index i = 0; i < in.size(); ++i) {
    out[i] = total;
    total += in[i];
  }
}

int compact(Array<const float> in, Array<float> out) {
  int kept = 0;
  [[weft::parallel, weft::scan(kept)]]
  for (Index i = 0; i < in.size(); ++i)
    if (in[i] > 0)
      out[kept++] = in[i];
  return kept;
}

void try_scan(Trial &trial) {
  const Index n = trial.elements();
  const Array<int> in = random_array<int>(0, 4, n), out(n);
  trial.compare(
      ExclusiveScan{n, in.device_read(), out.device()}, [&] { exclusive_scan(in, out); },
      array_check(out));
}

void try_compaction(Trial &trial) {
  const Index n = trial.elements();
  const Array<float> in = random_array<float>(-1, 1, n), out(n);
  int kept = 0;
  const Check check{[&] {
                      weft::fill(out, 0.0F);
                      kept = 0;
                    },
                    [&] { return Digest{double(kept), checksum(out.device_read(), kept)}; }, 1e-12};
  trial.compare(
      Compaction{n, in.device_read(), out.device(), &kept}, [&] { kept = compact(in, out); },
      check);
}

using enum Workload::Runs;
const Workload all[] = {{"scan", streaming, try_scan}, {"compaction", streaming, try_compaction}};

} // namespace
} // namespace bench
