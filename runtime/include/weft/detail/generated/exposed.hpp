// Tells launches which addresses the program keeps in integers. A word with such a value may be
// either a number or a table's pointer.
#ifndef WEFT_DETAIL_GENERATED_EXPOSED_HPP
#define WEFT_DETAIL_GENERATED_EXPOSED_HPP

#include <weft/detail/base/config.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace weft::detail {

void expose(std::uintptr_t value) noexcept;
/// Returns true.
bool expose_all() noexcept;

/// Another instantiation of the user's template may have any type here.
template <class T> WEFT_HOST_DEVICE constexpr T exposed(T &&value) {
#if !defined(WEFT_DEVICE_PASS)
  if constexpr (std::is_integral_v<T>) {
    if (!__builtin_is_constant_evaluated())
      expose(static_cast<std::uintptr_t>(value));
  }
#endif
  return static_cast<T &&>(value);
}

/// `memcpy` from pointers to integers.
WEFT_HOST_DEVICE inline void *copy_exposed(void *to, const void *from, std::size_t bytes) {
#if !defined(WEFT_DEVICE_PASS)
  for (std::size_t at = 0; at + sizeof(void *) <= bytes; at += sizeof(void *)) {
    std::uintptr_t word = 0;
    __builtin_memcpy(&word, static_cast<const char *>(from) + at, sizeof word);
    expose(word);
  }
#endif
  return __builtin_memcpy(to, from, bytes);
}

} // namespace weft::detail

#define WEFT_EXPOSE_ALL_ADDRESSES                                                                  \
  [[maybe_unused]] static const bool weft_exposes_all = ::weft::detail::expose_all();

#endif
