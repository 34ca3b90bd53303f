// Whole-array reductions work on nested arrays, slices, structs, flags, and through functions and
// teams.
#include <weft/weft.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <vector>

struct Tally {
  int hits;
  double weight;
  Tally &operator+=(const Tally &o) {
    hits += o.hits;
    weight += o.weight;
    return *this;
  }
};

void spread(std::vector<long long> &grid, int i) {
  for (std::size_t k = 0; k < 3; ++k)
    grid[(i * 7 + k) % grid.size()] += i % 5 + k;
}
void mark(weft::Array<int> highest, int i) {
  highest[i % highest.size()] = std::max(highest[i % highest.size()], i % 777);
}

template <class R> void report(const char *label, const R &values) {
  double check = 0, k = 0;
  for (auto v : values)
    check += double(v) * ++k;
  std::printf("%s %.15g\n", label, check);
}

int main() {
  const int n = 60013;
  int pairs[4][5] = {{1}};
  std::vector<std::array<double, 3>> forces(5000, {1, 2, 3});
  weft::Array<int, 2, weft::ColumnMajor> table(50, 6);
  auto row = table.slice(7, weft::all);
  weft::Array<Tally> tallies(9);
  std::vector<char> seen(300, 0);
  weft::Array<weft::Complex<float>> phases(70000);
  [[weft::parallel, weft::sum(pairs, forces, row, tallies, phases), weft::lor(seen)]]
  for (int i = 0; i < n; ++i) {
    ++pairs[i % 4][i / 7 % 5];
    for (int d = 0; d < 3; ++d)
      forces[i * 13 % forces.size()][d] -= 0.5 * d + i % 3;
    row[i % row.size()] += 2;
    tallies[i % 9] += Tally{1, 0.25 * (i % 8)};
    phases[i % 100 * 700] += weft::Complex<float>(1, -2);
    seen[i % 300] = seen[i % 300] || i % 7001 == 0;
  }
  report("pairs", pairs[0]);
  report("forces", forces[4321]);
  report("slice", table.host_read());
  report("flags", seen);
  std::printf("structs %d %g %g %g\n", tallies[8].hits, tallies[8].weight, phases[700].real(),
              phases[700].imag());

  for (int size : {3, 40000}) {
    std::vector<long long> grid(size, 2);
    weft::Array<int> highest(size);
    [[weft::parallel, weft::sum(grid), weft::max(highest)]]
    for (int i = 0; i < n; ++i) {
      spread(grid, i);
      mark(highest, i);
    }
    report("vector_by_reference", grid);
    report("array_by_value", highest.host_read());
  }

  weft::Array<int> overall(64), modes(30);
  [[weft::teams, weft::sum(overall)]]
  for (int t = 0; t < 30; ++t) {
    int local[16] = {};
    [[weft::threads, weft::sum(overall, local)]]
    for (int i = 0; i < 999; ++i) {
      ++overall[(i * t) % 64];
      local[(i * i + t) % 16] += i;
    }
    overall[t] += 1000;
    modes[t] = local[t % 16];
  }
  report("teams", overall.host_read());
  report("team_local", modes.host_read());
}
