// Barriers separate threads loops across a serial loop's entry and back edge, for scratch and for
// Array elements.
#include <cstdio>
#include <utility>
#include <weft/weft.hpp>

int main() {
  const int teams = 40, width = 300;
  weft::Array<int, 2> out(teams, width), spare(teams, width);
  [[weft::teams(128)]]
  for (int t = 0; t < teams; ++t) {
    int tile[width], other[width];
    [[weft::threads]]
    for (int c = 0; c < width; ++c)
      tile[c] = (c * c + t) % 101;
    for (int shift = 1; shift < 200; shift += 67) {
      [[weft::threads]]
      for (int c = 0; c < width; ++c)
        out(t, c) += tile[(c + shift) % width] * shift;
    }
    int *from = tile, *to = other;
    for (int sweep = 0; sweep < 7; ++sweep) {
      [[weft::threads]]
      for (int c = 0; c < width; ++c)
        to[c] = (from[width - 1 - c] * 3 + from[(c + 97) % width]) % 1009;
      std::swap(from, to);
    }
    for (int pass = 0; pass < 3; ++pass) {
      [[weft::threads]]
      for (int c = 0; c < width; ++c)
        spare(t, c) = out(t, (c + 150) % width) + from[c];
      [[weft::threads]]
      for (int c = 0; c < width; ++c)
        out(t, c) = spare(t, width - 1 - c) % 5003;
    }
    for (int live = width; live > 1; live = (live + 1) / 2) {
      [[weft::threads]]
      for (int c = 0; c < live / 2; ++c)
        from[c] += from[c + (live + 1) / 2];
    }
    out(t, 0) += from[0];
  }
  long long check = 0, k = 0;
  for (int v : out.host_read())
    check += v * ++k;
  std::printf("checksum %lld\ncorner %d\n", check, out(teams - 1, 0));
}
