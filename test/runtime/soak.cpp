// Several host threads launch every kind of kernel on four threads a core. Results must repeat bit
// for bit, and the heap must stay as it was after the first rounds.
// RUN: %build-pthreads && %t.exe %if everything %{ 1000000 %} %else %{ 20000 %} | FileCheck %s
// RUN: %build-openmp && %t.exe %if everything %{ 100000 %} %else %{ 2000 %} | FileCheck %s
// CHECK: changed results 0
// CHECK-NEXT: heap growth 0
#include <weft/weft.hpp>

#include <atomic>
#include <barrier>
#include <cstdio>
#include <cstdlib>
#include <malloc.h>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr int hosts = 4;
constexpr int launches_per_round = 4;
constexpr int n = 64;

float run_round(weft::Array<float> x, weft::Array<int> bins) {
  float total = 0;
  [[weft::parallel, weft::sum(total)]]
  for (int i = 0; i < n; ++i)
    for (int k = 0; k <= i % 3; ++k) total += 1.0f / float(i + k + 1);

  [[weft::parallel, weft::dynamic, weft::sum(bins)]]
  for (int i = 0; i < n; ++i)
    for (int k = 0; k <= i % 3; ++k) bins[k] += 1;

  [[weft::parallel, weft::scan(total)]]
  for (int i = 0; i < n; ++i) {
    x[i] = total;
    for (int k = 0; k <= i % 3; ++k) total += 0.1f;
  }

  const int width = int(x.size());
  [[weft::teams, weft::sum(total)]]
  for (int t = 0; t < 2; ++t) {
    weft::Scratch<float> tile(width);
    [[weft::threads]]
    for (int c = 0; c < width; ++c) tile[c] = x[c] / 3;
    total += tile[width - 1 - t];
  }
  return total;
}

std::size_t heap_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

} // namespace

int main(int, char **arguments) {
  const int rounds = std::atoi(arguments[1]) / hosts / launches_per_round;
  setenv("WEFT_NUM_THREADS", std::to_string(4 * std::thread::hardware_concurrency()).c_str(), 1);
  const float expected = run_round(weft::Array<float>(n), weft::Array<int>(3));

  std::atomic<int> changed = 0;
  std::size_t heap[2] = {};
  int phase = 0;
  std::barrier measure(hosts, [&]() noexcept { heap[phase++] = heap_in_use(); });
  {
    std::vector<std::jthread> threads;
    threads.reserve(hosts);
    for (int host = 0; host < hosts; ++host)
      threads.emplace_back([&] {
        const weft::Array<float> x(n);
        const weft::Array<int> bins(3);
        for (const int count : {10, rounds}) {
          for (int round = 0; round < count; ++round) changed += run_round(x, bins) != expected;
          measure.arrive_and_wait();
        }
        changed += bins[0] != (10 + rounds) * n;
      });
  }
  std::printf("changed results %d\nheap growth %zd\n", changed.load(), heap[1] - heap[0]);
}
