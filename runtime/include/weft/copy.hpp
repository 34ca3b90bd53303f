// Copies and fills the elements of Arrays, where kernels will find them.
#ifndef WEFT_COPY_HPP
#define WEFT_COPY_HPP

#include <weft/array.hpp>

namespace weft {

namespace detail {

inline void check_same_shape(const Region &to, const Region &from) {
  for (int d = 0; d < to.rank; ++d) {
    if (to.extents[d] != from.extents[d])
      fail("copy: the shapes differ: extent %d is %lld in the destination and %lld in the source",
           d, static_cast<long long>(to.extents[d]), static_cast<long long>(from.extents[d]));
  }
}

inline bool may_overlap(const Region &a, const Region &b) {
  const auto a_first = reinterpret_cast<std::uintptr_t>(a.data);
  const auto b_first = reinterpret_cast<std::uintptr_t>(b.data);
  return a_first < b_first + b.span * b.element_size && b_first < a_first + a.span * a.element_size;
}

} // namespace detail

/// Copies between Arrays of one shape and any layouts. If they overlap, `to` gets the values that
/// `from` had before.
template <class T, class U, int Rank, class ToLayout, class FromLayout>
void copy(const Array<T, Rank, ToLayout> &to, const Array<U, Rank, FromLayout> &from) {
  static_assert(!std::is_const_v<T>, "the destination of a copy must be writable");
  static_assert(std::is_same_v<const T, const U>, "copy needs elements of one type");
  using detail::ArrayAccess;
  const detail::Region target = ArrayAccess::region(to);
  const detail::Region source = ArrayAccess::region(from);
  detail::check_same_shape(target, source);
  if (detail::may_overlap(target, source))
    detail::copy_region<T>(target, ArrayAccess::region(from.clone()));
  else
    detail::copy_region<T>(target, source);
}

template <class T, int Rank, class Layout>
void fill(const Array<T, Rank, Layout> &array, const std::type_identity_t<T> &value) {
  static_assert(!std::is_const_v<T>, "an Array of const elements cannot be filled");
  detail::fill_region<T>(detail::ArrayAccess::region(array), value);
}

} // namespace weft

#endif
