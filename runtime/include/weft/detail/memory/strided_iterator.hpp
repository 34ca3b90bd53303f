// The iterator of a rank-1 slice.
#ifndef WEFT_DETAIL_MEMORY_STRIDED_ITERATOR_HPP
#define WEFT_DETAIL_MEMORY_STRIDED_ITERATOR_HPP

#include <weft/detail/base/scalar.hpp>

#include <compare>
#include <span> // and through it the iterator tags, at a fraction of the cost of <iterator>
#include <type_traits>

namespace weft::detail {

template <class T> class StridedIterator {
public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = WithoutCv<T>;
  using difference_type = Index;
  using pointer = T *;
  using reference = T &;

  StridedIterator() = default;
  WEFT_HOST_DEVICE StridedIterator(T *first, Index stride) : first_(first), stride_(stride) {}

  WEFT_HOST_DEVICE T &operator[](Index n) const { return first_[(position_ + n) * stride_]; }
  WEFT_HOST_DEVICE T &operator*() const { return (*this)[0]; }
  WEFT_HOST_DEVICE T *operator->() const { return &**this; }

  WEFT_HOST_DEVICE StridedIterator &operator+=(Index n) {
    position_ += n;
    return *this;
  }
  WEFT_HOST_DEVICE StridedIterator &operator-=(Index n) { return *this += -n; }
  WEFT_HOST_DEVICE StridedIterator &operator++() { return *this += 1; }
  WEFT_HOST_DEVICE StridedIterator &operator--() { return *this -= 1; }
  WEFT_HOST_DEVICE StridedIterator operator++(int) { return ++*this - 1; }
  WEFT_HOST_DEVICE StridedIterator operator--(int) { return --*this + 1; }

  WEFT_HOST_DEVICE friend StridedIterator operator+(StridedIterator i, Index n) { return i += n; }
  WEFT_HOST_DEVICE friend StridedIterator operator+(Index n, StridedIterator i) { return i += n; }
  WEFT_HOST_DEVICE friend StridedIterator operator-(StridedIterator i, Index n) { return i -= n; }
  WEFT_HOST_DEVICE friend Index operator-(StridedIterator a, StridedIterator b) {
    return a.position_ - b.position_;
  }
  WEFT_HOST_DEVICE friend bool operator==(StridedIterator a, StridedIterator b) {
    return a.position_ == b.position_;
  }
  WEFT_HOST_DEVICE friend std::strong_ordering operator<=>(StridedIterator a, StridedIterator b) {
    return a.position_ <=> b.position_;
  }

private:
  T *first_ = nullptr;
  Index stride_ = 0;
  Index position_ = 0;
};

template <class T> inline constexpr bool is_strided_iterator = false;
template <class T> inline constexpr bool is_strided_iterator<StridedIterator<T>> = true;

} // namespace weft::detail

#endif
