// What a launch can tell of the subscripts that its kernel will use.
#ifndef WEFT_DETAIL_GENERATED_SUBSCRIPTS_HPP
#define WEFT_DETAIL_GENERATED_SUBSCRIPTS_HPP

#include <weft/detail/capture/binder.hpp>
#include <weft/detail/cpu/value_range.hpp>
#include <weft/detail/generated/schedule.hpp>

namespace weft::detail {

inline constexpr Bounds unbounded = Bounds(0).known_if(false);

template <class Integer> constexpr Bounds exactly(Integer value) {
  return static_cast<double>(value);
}

constexpr Bounds unless_wrapped(Bounds value, double least, double greatest) {
  return value.known_if(lies_within(value, least, greatest));
}

template <class Axis> constexpr Bounds counters_of(const Axis &axis) {
  const Bounds first = detail::exactly(axis.first);
  if (axis.size() == 1)
    return first;
  const Bounds step = detail::exactly(axis.at(1)) - first;
  const Bounds last = first + step * static_cast<double>(axis.size() - 1);
  // Otherwise the counter wraps.
  return hull(first, last).known_if(last.least == static_cast<double>(axis.at(axis.size() - 1)));
}

/// Two memories only. False for the device's own addresses.
bool is_readable_on_host(const void *at);

/// Of the integers at these subscripts of an array of any kind, which must exist.
template <class T> Bounds values_in(const Site &site, const T &array, Bounds subscripts) {
  if (!subscripts.is_known)
    return unbounded;
  const auto start = static_cast<Index>(subscripts.least);
  const auto inspect = [&]<class E>(E *data, Index stride) {
    if constexpr (std::is_integral_v<E> && !std::is_volatile_v<E> && sizeof(E) <= 8) {
      const E *const first = data + (start * stride);
#if defined(WEFT_TWO_MEMORIES)
      if (!is_readable_on_host(first))
        return unbounded;
#endif
      const cpu::ValueRange found =
          cpu::range_of(site, {first, sizeof(E), std::is_signed_v<E>, stride,
                               static_cast<Index>(subscripts.greatest) - start + 1});
      return Bounds(found.least, found.greatest);
    } else {
      return unbounded;
    }
  };
  if constexpr (is_array<T>) {
    const auto view = ArrayAccess::local_view(array, false);
    return inspect(view.data, view.stride(0));
  } else if constexpr (std::is_pointer_v<Unrestricted<T>>) {
    return inspect(array, 1);
  } else if constexpr (requires { std::data(array); }) {
    return inspect(std::data(array), 1);
  } else {
    return unbounded;
  }
}

/// Two memories only. True if the host has the current value, and reading it moves nothing.
bool is_at_hand(const void *at);

/// The integer at one subscript, which must exist, if that costs no wait for the device.
template <class T> Bounds value_at([[maybe_unused]] const T &array, Bounds subscript) {
  const auto inspect = [&]<class E>(E *data) {
    if constexpr (std::is_integral_v<E> && !std::is_volatile_v<E>) {
      const E *const element = data + static_cast<Index>(subscript.least);
      if (is_at_hand(element))
        return detail::exactly(*element);
    }
    return unbounded;
  };
  if (!subscript.is_known)
    return unbounded;
  if constexpr (std::is_pointer_v<Unrestricted<T>>)
    return inspect(array);
  else if constexpr (!is_array<T> && requires { std::data(array); })
    return inspect(std::data(array));
  else
    return unbounded;
}

constexpr Subscripts subscripts(Bounds bounds, bool is_guess = false) {
  return bounds.is_known ? Subscripts{static_cast<Index>(bounds.least),
                                      static_cast<Index>(bounds.greatest), is_guess}
                         : Subscripts{};
}

constexpr Entries entries(Bounds bounds) {
  const auto first = static_cast<Index>(bounds.least);
  return {first, bounds.is_known ? static_cast<Index>(bounds.greatest) - first + 1 : 0};
}

/// Covers a raw pointer's elements at these subscripts, or all of any other array.
template <class T> ElementRun elements_within(const T &array, [[maybe_unused]] Bounds subscripts) {
  ElementRun run = on_host(detail::elements_of("", array));
  if constexpr (std::is_pointer_v<Unrestricted<T>>) {
    if (run.count == 0)
      return run;
    if (!(subscripts * static_cast<double>(run.bytes)).is_known)
      return {run.name, 0, INTPTR_MAX, 0, 1};
    run.first += static_cast<Index>(subscripts.least) * run.pitch;
    run.count = static_cast<Index>(subscripts.greatest - subscripts.least) + 1;
  }
  return run;
}

inline bool may_meet(const ElementRun &one, const ElementRun &other) { return one.overlaps(other); }

} // namespace weft::detail

#endif
