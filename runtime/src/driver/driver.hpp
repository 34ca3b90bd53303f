// The device's memory, streams and events. gpu/driver.cpp implements this for CUDA and HIP, and
// driver/emulated_driver.cpp for the CPU mode with separate memory. Failures throw weft::Error.
#ifndef WEFT_SRC_DRIVER_DRIVER_HPP
#define WEFT_SRC_DRIVER_DRIVER_HPP

#include <weft/detail/base/loop.hpp>
#include <weft/detail/base/round_up.hpp>
#include <weft/detail/memory/word_copy.hpp>

namespace weft::detail::driver {

using Stream = void *;
using Event = void *;

/// The alignment of all device memory.
inline constexpr std::size_t alignment = 256;

/// The launch that this thread is making, and the last that it made, for messages.
inline thread_local const Site *current_launch = nullptr;
inline thread_local const Site *last_launch = nullptr;

bool available();
/// Makes the device current on this thread. Throws, with the reason, if there is none.
void require();
/// Whether anything has needed the device yet.
bool started();

std::size_t memory_bytes();
/// Returns null if there is too little memory.
void *try_allocate(std::size_t bytes);
/// Waits for any work that might use the memory.
void deallocate(void *memory) noexcept;
/// Host memory that the device reaches at the same address.
void *allocate_pinned(std::size_t bytes);
void deallocate_pinned(void *memory) noexcept;

/// Who can use an address. The emulated driver knows nothing of its own memory: ask the registry
/// first. Throws for the memory of another GPU that this one cannot reach.
enum class Reach { host_only, device_only, both };
Reach reach_of(const void *address);

/// The device's address of a `__device__` variable.
void *address_of_symbol(const void *symbol);

/// The program has a stream or device memory, and may order its own work after any launch.
void share_with_program();

/// The user has the address of this allocation. The emulated driver then keeps the host out of it,
/// as a GPU does, except while the concealed allocations are open. These need the coherence lock.
void conceal(void *memory, std::size_t bytes);
void reveal(void *memory) noexcept;
void open_concealed(bool open) noexcept;

/// Streams overlap with each other, and are ordered with the vendor's legacy default stream.
Stream create_stream();
Event create_event();
void record(Event event, Stream stream);
void make_wait(Stream stream, Event event);
bool has_happened(Event event);
void synchronize(Stream stream);
void synchronize_device();

void copy(void *to, const void *from, std::size_t bytes, Stream stream);
/// Copies `rows.extent` runs of `bytes`. The strides are at least `bytes`, and below 2^31.
void copy_rows(void *to, const void *from, std::size_t bytes, WordCopy::Dimension rows,
               Stream stream);
void set(void *to, unsigned char byte, std::size_t bytes, Stream stream);
/// Starts the kernel of <weft/detail/memory/word_copy_kernel.hpp>.
void launch_copy(const void *kernel, const DeviceWordCopy &job, Stream stream);

/// Ranges for the vendor's profiler, if it is attached.
bool wants_ranges();
void push_range(const char *name);
void pop_range();

} // namespace weft::detail::driver

#endif
