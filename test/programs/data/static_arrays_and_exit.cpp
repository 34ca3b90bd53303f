// Arrays and queues in static storage work before and after main, and exit may leave work pending.
#include <weft/weft.hpp>

#include <cstdio>

struct Ledger {
  weft::Array<int> entries{1000};

  Ledger() {
    [[weft::parallel]]
    for (int i = 0; i < 1000; ++i)
      entries[i] = i;
  }

  ~Ledger() {
    int total = 0;
    [[weft::parallel, weft::sum(total)]]
    for (int i = 0; i < 1000; ++i)
      total += entries[i];
    std::printf("at exit %d %d\n", total, entries[999]);
  }
};

weft::Array<unsigned> assigned_later;
Ledger ledger;
weft::Queue side;

int main() {
  assigned_later = weft::Array<unsigned>(100000);
  [[weft::parallel]]
  for (int i = 0; i < 1000; ++i)
    ledger.entries[i] += 2;
  [[weft::parallel, weft::on(side)]]
  for (int i = 0; i < 100000; ++i)
    for (int k = 0; k < 300; ++k)
      assigned_later[i] = assigned_later[i] * 31 + k;
  std::puts("leaving main");
}
