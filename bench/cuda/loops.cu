// Hand-written CUDA for the loops without a scalar result.
#include "device.cuh"

namespace bench {
namespace {

constexpr int block = 256;

__global__ void triad(Triad p) {
  const Index i = Index(blockIdx.x) * block + threadIdx.x;
  Vector<double> b = vectors(p.b)[i];
  const Vector<double> c = vectors(p.c)[i];
  for (int k = 0; k < b.size; ++k)
    b.at[k] += p.scale * c.at[k];
  vectors(p.a)[i] = b;
}

__global__ void axpy(Axpy p) {
  const Index i = Index(blockIdx.x) * block + threadIdx.x;
  Vector<float> y = vectors(p.y)[i];
  const Vector<float> x = vectors(p.x)[i];
  for (int k = 0; k < y.size; ++k)
    y.at[k] += p.scale * x.at[k];
  vectors(p.y)[i] = y;
}

constexpr int tile_width = 64;
constexpr int tile_height = 4;
constexpr int planes = 8;

__global__ void stencil(int edge, const double *__restrict__ in, double *__restrict__ out) {
  const int k = blockIdx.x * tile_width + threadIdx.x;
  const int j = blockIdx.y * tile_height + threadIdx.y;
  const int first = blockIdx.z * planes;
  if (k < 1 || j < 1 || k >= edge - 1 || j >= edge - 1)
    return;
  const int plane = edge * edge;
#pragma unroll
  for (int i = first; i < first + planes; ++i)
    if (i >= 1 && i < edge - 1) {
      const int at = i * plane + j * edge + k;
      out[at] = 0.4 * in[at] + 0.1 * (in[at - 1] + in[at + 1] + in[at - edge] + in[at + edge] +
                                      in[at - plane] + in[at + plane]);
    }
}

constexpr int bin_count = 256;

__global__ void histogram(Histogram p) {
  __shared__ unsigned bins[bin_count];
  bins[threadIdx.x] = 0;
  __syncthreads();
  const int count = int(p.n / Vector<std::uint8_t>::size);
  for (int i = blockIdx.x * bin_count + threadIdx.x; i < count; i += gridDim.x * bin_count) {
    const Vector<std::uint8_t> x = vectors(p.x)[i];
    for (const std::uint8_t value : x.at)
      atomicAdd(bins + value, 1U);
  }
  __syncthreads();
  atomicAdd(p.bins + threadIdx.x, bins[threadIdx.x]);
}

const Peer<Triad> triad_peer("hand-written", [](const Triad &p) {
  return [p] { triad<<<p.n / Vector<double>::size / block, block>>>(p); };
});

const Peer<Axpy> axpy_peer("hand-written", [](const Axpy &p) {
  return [p] { axpy<<<p.n / Vector<float>::size / block, block>>>(p); };
});

const Peer<Stencil> stencil_peer("hand-written", [](const Stencil &p) {
  const dim3 grid(p.edge / tile_width, p.edge / tile_height, p.edge / planes);
  return [p, grid] { stencil<<<grid, dim3(tile_width, tile_height)>>>(p.edge, p.in, p.out); };
});

const Peer<Histogram> histogram_peer("hand-written", [](const Histogram &p) {
  return [p, blocks = 8 * multiprocessors()] { histogram<<<blocks, bin_count>>>(p); };
});

} // namespace
} // namespace bench
