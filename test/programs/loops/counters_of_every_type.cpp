// Counters that wrap, or meet a bound of another type, take exactly the serial loop's values.
#include <weft/weft.hpp>

#include <cstdint>
#include <cstdio>
#include <vector>

template <class Counter, class Bound, class Step>
void below(const char *label, Counter first, Bound bound, Step step) {
  unsigned long long count = 0, check = 0;
  [[weft::parallel, weft::sum(count, check)]]
  for (Counter i = first; i < bound; i += step) {
    ++count;
    check += (unsigned long long)i * (unsigned long long)i;
  }
  std::printf("%s %llu %llu\n", label, count, check);
}

int main() {
  below<unsigned>("down_until_it_wraps", 999, 1000U, -1);
  below<std::uint8_t>("round_several_times", 0, 254, 7);
  below<short>("floating_bound", -300, 299.5, 1);
  below<std::int64_t>("whole_range", INT64_MIN, INT64_MAX - (1LL << 54), 1LL << 54);
  below<std::uint64_t>("above_the_signed_range", UINT64_MAX - 5000, UINT64_MAX - 2, 3);
  below<char16_t>("characters", u'a', u'z', 2);

  std::vector<int> ring(256, 1);
  [[weft::parallel]]
  for (std::uint8_t i = 200; i != 100; ++i)
    ring[i] += i;
  long long check = 0;
  [[weft::parallel, weft::sum(check)]]
  for (int i = int(ring.size()) - 1; 0 <= i; --i)
    check += ring[i] * i;
  std::printf("through_zero %lld\n", check);

  const int step = ring[150] - 1;
  [[weft::parallel]]
  for (int i = 5; i < 5; i += step)
    ring[i] = 0;
  std::printf("empty_with_no_step %d\n", ring[5]);
}
