// Traits of scalar types that also know the 128-bit integers, whatever the language dialect.
#ifndef WEFT_DETAIL_BASE_SCALAR_HPP
#define WEFT_DETAIL_BASE_SCALAR_HPP

#include <weft/detail/base/config.hpp>

#include <type_traits>

namespace weft::detail {

__extension__ typedef __int128 Int128;           // NOLINT(modernize-use-using): needs __extension__
__extension__ typedef unsigned __int128 UInt128; // NOLINT(modernize-use-using)

template <class T>
inline constexpr bool is_signed_integer =
    (std::is_integral_v<T> && std::is_signed_v<T>) || std::is_same_v<T, Int128>;

template <class T>
inline constexpr bool is_unsigned_integer = std::is_unsigned_v<T> || std::is_same_v<T, UInt128>;

template <class T>
inline constexpr bool is_integer = is_signed_integer<T> || is_unsigned_integer<T>;

/// For arguments of public templates. From libstdc++ 13, `std::remove_cv_t` is a built-in, which
/// nvcc would print wherever the program names that specialisation, and g++ cannot mangle.
template <class T> using WithoutCv = std::remove_const_t<std::remove_volatile_t<T>>;

/// The library's traits do not take a `restrict` pointer for a pointer.
template <class T> struct WithoutRestrict : std::type_identity<T> {};
template <class T> struct WithoutRestrict<T *__restrict> : std::type_identity<T *> {};
template <class T> struct WithoutRestrict<T *const __restrict> : std::type_identity<T *const> {};
template <class T> using Unrestricted = typename WithoutRestrict<std::remove_reference_t<T>>::type;

template <class T> WEFT_HOST_DEVICE WEFT_INLINE Unrestricted<T> *unrestricted_address(T &object) {
  if constexpr (std::is_same_v<T, Unrestricted<T>>)
    return __builtin_addressof(object);
  else
    return const_cast<Unrestricted<T> *>(&object);
}

/// The unsigned integer type as wide as `T`.
template <class T>
using Unsigned = std::conditional_t<
    (sizeof(T) <= 2), std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>,
    std::conditional_t<sizeof(T) == 4, std::uint32_t,
                       std::conditional_t<sizeof(T) == 8, std::uint64_t, UInt128>>>;

/// An unsigned type in which arithmetic on `T` wraps, and which is not promoted to `int`.
template <class T> using Modular = decltype(Unsigned<T>{} + 0U);

template <class T> WEFT_HOST_DEVICE WEFT_INLINE Unsigned<T> bits_of(T value) {
  Unsigned<T> bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return bits;
}

template <class T> WEFT_HOST_DEVICE WEFT_INLINE T from_bits(Unsigned<T> bits) {
  T value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

} // namespace weft::detail

#endif
