// Hand-written CUDA for the workloads that Weft spells with teams and lanes.
#include "device.cuh"

#include <cmath>

namespace bench {
namespace {

constexpr int block = 256;

/// A warp for each row.
__global__ void row_sums(RowSums p) {
  const int row = blockIdx.x * (block / warp_size) + threadIdx.x / warp_size;
  const int lane = threadIdx.x % warp_size;
  const Vector<float> *x = vectors(p.x + Index(row) * p.columns);
  float total = 0;
#pragma unroll 8
  for (int i = lane; i < p.columns / Vector<float>::size; i += warp_size) {
    const Vector<float> four = x[i];
    total += four.at[0] + four.at[1] + four.at[2] + four.at[3];
  }
  total = warp_sum(total);
  if (lane == 0)
    p.sums[row] = total;
}

constexpr int spmv_lanes = 8;

__global__ void spmv(int rows, const int *__restrict__ start, const int *__restrict__ column,
                     const double *__restrict__ value, const double *__restrict__ x,
                     double *__restrict__ y) {
  const int row = blockIdx.x * (block / spmv_lanes) + threadIdx.x / spmv_lanes;
  const int lane = threadIdx.x % spmv_lanes;
  double total = 0;
  if (row < rows)
    for (int k = start[row] + lane, end = start[row + 1]; k < end; k += spmv_lanes)
      total += value[k] * x[column[k]];
  for (int distance = spmv_lanes / 2; distance > 0; distance /= 2)
    total += __shfl_down_sync(all_lanes, total, distance);
  if (row < rows && lane == 0)
    y[row] = total;
}

constexpr int tile_edge = 32;
constexpr int tile_rows_at_once = block / tile_edge;

__global__ void transpose(int edge, const float *__restrict__ in, float *__restrict__ out) {
  __shared__ float tile[tile_edge][tile_edge + 1];
  const int row = blockIdx.y * tile_edge;
  const int column = blockIdx.x * tile_edge;
#pragma unroll
  for (int r = 0; r < tile_edge; r += tile_rows_at_once)
    tile[r + threadIdx.y][threadIdx.x] = in[(row + r + threadIdx.y) * edge + column + threadIdx.x];
  __syncthreads();
#pragma unroll
  for (int r = 0; r < tile_edge; r += tile_rows_at_once)
    out[(column + r + threadIdx.y) * edge + row + threadIdx.x] = tile[threadIdx.x][r + threadIdx.y];
}

constexpr int panel = 128;
constexpr int depth = 8;
constexpr int own = 8;

__global__ void __launch_bounds__(block) sgemm(int edge, const float *__restrict__ a,
                                               const float *__restrict__ b, float *__restrict__ c) {
  alignas(16) __shared__ float a_panel[depth][panel];
  alignas(16) __shared__ float b_panel[depth][panel];
  const int row = blockIdx.y * panel;
  const int column = blockIdx.x * panel;
  const int own_row = threadIdx.x / (panel / own) * own;
  const int own_column = threadIdx.x % (panel / own) * own;
  float total[own][own] = {};
  for (int first = 0; first < edge; first += depth) {
#pragma unroll
    for (int pass = 0; pass < depth * panel / block; ++pass) {
      const unsigned e = pass * block + threadIdx.x;
      a_panel[e % depth][e / depth] = a[(row + e / depth) * edge + first + e % depth];
      b_panel[e / panel][e % panel] = b[(first + e / panel) * edge + column + e % panel];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < depth; ++k)
#pragma unroll
      for (int i = 0; i < own; ++i)
#pragma unroll
        for (int j = 0; j < own; ++j)
          total[i][j] += a_panel[k][own_row + i] * b_panel[k][own_column + j];
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < own; ++i)
#pragma unroll
    for (int j = 0; j < own; ++j)
      c[(row + own_row + i) * edge + column + own_column + j] = total[i][j];
}

template <class Join> __device__ float block_join(float value, Join join) {
  __shared__ float partials[block / warp_size];
  for (int distance = warp_size / 2; distance > 0; distance /= 2)
    value = join(value, __shfl_xor_sync(all_lanes, value, distance));
  if (threadIdx.x % warp_size == 0)
    partials[threadIdx.x / warp_size] = value;
  __syncthreads();
  value = partials[0];
  for (int warp = 1; warp < block / warp_size; ++warp)
    value = join(value, partials[warp]);
  return value;
}

/// A block for each row, which it keeps in shared memory.
__global__ void softmax(int columns, const float *__restrict__ x, float *__restrict__ y) {
  extern __shared__ float row[];
  x += Index(blockIdx.x) * columns;
  y += Index(blockIdx.x) * columns;
  float greatest = -INFINITY;
#pragma unroll 4
  for (int c = threadIdx.x; c < columns; c += block) {
    row[c] = x[c];
    greatest = fmaxf(greatest, row[c]);
  }
  greatest = block_join(greatest, [](float a, float b) { return fmaxf(a, b); });
  float total = 0;
  for (int c = threadIdx.x; c < columns; c += block) {
    row[c] = expf(row[c] - greatest);
    total += row[c];
  }
  total = block_join(total, [](float a, float b) { return a + b; });
  for (int c = threadIdx.x; c < columns; c += block)
    y[c] = row[c] / total;
}

const Peer<RowSums> row_sums_peer("hand-written", [](const RowSums &p) {
  return [p] { row_sums<<<p.rows / (block / warp_size), block>>>(p); };
});

const Peer<Spmv> spmv_peer("hand-written", [](const Spmv &p) {
  constexpr int rows_per_block = block / spmv_lanes;
  const int blocks = (p.rows + rows_per_block - 1) / rows_per_block;
  return [p, blocks] { spmv<<<blocks, block>>>(p.rows, p.start, p.column, p.value, p.x, p.y); };
});

const Peer<Transpose> transpose_peer("hand-written", [](const Transpose &p) {
  const dim3 grid(p.edge / tile_edge, p.edge / tile_edge);
  return
      [p, grid] { transpose<<<grid, dim3(tile_edge, tile_rows_at_once)>>>(p.edge, p.in, p.out); };
});

const Peer<Sgemm> sgemm_peer("hand-written", [](const Sgemm &p) {
  const dim3 grid(p.edge / panel, p.edge / panel);
  return [p, grid] { sgemm<<<grid, block>>>(p.edge, p.a, p.b, p.c); };
});

const Peer<Softmax> softmax_peer("hand-written", [](const Softmax &p) {
  return [p] { softmax<<<p.rows, block, p.columns * sizeof(float)>>>(p.columns, p.x, p.y); };
});

} // namespace
} // namespace bench
