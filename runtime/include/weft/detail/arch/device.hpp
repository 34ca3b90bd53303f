// What a launcher asks of the GPU. It is implemented once for CUDA and HIP, and every function
// throws a weft::Error if the vendor's runtime reports a failure, or if there is no device.
#ifndef WEFT_DETAIL_ARCH_DEVICE_HPP
#define WEFT_DETAIL_ARCH_DEVICE_HPP

#include <weft/detail/base/config.hpp>

namespace weft::detail::device {

struct Properties {
  int multiprocessors;
  int warp_size;
  int threads_per_multiprocessor;
  int threads_per_block;
  /// Shared memory for a block without `allow_shared_bytes`, and the most with it.
  std::size_t shared_bytes_per_block;
  std::size_t shared_bytes_opt_in;
  std::size_t shared_bytes_per_multiprocessor;
  std::size_t cache_bytes;
  std::size_t memory_bytes;
};

/// The device that `WEFT_DEVICE` names, or else the one that was current at the first use.
const Properties &properties();

struct Dimensions {
  unsigned x = 1;
  unsigned y = 1;
  unsigned z = 1;

  bool operator==(const Dimensions &) const = default;
};

/// `kernel` is the address of a `__global__` function, here and below.
struct KernelAttributes {
  int threads_per_block;
  std::size_t static_shared_bytes;
  /// It was built for hardware on which it can be started before the last kernel has ended.
  bool can_start_early;
};
KernelAttributes kernel_attributes(const void *kernel);

int blocks_per_multiprocessor(const void *kernel, int threads, std::size_t shared_bytes);

void allow_shared_bytes(const void *kernel, std::size_t shared_bytes);

/// The size of CUDA's buffer for what one kernel prints.
inline constexpr std::size_t printing_bytes = std::size_t{256} << 20;

/// Comes before the first use of a kernel that calls `printf`.
void make_room_for_printing();
/// Comes after the wait for it. Clears `counter`, a device variable, and returns whether all that
/// it counted fitted in the buffer.
bool finish_printing(const void *counter);

/// Comes before a kernel that calls a recursive function: gives every thread a large stack.
void make_room_for_recursion();
/// Takes those stacks back, if there are any, and returns whether it did.
bool give_back_stacks();

struct LaunchMode {
  /// The kernel itself waits for the last one, which takes less time on the host and on the device.
  bool early = false;
  /// It may be held back until `flush`, to start with others as one graph.
  bool may_hold = false;
};

/// Starts a kernel that has one parameter.
void launch(const void *kernel, Dimensions grid, Dimensions block, std::size_t shared_bytes,
            const void *parameter, std::size_t parameter_bytes, void *stream, LaunchMode mode = {});

/// Comes before polling for a kernel's result, and before a library puts work on the stream.
void flush();

/// Whether all work on the stream has ended. Throws if some of it failed.
bool is_idle(void *stream);

} // namespace weft::detail::device

#endif
