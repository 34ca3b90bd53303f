// Configuration macros: the back end that this file is built for, and the function qualifiers.
#ifndef WEFT_DETAIL_BASE_CONFIG_HPP
#define WEFT_DETAIL_BASE_CONFIG_HPP

#include <cstddef>
#include <cstdint>

// A back end's flags define one WEFT_BACKEND_* macro; none means the serial program. weftc always
// analyses the serial program, whatever flags it is given.
#if defined(WEFT_TRANSLATING)
#define WEFT_SERIAL 1
#elif (defined(WEFT_BACKEND_OPENMP) + defined(WEFT_BACKEND_PTHREADS) +                             \
       defined(WEFT_BACKEND_CUDA) + defined(WEFT_BACKEND_HIP)) > 1
#error "this file is being built for two Weft back ends at once"
#elif defined(WEFT_BACKEND_CUDA) || defined(WEFT_BACKEND_HIP)
#define WEFT_GPU 1
#elif defined(WEFT_BACKEND_OPENMP) || defined(WEFT_BACKEND_PTHREADS)
#define WEFT_CPU 1
#else
#define WEFT_SERIAL 1
#endif

#if defined(WEFT_GPU) && defined(__NVCC__) &&                                                      \
    __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1209
#error "this nvcc is too old: Weft needs CUDA 12.9 or later"
#endif

// Kernels and host code see different memory: on a GPU, and in the CPU mode that emulates one.
#if defined(WEFT_GPU) || (defined(WEFT_CPU) && defined(WEFT_SEPARATE_MEMORY))
#define WEFT_TWO_MEMORIES 1
#endif

// A file of a GPU program that holds no kernel may be built by a plain host compiler.
#if defined(__CUDACC__) || defined(__HIP__)
#define WEFT_GPU_COMPILER 1
#define WEFT_HOST_DEVICE __attribute__((host)) __attribute__((device))
#define WEFT_DEVICE __attribute__((device))
#else
#define WEFT_HOST_DEVICE
#define WEFT_DEVICE
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define WEFT_DEVICE_PASS 1
#include <weft/compat/libstdcxx_on_device.h>
#endif

// g++ reads device functions too, and does not know the pragma.
#ifdef WEFT_DEVICE_PASS
#define WEFT_GPU_PRAGMA(text) _Pragma(#text)
#else
#define WEFT_GPU_PRAGMA(text)
#endif

#define WEFT_INLINE inline __attribute__((always_inline))
/// Forces a lambda inline. It goes after the parameter list.
#define WEFT_INLINE_LAMBDA __attribute__((always_inline))

// Turns off nvcc's execution-space check for the `WEFT_HOST_DEVICE` template that follows, which
// host code also instantiates with host-only types.
#if defined(__NVCC__)
#define WEFT_ALSO_HOST_ONLY _Pragma("nv_exec_check_disable")
#else
#define WEFT_ALSO_HOST_ONLY
#endif

/// An `asm` statement that only the host runs, in code that nvcc also reads for the device.
#if defined(__NVCC__) && defined(__CUDA_ARCH__)
#define WEFT_HOST_ASSEMBLY(...) asm("trap;")
#else
#define WEFT_HOST_ASSEMBLY(...) __VA_ARGS__
#endif

/// Marks a device variable that the whole program shares. That takes relocatable device code, which
/// Weft's flags turn on; without it each file has its own.
#if defined(__CUDACC_RDC__) || defined(__CLANG_RDC__)
#define WEFT_DEVICE_VARIABLE inline WEFT_DEVICE
#else
#define WEFT_DEVICE_VARIABLE [[maybe_unused]] static WEFT_DEVICE
#endif

namespace weft {

/// The type of sizes and indices: signed and 64 bits wide.
using Index = std::int64_t;

} // namespace weft

#endif
