// Compare-exchange returns the old value or success, never fails spuriously, and supports retry
// loops.
#include <cstdio>
#include <weft/weft.hpp>

struct Best {
  int score, who;
};

int main() {
  const int n = 20000, capacity = 4099;
  weft::Array<long long> keys(capacity);
  weft::Array<int> counts(capacity), own(n);
  weft::Array<double> total(1);
  weft::Array<Best> best(1);
  weft::fill(keys, -1ll);
  int inserted = 0, surprises = 0;
  [[weft::parallel, weft::sum(inserted, surprises)]]
  for (int i = 0; i < n; ++i) {
    const long long key = (i * 7ll % 3001) << 33;
    for (int slot = int(key / 5 % capacity);; slot = (slot + 1) % capacity) {
      const long long old = weft::atomic_compare_exchange(&keys[slot], -1ll, key);
      inserted += old == -1;
      if (old == -1 || old == key) {
        weft::atomic_inc(&counts[slot]);
        break;
      }
    }
    surprises += weft::atomic_compare_exchange_strong(&own[i], 1, 9);
    surprises += !weft::atomic_compare_exchange_strong(&own[i], 0, i + 1);
    surprises += weft::atomic_compare_exchange(&own[i], -5, 0) != i + 1;
    if (i % 16 == 0) {
      double seen;
      do
        seen = weft::atomic_load(&total[0]);
      while (!weft::atomic_compare_exchange_strong(&total[0], seen, seen + i));
    }
    const Best mine{i * 31 % 1000, i};
    weft::atomic_fetch_update(&best[0], [mine](Best b) {
      return mine.score > b.score || (mine.score == b.score && mine.who < b.who) ? mine : b;
    });
  }
  long long check = 0;
  for (int s = 0; s < capacity; ++s)
    check += ((keys[s] >> 33) + 1) * counts[s] * counts[s];
  std::printf("set %d %lld\nsurprises %d\n", inserted, check, surprises);
  std::printf("retry_total %.10g\nbest %d %d\n", total[0], best[0].score, best[0].who);
}
