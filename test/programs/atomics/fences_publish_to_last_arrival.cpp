// Fences and acquire-release order publish each iteration's store to the last iteration to arrive.
#include <cstdio>
#include <weft/weft.hpp>

void run(const char *label, int style) {
  const int groups = 64, members = 300;
  weft::Array<int, 2> part(members, groups);
  weft::Array<int> arrived(groups);
  weft::Array<long long> result(groups);
  [[weft::parallel]]
  for (int i = 0; i < groups * members; ++i) {
    const int g = i % groups, m = i / groups;
    weft::atomic_store(&part(m, g), (i * 17 + style) % 1001 + 1);
    if (style == 0)
      weft::memory_fence();
    if (style == 1)
      weft::store_fence(weft::Scope::device);
    if (style == 2)
      weft::memory_fence(weft::Scope::system);
    const weft::Order order = style == 3   ? weft::Order::acq_rel
                              : style == 4 ? weft::Order::seq_cst
                                           : weft::Order::relaxed;
    if (weft::atomic_add_fetch(&arrived[g], 1, order) != members)
      continue;
    if (style == 0 || style == 2)
      weft::memory_fence();
    if (style == 1)
      weft::load_fence();
    for (int k = 0; k < members; ++k)
      result[g] += weft::atomic_load(&part(k, g)) * (k + 1);
  }
  long long check = 0;
  for (int g = 0; g < groups; ++g)
    check += result[g] * (g + 1);
  std::printf("%s %lld\n", label, check);
}

int main() {
  run("full_fences", 0);
  run("store_and_load_fences", 1);
  run("system_fence", 2);
  run("acquire_release", 3);
  run("sequentially_consistent", 4);
}
