// The agent for a kernel whose iterations each reduce one loop, which several threads can share.
#ifndef WEFT_DETAIL_GPU_DEVICE_SPLIT_AGENT_HPP
#define WEFT_DETAIL_GPU_DEVICE_SPLIT_AGENT_HPP

#include <weft/detail/gpu/device/phase.hpp>
#include <weft/detail/gpu/thread/delinearizer.hpp>

namespace weft::detail::gpu {

/// Every variable of the loop is a sum or an extreme. A block takes some columns, which are
/// adjacent iterations, and cuts their steps into slices. If there are few columns, several blocks
/// each take a part of the slices, and the last to arrive joins the parts in a fixed order.
template <class Job> class SplitAgent {
  using Values = typename StepIn<typename Job::Arguments>::Values;
  static constexpr int rank = Job::Space::rank;
  static constexpr bool reversed = Job::Kernel::weft_traits().outermost_is_adjacent;
  static constexpr LoopTraits traits = Job::Kernel::weft_traits();
  using Split = SplitState<traits.step_minima, traits.step_maxima>;
  static constexpr bool in_rows = traits.lock_step == LockStep::split_rows;
  /// A thread may take several iterations, a warp apart, which then load their common data once.
  static constexpr int cells = tuning::split_cells;
  static constexpr bool may_jam =
      traits.step_shares_loads && rank == 1 && sizeof(Values) <= tuning::largest_split_cell;

public:
  static constexpr int max_threads = tuning::split_threads;
  static constexpr int min_blocks = may_jam ? 3 : 1;

  explicit SplitAgent(const Job &job)
      : job_(job), points_(gpu::interchanged<reversed>(job.space.extents())) {}

  void prepare(const DeviceBinder & /*binder*/, const LaunchOptions & /*options*/,
               LaunchPlan &plan) {
    const Index size = job_.space.size();
    while (!in_rows && columns_ < size && columns_ < tuning::jammed_columns)
      columns_ *= 2;
    const Index steps = detail::steps_of(job_.arguments).axis.size();
    const Index processors = device::properties().multiprocessors;
    is_jammed_ = may_jam && size >= 2 * processors * cells * tuning::jammed_columns;
    const Index threads = is_jammed_ ? divide_up(size, cells) : size;
    while (!in_rows && columns_ < size && columns_ < max_threads &&
           (steps / (max_threads / columns_) < tuning::min_slice_steps ||
            threads > tuning::split_waves * device_threads() / (max_threads / columns_)))
      columns_ *= 2;
    groups_ = divide_up(threads, columns_);
    const Index for_device = processors * tuning::split_blocks_per_multiprocessor / groups_;
    const Index for_steps = steps / (max_threads / columns_ * tuning::min_steps_per_thread);
    // The kernel's own reducers need the counter of arrivals.
    const Index parts = Job::reduces || is_jammed_ ? 1
                        : for_device < for_steps   ? for_device
                                                   : for_steps;

    plan.set_block({max_threads, 1, 1}, max_threads * sizeof(Values), size);
    if (parts > 1)
      plan.set_grid(groups_ * parts, 0, columns_ * sizeof(Values));
    else
      plan.set_grid(groups_, Job::reduces ? tuning::reduction_waves({}) : 0);
    job_.memory = plan.allocate();
    parts_ = plan.blocks() > groups_ ? int(plan.blocks() / groups_) : 1;
  }

  WEFT_GPU_INLINE void run() const {
    const BlockCollective block = flat_block<max_threads>();
    Worker<Job> worker(job_, block);
    auto *const parts = reinterpret_cast<Values *>(job_.memory.scratch);
    WEFT_UNROLL(1)
    for (Index item = blockIdx.x; item < groups_ * parts_; item += gridDim.x) {
      if constexpr (may_jam) {
        if (is_jammed_) {
          run_jammed(worker, block, item);
          continue;
        }
      }
      const int part = parts_ > 1 ? int(item) % parts_ : 0;
      const Index group = parts_ > 1 ? int(item) / parts_ : item;
      const Index own = group * columns_ + (block.rank() & (columns_ - 1));
      Values values = total_of_slices(worker, block, own, part);
      if (block.rank() >= columns_ || own >= job_.space.size())
        continue;
      if (parts_ > 1)
        parts[own * parts_ + part] = values;
      else
        run_end(worker, Phase::finish, own, values);
    }
    if (parts_ > 1 && gpu::is_last_block(block, *job_.memory.counters, gridDim.x)) {
      WEFT_UNROLL(1)
      for (Index own = block.rank(); own < job_.space.size(); own += max_threads) {
        Values values = parts[own * parts_];
        WEFT_UNROLL(8)
        for (int part = 1; part < parts_; ++part)
          Split::join(values, parts[own * parts_ + part]);
        run_end(worker, Phase::finish, own, values);
      }
    }
    worker.finish();
  }

private:
  /// The whole block calls it. The result is that of the threads of its first slice.
  WEFT_GPU_INLINE Values total_of_slices(Worker<Job> &worker, const BlockCollective &block,
                                         Index own, int part) const {
    const auto &axis = detail::steps_of(job_.arguments).axis;
    const int slices = max_threads / columns_;
    const int slice = part * slices + block.rank() / columns_;
    Values values{};
    if (own < job_.space.size()) {
      start(worker, own, slice, values);
      const Point<rank> point = gpu::interchanged<reversed>(points_.point(own));
      constexpr int unrolled = traits.step_is_light ? 8 : 1;
      const int stride = slices * parts_;
      Index step = slice;
      // Whole batches have no test between their loads.
      WEFT_UNROLL(1)
      while (unrolled > 1 && step + Index{stride} * (unrolled - 1) < axis.size()) {
        WEFT_UNROLL(unrolled)
        for (int done = 0; done < unrolled; ++done, step += stride)
          gpu::run_phase(job_, worker, Phase::step, point, axis.at(step), values);
      }
      WEFT_UNROLL(1)
      for (; step < axis.size(); step += stride)
        gpu::run_phase(job_, worker, Phase::step, point, axis.at(step), values);
    }
    join_slices(block, values);
    return values;
  }

  WEFT_GPU_INLINE void run_jammed(Worker<Job> &worker, const BlockCollective &block,
                                  Index group) const {
    constexpr int pitch = tuning::jammed_columns;
    const auto &axis = detail::steps_of(job_.arguments).axis;
    const Index size = job_.space.size();
    const int column = block.rank() & (columns_ - 1);
    const Index first_of_warp = (group * columns_ + column / pitch * pitch) * cells;
    const Index first = first_of_warp + column % pitch;
    const auto for_cells = [&](const auto &visit) WEFT_INLINE_LAMBDA {
      WEFT_UNROLL(cells)
      for (int cell = 0; cell < cells; ++cell) {
        Index own = first + cell * pitch;
        const bool exists = gpu::clamp(own, size);
        visit(cell, own, exists);
      }
    };

    const int slice = block.rank() / columns_;
    const Index each = (axis.size() - 1) / (max_threads / columns_) + 1;
    const Index later = axis.size() - slice * each;
    Index left = later < each ? later : each;
    auto counter = axis.at(slice * each);
    Values values[cells] = {};
    for_cells([&](int cell, Index own, bool)
                  WEFT_INLINE_LAMBDA { start(worker, own, slice, values[cell]); });
    if (first_of_warp + cells * pitch <= size) {
      // The cells' counters differ by constants, and so do their addresses.
      const auto &outer = job_.space.innermost();
      const auto own = outer.at(first);
      WEFT_UNROLL(traits.step_is_light ? 4 : 1)
      for (; left > 0; --left, counter = axis.after(counter, 1)) {
        WEFT_UNROLL(cells)
        for (int cell = 0; cell < cells; ++cell)
          gpu::run_phase_at(worker, Phase::step, counter, values[cell],
                            outer.after(own, cell * pitch));
      }
    }
    WEFT_UNROLL(1)
    for (; left > 0; --left, counter = axis.after(counter, 1))
      for_cells([&](int cell, Index own, bool) WEFT_INLINE_LAMBDA {
        gpu::run_phase(job_, worker, Phase::step, Point<1>{{own}}, counter, values[cell]);
      });
    // Its barrier also keeps the cells beyond the end from seeing what the last one stores.
    for_cells([&](int cell, Index, bool) WEFT_INLINE_LAMBDA { join_slices(block, values[cell]); });
    for_cells([&](int cell, Index own, bool exists) WEFT_INLINE_LAMBDA {
      if (slice == 0 && exists)
        run_end(worker, Phase::finish, own, values[cell]);
    });
  }

  WEFT_GPU_INLINE void start(Worker<Job> &worker, Index own, int slice, Values &values) const {
    run_end(worker, Phase::start, own, values);
    if (slice != 0)
      Split::clear_sums(values);
  }

  WEFT_GPU_INLINE void join_slices(const BlockCollective &block, Values &values) const {
    auto *const exchange = reinterpret_cast<Values *>(block_memory());
    WEFT_UNROLL(1)
    for (int half = max_threads / 2; half >= columns_; half /= 2) {
      // Each round stores into the cells that the next does not.
      if (block.rank() >= half && block.rank() < 2 * half)
        exchange[block.rank()] = values;
      block.barrier();
      if (block.rank() < half)
        Split::join(values, exchange[block.rank() + half]);
    }
    block.barrier();
  }

  WEFT_GPU_INLINE void run_end(Worker<Job> &worker, Phase phase, Index own, Values &values) const {
    gpu::run_phase(job_, worker, phase, gpu::interchanged<reversed>(points_.point(own)),
                   detail::steps_of(job_.arguments).axis.first, values);
  }

  Job job_;
  Delinearizer<rank> points_;
  Index groups_ = 0;
  int columns_ = 1;
  int parts_ = 1;
  bool is_jammed_ = false;
};

/// A split needs a long loop and an idle device, or else a step that gains from being batched.
template <class Kernel, class Space, class Captures>
bool suits_split(const Space &space, const Captures &captures) {
  const Index steps = detail::steps_of(captures).axis.size();
  if (steps == endless || space.size() == endless)
    return false;
  if constexpr (Kernel::weft_traits().lock_step == LockStep::split_rows)
    return space.size() <= device::properties().multiprocessors &&
           steps >= 4 * tuning::min_steps_per_thread * tuning::split_threads;
  else if (fills_device(2 * space.size()))
    return steps >= tuning::min_slice_steps &&
           (Kernel::weft_traits().step_is_light || Kernel::weft_traits().step_shares_loads);
  else
    return steps >= tuning::min_slice_steps * (tuning::split_threads / tuning::jammed_columns);
}

} // namespace weft::detail::gpu

#endif
