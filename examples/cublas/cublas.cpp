// Kernels and cuBLAS working on the same Arrays, on one stream, with no copy and no wait between.
//
// The matrix of the discrete sine transform is its own inverse. A kernel builds it, cuBLAS squares
// it, and another kernel compares the product with the identity.
//
// backends: cuda
// link-flags: -lcublas
#include <weft/weft.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cublas_v2.h>
#include <numbers>
#include <stdexcept>

namespace {

using Matrix = weft::Array<double, 2, weft::ColumnMajor>;

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(cublasGetStatusString(status));
}

} // namespace

int main() {
  constexpr int n = 511;
  const weft::Queue queue;
  cublasHandle_t blas = nullptr;
  check(cublasCreate(&blas));
  check(cublasSetStream(blas, queue.native()));

  const Matrix sines(n, n), square(n, n);
  [[weft::parallel, weft::collapse(2), weft::on(queue)]]
  for (int j = 0; j < n; ++j)
    for (int i = 0; i < n; ++i)
      sines(i, j) =
          std::sqrt(2.0 / (n + 1)) * std::sin(std::numbers::pi * (i + 1) * (j + 1) / (n + 1));

  const double one = 1, zero = 0;
  const double *factor = sines.device_read(queue);
  check(cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, factor, n, factor, n, &zero,
                    square.device(queue), n));

  double trace = 0, error = 0;
  [[weft::parallel, weft::collapse(2), weft::sum(trace), weft::max(error), weft::on(queue)]]
  for (int j = 0; j < n; ++j)
    for (int i = 0; i < n; ++i) {
      trace += i == j ? square(i, j) : 0;
      error = std::max(error, std::abs(square(i, j) - (i == j ? 1 : 0)));
    }
  check(cublasDestroy(blas));

  std::printf("trace %.6f\n", trace);
  std::printf("within 1e-12 of the identity: %s\n", error < 1e-12 ? "yes" : "no");
}
