// Team code holds tokens, lambdas with inner loops and serial passes over scratch; host loops take
// locks.
#include <algorithm>
#include <cstdio>
#include <map>
#include <mutex>
#include <string>
#include <vector>
#include <weft/weft.hpp>
struct Acc {
  int n = 0;
  int next() { return n++; }
};
template <class T> T rowMax(weft::Array<T, 2> a, int t) {
  T m = a(t, 0);
  [[weft::threads, weft::max(m)]] for (int c = 0; c < a.extent(1); ++c)
    m = std::max(m, a(t, c));
  return m;
}
struct Solver {
  weft::Array<double, 2> u{5, 40};
  weft::Array<double> out{5};
  double w = 2;
  weft::TokenPool pool{2};
  weft::Array<int> work{2};
  void scale(int t, double f) const {
    [[weft::threads]] for (int c = 0; c < 40; ++c)
      u(t, c) = u(t, c) * f + c * w;
  }
  void run() {
    [[weft::teams, weft::dynamic]] for (int t = 0; t < 5; ++t) {
      weft::Token tok(pool);
      work[tok.value()] += 1;
      scale(t, 2);
      Acc acc;
      double s = 0;
      int k = 0;
      auto inner = [&](int by) {
        [[weft::threads, weft::sum(s)]] for (int c = 0; c < 40; ++c)
          s += u(t, c) * by;
      };
      do {
        inner(acc.next());
        if (s > 1e9)
          break;
        out[t] += k++;
      } while (k < 3);
      if (t == 1)
        continue;
      weft::Scratch<double> e(u.extent(1));
      [[weft::lanes]] for (int c = 0; c < 40; ++c)
        e[c] = c;
      for (int i = 1; i < 40; ++i)
        e[i] += e[i - 1];
      const auto &last = e[39];
      out[t] += s + rowMax(u, t) + last;
      if (t == 4)
        std::printf("team %d\n", t);
    }
  }
};
int main() {
  Solver s;
  s.run();
  std::printf("%g %g %d\n", s.out[1], s.out[4], s.work[0] + s.work[1]);
  double ex = 0;
  long cnt = 0;
  [[weft::teams(8, 4), weft::sum(ex, cnt), weft::reproducible]] for (int t = 0; t < 6; ++t) {
    ex += 0.5;
    [[weft::threads, weft::sum(ex, cnt), weft::reproducible]] for (int c = 0; c < 10; ++c) {
      double f[3] = {};
      [[weft::lanes, weft::sum(ex, f)]] for (int k = 0; k < 7; ++k) {
        ex += k * .25;
        f[k % 3] += 1;
      }
      cnt += long(f[0]);
    }
  }
  std::printf("%g %ld\n", ex, cnt);
  std::mutex m;
  std::map<int, std::string> names;
  std::vector<int> got;
  [[weft::parallel, weft::host]] for (int i = 0; i < 9; ++i) {
    std::lock_guard l(m);
    names[i] = std::to_string(i);
    got.push_back(i);
  }
  std::printf("%zu %zu\n", names.size(), got.size());
}
