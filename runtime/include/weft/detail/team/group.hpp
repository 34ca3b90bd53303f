// What team code calls: groups, barriers, shared variables and inner loops.
#ifndef WEFT_DETAIL_TEAM_GROUP_HPP
#define WEFT_DETAIL_TEAM_GROUP_HPP

#include <weft/detail/base/config.hpp>
#include <weft/detail/base/loop.hpp>
#include <weft/detail/base/scratch_plan.hpp>
#include <weft/detail/cpu/inner_loop.hpp>
#include <weft/detail/team/native_group.hpp>

#if defined(WEFT_GPU) && defined(WEFT_GPU_COMPILER)
#include <weft/detail/gpu/block/inner_loop.hpp>
#endif

#include <new>
#include <type_traits>

namespace weft::detail {

/// Room for a `T` that is neither constructed nor destroyed.
template <class T> union Unconstructed {
  WEFT_HOST_DEVICE Unconstructed() {}
  WEFT_HOST_DEVICE ~Unconstructed() {}
  Unconstructed(const Unconstructed &) = delete;
  Unconstructed &operator=(const Unconstructed &) = delete;

  T value;
};

/// The members that run the current code together. In host code there is one.
template <Level L> struct Group {
  WEFT_HOST_DEVICE WEFT_INLINE static bool leader() { return native::Group<L>::leader(); }

  WEFT_HOST_DEVICE WEFT_INLINE static void barrier() { native::Group<L>::barrier(); }

  template <class... Ts> WEFT_HOST_DEVICE WEFT_INLINE static void broadcast(Ts &...variables) {
    if constexpr (sizeof...(Ts) > 0)
      native::Group<L>::broadcast(variables...);
  }

  /// The leader calls `f`, and broadcasts its result and the variables.
  template <class F, class... Ts>
  WEFT_HOST_DEVICE WEFT_INLINE static decltype(auto) once(F &&f, Ts &...variables) {
    return call_and_share(leader(), f, variables...);
  }

  /// The same, on all lanes of a team's first thread.
  template <class F, class... Ts>
    requires(L == Level::team)
  WEFT_HOST_DEVICE WEFT_INLINE static decltype(auto) once_with_lanes(F &&f, Ts &...variables) {
    return call_and_share(native::in_first_thread(), f, variables...);
  }

private:
  WEFT_ALSO_HOST_ONLY
  template <class F, class... Ts>
  WEFT_HOST_DEVICE WEFT_INLINE static auto call_and_share(bool calls, F &f, Ts &...variables)
      -> decltype(f()) {
    using Result = decltype(f());
    if constexpr (std::is_void_v<Result>) {
      if (calls)
        f();
      broadcast(variables...);
    } else if constexpr (std::is_reference_v<Result>) {
      std::remove_reference_t<Result> *address = nullptr;
      if (calls) {
        Result result = f();
        address = __builtin_addressof(result);
      }
      broadcast(address, variables...);
      return static_cast<Result>(*address);
    } else {
      using Value = std::remove_cv_t<Result>;
#ifndef WEFT_DEVICE_PASS
      // Only a group of one can return a type with a destructor, which the path below would not
      // run.
      if (cpu::alone<L>())
        return f();
#endif
      Unconstructed<Value> result;
      if (calls)
        ::new (static_cast<void *>(__builtin_addressof(result.value))) Value(f());
      broadcast(result.value, variables...);
      return static_cast<Value &&>(result.value);
    }
  }
};

using TeamGroup = Group<Level::team>;
using ThreadGroup = Group<Level::thread>;

/// A barrier on construction, and another on destruction.
template <Level L> struct ScopedBarrier {
  WEFT_HOST_DEVICE WEFT_INLINE ScopedBarrier() { Group<L>::barrier(); }
  WEFT_HOST_DEVICE WEFT_INLINE ~ScopedBarrier() { Group<L>::barrier(); }
  ScopedBarrier(const ScopedBarrier &) = delete;
  ScopedBarrier &operator=(const ScopedBarrier &) = delete;
};

/// Storage for a variable that all members of the group see. A group of one CPU thread keeps it on
/// the stack, where the compiler can tell that nothing else points at it. `Offset` is a multiple of
/// 16 and of its alignment. `assign` and `zero` need no barrier.
template <Level L, class T, Place P, std::size_t Offset> class Shared {
public:
  WEFT_HOST_DEVICE WEFT_INLINE T &get() { return *static_cast<T *>(address()); }

  WEFT_HOST_DEVICE WEFT_INLINE T &assign(const T &value) {
    if (Group<L>::leader())
      __builtin_memcpy(address(), __builtin_addressof(value), sizeof(T));
    return get();
  }

  WEFT_HOST_DEVICE WEFT_INLINE T &zero() {
#ifdef WEFT_DEVICE_PASS
    using Word = std::conditional_t<sizeof(T) % 4 == 0, std::uint32_t, std::uint8_t>;
    auto *words = static_cast<Word *>(address());
    const unsigned members = native::Group<L>::size();
    for (unsigned w = native::Group<L>::rank(); w < sizeof(T) / sizeof(Word); w += members)
      words[w] = 0;
#else
    if (Group<L>::leader())
      __builtin_memset(address(), 0, sizeof(T));
#endif
    return get();
  }

private:
  WEFT_HOST_DEVICE WEFT_INLINE void *address() {
#ifndef WEFT_DEVICE_PASS
    if (cpu::alone<L>())
      return __builtin_addressof(own_.value);
#endif
    return P == Place::on_chip ? native::Group<L>::on_chip(Offset)
                               : native::Group<L>::spillable(Offset);
  }

#ifndef WEFT_DEVICE_PASS
  Unconstructed<std::remove_cv_t<T>> own_;
#endif
};

/// Spreads the iterations over the team. `parts` is the body and, for a scan, the term.
WEFT_ALSO_HOST_ONLY
template <LoopTraits Traits, class Space, class Reducers, class... Parts>
WEFT_HOST_DEVICE WEFT_INLINE void threads_loop(Index chunk, const Space &space, Reducers reducers,
                                               Parts... parts) {
  native::threads_loop<Traits>(chunk, space, reducers, parts...);
}

/// Spreads the iterations over the thread's lanes.
WEFT_ALSO_HOST_ONLY
template <LoopTraits Traits, class Space, class Reducers, class... Parts>
WEFT_HOST_DEVICE WEFT_INLINE void lanes_loop(Index chunk, const Space &space, Reducers reducers,
                                             Parts... parts) {
  native::lanes_loop<Traits>(chunk, space, reducers, parts...);
}

} // namespace weft::detail

#endif
