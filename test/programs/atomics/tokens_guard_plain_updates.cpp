// Token holders have exclusive ids in range and see the last holder's writes, in pools of any size.
#include <cstdio>
#include <weft/weft.hpp>

void hammer(const char *label, const weft::TokenPool &pool, int n) {
  const int size = pool.size(), repeats = 5;
  weft::Array<long long> slots(size);
  weft::Array<int> holders(size);
  int faults = 0;
  [[weft::parallel, weft::sum(faults)]]
  for (int i = 0; i < n; ++i) {
    const int id = pool.acquire();
    faults += id < 0 || id >= pool.size();
    faults += weft::atomic_fetch_inc(&holders[id]) != 0;
    for (int r = 0; r < repeats; ++r)
      slots[id] += i + 1;
    weft::atomic_dec(&holders[id]);
    pool.release(id);
  }
  [[weft::parallel]]
  for (int i = 0; i < n; ++i) {
    weft::Token token(pool);
    slots[token.value()] += 1;
    if (i % 2)
      continue;
    slots[token.value()] += 1000;
  }
  long long total = 0;
  for (int id = 0; id < size; ++id)
    total += slots[id];
  std::printf("%s %d %d %lld\n", label, size > 0, faults, total);
}

int main() {
  weft::TokenPool automatic, one(1), three(3), odd(33), roomy(5000);
  hammer("default", automatic, 100000);
  hammer("one", one, 500);
  hammer("three", three, 1000);
  hammer("thirty_three", odd, 3000);
  hammer("more_than_iterations", roomy, 100);
  hammer("global", weft::TokenPool::global(), 20000);
  std::printf("sizes %d %d %d\n", int(one.size()), int(three.size()), int(odd.size()));
}
