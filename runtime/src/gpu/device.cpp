#include <weft/detail/arch/device.hpp>

#include "gpu/graphs.hpp"
#include "gpu/vendor.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace weft::detail::device {

const Properties &properties() {
  static const Properties cached = [] {
    driver::require();
    vendor::DeviceProperties device{};
    WEFT_CALL(GetDeviceProperties, &device, vendor::device_number());
    return Properties{.multiprocessors = device.multiProcessorCount,
                      .warp_size = device.warpSize,
                      .threads_per_multiprocessor = device.maxThreadsPerMultiProcessor,
                      .threads_per_block = device.maxThreadsPerBlock,
                      .shared_bytes_per_block = device.sharedMemPerBlock,
                      .shared_bytes_opt_in = vendor::shared_bytes_opt_in(device),
                      .shared_bytes_per_multiprocessor =
                          vendor::shared_bytes_per_multiprocessor(device),
                      .cache_bytes = static_cast<std::size_t>(device.l2CacheSize),
                      .memory_bytes = device.totalGlobalMem};
  }();
  return cached;
}

KernelAttributes kernel_attributes(const void *kernel) {
  driver::require();
  WEFT_VENDOR(FuncAttributes) attributes{};
  WEFT_CALL(FuncGetAttributes, &attributes, kernel);
  return {.threads_per_block = attributes.maxThreadsPerBlock,
          .static_shared_bytes = attributes.sharedSizeBytes,
          .can_start_early = vendor::can_start_early(attributes)};
}

int blocks_per_multiprocessor(const void *kernel, int threads, std::size_t shared_bytes) {
  driver::require();
  int blocks = 0;
  WEFT_CALL(OccupancyMaxActiveBlocksPerMultiprocessor, &blocks, kernel, threads, shared_bytes);
  return blocks;
}

void allow_shared_bytes([[maybe_unused]] const void *kernel,
                        [[maybe_unused]] std::size_t shared_bytes) {
#if defined(WEFT_NVIDIA)
  driver::require();
  WEFT_CALL(FuncSetAttribute, kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
            static_cast<int>(shared_bytes));
#endif
}

void make_room_for_printing() {
#if defined(WEFT_NVIDIA)
  // CUDA overwrites the oldest lines in silence, and its own buffer holds only a few thousand.
  // The last quarter is a margin for the size of its records, which it does not document.
  constexpr std::size_t wanted = printing_bytes + (printing_bytes / 3);
  static std::once_flag once;
  std::call_once(once, [] {
    std::size_t bytes = 0;
    WEFT_CALL(DeviceGetLimit, &bytes, cudaLimitPrintfFifoSize);
    // It refuses once one of the program's own kernels has printed.
    if (bytes < wanted && cudaDeviceSetLimit(cudaLimitPrintfFifoSize, wanted) != vendor::success)
      vendor::forget_failure();
  });
#endif
}

bool finish_printing(const void *counter) {
  void *address = driver::address_of_symbol(counter);
  unsigned long long bytes = 0;
  WEFT_CALL(Memcpy, &bytes, address, sizeof bytes, WEFT_VENDOR(MemcpyDeviceToHost));
  constexpr unsigned long long none = 0;
  WEFT_CALL(Memcpy, address, &none, sizeof none, WEFT_VENDOR(MemcpyHostToDevice));
  return bytes <= printing_bytes;
}

#if defined(WEFT_NVIDIA)
namespace {
std::mutex stack_mutex;
/// The limit before Weft raised it; 0 if it has not.
std::size_t usual_stack_bytes = 0;
} // namespace

/// CUDA reserves a stack for every thread that the device can hold, so a third of the free memory
/// is shared out among those.
void make_room_for_recursion() {
  constexpr std::size_t largest = std::size_t{256} << 10;
  constexpr std::size_t threads_per_multiprocessor = 2048;
  const std::scoped_lock lock(stack_mutex);
  if (usual_stack_bytes != 0)
    return;
  std::size_t free = 0;
  std::size_t total = 0;
  WEFT_CALL(MemGetInfo, &free, &total);
  WEFT_CALL(DeviceGetLimit, &usual_stack_bytes, cudaLimitStackSize);
  const std::size_t threads = threads_per_multiprocessor * properties().multiprocessors;
  const std::size_t bytes = std::min(free / 3 / threads, largest) / 16 * 16;
  if (bytes > usual_stack_bytes)
    WEFT_CALL(DeviceSetLimit, cudaLimitStackSize, bytes);
}

bool give_back_stacks() {
  const std::scoped_lock lock(stack_mutex);
  if (usual_stack_bytes == 0)
    return false;
  flush();
  WEFT_CALL(DeviceSetLimit, cudaLimitStackSize, std::exchange(usual_stack_bytes, 0));
  return true;
}
#else
void make_room_for_recursion() {}
bool give_back_stacks() { return false; }
#endif

void launch(const void *kernel, Dimensions grid, Dimensions block, std::size_t shared_bytes,
            const void *parameter, std::size_t parameter_bytes, void *stream, LaunchMode mode) {
  graphs::launch({kernel, grid, block, shared_bytes, stream, mode.early},
                 {static_cast<const std::byte *>(parameter), parameter_bytes}, mode.may_hold);
}

void flush() { graphs::flush(); }

bool is_idle(void *stream) {
  flush();
  return vendor::is_ready(WEFT_VENDOR(StreamQuery)(static_cast<vendor::Stream>(stream)),
                          "StreamQuery");
}

} // namespace weft::detail::device
