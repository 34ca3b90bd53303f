// Long loops reduce containers that fit in a thread, in a block, only just on chip, or not at all.
#include <weft/weft.hpp>

#include <algorithm>
#include <cstdio>

using weft::Array;

template <class T> unsigned long long checksum(Array<T> a) {
  unsigned long long check = 0;
  for (const T value : a.host_read())
    check = check * 31 + (unsigned long long)value;
  return check;
}

template <class T> void run(const char *label, Array<const unsigned> x) {
  std::printf("%s", label);
  for (const unsigned size : {1U, 7U, 300U, 20000U, 100000U}) {
    Array<T> totals(size), peaks(5);
    [[weft::parallel, weft::sum(totals)]]
    for (weft::Index i = 0; i < x.size(); ++i)
      totals[x[i] % size] += T(x[i] % 3);
    [[weft::parallel, weft::sum(totals), weft::max(peaks)]]
    for (weft::Index i = 1; i < x.size(); i += 7) {
      totals[i % size] += 1;
      peaks[i % 5] = std::max(peaks[i % 5], T(x[i] % size));
    }
    std::printf(" %llu", checksum(totals) + checksum(peaks));
  }
  std::printf("\n");
}

int main() {
  Array<unsigned> x(3000017);
  [[weft::parallel]]
  for (weft::Index i = 0; i < x.size(); ++i)
    x[i] = unsigned(i) * 2654435761U >> 5;
  run<int>("int", x);
  run<double>("double", x);
}
