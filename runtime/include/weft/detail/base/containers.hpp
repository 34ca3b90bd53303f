// Recognises the standard containers by their members, which is cheaper than including them.
#ifndef WEFT_DETAIL_BASE_CONTAINERS_HPP
#define WEFT_DETAIL_BASE_CONTAINERS_HPP

#include <weft/detail/base/config.hpp>

#include <array>
#include <span>
#include <type_traits>
#include <utility>

namespace weft::detail {

template <class T>
concept Complete = requires { sizeof(T); };

template <class T>
concept VectorLike = requires(T &vector) {
  typename T::allocator_type;
  vector.capacity();
  vector.shrink_to_fit();
} && !requires { typename T::traits_type; };

template <class T>
concept BitVectorLike = VectorLike<T> && requires(T &bits) { bits.flip(); };

/// That of `_GLIBCXX_DEBUG`, which derives from the usual one.
template <class T>
concept DebugVector = VectorLike<T> && requires(T &vector) { vector._M_base(); };

/// The elements that a subscript may name. Some programs only reserve a vector of numbers, and use
/// that room.
template <class Container> constexpr std::size_t usable_size(const Container &container) {
  if constexpr (VectorLike<Container>) {
    if (std::is_arithmetic_v<typename Container::value_type> && container.empty())
      return container.capacity();
  }
  return std::size(container);
}

/// A string, or a view of one.
template <class T>
concept StringLike = requires(T &text) {
  typename T::traits_type;
  text.data();
  text.substr();
};

template <class T>
concept SmartPointerLike = requires(T &pointer) {
  typename T::element_type;
  requires std::is_pointer_v<decltype(pointer.get())>;
  pointer.reset();
};

template <class T>
concept ReferenceWrapperLike = sizeof(T) == sizeof(void *) && requires(T &wrapper) {
  requires std::is_same_v<decltype(wrapper.get()), typename T::type &>;
  requires std::is_object_v<typename T::type>;
};

/// An iterator that only wraps a pointer, as a vector's does, or the reverse of one.
template <class T>
concept PointerIterator = sizeof(T) == sizeof(void *) && requires(T &iterator) {
  typename T::iterator_category;
  iterator.base();
  requires std::is_lvalue_reference_v<decltype(iterator[0])>;
};

template <class T> inline constexpr bool is_initializer_list = false;
template <class T> inline constexpr bool is_initializer_list<std::initializer_list<T>> = true;

template <class T> inline constexpr bool is_span = false;
template <class T, std::size_t N> inline constexpr bool is_span<std::span<T, N>> = true;

template <class T> inline constexpr bool is_fixed_array = std::is_bounded_array_v<T>;
template <class T, std::size_t N> inline constexpr bool is_fixed_array<std::array<T, N>> = true;

template <class T>
concept PairLike = requires(T &pair) {
  typename T::first_type;
  pair.first;
  pair.second;
};

template <class T> struct IsTuple : std::false_type {};
template <class... Ts> struct IsTuple<std::tuple<Ts...>> : std::true_type {};

template <class T>
concept OptionalLike = requires(T &optional) {
  typename T::value_type;
  optional.has_value();
  optional.reset();
  *optional;
};

} // namespace weft::detail

#endif
