// Unroll-and-jam on a GPU. Each thread takes several rows and columns through the loop, and shares
// their loads in registers.
#ifndef WEFT_DETAIL_GPU_DEVICE_TILE_AGENT_HPP
#define WEFT_DETAIL_GPU_DEVICE_TILE_AGENT_HPP

#include <weft/detail/gpu/device/operand_stage.hpp>
#include <weft/detail/gpu/device/tile_shape.hpp>
#include <weft/detail/gpu/thread/delinearizer.hpp>

namespace weft::detail::gpu {

template <class Job> class TileAgent {
  using Step = StepIn<typename Job::Arguments>;
  template <bool Small>
  using ShapeIf =
      TileShape<typename Job::Kernel, typename Job::Space, typename Job::Arguments, Small>;
  using Large = ShapeIf<false>;
  using Small = ShapeIf<true>;
  static constexpr int rank = Job::Space::rank;
  static constexpr int x = Large::x;
  static constexpr int y = Large::y;
  static constexpr bool has_large = Large::width * Large::height > Small::width *Small::height;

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
    plan.set_block({max_threads, 1, 1},
                   is_large_ ? OperandStage<Job, Large>::bytes : OperandStage<Job, Small>::bytes,
                   job_.space.size());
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
    Cells<Shape> values = {};
    run_cells<Shape>(worker, Phase::start, corner, axis.first, values);
    if constexpr (Shape::operands > 0)
      OperandStage<Job, Shape>(job_, worker, corner).run(block, values);
    else
      step_in_registers<Shape>(worker, corner, values);
    // The cells beyond an edge repeat the last one, and must not see what that stores.
    block.barrier();
    run_cells<Shape>(worker, Phase::finish, corner, axis.first, values);
  }

  static constexpr int batch = 4;

  /// Away from the edges the cells' counters differ by constants, and so do their addresses.
  template <class Shape>
  WEFT_GPU_INLINE void step_in_registers(Worker<Job> &worker, const Point<rank> &corner,
                                         Cells<Shape> &values) const {
    const auto &axis = detail::steps_of(job_.arguments).axis;
    const Point<rank> extents = job_.space.extents();
    const Index last_column =
        corner.along[x] - threadIdx.x % Shape::threads_across + Shape::width - 1;
    auto counter = axis.first;
    Index left = axis.size();
    if (corner.along[y] + Shape::each.rows <= extents.along[y] && last_column < extents.along[x])
      job_.space.call(corner, [&](auto... counters) WEFT_INLINE_LAMBDA {
        WEFT_UNROLL(1)
        for (; left >= batch; left -= batch, counter = axis.after(counter, batch)) {
          WEFT_UNROLL(batch)
          for (int step = 0; step < batch; ++step)
            step_cells<Shape>(worker, axis.after(counter, step), values,
                              std::make_index_sequence<rank>(), counters...);
        }
      });
    WEFT_UNROLL(1)
    for (; left > 0; --left, counter = axis.after(counter, 1))
      run_cells<Shape>(worker, Phase::step, corner, counter, values);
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
  Delinearizer<rank> tiles_;
  Index count_;
};

template <class Kernel, class Space, class Captures>
bool suits_tiles(const Space &space, const Captures &captures) {
  using Shape = TileShape<Kernel, Space, Captures, true>;
  const Index steps = detail::steps_of(captures).axis.size();
  return steps != endless && space.size() != endless &&
         (Shape::is_window || steps >= tuning::min_tile_steps) && Shape::suits(space);
}

} // namespace weft::detail::gpu

#endif
