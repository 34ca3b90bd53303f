// The agent for a `parallel` loop with one axis. Most blocks run whole tiles of consecutive
// iterations as straight-line code on staged elements; the first few run whatever lies before and
// after the tiles.
#ifndef WEFT_DETAIL_GPU_DEVICE_LINEAR_AGENT_HPP
#define WEFT_DETAIL_GPU_DEVICE_LINEAR_AGENT_HPP

#include <weft/detail/gpu/device/worker.hpp>
#include <weft/detail/gpu/thread/staging.hpp>

namespace weft::detail::gpu {

template <class Job> class LinearAgent {
  static constexpr LoopTraits traits = Job::Kernel::weft_traits();
  using Sizes = StagedSizes<typename Job::Arguments>;

  /// A thread's part of a tile is `steps` runs of `width` consecutive iterations.
  static constexpr int points =
      Job::owns_memory || traits.dynamic
          ? 1
          : tuning::unroll_factor(
                traits, Sizes::width *tuning::linear_steps(Job::reduces, Sizes::width *Sizes::all));
  static constexpr int width = points < Sizes::width ? points : Sizes::width;
  static constexpr int steps = points / width;
  /// Large elements gain from staging even one at a time: all their parts are loaded before any is
  /// stored.
  static constexpr bool stages_one = Sizes::all > 0 && Sizes::width == 1 &&
                                     tuning::unroll_factor(traits, 2) == 2 && !Job::owns_memory;
  static constexpr bool has_tiles = points > 1 || stages_one || Job::gains_from_fast;

  static constexpr bool is_heavy = tuning::unroll_factor(traits, 2) == 1 && !traits.dynamic;
  static constexpr bool fixed_block = !is_heavy && !Job::owns_memory;

  /// Each kind of element takes shared memory, and no lane may leave early.
  static constexpr bool stores_together = fixed_block && !Job::reduces && !traits.may_end &&
                                          Sizes::all <= tuning::largest_striped_elements;

  using Staged = Stage<typename Job::Arguments, width>;

public:
  static constexpr int max_threads =
      is_heavy ? tuning::largest_heavy_block
               : tuning::flat_block_threads(traits, Job::reduces &&Job::is_light);
  static constexpr int min_blocks =
      Job::is_light ? tuning::light_resident_threads / max_threads : 0;

  explicit LinearAgent(const Job &job) : job_(job) {}

  void prepare(const DeviceBinder &binder, const LaunchOptions & /*options*/, LaunchPlan &plan) {
    const Index size = job_.space.size();
    const int threads = block_threads(plan, size);
    const int tile_size = threads * points;
    plan.set_block({unsigned(threads), 1, 1}, 0, size);

    // A short loop ends soonest with a thread for each iteration, unless it then has to join more
    // blocks than there are multiprocessors, or could do with a few.
    const bool is_spread = size > Index{4} * tile_size &&
                           size <= Index{threads} * device::properties().multiprocessors;
    const bool is_long = points == 1 || fills_device(size) ||
                         (Job::reduces && tuning::is_light(traits) && !is_spread);
    if (has_tiles && is_long && (is_heavy || threads == max_threads) &&
        job_.may_run_fast(binder, plan))
      tiles_ =
          Staged::tiles(binder, job_.arguments, job_.space.innermost(), tile_size, Job::reduces);
    const Index rest = size - tiles_.count * tile_size;
    const bool few_blocks = Job::reduces || tiles_.count == 0;
    const Index plain_blocks = divide_up(rest, threads * (is_long && few_blocks ? points : 1));
    plan.set_grid(plain_blocks + tiles_.count, waves);
    job_.choose_direction(plan);
    job_.memory = plan.allocate();
    const Index available = plan.blocks() - (tiles_.count > 0 ? 1 : 0);
    plain_blocks_ = unsigned(plain_blocks < available ? plain_blocks : available);
  }

  WEFT_GPU_INLINE void run() const {
    const BlockCollective block = flat_block<fixed_block ? max_threads : 0>();
    Worker<Job> worker(job_, block);
    if (!has_tiles || blockIdx.x < plain_blocks_) {
      run_rest(worker, block);
    } else if constexpr (has_tiles) {
      Index tile = blockIdx.x - plain_blocks_;
      WEFT_UNROLL(1)
      do {
        run_tile(worker, tiles_.head + job_.directed(tile, tiles_.count) * (block.size() * points));
        tile += gridDim.x - plain_blocks_;
      } while (tile < tiles_.count);
    }
    worker.finish();
  }

private:
  static constexpr int step_size = max_threads * width;
  static constexpr int waves = Job::reduces ? tuning::reduction_waves(traits)
                               : is_heavy   ? tuning::heavy_waves(traits)
                                            : 0;

  static int block_threads(const LaunchPlan &plan, Index size) {
    const Index enough =
        Index{device::properties().multiprocessors} * tuning::heavy_blocks_per_multiprocessor;
    int threads = max_threads;
    while (is_heavy && threads > tuning::smallest_heavy_block && size < enough * threads)
      threads /= 2;
    return plan.max_threads() < threads ? plan.max_threads() : threads;
  }

  WEFT_GPU_INLINE void run_tile(Worker<Job> &worker, Index first) const {
    const auto &axis = job_.space.innermost();
    const Index k = first + threadIdx.x * width;
    const auto counter = axis.at(k);
    typename Job::Reducers::Running none;
    Staged stages[steps];
    WEFT_UNROLL(steps)
    for (int step = 0; step < steps; ++step)
      stages[step].load(job_.arguments, Index(counter) + step * step_size);
    unrolled<steps>([&](int step) WEFT_INLINE_LAMBDA {
      const Index at = Index(counter) + step * step_size;
      unrolled<width>([&](int offset) WEFT_INLINE_LAMBDA {
        worker.run(stages[step].variant(at, offset), k + step * step_size, none,
                   axis.after(counter, step * step_size + offset));
      });
      stages[step].template store<stores_together ? max_threads : 0>(job_.arguments, at);
    });
  }

  /// The copies of an unrolled loop would share an error path. That would then index the staged
  /// elements, and take them out of their registers.
  template <int Count, class F> WEFT_GPU_INLINE static void unrolled(const F &run) {
    if constexpr (Job::Kernel::weft_traits().may_end && Count > 1) {
      unrolled<Count - 1>(run);
      run(Count - 1);
    } else {
      WEFT_UNROLL(Count)
      for (int k = 0; k < Count; ++k)
        run(k);
    }
  }

  WEFT_GPU_INLINE void run_rest(Worker<Job> &worker, const BlockCollective &block) const {
    // Without stores between them, the loads of several iterations can be in flight.
    constexpr int batch = Job::Reducers::has_partial && points >= 4 ? 4 : 1;
    const Index tiled = has_tiles ? tiles_.count * (block.size() * points) : 0;
    const Index rest = job_.space.size() - tiled;
    const Index stride = Index{plain_blocks_} * block.size();
    const auto run_one = [&](Index i) WEFT_INLINE_LAMBDA {
      const Index k = i < tiles_.head ? i : i + tiled;
      typename Job::Reducers::Running none;
      worker.template run_at<Plain>(Point<1>{{k}}, k, none);
    };
    Index i = job_.directed(blockIdx.x, plain_blocks_) * block.size() + block.rank();
    if constexpr (batch > 1) {
      WEFT_UNROLL(1)
      while (i + (batch - 1) * stride < rest) {
        WEFT_UNROLL(batch)
        for (int done = 0; done < batch; ++done, i += stride)
          run_one(i);
      }
    }
    WEFT_UNROLL(1)
    for (; i < rest; i += stride)
      run_one(i);
  }

  Job job_;
  Tiles tiles_;
  unsigned plain_blocks_ = 0;
};

} // namespace weft::detail::gpu

#endif
