// Thousands of small teams, which a GPU packs into one warp, take different paths to their
// barriers.
#include <weft/weft.hpp>

#include <cstdio>

void run(int size, int lanes) {
  const int teams = 3001, width = 19;
  weft::Array<int> out(teams);
  long long grand = 0;
  [[weft::teams(size, lanes), weft::dynamic, weft::sum(grand)]]
  for (int t = 0; t < teams; ++t) {
    if (t % 7 == 3)
      continue;
    int ring[width], next[width];
    [[weft::threads]]
    for (int c = 0; c < width; ++c)
      ring[c] = t + c * c;
    for (int round = 0; round < t % 4; ++round) {
      [[weft::threads]]
      for (int c = 0; c < width; ++c) {
        int around = 0;
        [[weft::lanes, weft::sum(around)]]
        for (int k = 0; k <= (c + t) % 6; ++k)
          around += ring[(c + k + 1) % width];
        next[c] = around % 1009;
      }
      int running = round;
      [[weft::threads, weft::scan(running)]]
      for (int c = 0; c < width; ++c) {
        running += next[width - 1 - c];
        ring[c] = running;
      }
    }
    int total = 0;
    [[weft::threads, weft::sum(total)]]
    for (int c = t % 3; c < width; ++c)
      total += ring[width - 1 - c] * c;
    out[t] = total;
    grand += total;
  }
  long long check = 0;
  for (long long k = 0; const int value : out.host_read())
    check += value * ++k;
  std::printf("hint_%d_%d %lld %lld\n", size, lanes, check, grand);
}

/// Far more scratch than a device has room for at once, so that teams take turns with it.
void take_turns() {
  const int teams = 700, length = 500000;
  long long total = 0;
  [[weft::teams, weft::dynamic, weft::sum(total)]]
  for (int t = 0; t < teams; ++t) {
    weft::Scratch<int> spread(length);
    [[weft::threads]]
    for (int c = 0; c < 100; ++c)
      spread[c * 5000] = t + c;
    [[weft::threads, weft::sum(total)]]
    for (int c = 0; c < 100; ++c)
      total += spread[(99 - c) * 5000] * c;
  }
  std::printf("take_turns %lld\n", total);
}

int main() {
  for (const int size : {1, 2, 4, 16})
    for (const int lanes : {1, 2, 8})
      run(size, lanes);
  take_turns();
}
