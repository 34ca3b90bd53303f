// Keeps libstdc++'s constexpr code from calling host functions, which nvcc would drop in silence.
// Only the device pass reads this, so host code keeps its meaning.
#ifndef WEFT_COMPAT_LIBSTDCXX_ON_DEVICE_H
#define WEFT_COMPAT_LIBSTDCXX_ON_DEVICE_H

#include <cstddef>

#if defined(__GLIBCXX__)

// A failed check calls one. From version 14 on, a check names one even when it is off.
// NOLINTBEGIN(readability-identifier-naming)
#undef __glibcxx_assert
#if !defined(_GLIBCXX_ASSERTIONS)
#define __glibcxx_assert(...) void()
#elif defined(__NVCC__)
#define __glibcxx_assert(...)                                                                      \
  (bool(__VA_ARGS__) ? void() : ::__assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))
#else
#define __glibcxx_assert(...) (bool(__VA_ARGS__) ? void() : __builtin_trap())
#endif
// NOLINTEND(readability-identifier-naming)

// So does the `memmove` path of `std::copy`, for a single element. This selects the plain loop.
#if _GLIBCXX_RELEASE == 13 || _GLIBCXX_RELEASE == 14
#include <bits/cpp_type_traits.h>

template <class T>
  requires true
struct std::__memcpyable<T *, T *> : std::__memcpyable<void, void> {};
template <class T>
  requires true
struct std::__memcpyable<T *, const T *> : std::__memcpyable<void, void> {};
#endif

#endif
#endif
