// Unroll-and-jam on a GPU. Each thread takes several rows and columns through the loop, and shares
// their loads in registers.
#ifndef WEFT_DETAIL_GPU_DEVICE_TILE_AGENT_HPP
#define WEFT_DETAIL_GPU_DEVICE_TILE_AGENT_HPP

#include <weft/detail/gpu/device/phase.hpp>
#include <weft/detail/gpu/thread/alignment.hpp>
#include <weft/detail/gpu/thread/delinearizer.hpp>

namespace weft::detail::gpu {

/// The shape of a block's tile, over the axes `x` and `y`. A `Small` one is for a small nest.
template <class Kernel, class Space, class Step, bool Small> struct TileShape {
  static constexpr LoopTraits traits = Kernel::weft_traits();
  static constexpr int x = traits.outermost_is_adjacent ? 0 : Space::rank - 1;
  static constexpr int y = traits.outermost_is_adjacent ? 1 : Space::rank - 2;
  static constexpr bool is_window = traits.lock_step == LockStep::window;
  static constexpr tuning::RegisterTile each =
      is_window ? tuning::window_tile
      : Small   ? tuning::small_register_tile(sizeof(typename Step::Values))
                : tuning::register_tile(sizeof(typename Step::Values));
  static constexpr int threads_across = is_window                  ? tuning::window_columns
                                        : traits.step_crosses_rows ? tuning::jammed_rows
                                                                   : tuning::jammed_columns;
  static constexpr int width = threads_across * each.columns;
  static constexpr int height = tuning::tile_threads / threads_across * each.rows;

  static Point<Space::rank> tiles(const Space &space) {
    Point<Space::rank> counts = space.extents();
    counts.along[x] = divide_up(counts.along[x], width);
    counts.along[y] = divide_up(counts.along[y], height);
    return counts;
  }

  static Index tile_count(const Space &space) {
    Index count = 1;
    for (const Index along : tiles(space).along)
      count *= along;
    return count;
  }

  /// Tiles need enough of them, and mostly full ones.
  static bool suits(const Space &space) {
    const Index count = tile_count(space);
    const Index processors = device::properties().multiprocessors;
    const Index covered = count * width * height;
    return Small ? 2 * count >= processors && covered <= 2 * space.size()
                 : count >= processors && 3 * covered <= 4 * space.size();
  }
};

template <class Job> class TileAgent {
  using Step = StepIn<typename Job::Arguments>;
  template <bool Small>
  using ShapeIf = TileShape<typename Job::Kernel, typename Job::Space, Step, Small>;
  using Large = ShapeIf<false>;
  using Small = ShapeIf<true>;
  static constexpr int rank = Job::Space::rank;
  static constexpr int x = Large::x;
  static constexpr int y = Large::y;
  static constexpr bool has_large = Large::width * Large::height > Small::width *Small::height;
  /// Wide loads pay where each thread has rows of its own. The aligned loop works on a copy of the
  /// job, which must stay in registers.
  static constexpr bool has_aligned =
      Large::traits.step_crosses_rows && !Job::reduces &&
      sizeof(Job) <= tuning::largest_job_to_copy &&
      decltype(detail::steps_of(std::declval<Job>().arguments).axis)::unit_step;

public:
  static constexpr int max_threads = tuning::tile_threads;
  static constexpr int min_blocks =
      Large::is_window ? tuning::window_blocks(sizeof(typename Step::Values)) : 2;

  explicit TileAgent(const Job &job)
      : job_(job), is_large_(has_large && Large::suits(job.space)),
        tiles_(is_large_ ? Large::tiles(job.space) : Small::tiles(job.space)),
        count_(is_large_ ? Large::tile_count(job.space) : Small::tile_count(job.space)) {}

  void prepare(const DeviceBinder & /*binder*/, const LaunchOptions & /*options*/,
               LaunchPlan &plan) {
    TestAlignment test;
    gpu::visit_all_numbers(job_.arguments, test);
    test(detail::steps_of(job_.arguments).axis.first);
    test(detail::steps_of(job_.arguments).axis.size());
    is_aligned_ = test.holds;
    plan.set_block({max_threads, 1, 1}, 0, job_.space.size());
    plan.set_grid(count_, Job::reduces ? tuning::reduction_waves({}) : 0);
    job_.memory = plan.allocate();
  }

  WEFT_GPU_INLINE void run() const {
    const BlockCollective block = flat_block<max_threads>();
    Worker<Job> worker(job_, block);
    WEFT_UNROLL(1)
    for (Index tile = blockIdx.x; tile < count_; tile += gridDim.x) {
      if constexpr (Large::is_window)
        run_windows(worker, corner_of<Small>(tile));
      else if (has_large && is_large_)
        run_tile<Large>(worker, block, corner_of<Large>(tile));
      else
        run_tile<Small>(worker, block, corner_of<Small>(tile));
    }
    worker.finish();
  }

private:
  using Values = typename Step::Values;
  template <class Shape> using Cells = Values[Shape::each.rows][Shape::each.columns];

  /// This thread's first cell.
  template <class Shape> WEFT_GPU_INLINE Point<rank> corner_of(Index tile) const {
    Point<rank> corner = tiles_.point(tile);
    corner.along[x] = corner.along[x] * Shape::width + threadIdx.x % Shape::threads_across;
    corner.along[y] =
        corner.along[y] * Shape::height + threadIdx.x / Shape::threads_across * Shape::each.rows;
    return corner;
  }

  WEFT_GPU_INLINE void run_windows(Worker<Job> &worker, Point<rank> top) const {
    const Point<rank> extents = job_.space.extents();
    if (top.along[x] >= extents.along[x])
      return;
    constexpr std::make_index_sequence<rank> loops;
    if (top.along[y] + Small::each.rows <= extents.along[y])
      return slide<Small::each.rows>(worker, top, loops);
    WEFT_UNROLL(1)
    for (; top.along[y] < extents.along[y]; ++top.along[y])
      slide<1>(worker, top, loops);
  }

  /// The rows' counters differ by constants, so that the compiler finds their common loads.
  template <int Rows, std::size_t... D>
  WEFT_GPU_INLINE void slide(Worker<Job> &worker, const Point<rank> &top,
                             std::index_sequence<D...> /*loops*/) const {
    job_.space.call(top, [&](auto... counters) WEFT_INLINE_LAMBDA {
      Values values[Rows] = {};
      const auto run_rows = [&](Phase phase) WEFT_INLINE_LAMBDA {
        WEFT_UNROLL(Rows)
        for (int row = 0; row < Rows; ++row)
          gpu::run_phase_at(worker, phase, 0, values[row],
                            D == y ? job_.space.template axis<D>().after(counters, row)
                                   : counters...);
      };
      run_rows(Phase::start);
      run_rows(Phase::step);
      run_rows(Phase::finish);
    });
  }

  template <class Shape>
  WEFT_GPU_INLINE void run_tile(Worker<Job> &worker, const BlockCollective &block,
                                const Point<rank> &corner) const {
    const auto &axis = detail::steps_of(job_.arguments).axis;
    const Point<rank> extents = job_.space.extents();
    Cells<Shape> values = {};
    run_cells<Shape>(worker, Phase::start, corner, axis.first, values);
    const Index last_column =
        corner.along[x] - threadIdx.x % Shape::threads_across + Shape::width - 1;
    const bool is_inside =
        corner.along[y] + Shape::each.rows <= extents.along[y] && last_column < extents.along[x];
    auto counter = axis.first;
    Index left = axis.size();
    if constexpr (has_aligned) {
      if (is_inside && is_aligned_) {
        Job aligned = job_;
        gpu::visit_all_numbers(aligned.arguments, StateAlignment{});
        Worker<Job> own(aligned, block);
        step_inside<Shape, true>(own, corner, counter, left, values);
      }
    }
    if (is_inside)
      step_inside<Shape, false>(worker, corner, counter, left, values);
    WEFT_UNROLL(1)
    for (; left > 0; --left, counter = axis.after(counter, 1))
      run_cells<Shape>(worker, Phase::step, corner, counter, values);
    // The cells beyond an edge repeat the last one, and must not see what that stores.
    block.barrier();
    run_cells<Shape>(worker, Phase::finish, corner, axis.first, values);
  }

  /// Runs whole batches of steps. Away from the edges the cells' counters differ by constants, and
  /// so do their addresses.
  template <class Shape, bool Aligned, class Counter>
  WEFT_GPU_INLINE void step_inside(Worker<Job> &worker, const Point<rank> &corner, Counter &counter,
                                   Index &left, Cells<Shape> &values) const {
    const auto &axis = detail::steps_of(job_.arguments).axis;
    job_.space.call(corner, [&](auto... counters) WEFT_INLINE_LAMBDA {
      if constexpr (Aligned)
        StateAlignment{}(counter);
      WEFT_UNROLL(1)
      for (; left >= aligned_elements;
           left -= aligned_elements, counter = axis.after(counter, aligned_elements)) {
        if constexpr (Aligned)
          assume((counter & (aligned_elements - 1)) == 0);
        WEFT_UNROLL(aligned_elements)
        for (int step = 0; step < aligned_elements; ++step)
          step_cells<Shape>(worker, axis.after(counter, step), values,
                            std::make_index_sequence<rank>(), counters...);
      }
    });
  }

  template <class Shape, class Counter, std::size_t... D, class... Counters>
  WEFT_GPU_INLINE void step_cells(Worker<Job> &worker, Counter counter, Cells<Shape> &values,
                                  std::index_sequence<D...> /*loops*/, Counters... first) const {
    WEFT_UNROLL(Shape::each.rows)
    for (int row = 0; row < Shape::each.rows; ++row) {
      WEFT_UNROLL(Shape::each.columns)
      for (int column = 0; column < Shape::each.columns; ++column) {
        const int right = column * Shape::threads_across;
        gpu::run_phase_at(worker, Phase::step, counter, values[row][column],
                          job_.space.template axis<D>().after(first, D == y   ? row
                                                                     : D == x ? right
                                                                              : 0)...);
      }
    }
  }

  template <class Shape, class Counter>
  WEFT_GPU_INLINE void run_cells(Worker<Job> &worker, Phase phase, const Point<rank> &corner,
                                 Counter counter, Cells<Shape> &values) const {
    const Point<rank> extents = job_.space.extents();
    WEFT_UNROLL(Shape::each.rows)
    for (int row = 0; row < Shape::each.rows; ++row) {
      WEFT_UNROLL(Shape::each.columns)
      for (int column = 0; column < Shape::each.columns; ++column) {
        Point<rank> point = corner;
        const bool is_in_row =
            gpu::clamp(point.along[x] += column * Shape::threads_across, extents.along[x]);
        const bool is_in_column = gpu::clamp(point.along[y] += row, extents.along[y]);
        if (phase != Phase::finish || (is_in_row && is_in_column))
          gpu::run_phase(job_, worker, phase, point, counter, values[row][column]);
      }
    }
  }

  Job job_;
  bool is_large_;
  bool is_aligned_ = false;
  Delinearizer<rank> tiles_;
  Index count_;
};

template <class Kernel, class Space, class Captures>
bool suits_tiles(const Space &space, const Captures &captures) {
  using Shape = TileShape<Kernel, Space, StepIn<Captures>, true>;
  const Index steps = detail::steps_of(captures).axis.size();
  return steps != endless && space.size() != endless &&
         (Shape::is_window || steps >= tuning::min_tile_steps) && Shape::suits(space);
}

} // namespace weft::detail::gpu

#endif
