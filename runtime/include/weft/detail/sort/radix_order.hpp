// The keys and comparisons whose order a radix sort gives.
#ifndef WEFT_DETAIL_SORT_RADIX_ORDER_HPP
#define WEFT_DETAIL_SORT_RADIX_ORDER_HPP

#include <weft/sort.hpp>

#include <functional>

namespace weft::detail {

template <class T>
concept RadixElement = std::is_arithmetic_v<T> && sizeof(T) <= 8;

/// CUB takes `bool` and the wide characters for classes.
template <class T>
concept RadixKey =
    RadixElement<T> && !std::is_same_v<T, bool> && !std::is_same_v<T, wchar_t> &&
    !std::is_same_v<T, char8_t> && !std::is_same_v<T, char16_t> && !std::is_same_v<T, char32_t>;

template <class Less, class Key>
concept Ascends =
    std::is_same_v<Less, weft_library::Ascending> || std::is_same_v<Less, std::less<>> ||
    std::is_same_v<Less, std::less<Key>> || std::is_same_v<Less, std::ranges::less>;

template <class Less, class Key>
concept Descends =
    std::is_same_v<Less, std::greater<>> || std::is_same_v<Less, std::greater<Key>> ||
    std::is_same_v<Less, std::ranges::greater>;

template <class Less, class Key>
concept RadixOrder = RadixKey<Key> && (Ascends<Less, Key> || Descends<Less, Key>);

} // namespace weft::detail

#endif
