// The symbols of the user's functions: old ones for those that weftc has renamed, and ABI tags.
#ifndef WEFT_DETAIL_GENERATED_SYMBOLS_HPP
#define WEFT_DETAIL_GENERATED_SYMBOLS_HPP

#include <weft/detail/base/config.hpp>

// Clang needs an ABI tag repeated on a definition, of which nvcc would warn.
#if defined(__NVCC__)
#pragma nv_diag_suppress 2648
#endif

// Clang defines the GPU's macros for the host too.
#if defined(__CUDA_ARCH__) || (defined(__AMDGCN__) && defined(__HIP_DEVICE_COMPILE__))
#define WEFT_EXPORT_SYMBOL(renamed, original)
#define WEFT_IMPORT_SYMBOL(renamed, original)
#else
/// This file defines it.
#define WEFT_EXPORT_SYMBOL(renamed, original)                                                      \
  __asm__(".weak " original "\n.set " original ", " renamed);
/// Another file does.
#define WEFT_IMPORT_SYMBOL(renamed, original) __asm__(".set " renamed ", " original);
#endif

#endif
