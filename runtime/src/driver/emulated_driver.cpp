// A device made of host memory, on which all work ends at once.
#include "driver/driver.hpp"

#include "base/environment.hpp"
#include "heap/interval.hpp"

#include <weft/error.hpp>

#include <atomic>
#include <cstring>
#include <map>
#include <sys/mman.h>

namespace weft::detail::driver {
namespace {

constexpr unsigned char poison = 0xDB;
/// Poisoning more of a fresh block would commit memory that the program may never touch.
constexpr std::size_t max_poisoned_bytes = 1 << 20;

std::atomic<std::size_t> allocated_bytes{0};

/// Never destroyed: kernels run at exit.
std::map<void *, std::size_t> &concealed() {
  static auto &allocations = *new std::map<void *, std::size_t>;
  return allocations;
}

} // namespace

bool available() { return true; }
void require() {}
bool started() { return false; }

std::size_t memory_bytes() { return std::size_t{1} << 30; }

/// A page before the memory holds its size.
void *try_allocate(std::size_t bytes) {
  static const int limit_mib = number_from_environment("WEFT_SEPARATE_MEMORY_MIB", 1, INT32_MAX);
  if (limit_mib > 0 && allocated_bytes + bytes > static_cast<std::size_t>(limit_mib) << 20U)
    return nullptr;
  void *const start = mmap(nullptr, page_bytes() + bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    return nullptr;
  *static_cast<std::size_t *>(start) = bytes;
  allocated_bytes += bytes;
  char *const memory = static_cast<char *>(start) + page_bytes();
  std::memset(memory, poison, std::min(bytes, max_poisoned_bytes));
  return memory;
}

void deallocate(void *memory) noexcept {
  void *const start = static_cast<char *>(memory) - page_bytes();
  const std::size_t bytes = *static_cast<std::size_t *>(start);
  allocated_bytes -= bytes;
  munmap(start, page_bytes() + bytes);
}

void *allocate_pinned(std::size_t bytes) {
  void *memory = try_allocate(bytes);
  if (memory == nullptr)
    fail("out of host memory: cannot allocate %zu bytes", bytes);
  return memory;
}

void deallocate_pinned(void *memory) noexcept { deallocate(memory); }

Reach reach_of(const void * /*address*/) { return Reach::host_only; }
void *address_of_symbol(const void *symbol) { return const_cast<void *>(symbol); }

void share_with_program() {}

void conceal(void *memory, std::size_t bytes) { concealed()[memory] = bytes; }
void reveal(void *memory) noexcept { concealed().erase(memory); }

void open_concealed(bool open) noexcept {
  for (const auto &[memory, bytes] : concealed())
    mprotect(memory, bytes, open ? PROT_READ | PROT_WRITE : PROT_NONE);
}

Stream create_stream() { return nullptr; }
Event create_event() { return nullptr; }
void record(Event /*event*/, Stream /*stream*/) {}
void make_wait(Stream /*stream*/, Event /*event*/) {}
bool has_happened(Event /*event*/) { return true; }
void synchronize(Stream /*stream*/) {}
void synchronize_device() {}

void copy(void *to, const void *from, std::size_t bytes, Stream /*stream*/) {
  std::memcpy(to, from, bytes);
}

void copy_rows(void *to, const void *from, std::size_t bytes, WordCopy::Dimension rows,
               Stream /*stream*/) {
  for (Index row = 0; row < rows.extent; ++row)
    std::memcpy(static_cast<char *>(to) + row * rows.to_stride,
                static_cast<const char *>(from) + row * rows.from_stride, bytes);
}

void set(void *to, unsigned char byte, std::size_t bytes, Stream /*stream*/) {
  std::memset(to, byte, bytes);
}

void launch_copy(const void * /*kernel*/, const DeviceWordCopy & /*job*/, Stream /*stream*/) {
  fail("a file that was built for a GPU is linked with a CPU back end");
}

bool wants_ranges() { return false; }
void push_range(const char * /*name*/) {}
void pop_range() {}

} // namespace weft::detail::driver
