// Reproducible sums have the same bits for every chunk and team size, and plain sums repeat from
// run to run.
#include <bit>
#include <cstdint>
#include <cstdio>
#include <weft/weft.hpp>

double chunked(weft::Array<const double> x, int chunk) {
  double total = 0.1;
  [[weft::parallel, weft::dynamic(chunk), weft::sum(total), weft::reproducible]]
  for (weft::Index i = 0; i < x.size(); ++i)
    total += x[i];
  return total;
}

double inTeam(weft::Array<const double> x, int size) {
  weft::Array<double> out(1);
  [[weft::teams(size)]]
  for (int t = 0; t < 1; ++t) {
    double total = 0;
    [[weft::threads, weft::sum(total), weft::reproducible]]
    for (weft::Index i = 0; i < x.size(); ++i)
      total += x[i];
    out[t] = total;
  }
  return out[0];
}

double plain(weft::Array<const double> x) {
  double total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (weft::Index i = 0; i < x.size(); ++i)
    total += x[i];
  return total;
}

int main() {
  weft::Array<double> x(100003);
  for (int i = 0; i < 100003; ++i)
    x[i] = (i % 3 ? 1.0 : -0.7) * (1 << i % 23) / (i % 977 + 3);
  auto bits = [](double v) { return std::bit_cast<std::uint64_t>(v); };
  int chunkChanges = 0, teamChanges = 0, runChanges = 0;
  for (int size : {2, 3, 32, 100, 1000}) {
    chunkChanges += bits(chunked(x, size)) != bits(chunked(x, 1));
    teamChanges += bits(inTeam(x, size)) != bits(inTeam(x, 1));
    runChanges += bits(plain(x)) != bits(plain(x));
  }
  std::printf("values %.10g %.10g %.10g\n", chunked(x, 64), inTeam(x, 64), plain(x));
  std::printf("bit_changes %d %d %d\n", chunkChanges, teamChanges, runChanges);
}
