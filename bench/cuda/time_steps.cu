// What an expert gets for whole time steps: fused kernels, scalars on the device, and one graph.
#include "device.cuh"

#include <algorithm>
#include <utility>
#include <vector>

namespace bench {
namespace {

constexpr int block = 256;
constexpr int row_lanes = 4;

/// Replays what `enqueue` puts on a stream.
template <class Enqueue> Call as_graph(Enqueue enqueue) {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  check(cudaStreamCreate(&stream));
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  enqueue(stream);
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&ready, graph));
  check(cudaGraphDestroy(graph));
  check(cudaStreamDestroy(stream));
  return [owned = std::shared_ptr<CUgraphExec_st>(ready, cudaGraphExecDestroy)] {
    check(cudaGraphLaunch(owned.get(), nullptr));
  };
}

/// Device copies of a problem's arrays. They pass through a vector, because CUDA's own code must
/// not touch pages that Weft protects.
class Copies {
public:
  template <class T> T *of(const T *elements, std::size_t count) {
    const std::vector<T> plain(elements, elements + count);
    const auto copy = zeroed_on_device<T>(count);
    check(cudaMemcpy(copy.get(), plain.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    owned_.push_back(copy);
    return copy.get();
  }

  /// Only the first call is checked, and so fetches the result.
  Call with_result(Call solve, double *host, const double *device, std::size_t count) const {
    return [=, owned = owned_, is_first = true]() mutable {
      solve();
      if (!std::exchange(is_first, false))
        return;
      std::vector<double> plain(count);
      check(cudaMemcpy(plain.data(), device, count * sizeof(double), cudaMemcpyDeviceToHost));
      std::copy(plain.begin(), plain.end(), host);
    };
  }

private:
  std::vector<std::shared_ptr<void>> owned_;
};

__global__ void heat(const double *__restrict__ u, double *__restrict__ v) {
  const int at = (blockIdx.x + 1) * Heat::edge + threadIdx.x + 1;
  v[at] = 0.25 * (u[at - Heat::edge] + u[at + Heat::edge] + u[at - 1] + u[at + 1]);
}

__device__ void add_block(double value, double *total) {
  __shared__ double parts[warp_size];
  value = warp_sum(value);
  if (threadIdx.x % warp_size == 0)
    parts[threadIdx.x / warp_size] = value;
  __syncthreads();
  if (threadIdx.x >= warp_size)
    return;
  value = warp_sum(threadIdx.x < blockDim.x / warp_size ? parts[threadIdx.x] : 0);
  if (threadIdx.x == 0)
    atomicAdd(total, value);
}

// A step's scalars are r.r, p.q and the next r.r, which is the first of the next step's.

__global__ void start(SparseSolve s, double *scalars) {
  double total = 0;
  for (int i = blockIdx.x * block + threadIdx.x; i < s.product.rows; i += gridDim.x * block) {
    const double b = s.r[i] = s.p[i] = s.b[i];
    s.x[i] = 0;
    total += b * b;
  }
  add_block(total, scalars);
}

__global__ void multiply(Spmv a, double *scalars) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / row_lanes;
  const int lane = threadIdx.x % row_lanes;
  const int end = __ldg(a.start + row + 1);
  double total = 0;
#pragma unroll 7
  for (int k = __ldg(a.start + row) + lane; k < end; k += row_lanes)
    total += __ldg(a.value + k) * __ldg(a.x + __ldg(a.column + k));
  for (int distance = row_lanes / 2; distance > 0; distance /= 2)
    total += __shfl_xor_sync(all_lanes, total, distance);
  if (lane == 0)
    a.y[row] = total;
  add_block(lane == 0 ? total * __ldg(a.x + row) : 0, scalars + 1);
}

__global__ void update(int n, double *__restrict__ x, double *__restrict__ r,
                       const double *__restrict__ p, const double *__restrict__ q,
                       double *scalars) {
  const double alpha = scalars[0] / scalars[1];
  double total = 0;
  for (int i = blockIdx.x * block + threadIdx.x; i < n; i += gridDim.x * block) {
    x[i] += alpha * p[i];
    const double residual = r[i] -= alpha * q[i];
    total += residual * residual;
  }
  add_block(total, scalars + 2);
}

__global__ void turn(const double *__restrict__ r, double *__restrict__ p, const double *scalars) {
  const int i = blockIdx.x * block + threadIdx.x;
  p[i] = r[i] + scalars[2] / scalars[0] * p[i];
}

const Peer<Heat> heat_peer("hand-written", [](const Heat &host) {
  constexpr int n = Heat::edge * Heat::edge;
  Copies copies;
  Heat p{copies.of(host.first, n), copies.of(host.u, n), copies.of(host.v, n)};
  const Call replay = as_graph([&](cudaStream_t stream) {
    for (double *field : {p.u, p.v})
      check(cudaMemcpyAsync(field, p.first, sizeof(double) * n, cudaMemcpyDefault, stream));
    for (int step = 0; step < Heat::steps; ++step, std::swap(p.u, p.v))
      heat<<<Heat::edge - 2, Heat::edge - 2, 0, stream>>>(p.u, p.v);
  });
  return copies.with_result(replay, host.u, p.u, n);
});

const Peer<SparseSolve> solver_peer("hand-written", [](const SparseSolve &host) {
  constexpr int count = 2 * SparseSolve::steps + 1;
  const auto scalars = zeroed_on_device<double>(count);
  const Spmv &a = host.product;
  const int n = a.rows;
  Copies copies;
  double *const p = copies.of(host.p, n);
  const Spmv product{
      n, copies.of(a.start, n + 1), copies.of(a.column, a.start[n]), copies.of(a.value, a.start[n]),
      p, copies.of(a.y, n)};
  const SparseSolve s{product, copies.of(host.b, n), copies.of(host.x, n), copies.of(host.r, n), p};
  const int blocks = std::min(8 * multiprocessors(), n / block);
  const Call replay = as_graph([&](cudaStream_t stream) {
    check(cudaMemsetAsync(scalars.get(), 0, sizeof(double) * count, stream));
    start<<<blocks, block, 0, stream>>>(s, scalars.get());
    for (int step = 0; step < SparseSolve::steps; ++step) {
      double *const own = scalars.get() + 2 * step;
      multiply<<<n * row_lanes / (2 * block), 2 * block, 0, stream>>>(s.product, own);
      update<<<blocks, block, 0, stream>>>(n, s.x, s.r, s.p, s.product.y, own);
      turn<<<n / block, block, 0, stream>>>(s.r, s.p, own);
    }
  });
  return copies.with_result([replay, scalars] { replay(); }, host.x, s.x, n);
});

} // namespace
} // namespace bench
