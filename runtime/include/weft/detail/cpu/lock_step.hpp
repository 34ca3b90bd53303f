// Unroll-and-jam on a CPU. A block of iterations keeps its state in arrays. Each SIMD sweep along a
// row takes a few rows through a few steps, so that loads are shared in registers; the steps are
// cut into spans, so that the rows of a block share them in the cache.
#ifndef WEFT_DETAIL_CPU_LOCK_STEP_HPP
#define WEFT_DETAIL_CPU_LOCK_STEP_HPP

#include <weft/detail/base/lock_step.hpp>
#include <weft/detail/capture/arguments.hpp>
#include <weft/detail/cpu/walk.hpp>

namespace weft::detail::cpu {

/// Shorter rows fill no vector, and shorter loops do not pay for the phases.
/// A window's stores are in its SIMD loop.
template <class Kernel, class Space, class Captures>
bool suits_lock_step(const Space &space, const Captures &captures) {
  constexpr LoopTraits traits = Kernel::weft_traits();
  constexpr Index shortest = 16;
  constexpr Index shortest_split = 128;
  const Index steps = detail::steps_of(captures).axis.size();
  // Clang would keep the accumulators of split rows in memory, which is slower than one row.
  if constexpr (traits.lock_step == LockStep::split_rows)
    return !one_loop_for_all_groups && space.innermost().size() >= shortest &&
           steps >= shortest_split && steps != endless;
  return space.innermost().size() >= shortest &&
         (traits.lock_step == LockStep::window ? traits.simd && !traits.simd_needs_separate_arrays
                                               : steps >= shortest && steps != endless);
}

/// Copies one iteration's variables from or to the `cells` of an array for each.
template <bool Loads, class Arrays, std::size_t... I, class... State>
WEFT_INLINE void move_state(Arrays &arrays, int cell,
                            TupleParts<std::index_sequence<I...>, State...> &values) {
  if constexpr (Loads)
    ((part<I>(values) = part<I>(arrays).cells[cell]), ...);
  else
    ((part<I>(arrays).cells[cell] = part<I>(values)), ...);
}

/// One call of a jammed kernel's body, for an iteration of the run.
template <class Kernel, bool Linear, class Set, class Arguments, class Space>
WEFT_INLINE void run_phase(const Fold<Set> &fold, const Arguments &arguments, const Run<Space> &run,
                           int offset, const StepIn<Arguments> &step) {
  const auto body = [&](auto outermost, auto &&...rest) WEFT_INLINE_LAMBDA {
    const Stepping<InMemory<>, StepIn<Arguments>> variant{{static_cast<Index>(outermost)}, step};
    with_parameters(arguments, variant, [&](auto &...captures) WEFT_INLINE_LAMBDA {
      Kernel::weft_body(outermost, rest..., captures...);
    });
  };
  fold.set.call(fold.partial, fold.running, fold.views, 0,
                [&](auto &...reduced) WEFT_INLINE_LAMBDA {
                  if constexpr (Linear)
                    run.call_linear(offset, body, reduced...);
                  else
                    run.call(offset, body, reduced...);
                });
}

template <class Kernel, class Space, class Set, class Arguments, class Step = StepIn<Arguments>>
class LockStepWalk;

template <class Kernel, class Space, class Set, class Arguments, class Counter, class... State>
class LockStepWalk<Kernel, Space, Set, Arguments, Step<Counter, State...>> {
  static constexpr LoopTraits traits = Kernel::weft_traits();
  static constexpr int inner = Space::rank - 1;
  static constexpr bool is_window = traits.lock_step == LockStep::window;
  static constexpr bool in_tiles = traits.lock_step == LockStep::tile || is_window;
  static constexpr int state_bytes = (sizeof(State) + ...);

  static constexpr int sweep_rows = is_window ? 6 : in_tiles ? 3 : 1;
  static constexpr int sweep_steps = traits.step_is_light ? 4 : 1;
  static constexpr int block_rows = in_tiles ? 48 : 1;
  static constexpr int block_columns =
      (in_tiles && !is_window ? 2048 : 16384) / state_bytes / 16 * 16;
  static constexpr Index span_steps = in_tiles ? 64 : endless;
  /// Keeps the rows out of each other's cache sets.
  static constexpr int pitch = block_columns + 16;

  template <class T> struct alignas(cache_line) Plane {
    T cells[block_rows * pitch];
  };
  using Planes = Tuple<Plane<State>...>;

public:
  WEFT_INLINE LockStepWalk(const Space &space, const Fold<Set> &fold, const Arguments &arguments)
      : space_(space), fold_(fold), arguments_(arguments) {}

  WEFT_INLINE void walk(Range range) const {
    const Index row = space_.innermost().size();
    while (range.begin < range.end) {
      Point<Space::rank> corner = space_.point(range.begin);
      const Index left = corner.along[inner];
      const Index width = smaller(row - left, range.end - range.begin);
      Index rows = 1;
      if constexpr (in_tiles)
        if (width == row)
          rows = smaller(smaller(block_rows, (range.end - range.begin) / row),
                         space_.template axis<inner - 1>().size() - corner.along[inner - 1]);
      for (; corner.along[inner] < left + width; corner.along[inner] += block_columns)
        run_block(corner, int(rows),
                  int(smaller(block_columns, left + width - corner.along[inner])));
      range.begin += rows * width;
    }
  }

private:
  static constexpr Index smaller(Index a, Index b) { return a < b ? a : b; }

  WEFT_INLINE void run_block(const Point<Space::rank> &corner, int rows, int columns) const
    requires is_window
  {
    const Run<Space> top(space_, corner);
    int row = 0;
    for (; row + sweep_rows <= rows; row += sweep_rows)
      sweep_windows<sweep_rows>(below(top, row), columns);
    for (; row < rows; ++row)
      sweep_windows<1>(below(top, row), columns);
  }

  template <int Rows> WEFT_INLINE void sweep_windows(const Run<Space> &top, int columns) const {
    if (top.is_linear()) {
      WEFT_SIMD_LOOP
      for (int column = 0; column < columns; ++column)
        slide<true>(top, column, std::make_index_sequence<Rows>());
    } else if constexpr (!Run<Space>::always_linear) {
      for (int column = 0; column < columns; ++column)
        slide<false>(top, column, std::make_index_sequence<Rows>());
    }
  }

  template <bool Linear, std::size_t... R>
  WEFT_INLINE void slide(const Run<Space> &top, int column,
                         std::index_sequence<R...> /*rows*/) const {
    Tuple<State...> values[sizeof...(R)] = {};
    const auto run_rows = [&](Phase phase) WEFT_INLINE_LAMBDA {
      (call<Linear>(below(top, int(R)), column, detail::step_on(phase, Counter{}, values[R])), ...);
    };
    run_rows(Phase::start);
    run_rows(Phase::step);
    run_rows(Phase::finish);
  }

  WEFT_INLINE void run_block(const Point<Space::rank> &corner, int rows, int columns) const {
    Planes planes;
    const Run<Space> top(space_, corner);
    const Index steps = detail::steps_of(arguments_).axis.size();
    visit_all<Phase::start>(planes, top, rows, columns);
    for (Index first = 0, last = 0; first < steps; first = last) {
      last = first + smaller(span_steps, steps - first);
      int row = 0;
      if constexpr (sweep_rows > 1)
        for (; row + sweep_rows <= rows; row += sweep_rows)
          run_span<sweep_rows>(planes, top, row, columns, first, last);
      for (; row < rows; ++row)
        run_span<1>(planes, top, row, columns, first, last);
    }
    visit_all<Phase::finish>(planes, top, rows, columns);
  }

  template <Phase Now>
  WEFT_INLINE void visit_all(Planes &planes, const Run<Space> &top, int rows, int columns) const {
    for (int row = 0; row < rows; ++row) {
      const Run<Space> run = below(top, row);
      for (int column = 0; column < columns; ++column) {
        Tuple<State...> values{};
        if constexpr (Now == Phase::finish)
          move_state<true>(planes, (row * pitch) + column, values);
        call<false>(run, column, detail::step_on(Now, Counter{}, values));
        if constexpr (Now == Phase::start)
          move_state<false>(planes, (row * pitch) + column, values);
      }
    }
  }

  template <int Rows>
  WEFT_INLINE void run_span(Planes &planes, const Run<Space> &top, int row, int columns, Index step,
                            Index last) const {
    if constexpr (sweep_steps > 1)
      for (; step + sweep_steps <= last; step += sweep_steps)
        sweep<Rows, sweep_steps>(planes, top, row, columns, step);
    for (; step < last; ++step)
      sweep<Rows, 1>(planes, top, row, columns, step);
  }

  template <int Rows, int Count>
  WEFT_INLINE void sweep(Planes &planes, const Run<Space> &top, int row, int columns,
                         Index step) const {
    const Counter first = detail::steps_of(arguments_).axis.at(step);
    if (top.is_linear()) {
      WEFT_SIMD_LOOP
      for (int column = 0; column < columns; ++column)
        advance<true, Count>(planes, top, row, column, first, std::make_index_sequence<Rows>());
    } else if constexpr (!Run<Space>::always_linear) {
      for (int column = 0; column < columns; ++column)
        advance<false, Count>(planes, top, row, column, first, std::make_index_sequence<Rows>());
    }
  }

  /// All rows are loaded before any is stored, so that they share their other loads.
  template <bool Linear, int Count, std::size_t... R>
  WEFT_INLINE void advance(Planes &planes, const Run<Space> &top, int row, int column,
                           Counter first, std::index_sequence<R...> /*rows*/) const {
    Tuple<State...> values[sizeof...(R)];
    (move_state<true>(planes, ((row + int(R)) * pitch) + column, values[R]), ...);
    (take_steps<Linear>(below(top, row + int(R)), column, first, values[R],
                        std::make_index_sequence<Count>()),
     ...);
    (move_state<false>(planes, ((row + int(R)) * pitch) + column, values[R]), ...);
  }

  template <bool Linear, std::size_t... S>
  WEFT_INLINE void take_steps(const Run<Space> &run, int column, Counter first,
                              Tuple<State...> &values, std::index_sequence<S...> /*steps*/) const {
    const auto &axis = detail::steps_of(arguments_).axis;
    (call<Linear>(run, column, detail::step_on(Phase::step, axis.after(first, S), values)), ...);
  }

  WEFT_INLINE Run<Space> below(const Run<Space> &top, [[maybe_unused]] int rows) const {
    if constexpr (in_tiles)
      return top.below(space_, rows);
    else
      return top;
  }

  template <bool Linear>
  WEFT_INLINE void call(const Run<Space> &run, int column,
                        const Step<Counter, State...> &step) const {
    cpu::run_phase<Kernel, Linear>(fold_, arguments_, run, column, step);
  }

  const Space &space_;
  const Fold<Set> &fold_;
  const Arguments &arguments_;
};

} // namespace weft::detail::cpu

#endif
