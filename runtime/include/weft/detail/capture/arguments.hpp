// Kernel arguments: the form in which each capture travels, and how it becomes a body's parameter.
#ifndef WEFT_DETAIL_CAPTURE_ARGUMENTS_HPP
#define WEFT_DETAIL_CAPTURE_ARGUMENTS_HPP

#include <weft/detail/base/tuple.hpp>
#include <weft/detail/capture/proxies.hpp>

namespace weft::detail {

/// `write` stores the whole element in every iteration before any read; `update` may read first.
/// `read` may be conditional, except through a pointer, so the launch checks the bounds.
enum class Access { read, write, update };

// Every `...Arg` is trivially copyable. Its `open<I>(variant)` gives the parameter at position `I`.

/// A scalar. Each call of the body gets a fresh copy, which can live in a register.
template <class T> struct ScalarArg {
  std::remove_cv_t<T> value;

  template <std::size_t, class Variant>
  WEFT_HOST_DEVICE WEFT_INLINE std::remove_cv_t<T> open(const Variant & /*variant*/) const {
    return value;
  }
};

/// A trivially copyable object, passed by value.
template <class T> struct ObjectArg {
  std::remove_cv_t<T> value;

  template <std::size_t, class Variant>
  WEFT_HOST_DEVICE WEFT_INLINE T &open(const Variant & /*variant*/) const {
    return const_cast<T &>(value);
  }
};

/// The bytes of any object. No constructor or destructor runs for them.
template <class T> struct BytesArg {
  alignas(T) unsigned char bytes[sizeof(T)];

  template <std::size_t, class Variant>
  WEFT_HOST_DEVICE WEFT_INLINE T &open(const Variant & /*variant*/) const {
    return *reinterpret_cast<T *>(const_cast<unsigned char *>(bytes));
  }
};

template <class T> struct AddressArg {
  T *address;

  template <std::size_t, class Variant>
  WEFT_HOST_DEVICE WEFT_INLINE T &open(const Variant & /*variant*/) const {
    return *address;
  }
};

/// An object in memory, of which a `read_only` variant gives each iteration a copy. Its members are
/// then not loaded again after every store.
template <class T> struct LoadedOnceArg : AddressArg<T> {
  template <std::size_t, class Variant>
  WEFT_HOST_DEVICE WEFT_INLINE decltype(auto) open(const Variant & /*variant*/) const {
    if constexpr (Variant::read_only) {
      BytesArg<T> copy;
      __builtin_memcpy(copy.bytes, __builtin_assume_aligned(this->address, alignof(T)), sizeof(T));
      return copy;
    } else {
      return *this->address;
    }
  }
};

template <class Arg> inline constexpr bool is_loaded_once = false;
template <class T> inline constexpr bool is_loaded_once<LoadedOnceArg<T>> = true;

template <class V> struct ArrayArg {
  V view;
  Lender lender;

  template <std::size_t, class Variant>
  WEFT_HOST_DEVICE WEFT_INLINE auto open(const Variant & /*variant*/) const {
    return ArrayAccess::borrow(view, lender);
  }
};

template <class T, int Rank, class Layout> struct IndexedArg {
  View<T, Rank, Layout> view;

  template <std::size_t, class Variant>
  WEFT_HOST_DEVICE WEFT_INLINE IndexedProxy<T, Rank, Layout>
  open(const Variant & /*variant*/) const {
    return {{view}, Variant::read_only, Variant::narrow};
  }
};

/// `view.data[counter * view.stride(0)]` is the element of one iteration. Only a capture that every
/// iteration stores can be shifted, and so start outside its container.
template <class T, class Size, Access Mode, class Layout> struct StagedArg {
  using Value = T;
  static constexpr Access access = Mode;
  /// The size of a raw pointer's target.
  static constexpr Index unbounded = -1;

  View<T, 1, Layout> view;

  WEFT_ALSO_HOST_ONLY
  template <std::size_t I, class Variant>
  WEFT_HOST_DEVICE WEFT_INLINE ElementProxy<T, Size> open(const Variant &variant) const {
    return {variant.template element<I>(*this), static_cast<Size>(view.size())};
  }
};

template <class Arg> inline constexpr bool is_staged = false;
template <class T, class Size, Access Mode, class Layout>
inline constexpr bool is_staged<StagedArg<T, Size, Mode, Layout>> = true;

template <class Arg> inline constexpr bool is_indexed = false;
template <class T, int Rank, class Layout>
inline constexpr bool is_indexed<IndexedArg<T, Rank, Layout>> = true;

/// A variant tells the body where its elements are and which fast paths are proved safe. This one
/// leaves staged elements in memory. One that keeps them in registers needs the same two constants,
/// and `element`.
///
/// `UnitStride` needs `has_unit_strides`, `Narrow` needs `fits_narrow_indices`, and `ReadOnly`
/// needs that too, `can_copy_elements` and the binder's `indexed_are_read_only`.
template <bool UnitStride = false, bool ReadOnly = false, bool Narrow = false> struct InMemory {
  static constexpr bool read_only = ReadOnly;
  static constexpr bool narrow = Narrow;

  /// The value of the loop's counter. Only staged captures need it.
  Index counter = 0;

  template <std::size_t, class Arg>
  WEFT_HOST_DEVICE WEFT_INLINE typename Arg::Value *element(const Arg &arg) const {
    return arg.view.data + (UnitStride ? counter : counter * arg.view.stride(0));
  }
};

template <class T> WEFT_HOST_DEVICE WEFT_INLINE T &as_lvalue(T &&value) {
  return static_cast<T &>(value);
}

template <class T> WEFT_HOST_DEVICE WEFT_INLINE T &as_lvalue(BytesArg<T> &&copy) {
  return copy.template open<0>(copy);
}

/// Calls `function` with the body's parameter for each capture.
WEFT_ALSO_HOST_ONLY
template <std::size_t... I, class... Args, class Variant, class Function>
WEFT_HOST_DEVICE WEFT_INLINE void
with_parameters([[maybe_unused]] const TupleParts<std::index_sequence<I...>, Args...> &arguments,
                [[maybe_unused]] const Variant &variant, Function &&function) {
  function(detail::as_lvalue(detail::part<I>(arguments).template open<I>(variant))...);
}

template <std::size_t... I, class... Args, class Predicate>
WEFT_INLINE bool
all_arguments([[maybe_unused]] const TupleParts<std::index_sequence<I...>, Args...> &arguments,
              [[maybe_unused]] Predicate predicate) {
  return (predicate(detail::part<I>(arguments)) && ...);
}

/// The elements of every staged capture are adjacent.
template <class... Args> WEFT_INLINE bool has_unit_strides(const Tuple<Args...> &arguments) {
  return detail::all_arguments(arguments, []<class Arg>([[maybe_unused]] const Arg &capture) {
    if constexpr (is_staged<Arg>)
      return capture.view.stride(0) == 1;
    else
      return true;
  });
}

/// Every staged capture has an element for each counter in `[first, first + count)`. One that every
/// iteration stores must have.
template <class... Args>
WEFT_INLINE bool staged_are_in_bounds(const Tuple<Args...> &arguments, Index first, Index count) {
  return detail::all_arguments(arguments, [&]<class Arg>([[maybe_unused]] const Arg &capture) {
    if constexpr (is_staged<Arg>) {
      const Index size = capture.view.size();
      return Arg::access != Access::read || size == Arg::unbounded ||
             (first >= 0 && count <= size - first);
    } else {
      return true;
    }
  });
}

/// 32 bits are enough for the offset of every element of every indexed capture.
template <class... Args> WEFT_INLINE bool fits_narrow_indices(const Tuple<Args...> &arguments) {
  return detail::all_arguments(arguments, []<class Arg>([[maybe_unused]] const Arg &capture) {
    if constexpr (is_indexed<Arg>)
      return capture.view.span() <= INT32_MAX;
    else
      return true;
  });
}

/// An `ElementCopy` can load from every indexed capture of classes.
template <class... Args> WEFT_INLINE bool can_copy_elements(const Tuple<Args...> &arguments) {
  return detail::all_arguments(arguments, []<class Arg>([[maybe_unused]] const Arg &capture) {
    if constexpr (is_indexed<Arg>) {
      using T = typename decltype(capture.view)::Value;
      return std::is_arithmetic_v<T> ||
             (capture.view.size() > 0 &&
              reinterpret_cast<std::uintptr_t>(capture.view.data) % load_bytes<T> == 0);
    } else {
      return true;
    }
  });
}

} // namespace weft::detail

#endif
