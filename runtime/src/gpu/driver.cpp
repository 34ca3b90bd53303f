#include "gpu/graphs.hpp"
#include "gpu/vendor.hpp"

#include <weft/detail/arch/device.hpp>

#include <algorithm>
#include <cstdlib>

#if defined(WEFT_NVIDIA) && __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#define WEFT_HAS_NVTX 1
#endif

namespace weft::detail::driver {
namespace {

vendor::Stream native_stream(Stream stream) { return static_cast<vendor::Stream>(stream); }
vendor::Event native_event(Event event) { return static_cast<vendor::Event>(event); }

} // namespace

std::size_t memory_bytes() { return device::properties().memory_bytes; }

void *try_allocate(std::size_t bytes) {
  require();
  void *memory = nullptr;
  const vendor::Status status = WEFT_VENDOR(Malloc)(&memory, bytes);
  if (status == vendor::out_of_memory) {
    vendor::forget_failure();
    return device::give_back_stacks() ? try_allocate(bytes) : nullptr;
  }
  vendor::check(status, "Malloc");
  return memory;
}

// Freeing fails only after a kernel has, which the next wait reports, or once the runtime has shut
// down at exit.
void deallocate(void *memory) noexcept {
  graphs::flush_quietly();
  if (!vendor::is_forked_child() && WEFT_VENDOR(Free)(memory) != vendor::success)
    vendor::forget_failure();
}

void deallocate_pinned(void *memory) noexcept {
  graphs::flush_quietly();
  if (!vendor::is_forked_child() && vendor::free_pinned(memory) != vendor::success)
    vendor::forget_failure();
}

void *allocate_pinned(std::size_t bytes) {
  void *memory = nullptr;
  vendor::check(vendor::allocate_pinned(&memory, bytes), "HostAlloc");
  return memory;
}

Reach reach_of(const void *address) {
  if (!available())
    return Reach::host_only;
  require();
  const Reach reach = vendor::reach_of(address);
  if (reach != Reach::host_only)
    share_with_program();
  return reach;
}

void *address_of_symbol(const void *symbol) {
  void *address = nullptr;
  WEFT_CALL(GetSymbolAddress, &address, symbol);
  return address;
}

void share_with_program() { graphs::stop(); }

void conceal(void * /*memory*/, std::size_t /*bytes*/) { share_with_program(); }
void reveal(void * /*memory*/) noexcept {}
void open_concealed(bool /*open*/) noexcept {}

Stream create_stream() {
  require();
  vendor::Stream stream = nullptr;
  WEFT_CALL(StreamCreate, &stream);
  return stream;
}

Event create_event() {
  vendor::Event event = nullptr;
  WEFT_CALL(EventCreateWithFlags, &event, WEFT_VENDOR(EventDisableTiming));
  return event;
}

void record(Event event, Stream stream) {
  graphs::flush();
  WEFT_CALL(EventRecord, native_event(event), native_stream(stream));
}

void make_wait(Stream stream, Event event) {
  graphs::flush();
  WEFT_CALL(StreamWaitEvent, native_stream(stream), native_event(event), 0);
}

bool has_happened(Event event) {
  return vendor::is_ready(WEFT_VENDOR(EventQuery)(native_event(event)), "EventQuery");
}

void synchronize(Stream stream) {
  require();
  graphs::flush();
  WEFT_CALL(StreamSynchronize, native_stream(stream));
}

void synchronize_device() {
  require();
  graphs::flush();
  vendor::check(WEFT_VENDOR(DeviceSynchronize)(), "DeviceSynchronize");
}

void copy(void *to, const void *from, std::size_t bytes, Stream stream) {
  graphs::flush();
  WEFT_CALL(MemcpyAsync, to, from, bytes, WEFT_VENDOR(MemcpyDefault), native_stream(stream));
}

void copy_rows(void *to, const void *from, std::size_t bytes, WordCopy::Dimension rows,
               Stream stream) {
  graphs::flush();
  WEFT_CALL(Memcpy2DAsync, to, rows.to_stride, from, rows.from_stride, bytes, rows.extent,
            WEFT_VENDOR(MemcpyDefault), native_stream(stream));
}

void set(void *to, unsigned char byte, std::size_t bytes, Stream stream) {
  graphs::flush();
  WEFT_CALL(MemsetAsync, to, byte, bytes, native_stream(stream));
}

void launch_copy(const void *kernel, const DeviceWordCopy &job, Stream stream) {
  constexpr Index threads = 256;
  constexpr Index blocks_per_multiprocessor = 64;
  const Index blocks = std::min(divide_up(job.copy.words(), threads),
                                blocks_per_multiprocessor * device::properties().multiprocessors);
  device::launch(kernel, {static_cast<unsigned>(blocks)}, {threads}, 0, &job, sizeof job, stream);
}

#if defined(WEFT_HAS_NVTX)
// Tools attach to NVTX through this variable.
bool wants_ranges() { return std::getenv("NVTX_INJECTION64_PATH") != nullptr; }
void push_range(const char *name) { nvtxRangePushA(name); }
void pop_range() { nvtxRangePop(); }
#else
bool wants_ranges() { return false; }
void push_range(const char * /*name*/) {}
void pop_range() {}
#endif

} // namespace weft::detail::driver
