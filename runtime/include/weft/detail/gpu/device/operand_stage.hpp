// The steps of a tile whose operands pass through shared memory, a slab of steps at a time. The
// next slab is on its way to registers while the block works on this one, and has a buffer of its
// own.
#ifndef WEFT_DETAIL_GPU_DEVICE_OPERAND_STAGE_HPP
#define WEFT_DETAIL_GPU_DEVICE_OPERAND_STAGE_HPP

#include <weft/detail/gpu/device/phase.hpp>

namespace weft::detail::gpu {

/// weftc stages only operands that fit.
template <class Values> struct OperandWord;
template <class... State> struct OperandWord<Tuple<State...>> {
  using Type = std::conditional_t<((sizeof(State) >= 8) || ...), std::uint64_t, std::uint32_t>;
};

template <class Job, class Shape> class OperandStage {
  using Values = typename Shape::Step::Values;
  using Word = typename OperandWord<Values>::Type;
  static constexpr int rank = Job::Space::rank;
  static constexpr int count = Shape::operands;
  static constexpr int rows = Shape::each.rows;
  static constexpr int columns = Shape::each.columns;
  static constexpr int across = Shape::threads_across;
  static constexpr int depth = tuning::staged_steps(rows * columns <= 16, count);
  static constexpr int longest = Shape::height > Shape::width ? Shape::height : Shape::width;
  /// The words of one load from shared memory. A step's line is padded by as many, which puts
  /// successive steps into different banks.
  static constexpr int widest = tuning::vector_bytes / sizeof(Word);
  static constexpr int run_length = columns < widest ? columns : widest;
  static constexpr int pitch = longest + widest;
  static constexpr int most_loads = longest * depth / tuning::tile_threads;
  static constexpr unsigned of_columns = Shape::Operands::shared_along(Shape::y);
  static constexpr unsigned along_steps = Shape::Operands::along_steps();

  struct alignas(run_length * sizeof(Word)) Run {
    Word words[run_length];
  };

public:
  static constexpr std::size_t bytes = 2 * count * depth * pitch * sizeof(Word);

  /// `corner` is this thread's first cell.
  WEFT_GPU_INLINE OperandStage(const Job &job, Worker<Job> &worker, const Point<rank> &corner)
      : job_(job), worker_(worker), corner_(corner) {}

  /// The whole block calls it.
  WEFT_GPU_INLINE void run(const BlockCollective &block, Values (&values)[rows][columns]) {
    const auto &axis = detail::steps_of(job_.arguments).axis;
    auto counter = axis.first;
    Index left = axis.size();
    fetch(counter, left);
    WEFT_UNROLL(1)
    for (int buffer = 0;; buffer = 1 - buffer) {
      Word *const slab = reinterpret_cast<Word *>(block_memory()) + buffer * count * depth * pitch;
      deposit(slab);
      block.barrier();
      if (left <= depth) {
        WEFT_UNROLL(1)
        for (int step = 0; step < int(left); ++step)
          run_step(slab + step * pitch, axis.after(counter, step), values);
        return;
      }
      left -= depth;
      fetch(axis.after(counter, depth), left);
      WEFT_UNROLL(depth)
      for (int step = 0; step < depth; ++step)
        run_step(slab + step * pitch, axis.after(counter, step), values);
      counter = axis.after(counter, depth);
    }
  }

private:
  WEFT_GPU_INLINE static bool is_of_column(int operand) {
    return (of_columns >> operand & 1U) != 0;
  }

  /// Calls `visit(operand, load, step, position)` for this thread's loads of a slab.
  template <class Visit> WEFT_GPU_INLINE static void for_each_load(const Visit &visit) {
    WEFT_UNROLL(count)
    for (int operand = 0; operand < count; ++operand) {
      const unsigned extent = is_of_column(operand) ? Shape::width : Shape::height;
      const unsigned adjacent = (along_steps >> operand & 1U) != 0 ? depth : extent;
      WEFT_UNROLL(most_loads)
      for (int load = 0; load < most_loads; ++load) {
        const int fast = int(threadIdx.x % adjacent);
        const int slow = int(threadIdx.x / adjacent + load * (tuning::tile_threads / adjacent));
        if (load * tuning::tile_threads >= int(extent) * depth)
          continue;
        if ((along_steps >> operand & 1U) != 0)
          visit(operand, load, fast, slow);
        else
          visit(operand, load, slow, fast);
      }
    }
  }

  /// Beyond an edge, the last iteration and step are repeated.
  WEFT_GPU_INLINE Point<rank> within(Point<rank> point, int row, int column) const {
    const Point<rank> extents = job_.space.extents();
    gpu::clamp(point.along[Shape::x] += column, extents.along[Shape::x]);
    gpu::clamp(point.along[Shape::y] += row, extents.along[Shape::y]);
    return point;
  }

  template <class Counter> WEFT_GPU_INLINE void fetch(Counter first, Index steps) {
    const auto &axis = detail::steps_of(job_.arguments).axis;
    const int last = steps < depth ? int(steps) - 1 : depth - 1;
    const int left = int(threadIdx.x % across);
    const int top = int(threadIdx.x / across) * rows;
    for_each_load([&](int operand, int load, int step, int position) WEFT_INLINE_LAMBDA {
      const Point<rank> point = is_of_column(operand) ? within(corner_, -top, position - left)
                                                      : within(corner_, position - top, -left);
      HeldNumber numbers[count] = {};
      Values unused{};
      gpu::run_held_step(job_, worker_, true, numbers, point,
                         axis.after(first, step < last ? step : last), unused);
      fetched_[operand][load] = numbers[operand].template get<Word>();
    });
  }

  /// A thread's columns lie `across` apart in the tile, and in runs in shared memory.
  WEFT_GPU_INLINE static int place_of_column(int thread, int column) {
    return (column / run_length * across + thread) * run_length + column % run_length;
  }

  WEFT_GPU_INLINE void deposit(Word *slab) const {
    for_each_load([&](int operand, int load, int step, int position) WEFT_INLINE_LAMBDA {
      const int place =
          is_of_column(operand) ? place_of_column(position % across, position / across) : position;
      slab[(operand * depth + step) * pitch + place] = fetched_[operand][load];
    });
  }

  template <class Counter>
  WEFT_GPU_INLINE void run_step(const Word *line, Counter counter,
                                Values (&values)[rows][columns]) const {
    static_assert(columns <= rows);
    Run own[count][rows / run_length] = {};
    WEFT_UNROLL(count)
    for (int operand = 0; operand < count; ++operand) {
      WEFT_UNROLL(rows)
      for (int cell = 0; cell < (is_of_column(operand) ? columns : rows); cell += run_length) {
        const int place = is_of_column(operand) ? place_of_column(int(threadIdx.x % across), cell)
                                                : int(threadIdx.x / across) * rows + cell;
        own[operand][cell / run_length] =
            *reinterpret_cast<const Run *>(line + operand * depth * pitch + place);
      }
    }
    WEFT_UNROLL(rows)
    for (int row = 0; row < rows; ++row) {
      WEFT_UNROLL(columns)
      for (int column = 0; column < columns; ++column) {
        HeldNumber numbers[count] = {};
        WEFT_UNROLL(count)
        for (int operand = 0; operand < count; ++operand) {
          const int cell = is_of_column(operand) ? column : row;
          numbers[operand].set(own[operand][cell / run_length].words[cell % run_length]);
        }
        gpu::run_held_step(job_, worker_, false, numbers, within(corner_, row, column * across),
                           counter, values[row][column]);
      }
    }
  }

  const Job &job_;
  Worker<Job> &worker_;
  const Point<rank> &corner_;
  Word fetched_[count > 0 ? count : 1][most_loads] = {};
};

} // namespace weft::detail::gpu

#endif
