// `at`, `value` and the accessors of a debug vector, which fail through functions that a GPU does
// not have.
#ifndef WEFT_DETAIL_LIBRARY_CHECKED_HPP
#define WEFT_DETAIL_LIBRARY_CHECKED_HPP

#include <weft/detail/base/containers.hpp>
#include <weft/detail/std/message.hpp>

namespace weft::detail::device_std {

template <class Member, class Class> Class *owner_of(Member Class::*);

/// A class that derives from a standard one may have accessors of its own.
template <class T>
concept IsDerived = requires {
  requires !std::is_same_v<decltype(device_std::owner_of(&T::shrink_to_fit)), T *>;
} || requires {
  requires !std::is_same_v<decltype(device_std::owner_of(&T::remove_prefix)), T *>;
} || requires { requires !std::is_same_v<decltype(device_std::owner_of(&T::reset)), T *>; };

template <class T>
concept HasChecks =
    (VectorLike<T> || StringLike<T> || is_fixed_array<T> || OptionalLike<T>) && !IsDerived<T>;

#if defined(WEFT_DEVICE_PASS)
/// The words of libstdc++.
template <class T> WEFT_GPU_INLINE const char *range_message() {
  if (is_fixed_array<T>)
    return "array::at: __n (which is %zu) >= _Nm (which is %zu)";
  if (BitVectorLike<T>)
    return "vector<bool>::_M_range_check: __n (which is %zu) >= this->size() (which is %zu)";
  if (VectorLike<T>)
    return "vector::_M_range_check: __n (which is %zu) >= this->size() (which is %zu)";
  return std::is_trivially_destructible_v<T>
             ? "basic_string_view::at: __pos (which is %zu) >= this->size() (which is %zu)"
             : "basic_string::at: __n (which is %zu) >= this->size() (which is %zu)";
}

[[noreturn]] WEFT_GPU_INLINE void end_out_of_range(const char *format, std::size_t index,
                                                   std::size_t size) {
  if (output::claim()) {
    output::Message what(output::Target::what);
    what.put(output::Item::argument, index);
    what.put(output::Item::argument, size);
    what.put_text(output::Item::format, format);
  }
  output::end(Ending::out_of_range, 0);
}
#endif

template <class Reference> struct Checked {
  Reference object;

  WEFT_HOST_DEVICE WEFT_INLINE constexpr const Checked *operator->() const { return this; }

  WEFT_ALSO_HOST_ONLY
  template <class = void>
  WEFT_HOST_DEVICE WEFT_INLINE constexpr decltype(auto) at(std::size_t index) const {
#if defined(WEFT_DEVICE_PASS)
    if (index >= object.size())
      end_out_of_range(range_message<std::remove_cvref_t<Reference>>(), index, object.size());
    using Plain = std::remove_cvref_t<Reference>;
    // Their own subscripts may call the host.
    if constexpr (DebugVector<Plain> || StringLike<Plain>)
      return object.data()[index];
    else
      return object[index];
#else
    return object.at(index);
#endif
  }

  // These three serve only debug vectors.
  WEFT_ALSO_HOST_ONLY
  template <class = void>
  WEFT_HOST_DEVICE WEFT_INLINE constexpr decltype(auto) operator[](std::size_t index) const {
#if defined(WEFT_DEVICE_PASS)
    return at(index);
#else
    return object[index];
#endif
  }
  template <class = void> WEFT_HOST_DEVICE WEFT_INLINE constexpr decltype(auto) front() const {
    return (*this)[0];
  }
  template <class = void> WEFT_HOST_DEVICE WEFT_INLINE constexpr decltype(auto) back() const {
    return (*this)[object.size() - 1];
  }

  WEFT_ALSO_HOST_ONLY
  template <class = void> WEFT_HOST_DEVICE WEFT_INLINE constexpr decltype(auto) value() const {
#if defined(WEFT_DEVICE_PASS)
    if (!object.has_value())
      output::end(Ending::bad_optional_access, 0);
    return *static_cast<Reference>(object);
#else
    return static_cast<Reference>(object).value();
#endif
  }
};

/// Anything else, which another instantiation may have here, stays as it is.
template <class T> WEFT_HOST_DEVICE WEFT_INLINE constexpr decltype(auto) checked(T &&object) {
  if constexpr (HasChecks<std::remove_cvref_t<T>>)
    return Checked<T &&>{static_cast<T &&>(object)};
  else
    return static_cast<T &&>(object);
}

/// The same for the left side of `->`.
WEFT_ALSO_HOST_ONLY
template <class T> WEFT_HOST_DEVICE WEFT_INLINE constexpr auto checked_target(T &&pointer) {
  if constexpr (HasChecks<std::remove_cvref_t<decltype(*pointer)>>)
    return device_std::checked(*pointer);
  else
    return __builtin_addressof(*pointer);
}

/// The same two for `[]`, `front` and `back`.
template <class T> WEFT_HOST_DEVICE WEFT_INLINE constexpr decltype(auto) debugged(T &&object) {
  if constexpr (DebugVector<std::remove_cvref_t<T>>)
    return device_std::checked(static_cast<T &&>(object));
  else
    return static_cast<T &&>(object);
}

WEFT_ALSO_HOST_ONLY
template <class T> WEFT_HOST_DEVICE WEFT_INLINE constexpr auto debugged_target(T &&pointer) {
  if constexpr (DebugVector<std::remove_cvref_t<decltype(*pointer)>>)
    return device_std::checked_target(pointer);
  else
    return __builtin_addressof(*pointer);
}

} // namespace weft::detail::device_std

#endif
