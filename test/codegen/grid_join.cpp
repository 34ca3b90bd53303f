// Blocks hand their partials on without a fence, unless the join may read what they have stored.
// REQUIRES: nvcc
// RUN: %weftc --backend=cuda %s -o %t.cu -- %cflags && %ptx %t.cu | not grep membar
// RUN: %weftc --backend=cuda %s -o %t.cu -- %cflags -DOWN_JOIN
// RUN: %ptx -DOWN_JOIN %t.cu | grep membar | count 2
struct Cheapest {
  const int *cost;
  int identity() const { return 0; }
  void join(int &best, int other) const { best = cost[other] < cost[best] ? other : best; }
};

int search(int *cost, int n) {
  int best = 0;
#ifdef OWN_JOIN
  const Cheapest cheapest{cost};
  [[weft::parallel, weft::reduce(best, cheapest)]]
  for (int i = 1; i < n; ++i) {
    cost[i] = i % 7 - i % 5;
    cheapest.join(best, i);
  }
#else
  [[weft::parallel, weft::sum(best)]]
  for (int i = 1; i < n; ++i) best += cost[i] = i % 7;
#endif
  return best;
}
