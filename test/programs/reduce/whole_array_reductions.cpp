// C arrays, std::arrays, vectors and Arrays of any length reduce element by element and keep their
// start values.
#include <algorithm>
#include <array>
#include <cstdio>
#include <vector>
#include <weft/weft.hpp>

template <class R> void report(const char *label, const R &values) {
  unsigned long long check = 0, k = 0;
  for (auto v : values)
    check += (unsigned long long)(long long)v * ++k;
  std::printf("%s %llu\n", label, check);
}

int main() {
  for (int columns : {1, 181, 20011}) {
    std::vector<double> sums(columns, 10.0);
    [[weft::parallel, weft::sum(sums)]]
    for (int r = 0; r < 53; ++r)
      for (int c = 0; c < columns; ++c)
        sums[c] += (r * 7 + c) % 19;
    report("column_sums", sums);
  }
  int histogram[7] = {100, 0, 0, 0, 0, 0, 200};
  std::array<float, 33> lowest;
  lowest.fill(25.0f);
  std::vector<unsigned char> bits(101, 0x80);
  weft::Array<long long> scatter(300007), highest(12);
  weft::Array<int, 2> pairs(5, 9);
  scatter[300006] = 9;
  weft::fill(highest, -1000000ll);
  [[weft::parallel, weft::sum(histogram, scatter, pairs), weft::min(lowest), weft::max(highest),
    weft::bor(bits)]]
  for (int i = 0; i < 40000; ++i) {
    ++histogram[i * i % 7];
    lowest[i % 31] = std::min(lowest[i % 31], float(i * 13 % 1021 + i % 31));
    bits[i % 99] |= (unsigned char)(1 << (i % 99 % 4 + i % 2));
    scatter[i % 5000 * 59] += i;
    scatter[3] -= 1;
    pairs(i % 5, i / 3 % 9) += i % 4;
    highest[i % 11] = std::max(highest[i % 11], -5ll - i);
  }
  report("c_array", histogram);
  report("std_array_min", lowest);
  report("byte_vector_or", bits);
  report("scatter", scatter.host_read());
  report("negative_max", highest.host_read());
  report("rank_two", pairs.host_read());
}
