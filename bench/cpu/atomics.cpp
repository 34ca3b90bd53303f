// Atomic updates and tokens as they are written by hand with OpenMP and <atomic>.
#include "../peer.hpp"

#include <atomic>
#include <memory>
#include <omp.h>
#include <vector>

namespace bench {
namespace {

void hot_atomic(const HotAtomic &p) {
#pragma omp parallel for
  for (Index i = 0; i < p.n; ++i) {
#pragma omp atomic
    *p.total += p.x[i];
  }
}

void random_atomic(const RandomAtomic &p) {
#pragma omp parallel for
  for (Index i = 0; i < p.n; ++i) {
#pragma omp atomic
    ++p.counts[p.slot[i]];
  }
}

struct alignas(128) Flag {
  std::atomic<bool> held;
};

void tokens(const Tokens &p, std::vector<Flag> &flags) {
  const int size = static_cast<int>(flags.size());
#pragma omp parallel
  {
    int token = omp_get_thread_num() % size;
#pragma omp for
    for (Index i = 0; i < p.n; ++i) {
      while (flags[token].held.load(std::memory_order_relaxed) ||
             flags[token].held.exchange(true, std::memory_order_acquire))
        token = token + 1 < size ? token + 1 : 0;
      ++p.counts[token * Tokens::spacing];
      flags[token].held.store(false, std::memory_order_release);
    }
  }
}

const Peer<HotAtomic> hot_peer("hand-written",
                               [](const HotAtomic &p) { return [p] { hot_atomic(p); }; });

const Peer<RandomAtomic> random_peer("hand-written", [](const RandomAtomic &p) {
  return [p] { random_atomic(p); };
});

const Peer<Tokens> tokens_peer("hand-written", [](const Tokens &p) {
  const int size = p.pool_size == 0 ? omp_get_max_threads() : p.pool_size;
  return [p, flags = std::make_shared<std::vector<Flag>>(size)] { tokens(p, *flags); };
});

} // namespace
} // namespace bench
