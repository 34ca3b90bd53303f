#include "harness/workload.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <fstream>
#include <malloc.h>
#include <new>
#include <unistd.h>

#if defined(WEFT_BACKEND_CUDA)
#include <cuda_runtime_api.h>
#endif

namespace {

std::atomic<long> allocations = 0;

} // namespace

void *operator new(std::size_t bytes, std::align_val_t alignment) {
  allocations.fetch_add(1, std::memory_order_relaxed);
  void *memory = nullptr;
  if (posix_memalign(&memory, std::max(std::size_t(alignment), sizeof(void *)), bytes) != 0)
    throw std::bad_alloc();
  return memory;
}
void *operator new(std::size_t bytes) {
  return operator new(bytes, std::align_val_t{alignof(std::max_align_t)});
}
void operator delete(void *memory) noexcept { std::free(memory); }
void operator delete(void *memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void *memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void *memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }

namespace bench {

long allocation_count() { return allocations.load(std::memory_order_relaxed); }

std::size_t bytes_allocated() {
  std::size_t free_on_device = 0, all_on_device = 0;
#if defined(WEFT_BACKEND_CUDA)
  cudaMemGetInfo(&free_on_device, &all_on_device);
#endif
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd + all_on_device - free_on_device;
}

std::size_t resident_bytes() {
  std::size_t mapped = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

} // namespace bench
