// One thread's run through a range of iterations, on SIMD lanes where the body allows it.
#ifndef WEFT_CPU_WALK_HPP
#define WEFT_CPU_WALK_HPP

#include <weft/core/loop.hpp>
#include <weft/core/reducers.hpp>
#include <weft/core/space.hpp>
#include <weft/cpu/range.hpp>
#include <weft/cpu/simd.hpp>

namespace weft::detail::cpu {

/// The reducers of a loop, with one thread's state for them.
template <class Set> struct Fold {
  const Set &set;
  typename Set::Partial &partial;
  typename Set::Running &running;
  const typename Set::Views &views;
};

/// Consecutive iterations of the innermost loop. They are few enough to number with an `int`.
template <class Space, class Outer = std::make_index_sequence<Space::rank - 1>> class Run;

template <class Space, std::size_t... D> class Run<Space, std::index_sequence<D...>> {
public:
  WEFT_INLINE Run(const Space &space, const Point<Space::rank> &start)
      : axis_(space.innermost()), counters_(tuple_of(space.template axis<D>().at(start.along[D])...,
                                                     axis_.at(start.along[sizeof...(D)]))) {}

  /// Calls `f(counters..., rest...)` for the iteration `offset` into the run.
  template <class F, class... Rest> WEFT_INLINE void call(int offset, F &f, Rest &...rest) const {
    f(part<D>(counters_)..., axis_.after(part<sizeof...(D)>(counters_), offset), rest...);
  }

private:
  template <std::size_t Dimension>
  using AxisAt = std::remove_cvref_t<decltype(std::declval<Space>().template axis<Dimension>())>;

  AxisAt<sizeof...(D)> axis_;
  Tuple<typename AxisAt<D>::Counter..., typename AxisAt<sizeof...(D)>::Counter> counters_;
};

/// Folds as many whole steps of a run as fit, and returns how many iterations that was. Each lane
/// has its own private values, so no sum is reordered behind the compiler's back, and the lanes
/// form several vectors, so no addition waits for the one before.
template <LaneShape Shape, class Set, class Call>
WEFT_INLINE int fold_on_lanes(const Fold<Set> &fold, Index first, int length, Call &call) {
  constexpr int step = Shape.width * Shape.groups;
  constexpr int loop_lanes = one_loop_for_all_groups ? step : Shape.width;
  typename Set::template Lanes<step> lanes;
  fold.set.template start_lanes<step>(lanes);
  const int whole = length - (length % step);
  for (int offset = 0; offset < whole; offset += step) {
    WEFT_GROUP_LOOP
    for (int group = 0; group < step; group += loop_lanes) {
      WEFT_LANE_LOOP(loop_lanes, Shape.width)
      for (int lane = 0; lane < loop_lanes; ++lane) {
        const int at = offset + group + lane;
        fold.set.template call_lane<step>(
            lanes, group + lane, at, [&](auto &...own) WEFT_INLINE_LAMBDA { call(at, own...); });
      }
    }
  }
  fold.set.template join_lanes<step>(fold.partial, lanes, first, whole);
  return whole;
}

/// `call(offset, reducers' parameters...)` runs iteration `first + offset`.
template <LaneShape Shape, class Set, class Call>
WEFT_INLINE void walk_run(const Fold<Set> &fold, Index first, int length, Call call) {
  if constexpr (Shape.width > 1 && Set::count == 0) {
    WEFT_SIMD_LOOP
    for (int offset = 0; offset < length; ++offset)
      call(offset);
  } else {
    int offset = 0;
    if constexpr (Shape.width > 1) {
      // Starting and joining the lanes costs about as much as one step without them.
      if (length >= 2 * Shape.width * Shape.groups)
        offset = fold_on_lanes<Shape>(fold, first, length, call);
    }
    const Index order = first + offset;
    const auto run_one = [&](int at) WEFT_INLINE_LAMBDA {
      fold.set.call(fold.partial, fold.running, fold.views, order,
                    [&](auto &...own) WEFT_INLINE_LAMBDA { call(at, own...); });
    };
    if constexpr (Shape.unrolled) {
      WEFT_UNROLL_4
      for (; offset < length; ++offset)
        run_one(offset);
    } else {
      for (; offset < length; ++offset)
        run_one(offset);
    }
  }
}

/// Cuts the range into runs of at most `Longest`, and calls `visit(run, first, length)` for each.
template <int Longest, class Space, class Visit>
WEFT_INLINE void for_each_run(const Space &space, Range range, Visit visit) {
  constexpr int inner = Space::rank - 1;
  Point<Space::rank> point = range.begin == 0 ? Point<Space::rank>{} : space.point(range.begin);
  for (Index first = range.begin; first < range.end;) {
    Index length = range.end - first < Longest ? range.end - first : Longest;
    const Index rest_of_row = space.innermost().size() - point.along[inner];
    if (inner > 0 && rest_of_row < length)
      length = rest_of_row;
    visit(Run<Space>(space, point), first, static_cast<int>(length));
    first += length;
    point.along[inner] += length;
    if (inner > 0 && length == rest_of_row)
      space.next_row(point);
  }
}

/// Runs `body(counters..., reducers' parameters...)` over the range, in order unless on lanes.
template <LaneShape Shape, class Space, class Set, class Body>
WEFT_INLINE void walk(const Space &space, Range range, const Fold<Set> &fold, Body &body) {
  for_each_run<Set::longest_run>(
      space, range, [&](const Run<Space> &run, Index first, int length) WEFT_INLINE_LAMBDA {
        walk_run<Shape>(fold, first, length, [&](int offset, auto &...own) WEFT_INLINE_LAMBDA {
          run.call(offset, body, own...);
        });
      });
}

} // namespace weft::detail::cpu

#endif
