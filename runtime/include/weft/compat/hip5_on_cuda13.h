// Lets the NVIDIA headers of HIP 5 parse with CUDA 13, which dropped or changed calls that they
// wrap and Weft never makes. A runtime built with WEFT_HIP_PLATFORM=nvidia force-includes it.
#ifndef WEFT_COMPAT_HIP5_ON_CUDA13_H
#define WEFT_COMPAT_HIP5_ON_CUDA13_H
#pragma GCC system_header

#include <cuda.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>
#include <hip/hip_version.h>

#if HIP_VERSION_MAJOR < 6 && CUDART_VERSION >= 13000

template <class T, int Rank, cudaTextureReadMode Mode> struct texture;

namespace weft::detail {

/// Fields that CUDA removed read as zero.
struct Cuda12DeviceProperties : cudaDeviceProp {
  int clockRate = 0;
  int memoryClockRate = 0;
  int computeMode = 0;
  int cooperativeMultiDeviceLaunch = 0;
  int kernelExecTimeoutEnabled = 0;
};

} // namespace weft::detail

#define cudaMemAdvise(...) cudaErrorNotSupported
#define cudaMemPrefetchAsync(...) cudaErrorNotSupported
#define cudaBindTexture(...) cudaErrorNotSupported
#define cudaBindTexture2D(...) cudaErrorNotSupported
#define cudaBindTextureToArray(...) cudaErrorNotSupported
#define cudaUnbindTexture(...) cudaErrorNotSupported
#define cudaGetTextureAlignmentOffset(...) cudaErrorNotSupported
#define cudaLaunchCooperativeKernelMultiDevice(...) cudaErrorNotSupported
#define cudaGraphAddDependencies(...) cudaErrorNotSupported
#define cudaGraphRemoveDependencies(...) cudaErrorNotSupported
#define cudaGraphGetEdges(...) cudaErrorNotSupported
#define cudaGraphNodeGetDependencies(...) cudaErrorNotSupported
#define cudaGraphNodeGetDependentNodes(...) cudaErrorNotSupported
#define cudaStreamGetCaptureInfo_v2(...) cudaErrorNotSupported
#define cudaStreamUpdateCaptureDependencies(...) cudaErrorNotSupported
#undef cuCtxCreate
#define cuCtxCreate(...) CUDA_ERROR_NOT_SUPPORTED
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrCooperativeLaunch

#define cudaDeviceProp weft::detail::Cuda12DeviceProperties
#include <hip/hip_runtime.h>
#undef cudaDeviceProp

#endif
#endif
