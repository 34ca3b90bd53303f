// Queues one kernel.
#include "gpu/vendor.hpp"

#if defined(WEFT_NVIDIA)
#include <cuda.h>

#include <array>
#endif

namespace weft::detail::vendor {

#if defined(WEFT_NVIDIA)

namespace {

/// A direct-mapped cache. It has no destructor, so kernels can run at exit.
CUfunction function_of(const void *kernel) {
  struct Known {
    const void *kernel;
    CUfunction function;
  };
  static constinit thread_local std::array<Known, 251> cache{};
  Known &known = cache[reinterpret_cast<std::uintptr_t>(kernel) % cache.size()];
  if (known.kernel != kernel) {
    CUfunction function = nullptr;
    WEFT_CALL(GetFuncBySymbol, &function, kernel);
    known = {kernel, function};
  }
  return known.function;
}

} // namespace

/// The driver's launch takes less time than the runtime's. Their errors have the same numbers.
void launch(const LaunchShape &shape, void **arguments) {
  static const auto launch_kernel = [] {
    void *entry = nullptr;
    WEFT_CALL(GetDriverEntryPointByVersion, "cuLaunchKernelEx", &entry, 12000,
              cudaEnableLegacyStream, nullptr);
    return reinterpret_cast<decltype(&cuLaunchKernelEx)>(entry);
  }();
  CUlaunchAttribute overlap{};
  overlap.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  overlap.value.programmaticStreamSerializationAllowed = 1;
  const CUlaunchConfig config{shape.grid.x,
                              shape.grid.y,
                              shape.grid.z,
                              shape.block.x,
                              shape.block.y,
                              shape.block.z,
                              static_cast<unsigned>(shape.shared_bytes),
                              static_cast<Stream>(shape.stream),
                              &overlap,
                              shape.early ? 1U : 0U};
  check(static_cast<Status>(launch_kernel(&config, function_of(shape.kernel), arguments, nullptr)),
        "LaunchKernel");
}

#else

void launch(const LaunchShape &shape, void **arguments) {
  WEFT_CALL(LaunchKernel, shape.kernel, native(shape.grid), native(shape.block), arguments,
            shape.shared_bytes, static_cast<Stream>(shape.stream));
}

#endif

} // namespace weft::detail::vendor
