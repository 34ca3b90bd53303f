// Custom reducers start from identity(), carry run-time state, and fold through functions and
// member functions.
#include <algorithm>
#include <cstdio>
#include <utility>
#include <weft/weft.hpp>

struct ModularProduct {
  long long modulus;
  long long identity() const { return 1; }
  void join(long long &into, const long long &from) const { into = into * from % modulus; }
};

struct TopThree {
  int best[3];
  void offer(int v) {
    for (int &b : best)
      if (v > b)
        std::swap(v, b);
  }
};
struct MergeTop {
  TopThree identity() const { return {{-2000000000, -2000000000, -2000000000}}; }
  void join(TopThree &into, const TopThree &from) const {
    for (int v : from.best)
      into.offer(v);
  }
};

struct Interval {
  Interval(int l, int h) : low(l), high(h) {}
  int low, high;
};
void widen(Interval &box, int v) {
  box.low = std::min(box.low, v);
  box.high = std::max(box.high, v);
}
struct Hull {
  static Interval identity() { return {2000000000, -2000000000}; }
  static void join(Interval &into, Interval from) {
    into = {std::min(into.low, from.low), std::max(into.high, from.high)};
  }
};
void addSquare(long long &total, int v) { total += 1ll * v * v; }

int main() {
  for (long long modulus : {1000003ll, 998244353ll}) {
    const ModularProduct product{modulus};
    long long factorial = 5, squares = 1;
    TopThree top{{-150, -1000000, -1000000}};
    Interval box(5000, 5000);
    [[weft::parallel, weft::reduce(factorial, product), weft::reduce(top, MergeTop{}),
      weft::reduce(box, Hull{}), weft::sum(squares)]]
    for (int i = 1; i <= 20000; ++i) {
      product.join(factorial, i);
      top.offer(-100 * (i * 7919 % 20011));
      widen(box, 100 + i * 31 % 9973);
      addSquare(squares, i);
    }
    std::printf("modulo_%lld %lld %d %d %d %d %d %lld\n", modulus, factorial, top.best[0],
                top.best[1], top.best[2], box.low, box.high, squares);
  }
}
