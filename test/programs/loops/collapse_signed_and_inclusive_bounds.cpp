// Collapsed loops with negative starts, inclusive bounds and mixed directions visit each point
// once.
#include <cstdio>
#include <weft/weft.hpp>

void report(const char *label, weft::Array<int, 2> grid) {
  long long visits = 0, check = 0;
  for (int r = 0; r < grid.extent(0); ++r)
    for (int c = 0; c < grid.extent(1); ++c) {
      visits += grid(r, c) != 0;
      check += 1ll * grid(r, c) * (r * 131 + c * c + 1);
    }
  std::printf("%s %lld %lld\n", label, visits, check);
}

int main() {
  weft::Array<int, 2> centred(8, 8);
  [[weft::parallel, weft::collapse(2)]]
  for (int y = -4; y < 4; ++y)
    for (int x = -4; x < 4; ++x)
      centred(y + 4, x + 4) += 100 + 10 * y + x;
  report("centred", centred);

  weft::Array<int, 2> edges(70, 140);
  [[weft::parallel, weft::collapse(2)]]
  for (int y = 0; y <= 64; ++y) {
    for (int x = 0; x <= 128; ++x) {
      edges(y, x) += 1 + y + 2 * x;
    }
  }
  report("inclusive", edges);

  weft::Array<int, 2> mixed(40, 90);
  [[weft::parallel, weft::collapse(2)]]
  for (short y = 39; y >= 0; y -= 4)
    for (unsigned long x = 3; 88 > x; x += 5)
      mixed(y, x) += y + int(x);
  report("mixed_types_and_directions", mixed);

  weft::Array<int, 2> partial(13, 17);
  [[weft::parallel, weft::collapse(2)]]
  for (int y = 0; y < 13; ++y)
    for (int x = 0; x < 17; ++x)
      for (int k = 0; k <= x; ++k)
        partial(y, x) = (partial(y, x) * 3 + k + y) % 1009;
  report("third_loop_stays_serial", partial);

  bool every = true;
  [[weft::parallel, weft::collapse(2), weft::land(every)]]
  for (int y = 0; y < 8; ++y)
    for (int x = 0; x < 2; ++x)
      every = every && centred(y, x) > 0;
  std::printf("all_true %d\n", every);
}
