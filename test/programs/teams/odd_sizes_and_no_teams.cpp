// Team-size hints of any positive value, and zero teams, leave nested reductions and scan totals
// unchanged.
#include <cstdio>
#include <weft/weft.hpp>

void run(int teams, int size, int lanes) {
  const int width = 131;
  weft::Array<int, 2> out(teams, width);
  long long grand = 11;
  [[weft::teams(size, lanes), weft::sum(grand)]]
  for (int t = 0; t < teams; ++t) {
    int total = t, running = 1;
    [[weft::threads, weft::sum(total)]]
    for (int c = 0; c < width; ++c)
      total += (c + t) % 13;
    [[weft::threads, weft::scan(running)]]
    for (int c = 0; c < width; ++c) {
      out(t, c) = running;
      running += c % 5;
    }
    [[weft::threads]]
    for (int c = 0; c < width; ++c) {
      int across = 0;
      [[weft::lanes, weft::sum(across)]]
      for (int k = 0; k < c % 9; ++k)
        across += k + 1;
      out(t, c) += running * 3 + total + across;
    }
    grand += 1ll * total * (t + 1);
  }
  long long check = 0, k = 0;
  for (int v : out.host_read())
    check += v * ++k;
  std::printf("teams_%d_hint_%d_%d %lld %lld\n", teams, size, lanes, grand, check);
}

int main() {
  run(0, 32, 1);
  run(1, 1, 1);
  for (int size : {2, 3, 33, 100, 1000000})
    run(37, size, 1);
  run(37, 7, 3);
  run(37, 5, 1000);
  run(3001, 3, 2);
}
