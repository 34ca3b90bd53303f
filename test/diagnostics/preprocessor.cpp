// What a GPU's compiler would preprocess otherwise than weftc.
// RUN: %verify
// RUN: %weftc --backend=pthreads --syntax-only %s

// expected-error@+1 {{the GPU's compiler includes the standard library before this line; define '_GLIBCXX_USE_CXX11_ABI' with -D}}
#define _GLIBCXX_USE_CXX11_ABI 0
#include <cstddef>

#ifdef __CUDACC__
#define ON_GPU
#define QUICK __forceinline__
#define MARKED __host__ __device__ QUICK
#define UNROLL(n) _Pragma("unroll")
#define BITS(x) __popc(x)
#else
#define MARKED inline
#define UNROLL(n)
#define BITS(x) __builtin_popcount(x)
#endif

// expected-error@+1 {{'ON_GPU' makes the GPU's compiler build other code for a kernel than the serial program's}}
#ifndef ON_GPU
inline int twice(int i) { return 2 * i; }
#endif

void fill(int *p) {
  [[weft::parallel]]
  for (int i = 0; i < 4; ++i) {
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
    for (int k = 0; k < 2; ++k) p[i] += twice(k);
    UNROLL(2)
    for (int k = 0; k < 2; ++k) p[i] += BITS(k); // expected-error {{'BITS' makes the GPU's compiler}}
// expected-error@+1 {{'__CUDA_ARCH__' makes the GPU's compiler build other code for a kernel than the serial program's}}
#if __CUDA_ARCH__ >= 700
    p[i + 1] = 0;
#endif
  }
}
