// What all kinds of reducer share: their targets, and defaults for the protocol of `ReducerSet`.
#ifndef WEFT_DETAIL_REDUCE_REDUCER_BASE_HPP
#define WEFT_DETAIL_REDUCE_REDUCER_BASE_HPP

#include <weft/detail/base/tuple.hpp>
#include <weft/detail/reduce/custom_operation.hpp>
#include <weft/detail/reduce/targets.hpp>

namespace weft::detail {

/// A target that the code holding this can read and write.
template <class T> struct Variable {
  using Type = T;
  static constexpr bool writable = true;
  T *address;
  WEFT_HOST_DEVICE WEFT_INLINE T &get() const { return *address; }
};

/// A host variable's value at the launch, for a kernel that starts from it.
template <class T> struct Snapshot {
  using Type = T;
  static constexpr bool writable = false;
  Stored<T> start;
  WEFT_HOST_DEVICE WEFT_INLINE const T &get() const { return start.value; }
};

/// A host variable of which a kernel needs nothing.
template <class T> struct Absent {
  using Type = T;
  static constexpr bool writable = false;
};

/// An element of an `Array`, which only the kernel reads and writes.
template <class T> struct Remote {
  using Type = T;
  static constexpr bool writable = false;
  ArrayElement<T> element;
};

template <class T> WEFT_HOST_DEVICE WEFT_INLINE Variable<T> as_target(T &variable) {
  static_assert(std::is_trivially_copyable_v<T>, "a reduced variable must be trivially copyable");
  return {&variable};
}

template <class T> WEFT_HOST_DEVICE WEFT_INLINE Remote<T> as_target(ArrayElement<T> element) {
  return {element};
}

/// For a variable whose value after the loop nobody reads, so that the host need not wait.
template <class T> WEFT_INLINE Snapshot<T> start_only(const T &variable) { return {{variable}}; }

template <class T> WEFT_HOST_DEVICE WEFT_INLINE Snapshot<T> as_target(Snapshot<T> start) {
  return start;
}

template <class Argument> using TargetFor = decltype(detail::as_target(std::declval<Argument &>()));

template <class T> void declare_target(DeviceBinder &, const Variable<T> &) {}
template <class T> void declare_target(DeviceBinder &, const Snapshot<T> &) {}

template <class T> void declare_target(DeviceBinder &binder, const Remote<T> &target) {
  target.element.declare(binder);
}

/// What a kernel has of a target. It `Reads` the value that the target has before the loop.
template <bool Reads, class Binder, class T>
WEFT_INLINE auto bind_target(const Binder &, [[maybe_unused]] const Variable<T> &target) {
  if constexpr (Reads) {
    Snapshot<T> snapshot;
    detail::copy_value(snapshot.start.value, target.get());
    return snapshot;
  } else {
    return Absent<T>{};
  }
}

template <bool Reads, class Binder, class T>
WEFT_INLINE Variable<T> bind_target(const Binder &binder, const Remote<T> &target) {
  return {target.element.bind(binder)};
}

template <bool Reads, class Binder, class T>
WEFT_INLINE Snapshot<T> bind_target(const Binder &, const Snapshot<T> &target) {
  return target;
}

/// Who else may write some memory while a loop runs.
enum class Sharing { nobody, team, everybody };

struct Nothing {};

/// A reducer that has no state of any kind. See `ReducerSet` for the meaning of each member.
struct ReducerBase {
  using Partial = Nothing;
  using Running = Nothing;
  using View = Nothing;
  template <int N> using Lanes = Nothing;

  static constexpr bool simd = false;
  static constexpr bool ascending = false;
  static constexpr bool ordered = false;
  static constexpr bool runs_user_code = false;
  static constexpr bool is_scan = false;
  static constexpr bool is_container = false;
  static constexpr bool needs_copy = false;
  static constexpr bool writes_target = false;
  static constexpr int longest_run = 1 << 30;

  WEFT_HOST_DEVICE WEFT_INLINE void start(Nothing &) const {}
  WEFT_HOST_DEVICE WEFT_INLINE void join(Nothing &, const Nothing &) const {}
  WEFT_HOST_DEVICE WEFT_INLINE void finish(const Nothing &) const {}

  WEFT_HOST_DEVICE WEFT_INLINE void start_scan(Nothing &) const {}
  WEFT_HOST_DEVICE WEFT_INLINE void seed_scan(Nothing &) const {}
  WEFT_HOST_DEVICE WEFT_INLINE void join_scan(Nothing &, const Nothing &) const {}
  WEFT_HOST_DEVICE WEFT_INLINE void finish_scan(const Nothing &) const {}

  WEFT_HOST_DEVICE WEFT_INLINE std::size_t copy_bytes(std::size_t) const { return 0; }
  WEFT_HOST_DEVICE WEFT_INLINE Nothing view_target(Sharing) const { return {}; }
  WEFT_HOST_DEVICE WEFT_INLINE Nothing view_copy(unsigned char *, Sharing, std::size_t) const {
    return {};
  }
  WEFT_HOST_DEVICE WEFT_INLINE void start_copy(Nothing, Index, Index) const {}
  WEFT_HOST_DEVICE WEFT_INLINE void merge_copy(Nothing, Sharing, Index, Index) const {}
  WEFT_INLINE void join_copy(Nothing, Nothing) const {}

  WEFT_INLINE void launched() const {}
};

/// A reducer that folds into one target with one operation.
template <class Op, class Target> struct ValueReducer : ReducerBase {
  static constexpr bool writes_target = Target::writable;
  static constexpr bool runs_user_code =
      is_custom<Op> || !std::is_arithmetic_v<typename Target::Type>;

  Op op;
  Target target;

  void declare(DeviceBinder &binder) const {
    detail::declare_operation(binder, op);
    detail::declare_target(binder, target);
  }
};

} // namespace weft::detail

#endif
