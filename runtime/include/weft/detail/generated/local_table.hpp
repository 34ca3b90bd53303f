// Tells launches what a raw pointer to a table of pointers does not: where a local one ends, and
// whether the numbers beside it may be addresses too.
#ifndef WEFT_DETAIL_GENERATED_LOCAL_TABLE_HPP
#define WEFT_DETAIL_GENERATED_LOCAL_TABLE_HPP

#include <weft/detail/base/config.hpp>

#include <cstdint>

namespace weft::detail {

void add_local_table(std::uintptr_t begin, std::uintptr_t end, bool holds_array);
void remove_local_table(std::uintptr_t begin, std::uintptr_t end) noexcept;
/// Returns true.
bool note_addresses_in_integers() noexcept;

/// The function that has one may also be evaluated as a constant, or be device code.
class LocalTable {
public:
  WEFT_HOST_DEVICE static constexpr bool is_on_host() {
#if defined(WEFT_DEVICE_PASS)
    return false;
#else
    return !__builtin_is_constant_evaluated();
#endif
  }

  WEFT_HOST_DEVICE constexpr LocalTable(std::uintptr_t begin, std::size_t bytes,
                                        [[maybe_unused]] bool holds_array)
      : begin_(begin), end_(begin + bytes) {
#if !defined(WEFT_DEVICE_PASS)
    if (begin_ != 0)
      add_local_table(begin_, end_, holds_array);
#endif
  }
  LocalTable(const LocalTable &) = delete;
  LocalTable &operator=(const LocalTable &) = delete;
  WEFT_HOST_DEVICE constexpr ~LocalTable() {
#if !defined(WEFT_DEVICE_PASS)
    if (begin_ != 0)
      remove_local_table(begin_, end_);
#endif
  }

private:
  [[maybe_unused]] std::uintptr_t begin_;
  [[maybe_unused]] std::uintptr_t end_;
};

} // namespace weft::detail

#define WEFT_KEEPS_ADDRESSES_IN_INTEGERS                                                           \
  [[maybe_unused]] static const bool weft_keeps_addresses =                                        \
      ::weft::detail::note_addresses_in_integers();

/// These follow the variable's declaration. No template could take an array of variable length.
#define WEFT_LOCAL_TABLE(name) WEFT_LOCAL_EXTENT(weft_table_##name, name, true)
/// One object serves as a table of one.
#define WEFT_LOCAL_OBJECT(name) WEFT_LOCAL_EXTENT(weft_object_##name, name, false)

#define WEFT_LOCAL_EXTENT(guard, name, holds_array)                                                \
  ::weft::detail::LocalTable guard(                                                                \
      ::weft::detail::LocalTable::is_on_host()                                                     \
          ? reinterpret_cast<::std::uintptr_t>(__builtin_addressof(name))                          \
          : 0,                                                                                     \
      sizeof name, holds_array)

#endif
