// Hand-written CUDA for atomic updates and tokens.
#include "device.cuh"

namespace bench {
namespace {

constexpr int block = 256;
constexpr int threads_per_multiprocessor = 2048;

__global__ void hot_atomic(HotAtomic p) {
  const unsigned sum = warp_sum(p.x[Index(blockIdx.x) * block + threadIdx.x]);
  if (threadIdx.x % warp_size == 0)
    atomicAdd(p.total, sum);
}

__global__ void random_atomic(RandomAtomic p) {
  atomicAdd(p.counts + p.slot[Index(blockIdx.x) * block + threadIdx.x], 1U);
}

__global__ void tokens(Tokens p, unsigned *held) {
  const int thread = blockIdx.x * block + threadIdx.x;
  for (Index i = thread; i < p.n; i += gridDim.x * block) {
    int token = thread % p.pool_size;
    while (atomicExch(held + token, 1) != 0)
      token = (token + 1) % p.pool_size;
    __threadfence();
    ++p.counts[token * Tokens::spacing];
    __threadfence();
    atomicExch(held + token, 0);
  }
}

const Peer<HotAtomic> hot_peer("hand-written", [](const HotAtomic &p) {
  return [p] { hot_atomic<<<p.n / block, block>>>(p); };
});

const Peer<RandomAtomic> random_peer("hand-written", [](const RandomAtomic &p) {
  return [p] { random_atomic<<<p.n / block, block>>>(p); };
});

const Peer<Tokens> tokens_peer("hand-written", [](Tokens p) {
  const int resident = multiprocessors() * threads_per_multiprocessor;
  if (p.pool_size == 0)
    p.pool_size = resident;
  return [p, resident, held = zeroed_on_device<unsigned>(p.pool_size)] {
    tokens<<<resident / block, block>>>(p, held.get());
  };
});

} // namespace
} // namespace bench
