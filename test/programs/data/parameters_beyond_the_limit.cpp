// A kernel may capture more bytes by value than a GPU's launch can carry.
#include <weft/weft.hpp>

#include <cstdio>

struct Table {
  int entry[450];
  int at(int i) const { return entry[i % 450]; }
};

int main() {
  Table a{}, b{}, c{};
  for (int round = 1; round <= 3; ++round) {
    for (int i = 0; i < 450; ++i) {
      a.entry[i] = i * round;
      b.entry[i] = i % 7;
      c.entry[i] = round - i;
    }
    long long total = 0;
    [[weft::parallel, weft::sum(total)]]
    for (int i = 0; i < 10000; ++i)
      total += a.at(i) * b.at(i + 1) + c.at(2 * i);
    std::printf("round_%d %lld\n", round, total);
  }
}
