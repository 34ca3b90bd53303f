// `minloc` and `maxloc`: an extreme value, and where it was found.
#ifndef WEFT_DETAIL_REDUCE_LOCATION_REDUCER_HPP
#define WEFT_DETAIL_REDUCE_LOCATION_REDUCER_HPP

#include <weft/detail/reduce/reducer_base.hpp>

namespace weft::detail {

/// Which of several equal values a location belongs to: `<` keeps the first and `<=` the last.
enum class Ties { first, last };

inline constexpr int no_hit = -1;

template <class T, class... Wheres> struct Located {
  Stored<T> best;
  Tuple<Stored<Wheres>...> wheres;
  /// The iteration that set the others, or `no_hit`.
  Index order;
};

template <int N, class T, class... Wheres> struct LocatedLanes {
  T best[N];
  Tuple<Wheres[N]...> wheres;
  /// As wide as the value, so that one mask selects both.
  std::conditional_t<sizeof(T) == sizeof(Index), Index, int> offset[N];
};

template <Ties Rule, class Op, class Target, class Positions, class... Wheres> struct LocationOf;

template <Ties Rule, class Op, class Target, class... Wheres>
using Location = LocationOf<Rule, Op, Target, std::index_sequence_for<Wheres...>, Wheres...>;

template <Ties Rule, class Op, class Target, std::size_t... W, class... Wheres>
struct LocationOf<Rule, Op, Target, std::index_sequence<W...>, Wheres...> : ReducerBase {
  using Type = typename Target::Type;
  using Partial = Located<Type, typename Wheres::Type...>;
  template <int N> using Lanes = LocatedLanes<N, Type, typename Wheres::Type...>;

  static constexpr bool simd =
      (std::is_arithmetic_v<Type> && ... && std::is_scalar_v<typename Wheres::Type>);
  static constexpr bool ascending = true;
  static constexpr bool runs_user_code = !std::is_arithmetic_v<Type>;
  static constexpr bool writes_target = (Target::writable || ... || Wheres::writable);

  Target target;
  Tuple<Wheres...> wheres;

  void declare(DeviceBinder &binder) const {
    detail::declare_target(binder, target);
    (detail::declare_target(binder, part<W>(wheres)), ...);
  }

  template <class Binder> WEFT_INLINE auto bind(const Binder &binder) const {
    return bound(bind_target<true>(binder, target), bind_target<true>(binder, part<W>(wheres))...);
  }

  WEFT_HOST_DEVICE WEFT_INLINE void start(Partial &partial) const {
    detail::copy_value(partial.best.value, target.get());
    (detail::copy_value(part<W>(partial.wheres).value, part<W>(wheres).get()), ...);
    partial.order = no_hit;
  }

  template <class Next>
  WEFT_HOST_DEVICE WEFT_INLINE void call(Partial &partial, Nothing, Nothing, Index k,
                                         Next next) const {
    const bool hit = hits(next, partial.best.value, part<W>(partial.wheres).value...);
    partial.order = hit ? k : partial.order;
  }

  WEFT_HOST_DEVICE WEFT_INLINE void join(Partial &into, const Partial &from) const {
    if (wins(from.best.value, from.order, into.best.value, into.order))
      into = from;
  }

  WEFT_HOST_DEVICE WEFT_INLINE void finish(const Partial &total) const {
    if (total.order == no_hit)
      return;
    store(target, total.best);
    (store(part<W>(wheres), part<W>(total.wheres)), ...);
  }

  template <int N> WEFT_INLINE void start_lanes(Lanes<N> &lanes) const {
    for (int lane = 0; lane < N; ++lane) {
      lanes.best[lane] = target.get();
      ((part<W>(lanes.wheres)[lane] = part<W>(wheres).get()), ...);
      lanes.offset[lane] = no_hit;
    }
  }

  template <int N, class Next>
  WEFT_INLINE void call_lane(Lanes<N> &lanes, int lane, int offset, Next next) const {
    call_lane_with(lanes, lane, offset, next, lanes.best[lane], part<W>(lanes.wheres)[lane]...);
  }

  template <int N>
  WEFT_INLINE void join_lanes(Partial &into, Lanes<N> &lanes, Index base, int) const {
    int winner = 0;
    for (int lane = 1; lane < N; ++lane)
      if (wins(lanes.best[lane], lanes.offset[lane], lanes.best[winner], lanes.offset[winner]))
        winner = lane;
    if (lanes.offset[winner] == no_hit)
      return;
    Partial found;
    found.best.value = lanes.best[winner];
    ((part<W>(found.wheres).value = part<W>(lanes.wheres)[winner]), ...);
    found.order = base + lanes.offset[winner];
    join(into, found);
  }

private:
  template <class BoundTarget, class... BoundWheres>
  static Location<Rule, Op, BoundTarget, BoundWheres...> bound(const BoundTarget &bound_target,
                                                               const BoundWheres &...bound_wheres) {
    return {{}, bound_target, detail::tuple_of(bound_wheres...)};
  }

  /// Runs an iteration, and tells whether it took the lead.
  template <class Next, class... Places>
  WEFT_HOST_DEVICE WEFT_INLINE static bool hits(Next &next, Type &best, Places &...places) {
    if constexpr (Rule == Ties::last) {
      bool hit = false;
      next(best, places..., hit);
      return hit;
    } else {
      const Type before = best;
      next(best, places...);
      return Op::improves(best, before);
    }
  }

  /// The body works on copies, which compilers turn into selections rather than masked stores.
  template <int N, class Next>
  WEFT_INLINE static void call_lane_with(Lanes<N> &lanes, int lane, int offset, Next &next,
                                         Type best, typename Wheres::Type... places) {
    const auto previous = lanes.offset[lane];
    lanes.offset[lane] = hits(next, best, places...) ? offset : previous;
    lanes.best[lane] = best;
    ((part<W>(lanes.wheres)[lane] = places), ...);
  }

  WEFT_HOST_DEVICE WEFT_INLINE static bool wins(const Type &value, Index order, const Type &rival,
                                                Index rival_order) {
    // As an unsigned number `no_hit` follows every iteration; as a signed one it precedes them.
    const bool wins_tie = Rule == Ties::first ? std::uint64_t(order) < std::uint64_t(rival_order)
                                              : order > rival_order;
    return Op::improves(value, rival) || (wins_tie && !Op::improves(rival, value));
  }

  template <class Place>
  WEFT_HOST_DEVICE WEFT_INLINE static void store(const Place &place,
                                                 const Stored<typename Place::Type> &stored) {
    if constexpr (Place::writable)
      detail::copy_value(place.get(), stored.value);
  }
};

template <Ties Rule, class Op, class Target, class... Wheres>
WEFT_HOST_DEVICE WEFT_INLINE auto location(Op, Target &&target, Wheres &&...wheres) {
  return Location<Rule, Op, TargetFor<Target>, TargetFor<Wheres>...>{
      {}, detail::as_target(target), detail::tuple_of(detail::as_target(wheres)...)};
}

} // namespace weft::detail

#endif
