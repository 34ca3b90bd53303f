// Queues one kernel.
#include "gpu/vendor.hpp"

#if defined(WEFT_NVIDIA)
#include <cuda.h>

#include <mutex>
#include <unordered_map>
#endif

namespace weft::detail::vendor {

#if defined(WEFT_NVIDIA)

namespace {

/// Never destroyed: kernels run at exit.
CUfunction function_of(const void *kernel) {
  static constinit std::mutex mutex;
  static auto &functions = *new std::unordered_map<const void *, CUfunction>;
  const std::lock_guard lock(mutex);
  CUfunction &function = functions[kernel];
  if (function == nullptr)
    WEFT_CALL(GetFuncBySymbol, &function, kernel);
  return function;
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
