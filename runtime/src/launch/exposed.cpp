#include "launch/exposed.hpp"

#include <weft/detail/generated/exposed.hpp>

#include <atomic>

namespace weft::detail {
namespace {

constexpr unsigned index_bits = 16;

constinit std::atomic<bool> has_any{false};
constinit std::atomic<bool> has_all{false};
constinit std::atomic<std::uint64_t> filter[std::size_t{1} << index_bits];

/// Each value has three bits of one word.
struct Bits {
  explicit Bits(Address value) {
    const std::uint64_t hash = (value ^ value >> 23U) * 0x9e37'79b9'7f4a'7c15U;
    word = &filter[hash >> (64 - index_bits)];
    for (const unsigned shift : {30U, 36U, 42U})
      mask |= std::uint64_t{1} << (hash >> shift & 63U);
  }

  [[nodiscard]] bool are_set() const {
    return (word->load(std::memory_order_relaxed) & mask) == mask;
  }

  std::atomic<std::uint64_t> *word;
  std::uint64_t mask = 0;
};

} // namespace

void expose(std::uintptr_t value) noexcept {
  if (!has_any.load(std::memory_order_relaxed))
    has_any = true;
  if (const Bits bits(value); !bits.are_set())
    bits.word->fetch_or(bits.mask, std::memory_order_relaxed);
}

bool expose_all() noexcept { return has_all = true; }

bool is_exposed(Address value) {
  return has_any.load(std::memory_order_relaxed) && Bits(value).are_set();
}

bool are_all_exposed() { return has_all.load(std::memory_order_relaxed); }

} // namespace weft::detail
