// The reducers of one loop, behind the one protocol that every loop of every back end follows:
//
//   Partial partial;  set.start(partial);                   on each worker
//   set.call(partial, running, views, k, f);                for each iteration
//   set.join(partial, another);                             in any order, unless `ordered`
//   set.finish(total);                                      once for each copy of the targets
//
// An inner loop uses the set that `reducers` returns. A kernel binds it as it does its captures,
// with `declare` and `bind_all`. The bound set has the same types of state, and its `finish`
// reaches the elements of Arrays; the host then finishes the original, which reaches the host's
// variables.
#ifndef WEFT_DETAIL_REDUCE_REDUCERS_HPP
#define WEFT_DETAIL_REDUCE_REDUCERS_HPP

#include <weft/detail/reduce/container_reducer.hpp>
#include <weft/detail/reduce/exact.hpp>
#include <weft/detail/reduce/ordered_reduction.hpp>
#include <weft/detail/reduce/reduction.hpp>
#include <weft/detail/reduce/scan_reducer.hpp>

namespace weft::detail {

template <class Positions, class... Rs> struct ReducerSetOf;
template <class... Rs> using ReducerSet = ReducerSetOf<std::index_sequence_for<Rs...>, Rs...>;

template <class... Rs> WEFT_HOST_DEVICE WEFT_INLINE ReducerSet<Rs...> reducers(const Rs &...each) {
  return {detail::tuple_of(each...)};
}

/// The set and its three kinds of state are trivially copyable, and the state costs nothing to
/// declare. A reducer that lacks a kind of state has `Nothing` in its place.
template <std::size_t... I, class... Rs> struct ReducerSetOf<std::index_sequence<I...>, Rs...> {
  /// A worker's private values, without the scans.
  using Partial = Tuple<typename Rs::Partial...>;
  /// The scans' values.
  using Running = Tuple<typename Rs::Running...>;
  /// Where a worker's updates of whole containers go.
  using Views = Tuple<typename Rs::View...>;
  /// `N` partials, laid out for SIMD. Only for a set that is `simd`.
  template <int N> using Lanes = Tuple<typename Rs::template Lanes<N>...>;

  static constexpr std::size_t count = sizeof...(Rs);
  static constexpr bool has_partial = (!std::is_same_v<typename Rs::Partial, Nothing> || ...);
  static constexpr bool has_scan = (Rs::is_scan || ...);
  static constexpr bool has_containers = (Rs::is_container || ...);
  /// Every worker must have a copy of the containers that no other writes.
  static constexpr bool needs_copy = (Rs::needs_copy || ...);
  /// `finish` or `finish_scan` of this set, bound or not, stores something.
  static constexpr bool writes_target = (Rs::writes_target || ...);
  static constexpr bool simd = (Rs::simd && ...);
  /// A partial must meet its iterations in rising order; a worker that goes back starts another.
  static constexpr bool ascending = (Rs::ascending || ...);
  /// A partial must get consecutive iterations, and be joined only with the one that follows it.
  /// Such a loop is never `dynamic`.
  static constexpr bool ordered = (Rs::ordered || ...);
  /// A join may read what the loop's body has stored.
  static constexpr bool runs_user_code = (Rs::runs_user_code || ...);
  /// The most iterations between `start_lanes` and `join_lanes`; a power of two.
  static constexpr int longest_run = [] {
    int longest = ReducerBase::longest_run;
    ((longest = Rs::longest_run < longest ? Rs::longest_run : longest), ...);
    return longest;
  }();
  static constexpr std::size_t no_limit = SIZE_MAX;

  Tuple<Rs...> each;

  WEFT_HOST_DEVICE WEFT_INLINE void start([[maybe_unused]] Partial &partial) const {
    (part<I>(each).start(part<I>(partial)), ...);
  }

  /// Calls `f` with the reducers' parameters, for `weft_body` or `weft_term`. `k` only orders the
  /// iterations: consecutive ones that go to one partial may share the number of any of them.
  template <class F>
  WEFT_HOST_DEVICE WEFT_INLINE void call(Partial &partial, Running &running, const Views &views,
                                         Index k, F &&f) const {
    call_from<0>(partial, running, views, k, f);
  }

  WEFT_HOST_DEVICE WEFT_INLINE void join([[maybe_unused]] Partial &into,
                                         [[maybe_unused]] const Partial &from) const {
    (part<I>(each).join(part<I>(into), part<I>(from)), ...);
  }

  /// Folds the join of all partials into the targets. No other call may still be running.
  WEFT_HOST_DEVICE WEFT_INLINE void finish([[maybe_unused]] const Partial &total) const {
    (part<I>(each).finish(part<I>(total)), ...);
  }

  /// Sets the scans to their identities.
  WEFT_HOST_DEVICE WEFT_INLINE void start_scan([[maybe_unused]] Running &running) const {
    (part<I>(each).start_scan(part<I>(running)), ...);
  }

  /// Sets the scans to the targets' values, which precede the first iteration.
  WEFT_HOST_DEVICE WEFT_INLINE void seed_scan([[maybe_unused]] Running &running) const {
    (part<I>(each).seed_scan(part<I>(running)), ...);
  }

  WEFT_HOST_DEVICE WEFT_INLINE void join_scan([[maybe_unused]] Running &earlier,
                                              [[maybe_unused]] const Running &later) const {
    (part<I>(each).join_scan(part<I>(earlier), part<I>(later)), ...);
  }

  /// Stores `total`, which includes the seed, in the targets.
  WEFT_HOST_DEVICE WEFT_INLINE void finish_scan([[maybe_unused]] const Running &total) const {
    (part<I>(each).finish_scan(part<I>(total)), ...);
  }

  /// Views of the containers themselves. With `needs_copy`, nobody else may share them.
  WEFT_HOST_DEVICE WEFT_INLINE Views view_targets([[maybe_unused]] Sharing sharing) const {
    return detail::tuple_of(part<I>(each).view_target(sharing)...);
  }

  /// The size, a multiple of 16, of a block with a copy of each container of at most `limit` bytes,
  /// and of each that `needs_copy`.
  WEFT_HOST_DEVICE WEFT_INLINE std::size_t
  copy_bytes([[maybe_unused]] std::size_t limit = no_limit) const {
    return (std::size_t{0} + ... + part<I>(each).copy_bytes(limit));
  }

  /// Views of such a block, which is aligned to 16. Larger containers are updated in place, by
  /// atomics. Leaving `limit` out lets the compiler see which memory each update goes to.
  WEFT_HOST_DEVICE WEFT_INLINE Views
  view_copy(void *block, [[maybe_unused]] Sharing sharing,
            [[maybe_unused]] std::size_t limit = no_limit) const {
    Views views;
    [[maybe_unused]] auto *next = static_cast<unsigned char *>(block);
    ((part<I>(views) = part<I>(each).view_copy(next, sharing, limit),
      next += part<I>(each).copy_bytes(limit)),
     ...);
    return views;
  }

  /// Initialises one of `shares` equal shares of a block.
  WEFT_HOST_DEVICE WEFT_INLINE void start_copy([[maybe_unused]] const Views &views,
                                               [[maybe_unused]] Index share = 0,
                                               [[maybe_unused]] Index shares = 1) const {
    (part<I>(each).start_copy(part<I>(views), share, shares), ...);
  }

  /// Folds one share of a block into the containers. `sharing` says who else may be writing that
  /// share of them.
  WEFT_HOST_DEVICE WEFT_INLINE void merge_copy([[maybe_unused]] const Views &views,
                                               [[maybe_unused]] Sharing sharing,
                                               [[maybe_unused]] Index share = 0,
                                               [[maybe_unused]] Index shares = 1) const {
    (part<I>(each).merge_copy(part<I>(views), sharing, share, shares), ...);
  }

  /// Folds one of a worker's blocks into another. Only for a bound set.
  WEFT_INLINE void join_copy([[maybe_unused]] const Views &into,
                             [[maybe_unused]] const Views &from) const {
    (part<I>(each).join_copy(part<I>(into), part<I>(from)), ...);
  }

  /// Begins a run of consecutive iterations on SIMD lanes.
  template <int N> WEFT_INLINE void start_lanes([[maybe_unused]] Lanes<N> &lanes) const {
    (part<I>(each).template start_lanes<N>(part<I>(lanes)), ...);
  }

  /// `call` for the iteration that is `offset` into the run. Each lane's offsets must rise.
  template <int N, class F>
  WEFT_INLINE void call_lane(Lanes<N> &lanes, int lane, int offset, F &&f) const {
    call_lane_from<0, N>(lanes, lane, offset, f);
  }

  /// Ends a run, which covered the `length` iterations from number `base`.
  template <int N>
  WEFT_INLINE void join_lanes([[maybe_unused]] Partial &into, [[maybe_unused]] Lanes<N> &lanes,
                              [[maybe_unused]] Index base, [[maybe_unused]] int length) const {
    (part<I>(each).template join_lanes<N>(part<I>(into), part<I>(lanes), base, length), ...);
  }

private:
  WEFT_ALSO_HOST_ONLY
  template <std::size_t At, class F, class... Parameters>
  WEFT_HOST_DEVICE WEFT_INLINE void call_from(Partial &partial, Running &running,
                                              const Views &views, Index k, F &f,
                                              Parameters &...parameters) const {
    if constexpr (At == count)
      f(parameters...);
    else
      part<At>(each).call(part<At>(partial), part<At>(running), part<At>(views), k,
                          [&](auto &...own) WEFT_INLINE_LAMBDA {
                            this->template call_from<At + 1>(partial, running, views, k, f,
                                                             parameters..., own...);
                          });
  }

  template <std::size_t At, int N, class F, class... Parameters>
  WEFT_INLINE void call_lane_from(Lanes<N> &lanes, int lane, int offset, F &f,
                                  Parameters &...parameters) const {
    if constexpr (At == count)
      f(parameters...);
    else
      part<At>(each).template call_lane<N>(
          part<At>(lanes), lane, offset, [&](auto &...own) WEFT_INLINE_LAMBDA {
            this->template call_lane_from<At + 1, N>(lanes, lane, offset, f, parameters..., own...);
          });
  }
};

template <class Binder, class Positions, class... Rs>
WEFT_INLINE void declare(Binder &binder, const ReducerSetOf<Positions, Rs...> &set) {
  detail::declare(binder, set.each);
}

template <class Binder, std::size_t... I, class... Rs>
WEFT_INLINE auto
bind_all([[maybe_unused]] const Binder &binder,
         [[maybe_unused]] const ReducerSetOf<std::index_sequence<I...>, Rs...> &set) {
  return detail::reducers(part<I>(set.each).bind(binder)...);
}

} // namespace weft::detail

#endif
