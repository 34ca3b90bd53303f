// The differences between the CUDA and HIP runtimes.
#ifndef WEFT_SRC_GPU_VENDOR_HPP
#define WEFT_SRC_GPU_VENDOR_HPP

#include "driver/driver.hpp"
#include "driver/launch_batcher.hpp"

// HIP's layer over CUDA adds nothing that the host side needs, and hides some of what it does.
#if defined(WEFT_BACKEND_CUDA) || defined(__HIP_PLATFORM_NVIDIA__)
#define WEFT_NVIDIA 1
#include <cuda_runtime_api.h>
#define WEFT_VENDOR(name) cuda##name
#define WEFT_VENDOR_NAME "CUDA"
#else
#include <hip/hip_runtime_api.h>
#define WEFT_VENDOR(name) hip##name
#define WEFT_VENDOR_NAME "HIP"
#endif

/// Calls a function of the vendor's runtime, named without its prefix, and checks the result.
#define WEFT_CALL(name, ...) ::weft::detail::vendor::check(WEFT_VENDOR(name)(__VA_ARGS__), #name)

namespace weft::detail::vendor {

using Status = WEFT_VENDOR(Error_t);
using Stream = WEFT_VENDOR(Stream_t);
using Event = WEFT_VENDOR(Event_t);

inline constexpr Status success = WEFT_VENDOR(Success);

[[noreturn]] void report(Status status, const char *call);

/// The last failure did not reach the program after all.
void forget_report();

inline void check(Status status, const char *call) {
  if (status != success)
    report(status, call);
}

/// Keeps a failure that has been handled from reaching the user's own check of the last error.
inline void forget_failure() { static_cast<void>(WEFT_VENDOR(GetLastError)()); }

/// For the status of a query. HIP also keeps "not ready" as the last error.
inline bool is_ready(Status status, const char *call) {
  if (status != WEFT_VENDOR(ErrorNotReady))
    check(status, call);
  else if (WEFT_VENDOR(PeekAtLastError)() == status)
    forget_failure();
  return status == success;
}

inline dim3 native(device::Dimensions size) { return {size.x, size.y, size.z}; }

/// The thread has called `driver::require`.
void launch(const LaunchShape &shape, void **arguments);

/// The number of the device in use, after `driver::require`.
int device_number();

/// The vendor's runtime was started by the parent, and must not be called.
bool is_forked_child();

[[noreturn]] void report_other_device(const void *address, int device);

#if defined(WEFT_NVIDIA)

using DeviceProperties = ::cudaDeviceProp;
inline constexpr Status out_of_memory = cudaErrorMemoryAllocation;

inline bool has_shut_down(Status status) { return status == cudaErrorCudartUnloading; }

inline Status allocate_pinned(void **memory, std::size_t bytes) {
  return cudaHostAlloc(memory, bytes, cudaHostAllocMapped);
}
inline Status free_pinned(void *memory) { return cudaFreeHost(memory); }

inline std::size_t shared_bytes_opt_in(const DeviceProperties &device) {
  return device.sharedMemPerBlockOptin;
}
inline std::size_t shared_bytes_per_multiprocessor(const DeviceProperties &device) {
  return device.sharedMemPerMultiprocessor;
}

inline Index max_blocks(unsigned /*block_width*/) { return INT32_MAX; }

inline bool can_start_early(const cudaFuncAttributes &kernel) { return kernel.ptxVersion >= 90; }

#if CUDART_VERSION < 13000
inline constexpr auto add_edges = cudaGraphAddDependencies_v2;
#else
inline constexpr auto add_edges = cudaGraphAddDependencies;
#endif

inline driver::Reach reach_of(const void *address) {
  cudaPointerAttributes attributes{};
  WEFT_CALL(PointerGetAttributes, &attributes, address);
  if (attributes.type == cudaMemoryTypeDevice && attributes.devicePointer != address)
    report_other_device(address, attributes.device);
  if (attributes.type == cudaMemoryTypeUnregistered || attributes.devicePointer != address)
    return driver::Reach::host_only;
  return attributes.type == cudaMemoryTypeDevice ? driver::Reach::device_only : driver::Reach::both;
}

#else

using DeviceProperties = ::hipDeviceProp_t;
inline constexpr Status out_of_memory = hipErrorOutOfMemory;

inline bool has_shut_down(Status status) { return status == hipErrorDeinitialized; }

inline Status allocate_pinned(void **memory, std::size_t bytes) {
  return hipHostMalloc(memory, bytes, hipHostMallocMapped | hipHostMallocCoherent);
}
inline Status free_pinned(void *memory) { return hipHostFree(memory); }

inline std::size_t shared_bytes_opt_in(const DeviceProperties &device) {
  return device.sharedMemPerBlock;
}
inline std::size_t shared_bytes_per_multiprocessor(const DeviceProperties &device) {
  return device.maxSharedMemoryPerMultiProcessor;
}

/// The grid is counted in threads, in 32 bits.
inline Index max_blocks(unsigned block_width) { return INT32_MAX / block_width; }

inline bool can_start_early(const hipFuncAttributes & /*kernel*/) { return false; }

inline driver::Reach reach_of(const void *address) {
  hipPointerAttribute_t attributes{};
  const Status status = hipPointerGetAttributes(&attributes, address);
  if (status == hipErrorInvalidValue) {
    forget_failure();
    return driver::Reach::host_only;
  }
  check(status, "PointerGetAttributes");
#if HIP_VERSION_MAJOR >= 6
  const hipMemoryType type = attributes.type;
#else
  const hipMemoryType type = attributes.memoryType;
#endif
  if (type == hipMemoryTypeDevice && attributes.devicePointer != address)
    report_other_device(address, attributes.device);
  if (attributes.devicePointer != address)
    return driver::Reach::host_only;
  return type == hipMemoryTypeDevice && attributes.isManaged == 0 ? driver::Reach::device_only
                                                                  : driver::Reach::both;
}

#endif

} // namespace weft::detail::vendor

#endif
