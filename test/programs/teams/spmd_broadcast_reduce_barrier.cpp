// Back-to-back broadcasts and reductions reach every thread, and barrier() orders scratch, at any
// team size.
#include <cstdio>
#include <weft/weft.hpp>

struct Wide {
  double a[5];
  char tag;
};

void run(int hint) {
  const int teams = 21, width = 150;
  weft::Array<long long, 2> out(teams, width);
  [[weft::teams(hint)]]
  for (int t = 0; t < teams; ++t) {
    int tile[width];
    int fromLastRank = 0;
    [[weft::spmd]] {
      auto team = weft::this_team();
      const int rank = team.rank(), size = team.size();
      long long seen = 0;
      for (int round = 0; round < 6; ++round) {
        const int root = round * 5 % size;
        const int first = team.broadcast(rank == root ? t + round : -1, root);
        const int second = team.broadcast(rank == size - 1 ? 100 * round : -1, size - 1);
        const Wide wide = team.broadcast(rank == 0 ? Wide{{1, 2, 3, 4, double(t)}, 9} : Wide{}, 0);
        seen = seen * 3 + first + second + int(wide.a[4]) + wide.tag;
      }
      int partial = 0, largest = -1000;
      for (int c = rank; c < width; c += size) {
        tile[c] = (c * 7 + t) % 53;
        partial += tile[c];
        if (-1 - tile[c] > largest)
          largest = -1 - tile[c];
      }
      const int total = team.reduce(partial, weft::Sum<int>{});
      const int top = team.reduce(largest, weft::Max<int>{});
      const int miscounted = team.reduce(1, weft::Sum<int>{}) - size;
      team.barrier();
      for (int c = rank; c < width; c += size)
        out(t, c) = seen + total + top + miscounted + tile[width - 1 - c];
      if (rank == size - 1)
        fromLastRank = total;
    }
    out(t, 0) += fromLastRank;
  }
  long long check = 0, k = 0;
  for (long long v : out.host_read())
    check += v * ++k;
  std::printf("hint_%d %lld\n", hint, check);
}

int main() {
  for (int hint : {1, 3, 33, 200})
    run(hint);
}
