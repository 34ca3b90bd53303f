// What each workload computes, as its peers see it.
//
// Arrays are in the memory that kernels use (the device's, in a GPU build) and are aligned to 64
// bytes. A `Result` is a host variable, which must hold its value when the call returns. Any other
// work may still be running then, on the default stream.
#ifndef WEFT_BENCH_PROBLEMS_HPP
#define WEFT_BENCH_PROBLEMS_HPP

#include <cstdint>

namespace bench {

using Index = std::int64_t;
template <class T> using Result = T *;

// In the problems over n elements, n is a multiple of 4096.

/// a = b + scale * c
struct Triad {
  Index n;
  double *a;
  const double *b, *c;
  double scale;
};

/// y += scale * x
struct Axpy {
  Index n;
  float *y;
  const float *x;
  float scale;
};

struct Sum {
  Index n;
  const float *x;
  Result<float> total;
};

struct Dot {
  Index n;
  const double *x, *y;
  Result<double> total;
};

/// The number of elements greater than the limit.
struct CountAbove {
  Index n;
  const std::uint8_t *x;
  std::uint8_t limit;
  Result<int> count;
};

/// The least element, of which there is only one, and its index.
struct MinLoc {
  Index n;
  const float *x;
  Result<float> least;
  Result<int> where;
};

struct ExclusiveScan {
  Index n;
  const int *in;
  int *out;
};

/// Copies the positive elements, in order.
struct Compaction {
  Index n;
  const float *in;
  float *out;
  Result<int> kept;
};

/// At the inner points of a row-major cube, out = 0.4 * in + 0.1 * (the six neighbours in `in`).
/// The edge is a multiple of 64.
struct Stencil {
  int edge;
  const double *in;
  double *out;
};

/// Row-major, with 1024 columns and a multiple of 8 rows.
struct RowSums {
  int rows, columns;
  const float *x;
  float *sums;
};

/// Adds one to bins[x[i]] for each i. There are 256 bins, and they start at zero in the call whose
/// result is checked.
struct Histogram {
  Index n;
  const std::uint8_t *x;
  unsigned *bins;
};

/// y = A x, for a square matrix in compressed rows of 8 to 48 entries.
struct Spmv {
  int rows;
  const int *start, *column;
  const double *value, *x;
  double *y;
};

/// A square matrix, in tiles of 32 by 32. The edge is a multiple of 32.
struct Transpose {
  int edge;
  const float *in;
  float *out;
};

/// c = a b, for square row-major matrices whose edge is a multiple of 128. A team of 256 threads
/// computes 128 by 128 elements, 8 by 8 in each thread's registers, from panels 8 deep.
struct Sgemm {
  int edge;
  const float *a, *b;
  float *c;
};

/// y = exp(x - the row's maximum) / the row's sum of those. Row-major, with 1024 columns.
struct Softmax {
  int rows, columns;
  const float *x;
  float *y;
};

/// y = A x, or with `is_transposed` A' x, for a square row-major matrix.
struct MatrixVector {
  int edge;
  bool is_transposed;
  const float *a, *x;
  float *y;
};

/// The same as Sgemm, by any method.
struct MatrixProduct : Sgemm {};

/// At the inner points of a row-major square, the mean of the four neighbours. The edge is a
/// multiple of 256.
struct Jacobi {
  int edge;
  const float *in;
  float *out;
};

/// The same, with the weighted sum of the five by five points around.
struct Convolution {
  int edge;
  const float *in, *weights;
  float *out;
};

/// The squared acceleration of each body under the softened gravity of all. n is a multiple of 256.
struct AllPairs {
  static constexpr float softening = 0.01F;
  int n;
  const float *x, *y, *z, *mass;
  float *out;
};

struct Particle {
  double x, y, z, vx, vy, vz, mass;
};

/// vz -= 0.001 mass, and then the position moves by 0.01 times the velocity.
struct Push {
  int n;
  Particle *particles;
};

/// A Histogram of int(256 x[i]).
struct RealHistogram {
  int n;
  const float *x;
  unsigned *bins;
};

/// With d = 1 + rho: p = 0.4 d e, c = sqrt(1.4 p / d), the greatest c + u, and the sum of
/// d (e + u u / 2). No input is negative.
struct Chain {
  int n;
  const double *rho, *e, *u;
  double *p, *c;
  Result<double> fastest, energy;
};

/// u and v start as `first`. Each step is a Jacobi from u to v, after which they change places.
/// Here and in SparseSolve, the pointers are the host's.
struct Heat {
  static constexpr int edge = 256;
  static constexpr int steps = 1000;
  const double *first;
  double *u, *v;
};

/// Conjugate gradients for A x = b, from x = 0. The product takes p, and has a multiple of 256
/// rows.
struct SparseSolve {
  static constexpr int steps = 50;
  Spmv product;
  const double *b;
  double *x, *r, *p;
};

/// Copies the keys, and sorts the copy.
template <class Key> struct Sort {
  Index n;
  const Key *in;
  Key *out;
};

/// The same, stably and by a comparison.
struct MergeSort : Sort<unsigned> {
  struct Order {
    constexpr bool operator()(unsigned a, unsigned b) const { return (a >> 4U) > (b >> 4U); }
  };
};

/// GPU only. Elements 4 i to 4 i + 3 are the first uniform values of Philox's stream i.
struct RandomFill {
  static constexpr std::uint64_t seed = 2011;
  Index n;
  float *out;
};

/// Atomically adds x[i] to *total for each i.
struct HotAtomic {
  Index n;
  const unsigned *x;
  unsigned *total;
};

/// Atomically adds one to counts[slot[i]] for each i.
struct RandomAtomic {
  Index n;
  const unsigned *slot;
  unsigned *counts;
};

/// Each of n iterations takes a token, adds one to counts[token * spacing] with a plain update, and
/// gives the token back. A pool size of 0 asks for one token for each thread that can run at once.
struct Tokens {
  static constexpr int spacing = 16;
  static constexpr int max_tokens = 1 << 20;
  Index n;
  int pool_size;
  unsigned *counts;
};

/// CPU only. Starts and joins all threads, so that each adds one to its own counts[i * spacing].
struct Launch {
  static constexpr int spacing = 16;
  int threads;
  unsigned *counts;
};

/// CPU only. One team of that many threads runs the rounds. In round r, thread t sets cell t of
/// row (r + 1) % 2 to 1 + cell (t + 1) % threads of row r % 2, and then all meet at a barrier.
/// Cell t of a row is cells[(row * threads + t) * spacing].
struct TeamBarrier {
  static constexpr int spacing = 16;
  int threads, rounds;
  unsigned *cells;
};

/// GPU only, in ordinary host memory. In each step, v = 0.9 v + 0.01 force, and then x += 0.01 v.
struct Drift {
  Index n;
  int steps;
  double *x, *v;
  const double *force;
};

/// GPU only. A kernel stores i to element i. The host then has `sweep` add them up, in `on_host` if
/// it needs a copy.
struct HostSweep {
  Index n;
  std::uint64_t *on_host;
  std::uint64_t (*sweep)(const std::uint64_t *, Index);
  Result<std::uint64_t> total;
};

/// The whole of test/programs/apps/cg.cpp, assembly included, on a cube of that edge.
struct ConjugateGradients {
  int edge, iterations;
  Result<double> residual;
};

/// The whole of examples/lennard_jones, set-up included. The energy is per atom, at the end.
struct LennardJones {
  int unit_cells, steps;
  Result<double> energy;
};

} // namespace bench

#endif
