// Hand-written CUDA for sums: one launch, whose last block hands the result to a spinning host.
#include "device.cuh"

namespace bench {
namespace {

template <class T> struct Answer {
  T total;
  int call;
};

/// Thread 0 gets the sum.
template <class T> __device__ T block_sum(T value) {
  __shared__ T warp_totals[warp_size];
  value = warp_sum(value);
  __syncthreads();
  if (threadIdx.x % warp_size == 0)
    warp_totals[threadIdx.x / warp_size] = value;
  __syncthreads();
  if (threadIdx.x >= warp_size)
    return value;
  return warp_sum(threadIdx.x < blockDim.x / warp_size ? warp_totals[threadIdx.x] : T{0});
}

template <class T, class Terms>
__global__ void sum(int count, Terms terms, volatile T *partials, unsigned *finished,
                    volatile Answer<T> *answer, int call) {
  T total = 0;
#pragma unroll 4
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    terms(i, total);
  total = block_sum(total);
  if (gridDim.x > 1) {
    __shared__ bool last;
    if (threadIdx.x == 0) {
      partials[blockIdx.x] = total;
      __threadfence();
      last = atomicInc(finished, gridDim.x - 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (!last)
      return;
    total = 0;
    for (int block = threadIdx.x; block < gridDim.x; block += blockDim.x)
      total += partials[block];
    total = block_sum(total);
  }
  if (threadIdx.x == 0) {
    answer->total = total;
    __threadfence_system();
    answer->call = call;
  }
}

/// `terms(i, total)` adds the terms of vector `i`.
template <class T, class Terms>
Call summation(Index vector_count, int blocks_per_multiprocessor, Terms terms, T *result) {
  const bool one_block = vector_count <= 4096;
  const int blocks = one_block ? 1 : blocks_per_multiprocessor * multiprocessors();
  const int threads = one_block ? 1024 : 512;
  const auto partials = zeroed_on_device<T>(blocks);
  const auto finished = zeroed_on_device<unsigned>(1);
  const auto answer = pinned<Answer<T>>();
  return [=] {
    volatile Answer<T> *seen = answer.get();
    const int call = seen->call + 1;
    sum<T>
        <<<blocks, threads>>>(int(vector_count), terms, partials.get(), finished.get(), seen, call);
    check(cudaPeekAtLastError());
    while (seen->call != call) {
    }
    *result = seen->total;
  };
}

struct SumTerms {
  Sum p;
  __device__ void operator()(int i, float &total) const {
    const Vector<float> x = vectors(p.x)[i];
    total += x.at[0] + x.at[1] + x.at[2] + x.at[3];
  }
};

struct DotTerms {
  Dot p;
  __device__ void operator()(int i, double &total) const {
    const Vector<double> x = vectors(p.x)[i];
    const Vector<double> y = vectors(p.y)[i];
    total += x.at[0] * y.at[0] + x.at[1] * y.at[1];
  }
};

struct CountTerms {
  CountAbove p;
  __device__ void operator()(int i, int &count) const {
    const Vector<std::uint8_t> x = vectors(p.x)[i];
    for (const std::uint8_t value : x.at)
      count += value > p.limit;
  }
};

const Peer<Sum> sum_peer("hand-written", [](const Sum &p) {
  return summation(p.n / Vector<float>::size, 8, SumTerms{p}, p.total);
});

const Peer<Dot> dot_peer("hand-written", [](const Dot &p) {
  return summation(p.n / Vector<double>::size, 8, DotTerms{p}, p.total);
});

const Peer<CountAbove> count_peer("hand-written", [](const CountAbove &p) {
  return summation(p.n / Vector<std::uint8_t>::size, 4, CountTerms{p}, p.count);
});

} // namespace
} // namespace bench
