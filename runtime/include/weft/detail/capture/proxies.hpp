// What stands for a captured array in a kernel's body.
#ifndef WEFT_DETAIL_CAPTURE_PROXIES_HPP
#define WEFT_DETAIL_CAPTURE_PROXIES_HPP

#include <weft/array.hpp>
#include <weft/detail/base/scalar.hpp>
#include <weft/detail/math/operations.hpp>

namespace weft::detail {

/// Stands for a container of which the body uses one element.
template <class T, class Size> struct ElementProxy {
  T *element;
  Size count;

  template <class I> WEFT_HOST_DEVICE WEFT_INLINE T &operator[](I /*counter*/) const {
    return *element;
  }
  template <class I> WEFT_HOST_DEVICE WEFT_INLINE T &operator()(I /*counter*/) const {
    return *element;
  }
  /// Takes the place of an accessor's result, a reference or a value.
  template <class Result> WEFT_HOST_DEVICE WEFT_INLINE Result of(Result && /*unused*/) const {
    return *element;
  }
  WEFT_HOST_DEVICE WEFT_INLINE Size size() const { return count; }
  WEFT_HOST_DEVICE WEFT_INLINE Size extent(int /*dimension*/) const { return count; }
};

template <class Container>
using ElementOf = std::remove_reference_t<decltype(std::declval<Container &>()[0])>;

template <class Container>
using Element = ElementProxy<
    ElementOf<Container>,
    std::conditional_t<is_array<std::remove_reference_t<Container>>, Index, std::size_t>>;

/// Answers what the body asks about an Array's shape.
template <class T, int Rank, class Layout> struct ShapeProxy {
  View<T, Rank, Layout> view;

  WEFT_HOST_DEVICE WEFT_INLINE Index size() const { return view.size(); }
  WEFT_HOST_DEVICE WEFT_INLINE Index extent(int dimension) const { return view.extents[dimension]; }
  WEFT_HOST_DEVICE WEFT_INLINE Index stride(int dimension) const { return view.stride(dimension); }
};

/// An index that a serial loop steps by one, so that a later element can be prefetched.
template <class I> struct Prefetching {
  I index;

  template <class To> WEFT_HOST_DEVICE WEFT_INLINE explicit operator To() const {
    return static_cast<To>(index);
  }
};

template <class I> WEFT_HOST_DEVICE WEFT_INLINE Prefetching<I> prefetching(I index) {
  return {index};
}

/// The widest load that suits every element of an aligned array.
template <class T>
inline constexpr std::size_t load_bytes = sizeof(T) % 16 == 0 ? 16 : sizeof(T) & (~sizeof(T) + 1);

/// Copies an object that is aligned to `load_bytes`, and that nothing writes while the kernel runs.
template <class T> WEFT_HOST_DEVICE WEFT_INLINE void load_read_only(void *to, const T *from) {
#if defined(__CUDA_ARCH__)
  using Part = std::conditional_t<load_bytes<T> == 16, uint4, Unsigned<char[load_bytes<T>]>>;
  Part parts[sizeof(T) / sizeof(Part)];
  for (std::size_t k = 0; k < sizeof(T) / sizeof(Part); ++k)
    parts[k] = __ldg(reinterpret_cast<const Part *>(from) + k);
  __builtin_memcpy(to, parts, sizeof(T));
#else
  __builtin_memcpy(to, __builtin_assume_aligned(from, load_bytes<T>), sizeof(T));
#endif
}

/// Loads a number that nothing writes while the kernel runs.
template <class T> WEFT_HOST_DEVICE WEFT_INLINE T load_read_only(const T *from) {
#if defined(__CUDA_ARCH__)
  if constexpr (sizeof(T) <= 8)
    return from_bits<T>(__ldg(reinterpret_cast<const Unsigned<T> *>(from)));
  else
#endif
    return *from;
}

/// Stands for an Array that the body only reads. The flags are constants in each variant of a
/// kernel, so the tests on them fold away.
template <class T, int Rank, class Layout> struct IndexedProxy : ShapeProxy<T, Rank, Layout> {
  using Value = T;
  using Result = std::conditional_t<std::is_arithmetic_v<T>, std::remove_cv_t<T>, T &>;
  using ShapeProxy<T, Rank, Layout>::view;
  bool read_only;
  bool narrow;

  template <class... Indices>
  WEFT_HOST_DEVICE WEFT_INLINE Result operator()(Indices... indices) const {
    T *const element = narrow ? view.data + view.template offset<int>(indices...)
                              : view.data + view.offset(indices...);
#if defined(__CUDA_ARCH__)
    if constexpr (std::is_arithmetic_v<T>) {
      if (read_only) {
        int dimension = 0;
        (prefetch(element, dimension++, indices), ...);
        return detail::load_read_only(element);
      }
    }
#endif
    return *element;
  }
  template <class I> WEFT_HOST_DEVICE WEFT_INLINE Result operator[](I index) const {
    return (*this)(index);
  }

  /// Loads the element that an accessor has found.
  template <class Found> WEFT_HOST_DEVICE WEFT_INLINE decltype(auto) of(Found &&element) const {
    if constexpr (!std::is_arithmetic_v<T>) {
      return static_cast<Found>(element);
    } else {
      if constexpr (std::is_lvalue_reference_v<Found>) {
        if (read_only)
          return detail::load_read_only(&element);
      }
      return Result{element};
    }
  }

#if defined(__CUDA_ARCH__)
private:
  template <class I> WEFT_DEVICE WEFT_INLINE void prefetch(const T *, int, I) const {}

  /// A loop with branches waits for each load in turn. An adjacent element comes with the one
  /// before it, but any other would come from memory.
  template <class I>
  WEFT_DEVICE WEFT_INLINE void prefetch(const T *element, int dimension, Prefetching<I> at) const {
    constexpr int adjacent = is_column_major<Layout> ? 0 : Rank - 1;
    constexpr int distance = 2;
    if (dimension != adjacent && int(at) < int(view.extents[dimension]) - distance)
      asm volatile("prefetch.global.L1 [%0];" ::"l"(
          __cvta_generic_to_global(element + distance * int(view.stride(dimension)))));
  }
#endif
};

/// Holds the element that one mention of an `IndexedProxy` of classes last named. Through a
/// reference, the body would load its members one by one, and wait for each behind a branch.
template <class Proxy> class ElementCopy {
  using T = typename Proxy::Value;

public:
  struct Source {
    ElementCopy &copy;
    const Proxy &array;

    template <class... Indices>
    WEFT_HOST_DEVICE WEFT_INLINE T &operator()(Indices... indices) const {
      if (!array.read_only)
        return array(indices...);
      return load(array.view.template offset<unsigned>(indices...));
    }
    template <class Found> WEFT_HOST_DEVICE WEFT_INLINE Found of(Found &&element) const {
      if constexpr (std::is_lvalue_reference_v<Found>) {
        if (array.read_only)
          return load(static_cast<unsigned>(__builtin_addressof(element) - array.view.data));
      }
      return element;
    }
    WEFT_HOST_DEVICE WEFT_INLINE T &load(unsigned offset) const {
      // The body may bind a reference to an element that does not exist, and then not use it.
      const auto last = static_cast<unsigned>(array.view.span()) - 1;
      detail::load_read_only(&copy.element_, array.view.data + (offset < last ? offset : last));
      return copy.element_.value;
    }
    template <class I> WEFT_HOST_DEVICE WEFT_INLINE T &operator[](I index) const {
      return (*this)(index);
    }
  };

  WEFT_HOST_DEVICE WEFT_INLINE Source of(const Proxy &array) { return {*this, array}; }

private:
  Stored<std::remove_cv_t<T>> element_;
};

template <class A, class Plain = std::remove_cvref_t<A>>
using Indexed =
    IndexedProxy<typename Plain::element_type, Plain::rank, typename Plain::layout_type>;

} // namespace weft::detail

#endif
