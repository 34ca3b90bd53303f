// Static, dynamic and scan loops spread over all the threads asked for, and so do a team's members.
// backends: openmp pthreads
// environment: WEFT_NUM_THREADS=4
#include <atomic>
#include <chrono>
#include <cstdio>
#include <thread>
#include <weft/weft.hpp>

#if defined(WEFT_BACKEND_OPENMP) || defined(WEFT_BACKEND_PTHREADS)
constexpr int threads = 4;
#else
constexpr int threads = 1;
#endif

// Returns 1 if `threads` callers are inside at the same time.
int meet(std::atomic<int> &arrived) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  ++arrived;
  while (arrived < threads && std::chrono::steady_clock::now() < deadline)
    std::this_thread::yield();
  return arrived >= threads;
}

int main() {
  std::atomic<int> arrived[3] = {};
  int met = 0;
  [[weft::parallel, weft::host, weft::sum(met)]]
  for (int i = 0; i < 4; ++i)
    met += meet(arrived[0]);
  std::printf("static %d\n", met);

  met = 0;
  [[weft::parallel, weft::host, weft::dynamic(1), weft::sum(met)]]
  for (int i = 0; i < 100; ++i)
    met += meet(arrived[1]);
  std::printf("dynamic %d\n", met);

  met = 0;
  int position = 0;
  [[weft::parallel, weft::host, weft::scan(position), weft::sum(met)]]
  for (int i = 0; i < 100; ++i) {
    position += 2;
    met += meet(arrived[2]);
  }
  std::printf("scan %d %d\n", met, position);

  weft::Array<int> members(1);
  [[weft::teams]]
  for (int t = 0; t < 1; ++t) {
    [[weft::spmd]] { weft::atomic_inc(&members[0]); }
  }
  std::printf("team %d\n", (members[0] > 1) == (threads > 1));
}
