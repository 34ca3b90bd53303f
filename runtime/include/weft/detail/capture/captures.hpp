// The descriptors of what a kernel uses. Each has two steps, which capture/binder.hpp puts in
// order: `declare(binder)`, which only a DeviceBinder needs, and `bind(binder)`, which returns the
// kernel argument.
#ifndef WEFT_DETAIL_CAPTURE_CAPTURES_HPP
#define WEFT_DETAIL_CAPTURE_CAPTURES_HPP

#include <weft/detail/capture/arguments.hpp>
#include <weft/detail/capture/binder.hpp>
#include <weft/detail/capture/layout.hpp>

namespace weft::detail {

/// Larger values stay in memory: a CPU gains nothing from a copy, and a GPU's parameters are few.
inline constexpr std::size_t max_bytes_copied_to_worker = 256;
inline constexpr std::size_t max_bytes_passed_to_device = 2048;
/// A kernel's parameters are sure to be aligned only to this.
inline constexpr std::size_t max_alignment_passed_to_device = 16;

/// An Array's elements in the memory that the kernel runs on.
template <class Binder, class A>
WEFT_INLINE auto bound_view([[maybe_unused]] const Binder &binder, const A &array, bool written) {
  if constexpr (Binder::on_device) {
    auto view = ArrayAccess::view(array);
    if (const auto *storage = ArrayAccess::storage(array); !storage || storage->is_host_memory())
      view.data = binder.on_device_at(view.data);
    return view;
  } else {
    return ArrayAccess::local_view(array, written);
  }
}

/// The address of declared host memory in the memory that the kernel runs on.
template <class Binder, class T> WEFT_INLINE T *bound_address(const Binder &binder, T *host) {
  if constexpr (Binder::on_device)
    return binder.on_device_at(host);
  else
    return host;
}

template <class A>
WEFT_INLINE void declare_array(DeviceBinder &binder, const char *name, const A &array, bool written,
                               Footprint::Role role, bool overwritten = false) {
  using T = typename A::element_type;
  const auto &view = ArrayAccess::view(array);
  binder.use_storage(name, ArrayAccess::storage(array),
                     Footprint{view.data, view.span() * sizeof(T), written && !std::is_const_v<T>,
                               role, overwritten && view.span() == view.size()});
}

/// Declares the elements of an Array, a standard container or a C array.
template <class Container>
void declare_elements(DeviceBinder &binder, const char *name, Container &container, bool written,
                      Footprint::Role role, bool overwritten = false) {
  if constexpr (is_array<Container>)
    declare_array(binder, name, container, written, role, overwritten);
  else
    binder.use_elements(name, {std::data(container),
                               detail::usable_size(container) * sizeof(ElementOf<Container>),
                               written, role, overwritten, sizeof(ElementOf<Container>) == 1});
}

/// Where the kernel finds the elements that `declare_elements` declared.
template <class Binder, class Container>
WEFT_INLINE auto bound_elements(const Binder &binder, Container &container, bool written) {
  if constexpr (is_array<Container>) {
    return bound_view(binder, container, written);
  } else {
    return View<ElementOf<Container>, 1, RowMajor>::dense(
        bound_address(binder, std::data(container)), {static_cast<Index>(std::size(container))});
  }
}

template <class T, class Walk = Members> struct MemoryCapture {
  const char *name;
  T *object;
  Uses uses;

  void declare(DeviceBinder &binder, Footprint::Role role = Footprint::Role::plain) const {
    binder.use_object(name, address_of(*object), Walk::template layout_of<T>(), uses, false, role);
  }

  template <class Binder> AddressArg<T> bind(const Binder &binder) const {
    return {bound_address(binder, object)};
  }
};

template <class T> struct LoadedOnceCapture : MemoryCapture<T> {
  void declare(DeviceBinder &binder) const {
    MemoryCapture<T>::declare(binder, Footprint::Role::indexed);
  }

  template <class Binder> LoadedOnceArg<T> bind(const Binder &binder) const {
    return {MemoryCapture<T>::bind(binder)};
  }
};

template <class T> struct UnusedCapture {
  T *object;

  void declare(DeviceBinder & /*binder*/) const {}
  template <class Binder> AddressArg<T> bind(const Binder & /*binder*/) const { return {object}; }
};

template <class T, class Walk = Members> struct ValueCapture {
  const char *name;
  T *object;
  Uses uses;

  void declare([[maybe_unused]] DeviceBinder &binder) const {
    if constexpr (!is_copied<DeviceBinder>() || Walk::template leads_elsewhere<T>())
      binder.use_object(name, address_of(*object), Walk::template layout_of<T>(), uses,
                        is_copied<DeviceBinder>());
  }

  template <class Binder> WEFT_INLINE auto bind([[maybe_unused]] const Binder &binder) const {
    if constexpr (Binder::on_device && std::is_pointer_v<T> &&
                  Walk::template leads_elsewhere<T>()) {
      return ScalarArg<T>{binder.pointer_on_device(*object)};
    } else if constexpr (!Binder::on_device && std::is_pointer_v<T> && !std::is_volatile_v<T>) {
      return ScalarArg<T>{binder.checked(name, *object)};
    } else if constexpr (std::is_scalar_v<T> && (Binder::on_device || !std::is_volatile_v<T>)) {
      return ScalarArg<T>{*object};
    } else if constexpr (!is_copied<Binder>()) {
      return AddressArg<T>{bound_address(binder, object)};
    } else if constexpr (is_array<T>) {
      auto view = ArrayAccess::view(*object);
      if constexpr (Binder::on_device)
        view = bound_view(binder, *object, true);
      return ArrayArg<decltype(view)>{view, ArrayAccess::lender(*object)};
    } else if constexpr (Binder::on_device) {
      BytesArg<T> copy;
      binder.copy_object(copy.bytes, address_of(*object), sizeof(T));
      return copy;
    } else if constexpr (std::is_array_v<T>) {
      BytesArg<T> copy;
      __builtin_memcpy(copy.bytes, address_of(*object), sizeof(T));
      return copy;
    } else {
      return ObjectArg<T>{std::remove_cv_t<T>(*static_cast<const T *>(object))};
    }
  }

private:
  template <class Binder> static constexpr bool is_copied() {
    using Plain = std::remove_cv_t<std::remove_all_extents_t<T>>;
    if constexpr (!Complete<T>)
      return false;
    else if constexpr (Binder::on_device)
      return sizeof(T) <= max_bytes_passed_to_device &&
             alignof(T) <= max_alignment_passed_to_device;
    else if constexpr (!Binder::copies_values || std::is_volatile_v<T>)
      return false;
    else
      return is_array<T> ||
             (sizeof(T) <= max_bytes_copied_to_worker && std::is_trivially_copyable_v<Plain> &&
              std::is_trivially_copy_constructible_v<Plain>);
  }
};

/// An iteration uses the element at its counter plus `Shift`, which is 0 for a pointer.
template <Access Mode, int Shift, class Container> struct StagedCapture {
  const char *name;
  Container *container;

  void declare(DeviceBinder &binder) const {
    if constexpr (std::is_pointer_v<Container>)
      binder.use_pointer(name, {*container, sizeof(T), written, Footprint::Role::staged,
                                Mode == Access::write, sizeof(T) == 1});
    else
      declare_elements(binder, name, *container, written, Footprint::Role::staged,
                       Mode == Access::write && Shift == 0 &&
                           binder.counter_covers(detail::usable_size(*container)));
  }

  template <class Binder> WEFT_INLINE auto bind([[maybe_unused]] const Binder &binder) const {
    using Size = decltype(Element<Container>::count);
    if constexpr (std::is_pointer_v<Container>) {
      using Arg = StagedArg<T, Size, Mode, RowMajor>;
      T *first = *container;
      if constexpr (Binder::on_device)
        first = binder.counted_on_device_at(first);
      return Arg{View<T, 1, RowMajor>::dense(first, {Arg::unbounded})};
    } else {
      auto view = bound_elements(binder, *container, written);
      view.data += Shift * view.stride(0);
      using Layout = std::conditional_t<decltype(view)::contiguous, RowMajor, Strided>;
      return StagedArg<T, Size, Mode, Layout>{view.template as<View<T, 1, Layout>>()};
    }
  }

private:
  using T = ElementOf<Container>;
  static constexpr bool written = Mode != Access::read;
};

template <class T, int Rank, class Layout> struct IndexedCapture {
  const char *name;
  const Array<T, Rank, Layout> *array;

  void declare(DeviceBinder &binder) const {
    declare_array(binder, name, *array, false, Footprint::Role::indexed);
  }

  template <class Binder> WEFT_INLINE IndexedArg<T, Rank, Layout> bind(const Binder &binder) const {
    return {bound_view(binder, *array, false)};
  }
};

// A descriptor refers to its variable and its uses, so it lasts to the end of the full expression.

/// For a name in code that never runs.
template <class T> WEFT_HOST_DEVICE WEFT_INLINE auto unused(T &&object) {
  return UnusedCapture<std::remove_reference_t<T>>{__builtin_addressof(object)};
}

template <class T>
WEFT_HOST_DEVICE WEFT_INLINE auto value(const char *name, T &&object, Uses uses = {}) {
  using Object = Unrestricted<T>;
  if constexpr (std::is_function_v<Object>)
    return unused(object);
  else
    return ValueCapture<Object>{name, detail::unrestricted_address(object), uses};
}

/// A value whose original must lie apart from all that the kernel writes.
template <class Capture> struct WatchedCapture : Capture {
  void declare(DeviceBinder &binder) const {
    Capture::declare(binder);
    binder.watch(address_of(*this->object), sizeof(*this->object));
  }
};

template <class T> WEFT_INLINE auto watched(const char *name, T &&object, Uses uses = {}) {
  return WatchedCapture<ValueCapture<Unrestricted<T>>>{detail::value(name, object, uses)};
}

template <class T> WEFT_INLINE auto in_memory(const char *name, T &&object, Uses uses = {}) {
  return MemoryCapture<Unrestricted<T>>{name, detail::unrestricted_address(object), uses};
}

/// For an object that the kernel could change only under another name.
template <class T> WEFT_INLINE auto loaded_once(const char *name, T &&object, Uses uses = {}) {
  using Object = Unrestricted<T>;
  if constexpr (!std::is_volatile_v<Object> &&
                requires { requires sizeof(Object) <= max_bytes_passed_to_device; })
    return LoadedOnceCapture<Object>{detail::in_memory(name, object, uses)};
  else
    return detail::in_memory(name, object, uses);
}

template <Access Mode, int Shift = 0, class T>
WEFT_INLINE auto staged(const char *name, T &&container) {
  return StagedCapture<Mode, Shift, Unrestricted<T>>{name, detail::unrestricted_address(container)};
}

template <class T, int Rank, class Layout>
WEFT_INLINE IndexedCapture<T, Rank, Layout> indexed(const char *name,
                                                    const Array<T, Rank, Layout> &array) {
  return {name, &array};
}

template <class... Captures> WEFT_INLINE Tuple<Captures...> captures(const Captures &...each) {
  return detail::tuple_of(each...);
}

/// Lets the binder see which elements of a staged capture are used.
template <class Binder, class Space>
WEFT_INLINE void declare_space([[maybe_unused]] Binder &binder,
                               [[maybe_unused]] const Space &space) {
  if constexpr (Binder::on_device && Space::rank == 1) {
    if (const auto &axis = space.innermost(); axis.consecutive())
      binder.promise_counters(static_cast<Index>(axis.first), axis.size());
  }
}

template <class Binder, std::size_t... I, class... Descriptors>
WEFT_INLINE void
declare([[maybe_unused]] Binder &binder,
        [[maybe_unused]] const TupleParts<std::index_sequence<I...>, Descriptors...> &descriptors) {
  if constexpr (Binder::on_device)
    (detail::part<I>(descriptors).declare(binder), ...);
}

template <class Binder, std::size_t... I, class... Descriptors>
WEFT_INLINE auto bind_all(
    [[maybe_unused]] const Binder &binder,
    [[maybe_unused]] const TupleParts<std::index_sequence<I...>, Descriptors...> &descriptors) {
  return detail::tuple_of(detail::part<I>(descriptors).bind(binder)...);
}

/// Whether the staged elements of the counters `[first, first + count)` may be loaded early and
/// stored late. Their alignment is for the launcher to check.
template <class... Args>
bool can_stage(const DeviceBinder &binder, const Tuple<Args...> &arguments, Index first,
               Index count) {
  return detail::has_unit_strides(arguments) &&
         detail::staged_are_in_bounds(arguments, first, count) && binder.staged_are_separate();
}

} // namespace weft::detail

#endif
