// Constants in kernels: a GPU cannot take the address of a host variable, even a constexpr one.
#ifndef WEFT_DETAIL_CAPTURE_CONSTANT_HPP
#define WEFT_DETAIL_CAPTURE_CONSTANT_HPP

#include <weft/detail/math/rounded.hpp>

#include <type_traits>
#include <utility>

namespace weft::detail {

template <class T> struct Box {
  T value;
};

/// Room for a `T` that is never constructed.
template <class T> union Vacancy {
  constexpr Vacancy() : nothing() {}
  ~Vacancy()
    requires std::is_trivially_destructible_v<T>
  = default;
  constexpr ~Vacancy() {} // NOLINT(modernize-use-equals-default): that would be deleted.

  char nothing;
  T value;
};

template <class T> inline Vacancy<T> vacancy;
template <class T> inline T tag_object{};

/// A placeholder for a run-time variable in a constant expression that needs only its type,
/// `Declared`, such as `x.static_member`.
template <class Declared> constexpr std::remove_reference_t<Declared> &blank() {
  using T = std::remove_reference_t<Declared>;
  // A tag may be passed by value, which GCC does not allow of a union's member.
  if constexpr (std::is_empty_v<T> && std::is_trivially_default_constructible_v<T>)
    return tag_object<T>;
  else
    return vacancy<T>.value;
}

template <class T> inline constexpr std::size_t leaf_count = 1;
template <class T, std::size_t N> inline constexpr std::size_t leaf_count<T[N]> = N * leaf_count<T>;

/// Element number `flat` of a C array of any rank, counted as in an initialiser without braces.
template <class T>
WEFT_HOST_DEVICE constexpr const auto &leaf_at(const T &array, std::size_t flat) {
  if constexpr (std::is_array_v<T>) {
    constexpr std::size_t row = leaf_count<std::remove_extent_t<T>>;
    return detail::leaf_at(array[flat / row], flat % row);
  } else {
    return array;
  }
}

template <class T> WEFT_HOST_DEVICE constexpr void assign_elements(T &to, const T &from) {
  if constexpr (std::is_array_v<T>) {
    for (std::size_t i = 0; i < std::extent_v<T>; ++i)
      detail::assign_elements(to[i], from[i]);
  } else {
    to = from;
  }
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
template <class T, std::size_t... Flat>
WEFT_HOST_DEVICE constexpr Box<T> box_by_construction(const T &array,
                                                      std::index_sequence<Flat...>) {
  return {{detail::leaf_at(array, Flat)...}};
}
#pragma GCC diagnostic pop

/// A copy of `x`, which may be an array, in the member `value`.
template <class T> WEFT_HOST_DEVICE constexpr Box<T> box(const T &x) {
  using Leaf = std::remove_all_extents_t<T>;
  if constexpr (!std::is_array_v<T>) {
    return {x};
  } else if constexpr (std::is_trivially_default_constructible_v<Leaf> &&
                       std::is_copy_assignable_v<Leaf>) {
    Box<T> copy{};
    detail::assign_elements(copy.value, x);
    return copy;
  } else {
    return box_by_construction(x, std::make_index_sequence<leaf_count<T>>());
  }
}

#if defined(__HIP__) && defined(WEFT_DEVICE_PASS)
/// Clang lets no device function name a static local of the host's, so only this class does.
template <auto &X> struct ConstantCopy {
  static constexpr auto copy = detail::box(X);
  static constexpr auto *original = __builtin_addressof(X);
};

template <auto &X, class = void, class Holder = ConstantCopy<X>>
WEFT_INLINE constexpr const auto &constant() {
  if (!std::is_constant_evaluated())
    return Holder::copy.value;
  return *Holder::original;
}
#else
#if defined(WEFT_GPU_COMPILER)
template <auto &X, class Home> WEFT_HOST_DEVICE WEFT_INLINE const auto &device_constant() {
  static constexpr auto copy = detail::box(X);
  return copy.value;
}
#endif

/// The constexpr variable `X`, or its copy on the device. nvcc would not let a function that is
/// marked for the device name `X`, but lets the device call any that is constexpr. `Home`
/// tells static locals of one name apart.
template <auto &X, class Home = void> WEFT_INLINE constexpr const auto &constant() {
#if defined(WEFT_DEVICE_PASS)
  if (!std::is_constant_evaluated())
    return device_constant<X, Home>();
#endif
  return X;
}
#endif

/// nvcc lets a constexpr function name the constant reference `X` on the device.
template <auto &X> WEFT_INLINE constexpr const auto &referent() { return X; }

/// Never defined, so that a kernel that was not translated fails to link rather than run serially.
void untranslated_kernel();

} // namespace weft::detail

// The first marks a table that a constant points to, and the second names a constant reference into
// such a table. Only nvcc's device code needs either. The others must name the reference directly:
// some take no part of an object as a template argument.
#if defined(__NVCC__) && defined(WEFT_DEVICE_PASS)
#define WEFT_ALSO_ON_DEVICE WEFT_DEVICE
#define WEFT_REFERENT(...) ::weft::detail::referent<__VA_ARGS__>()
#else
#define WEFT_ALSO_ON_DEVICE
#define WEFT_REFERENT(...) (__VA_ARGS__)
#endif

#endif
