// Unroll-and-jam of reductions along rows, as in a matrix-vector product. Several iterations go
// through their loop together on SIMD lanes. They load their common data once, and the hardware
// prefetches all their rows at the same time.
#ifndef WEFT_DETAIL_CPU_SPLIT_ROWS_HPP
#define WEFT_DETAIL_CPU_SPLIT_ROWS_HPP

#include <weft/detail/cpu/lock_step.hpp>

#include <utility>

namespace weft::detail::cpu {

template <class Kernel, class Space, class Set, class Arguments, class Step = StepIn<Arguments>>
class SplitRowsWalk;

/// A row's terms are grouped in the same way however many rows go with it, so its result does not
/// depend on the number of threads.
template <class Kernel, class Space, class Set, class Arguments, class Counter, class... State>
class SplitRowsWalk<Kernel, Space, Set, Arguments, Step<Counter, State...>> {
  static constexpr LoopTraits traits = Kernel::weft_traits();
  using Split = SplitState<traits.step_minima, traits.step_maxima>;
  using Values = Tuple<State...>;

  /// More rows would evict each other from a cache set, if their pitch is a power of two.
  static constexpr int rows = 4;
  static constexpr int lanes = vector_bytes / (((sizeof(State) >= 8) && ...) ? 8 : 4);

  template <class T> struct Vector {
    T cells[lanes];
  };
  using Vectors = Tuple<Vector<State>...>;

public:
  WEFT_INLINE SplitRowsWalk(const Space &space, const Fold<Set> &fold, const Arguments &arguments)
      : space_(space), fold_(fold), arguments_(arguments) {}

  WEFT_INLINE void walk(Range range) const {
    for_each_run<Set::longest_run>(
        space_, range, [&](const Run<Space> &run, Index /*first*/, int length) WEFT_INLINE_LAMBDA {
          int row = 0;
          for (; row + rows <= length; row += rows)
            run_rows(run.from(row), std::make_index_sequence<rows>());
          for (; row < length; ++row)
            run_rows(run.from(row), std::make_index_sequence<1>());
        });
  }

private:
  template <std::size_t... R>
  WEFT_INLINE void run_rows(const Run<Space> &top, std::index_sequence<R...> /*rows*/) const {
    constexpr int count = sizeof...(R);
    const auto &axis = detail::steps_of(arguments_).axis;
    Values values[count] = {};
    for (int row = 0; row < count; ++row)
      call(top, row, Phase::start, Counter{}, values[row]);

    Vectors vectors[count];
    (spread(values[R], vectors[R]), ...);
    const Index whole = axis.size() - (axis.size() % lanes);
    const auto steps = detail::space(axis);
    for_each_run<(1 << 30)>(
        steps, {0, whole}, [&](const auto &run, Index, int length) WEFT_INLINE_LAMBDA {
          for (int offset = 0; offset < length; offset += lanes) {
            const auto take_step = [&](Counter counter, int lane) WEFT_INLINE_LAMBDA {
              (step_lane(top, int(R), counter, vectors[R], lane), ...);
            };
            if (run.is_linear()) {
              WEFT_LANE_LOOP(lanes, lanes)
              for (int lane = 0; lane < lanes; ++lane)
                run.call_linear(offset + lane, take_step, std::as_const(lane));
            } else {
              for (int lane = 0; lane < lanes; ++lane)
                run.call(offset + lane, take_step, std::as_const(lane));
            }
          }
        });
    (gather(values[R], vectors[R]), ...);

    for (Index step = whole; step < axis.size(); ++step)
      (call(top, int(R), Phase::step, axis.at(step), values[R]), ...);
    for (int row = 0; row < count; ++row)
      call(top, row, Phase::finish, Counter{}, values[row]);
  }

  WEFT_INLINE void step_lane(const Run<Space> &top, int row, Counter counter, Vectors &vectors,
                             int lane) const {
    Values own;
    move_state<true>(vectors, lane, own);
    call(top, row, Phase::step, counter, own);
    move_state<false>(vectors, lane, own);
  }

  WEFT_INLINE static void spread(Values values, Vectors &vectors) {
    Split::clear_sums(values);
    for (int lane = 0; lane < lanes; ++lane)
      move_state<false>(vectors, lane, values);
  }

  WEFT_INLINE static void gather(Values &values, Vectors &vectors) {
    for (int lane = 0; lane < lanes; ++lane) {
      Values own;
      move_state<true>(vectors, lane, own);
      Split::join(values, own);
    }
  }

  WEFT_INLINE void call(const Run<Space> &top, int row, Phase phase, Counter counter,
                        Values &values) const {
    cpu::run_phase<Kernel, false>(fold_, arguments_, top, row,
                                  detail::step_on(phase, counter, values));
  }

  const Space &space_;
  const Fold<Set> &fold_;
  const Arguments &arguments_;
};

} // namespace weft::detail::cpu

#endif
