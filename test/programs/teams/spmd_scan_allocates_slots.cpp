// A team scan is exclusive in rank order, and with a global counter hands out disjoint slots with
// no gaps.
#include <cstdio>
#include <weft/weft.hpp>

void run(int hint) {
  const int teams = 30, width = 100;
  weft::Array<int> next(1), slots(teams * width + 5), wrong(1);
  weft::Array<int, 2> ordered(teams, width);
  next[0] = 5;
  [[weft::teams(hint)]]
  for (int t = 0; t < teams; ++t) {
    [[weft::spmd]] {
      auto team = weft::this_team();
      const int rank = team.rank(), size = team.size();
      if (team.scan(rank + 1) != rank * (rank + 1) / 2)
        weft::atomic_inc(&wrong[0]);
      const int from = rank * width / size, to = (rank + 1) * width / size;
      int mine = 0;
      for (int c = from; c < to; ++c)
        mine += (c * c + t) % 3 == 0;
      int local = team.scan(mine);
      int global = team.scan(mine, &next[0]);
      const int base = team.broadcast(global, 0);
      if (global != base + local)
        weft::atomic_inc(&wrong[0]);
      for (int c = from; c < to; ++c) {
        if ((c * c + t) % 3 != 0)
          continue;
        ordered(t, local++) = c + 1;
        slots[global++] += t * width + c + 1;
      }
    }
  }
  long long inOrder = 0, squares = 0, gaps = 0, k = 0;
  for (int v : ordered.host_read())
    inOrder += v * ++k;
  for (int s = 0; s < slots.size(); ++s) {
    squares += 1ll * slots[s] * slots[s];
    gaps += (slots[s] != 0) != (s >= 5 && s < next[0]);
  }
  std::printf("hint_%d %d %d %lld %lld %lld\n", hint, next[0], wrong[0], inOrder, squares, gaps);
}

int main() {
  for (int hint : {1, 3, 64, 130})
    run(hint);
}
