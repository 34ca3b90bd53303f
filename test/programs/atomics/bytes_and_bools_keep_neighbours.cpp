// 1- and 2-byte atomics neither carry into nor overwrite neighbours, also at the very end of an
// allocation.
#include <cstdint>
#include <cstdio>
#include <weft/weft.hpp>

struct Mixed {
  std::uint8_t counted, plain;
  std::int16_t low;
};

int main() {
  const int n = 30011, slots = 257;
  weft::Array<std::uint8_t> lone(1), counters(7);
  weft::Array<std::int16_t> halves(3);
  weft::Array<bool> claimed(slots), locked(slots);
  weft::Array<Mixed> mixed(slots);
  long long winners = 0, lockers = 0;
  [[weft::parallel, weft::sum(winners, lockers)]]
  for (int i = 0; i < n; ++i) {
    const int s = i % slots;
    weft::atomic_or(&lone[0], std::uint8_t(1 << i % 7));
    if (i % 7 != 3)
      weft::atomic_add(&counters[i % 7], std::uint8_t(200 + i % 7));
    weft::atomic_sub(&halves[i % 2 * 2], std::int16_t(1001));
    if (s % 4 != 1 && !weft::atomic_exchange(&claimed[s], true))
      winners += s + 1;
    if (s % 3 != 0 &&
        weft::atomic_compare_exchange_strong(&locked[s], false, true, weft::Order::acquire))
      lockers += s + 1;
    weft::atomic_inc(&mixed[s].counted);
    weft::atomic_min(&mixed[s].low, std::int16_t(100 - i));
    if (i < slots)
      mixed[s].plain = std::uint8_t(i * 3);
  }
  long long bytes = 0, flags = 0, fields = 0;
  for (int k = 0; k < 7; ++k)
    bytes = bytes * 256 + counters[k];
  for (int s = 0; s < slots; ++s) {
    flags += (claimed[s] + 2 * locked[s]) * (s + 1);
    fields += (mixed[s].counted + 300ll * mixed[s].plain + 100000ll * mixed[s].low) * (s + 1);
  }
  std::printf("bytes %d %lld\nhalves %d %d %d\n", lone[0], bytes, halves[0], halves[1], halves[2]);
  std::printf("bools %lld %lld %lld\nfields %lld\n", winners, lockers, flags, fields);
}
