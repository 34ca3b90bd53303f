// Loop versioning for alignment. If every array starts on a vector and every captured integer is a
// multiple of four, the compiler can prove that `a[i * n + k]` and its next three are one load.
#ifndef WEFT_DETAIL_GPU_THREAD_ALIGNMENT_HPP
#define WEFT_DETAIL_GPU_THREAD_ALIGNMENT_HPP

#include <weft/detail/base/containers.hpp>
#include <weft/detail/base/lock_step.hpp>
#include <weft/detail/capture/arguments.hpp>
#include <weft/detail/gpu/tuning.hpp>

namespace weft::detail::gpu {

inline constexpr int aligned_elements = 4;

/// The launch tests each number, and the device then restates it so that the compiler knows too.
struct TestAlignment {
  bool holds = true;

  template <class T> WEFT_HOST_DEVICE void operator()(const T &value) {
    if constexpr (std::is_pointer_v<T>)
      holds &= reinterpret_cast<std::uintptr_t>(value) % tuning::vector_bytes == 0;
    else
      holds &= value % aligned_elements == 0;
  }
};

struct StateAlignment {
  template <class T> WEFT_HOST_DEVICE WEFT_INLINE void operator()(T &value) const {
    if constexpr (std::is_pointer_v<T>)
      value = static_cast<T>(__builtin_assume_aligned(value, tuning::vector_bytes));
    else
      value &= ~T(aligned_elements - 1);
  }
};

/// Visits the addresses and integers in an argument of which subscripts may be made.
template <class Arg, class Visit>
WEFT_HOST_DEVICE WEFT_INLINE void visit_numbers([[maybe_unused]] Arg &argument,
                                                [[maybe_unused]] Visit &visit) {
  if constexpr (is_indexed<Arg>) {
    visit(argument.view.data);
    for (int d = 1; d < int(sizeof argument.view.extents / sizeof(Index)); ++d)
      visit(argument.view.extents[d]);
  }
}

template <class T, class Visit>
  requires(std::is_integral_v<T> && sizeof(T) >= sizeof(int)) ||
          (std::is_pointer_v<T> && std::is_arithmetic_v<std::remove_pointer_t<T>> &&
           !std::is_volatile_v<std::remove_pointer_t<T>>)
WEFT_HOST_DEVICE WEFT_INLINE void visit_numbers(ScalarArg<T> &argument, Visit &visit) {
  visit(argument.value);
}

template <class T, class Visit>
  requires VectorLike<std::remove_cv_t<T>>
WEFT_HOST_DEVICE WEFT_INLINE void visit_numbers(BytesArg<T> &argument, Visit &visit) {
  const char *first = nullptr;
  __builtin_memcpy(static_cast<void *>(&first), argument.bytes, sizeof first);
  visit(first);
  __builtin_memcpy(argument.bytes, static_cast<const void *>(&first), sizeof first);
}

template <std::size_t... I, class... Args, class Visit>
WEFT_HOST_DEVICE WEFT_INLINE void
visit_all_numbers(TupleParts<std::index_sequence<I...>, Args...> &arguments, Visit &&visit) {
  (gpu::visit_numbers(detail::part<I>(arguments), visit), ...);
}

} // namespace weft::detail::gpu

#endif
