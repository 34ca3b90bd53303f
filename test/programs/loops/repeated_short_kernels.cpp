// Long runs of short kernels, which a GPU replays as graphs, and all that can interrupt them.
#include <weft/weft.hpp>

#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <thread>
#include <vector>

constexpr int n = 5000;
using Cells = std::vector<unsigned>;

static void mix(const Cells &from, Cells &to, unsigned term) {
  [[weft::parallel]]
  for (int i = 0; i < n; ++i)
    to[i] = (2654435761U * from[i]) + (from[(i + 1) % n] >> 7) + term;
}

static unsigned total(const Cells &cells) {
  unsigned sum = 0;
  [[weft::parallel, weft::sum(sum)]]
  for (int i = 0; i < n; ++i)
    sum += cells[i] * (i + 1);
  return sum;
}

template <class Between> static unsigned run(int steps, Between between) {
  Cells u(n);
  Cells v(n);
  for (int i = 0; i < n; ++i)
    u[i] = i * i;
  try {
    for (int step = 0; step < steps; ++step) {
      mix(u, v, between(step, u));
      u.swap(v);
    }
  } catch (const std::runtime_error &) {
    return u[17];
  }
  return total(u) + u[n - 1];
}

static unsigned unchanged(int /*step*/, Cells & /*cells*/) { return 1; }

int main() {
  std::printf("unchanged %u\n", run(1001, unchanged));
  std::printf("new argument %u\n", run(1001, [](int step, Cells &) { return step; }));
  std::printf("host read %u\n",
              run(1001, [](int step, Cells &u) { return step % 97 == 0 ? u[step] : 1; }));
  std::printf("host write %u\n",
              run(1001, [](int step, Cells &u) { return step % 101 == 0 ? u[step] = 7 : 1; }));
  std::printf("reduction %u\n",
              run(1001, [](int step, Cells &u) { return step % 5 == 0 ? total(u) : 1; }));
  std::printf("reallocation %u\n", run(1001, [](int step, Cells &u) {
                if (step % 211 == 0)
                  u = Cells(u);
                return 1;
              }));
  std::printf("pause %u\n", run(1001, [](int step, Cells &) {
                if (step % 307 == 0)
                  std::this_thread::sleep_for(std::chrono::milliseconds(2));
                return 1;
              }));
  std::printf("exception %u\n", run(1001, [](int step, Cells &) {
                return step < 701 ? 1 : throw std::runtime_error("enough");
              }));

  unsigned other = 0;
  std::thread thread([&] { other = run(999, unchanged); });
  const unsigned own = run(1000, unchanged);
  thread.join();
  std::printf("two threads %u %u\n", own, other);
}
