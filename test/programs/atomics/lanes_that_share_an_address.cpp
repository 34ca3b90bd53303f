// Updates of one address from all, some or several sets of a warp's lanes each get their own place.
#include <weft/weft.hpp>

#include <cstdio>

template <class T> void allocate(const char *label, int counters, int run, int keep_one_in) {
  const int n = 50000;
  weft::Array<T> next(counters);
  weft::Array<int, 2> owners(counters, 3 * n);
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    if (i * 7919 % 1009 % keep_one_in != 0)
      continue;
    const int counter = i / run % counters, length = i % 4;
    T end;
    [[weft::atomic]] end = next[counter] += length;
    for (int k = 1; k <= length; ++k)
      weft::atomic_inc(&owners(counter, int(end) - k));
  }
  int taken = 0, faults = 0;
  for (int counter = 0; counter < counters; ++counter) {
    taken += int(next[counter]);
    for (int k = 0; k < 3 * n; ++k)
      faults += owners(counter, k) != (k < int(next[counter]));
  }
  std::printf("%s %d %d\n", label, taken, faults);
}

int main() {
  allocate<int>("whole_warps", 1, 1, 1);
  allocate<int>("some_lanes", 1, 1, 3);
  allocate<long long>("few_lanes", 1, 1, 29);
  allocate<int>("runs", 5, 48, 2);
  allocate<float>("float", 2, 32, 2);
  allocate<unsigned short>("interleaved_halves", 3, 1, 2);
}
