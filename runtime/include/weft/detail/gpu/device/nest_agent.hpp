// The agent for a collapsed `parallel` nest. Threads are coarsened along the outermost axis, so a
// stencil finds some neighbours in registers; each block covers a tile of the two innermost axes,
// so it finds the others in L1. The loops are interchanged if the outermost has unit stride.
#ifndef WEFT_DETAIL_GPU_DEVICE_NEST_AGENT_HPP
#define WEFT_DETAIL_GPU_DEVICE_NEST_AGENT_HPP

#include <weft/detail/gpu/device/worker.hpp>
#include <weft/detail/gpu/thread/delinearizer.hpp>

#include <initializer_list>

namespace weft::detail::gpu {

template <class Job> class NestAgent {
  static constexpr LoopTraits traits = Job::Kernel::weft_traits();
  static constexpr int rank = Job::Space::rank;
  static constexpr int x = rank - 1;
  static constexpr int y = rank - 2;

  /// Coarsening and tiling take a thread through its iterations out of order.
  static constexpr bool may_reorder =
      !Job::Reducers::ascending && !Job::owns_memory && !traits.dynamic;
  static constexpr bool reversed = may_reorder && traits.outermost_is_adjacent;
  static constexpr std::size_t coarsened_axis = reversed ? rank - 1 : 0;
  static constexpr int coarsening =
      may_reorder ? tuning::unroll_factor(traits, tuning::nest_coarsening) : 1;
  static constexpr int held = ElementAccessIn<typename Job::Arguments>::count;
  static constexpr bool has_fast_path = coarsening > 1 || Job::gains_from_fast;

public:
  static constexpr int max_threads =
      tuning::flat_block_threads(traits, Job::reduces &&Job::is_light);
  static constexpr int min_blocks =
      Job::is_light ? (Job::reduces || held > 0 ? tuning::light_resident_threads
                                                : tuning::nest_resident_threads) /
                          max_threads
                    : 0;

  explicit NestAgent(const Job &job) : job_(job) {}

  void prepare(const DeviceBinder &binder, const LaunchOptions & /*options*/, LaunchPlan &plan) {
    const Index size = job_.space.size();
    const int threads = plan.max_threads() < max_threads ? plan.max_threads() : max_threads;
    plan.set_block({unsigned(threads), 1, 1}, 0, size);

    Point<rank> cells = gpu::interchanged<reversed>(job_.space.extents());
    if (fills_device(size))
      items_per_thread_ = cells.along[0] < coarsening ? int(cells.along[0]) : coarsening;
    fast_ = has_fast_path && job_.may_run_fast(binder, plan);
    if constexpr (may_reorder)
      choose_tile(cells.along[x], rank > 2 ? cells.along[y] : 1);
    cells.along[0] = divide_up(cells.along[0], items_per_thread_);
    cells.along[y] = divide_up(cells.along[y], Index{1} << tile_.height_bits);
    cells.along[x] = divide_up(cells.along[x] + lead_, Index{1} << tile_.width_bits);
    cells_ = Delinearizer<rank>(cells);
    slots_ = Index{1} << (tile_.width_bits + tile_.height_bits);
    for (const Index count : cells.along)
      slots_ *= count;

    plan.set_grid(divide_up(slots_, threads),
                  Job::reduces ? tuning::nest_waves(traits, slots_ / device_threads()) : 0);
    job_.choose_direction(plan);
    job_.memory = plan.allocate();
  }

  WEFT_GPU_INLINE void run() const {
    const BlockCollective block = flat_block<Job::owns_memory ? 0 : max_threads>();
    Worker<Job> worker(job_, block);
    const Point<rank> extents = gpu::interchanged<reversed>(job_.space.extents());
    WEFT_UNROLL(1)
    for (Index slot = job_.directed(blockIdx.x, gridDim.x) * block.size() + block.rank();
         slot < slots_; slot += Index{gridDim.x} * block.size()) {
      const Point<rank> point = start_of(slot);
      if (point.along[x] >= 0 && point.along[x] < extents.along[x] &&
          point.along[y] < extents.along[y])
        run_coarsened(worker, gpu::interchanged<reversed>(point), slot,
                      extents.along[0] - point.along[0], std::make_index_sequence<rank>());
    }
    worker.finish();
  }

private:
  /// Takes the best tile that leaves few threads idle; with none, threads simply take consecutive
  /// iterations. A tile starts where the counter is a multiple of its width, if it can, because
  /// that is where rows tend to be aligned.
  void choose_tile(Index width, Index height) {
    const auto &axis = job_.space.template axis<rank - 1 - coarsened_axis>();
    for (const tuning::NestTile tile : tuning::nest_tiles) {
      const Index columns = Index{1} << tile.width_bits;
      const Index rows = Index{1} << tile.height_bits;
      for (const Index lead : {axis.unit_step ? Index(axis.first) & (columns - 1) : 0, Index{0}}) {
        const Index covered =
            divide_up(width + lead, columns) * columns * divide_up(height, rows) * rows;
        if (columns * rows <= max_threads &&
            covered - width * height <= covered / tuning::nest_idle_ratio) {
          tile_ = tile;
          lead_ = int(lead);
          return;
        }
      }
    }
  }

  WEFT_GPU_INLINE Point<rank> start_of(Index slot) const {
    if constexpr (!may_reorder)
      return cells_.point(slot);
    const auto [width_bits, height_bits] = tile_;
    Point<rank> point = cells_.point(slot >> (width_bits + height_bits));
    const int column = int(slot) & ((1 << width_bits) - 1);
    const int row = int(slot) >> width_bits & ((1 << height_bits) - 1);
    point.along[0] *= items_per_thread_;
    if constexpr (rank > 2)
      point.along[y] = (point.along[y] << height_bits) + row;
    point.along[x] = (point.along[x] << width_bits) + (column - lead_);
    return point;
  }

  /// The counter of loop `D`, `steps` iterations further along the coarsened axis.
  template <std::size_t D, class Counter>
  WEFT_GPU_INLINE Counter further(Counter counter, int steps) const {
    if constexpr (D == coarsened_axis)
      return job_.space.template axis<D>().after(counter, steps);
    else
      return counter;
  }

  /// `slot` is the number of the iteration whenever a reducer cares.
  template <std::size_t... D>
  WEFT_GPU_INLINE void run_coarsened(Worker<Job> &worker, Point<rank> point, Index slot, Index left,
                                     std::index_sequence<D...> /*loops*/) const {
    typename Job::Reducers::Running none;
    const int length = left < items_per_thread_ ? int(left) : items_per_thread_;
    if constexpr (has_fast_path) {
      if (fast_ && (coarsening == 1 || length == coarsening)) {
        job_.space.call(point, [&](auto... counters) WEFT_INLINE_LAMBDA {
          // The device compiler would order each of these loads after the previous store.
          HeldNumber numbers[coarsening][held > 0 ? held : 1] = {};
          const auto run = [&](int i, bool is_fetching) WEFT_INLINE_LAMBDA {
            worker.run(Holding<Fast>{{}, is_fetching, numbers[i]}, slot, none,
                       this->template further<D>(counters, i)...);
          };
          if constexpr (held > 0) {
            WEFT_UNROLL(coarsening)
            for (int i = 0; i < coarsening; ++i)
              run(i, true);
          }
          WEFT_UNROLL(coarsening)
          for (int i = 0; i < coarsening; ++i) {
            run(i, false);
            WEFT_GPU_PRAGMA(unroll)
            for (const HeldNumber &number : numbers[i])
              number.write_back();
          }
        });
        return;
      }
    }
    WEFT_UNROLL(1)
    for (int i = 0; i < (coarsening == 1 ? 1 : length); ++i, ++point.along[coarsened_axis])
      worker.template run_at<Plain>(point, slot, none);
  }

  Job job_;
  /// A cell is a tile times the coarsening factor, and a slot is one thread's part of a cell.
  Delinearizer<rank> cells_;
  Index slots_ = 0;
  tuning::NestTile tile_{0, 0};
  int lead_ = 0;
  int items_per_thread_ = 1;
  bool fast_ = false;
};

} // namespace weft::detail::gpu

#endif
