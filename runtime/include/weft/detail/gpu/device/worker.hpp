// One thread of a kernel: runs iterations, keeps the reducers' private state, and takes its part in
// joining that state across the grid. Joins have a fixed order, so results repeat.
#ifndef WEFT_DETAIL_GPU_DEVICE_WORKER_HPP
#define WEFT_DETAIL_GPU_DEVICE_WORKER_HPP

#include <weft/detail/capture/element_access.hpp>
#include <weft/detail/gpu/block/group.hpp>
#include <weft/detail/gpu/device/launch_plan.hpp>
#include <weft/detail/gpu/thread/formula_argument.hpp>
#include <weft/detail/gpu/thread/tagged_slot.hpp>
#include <weft/detail/gpu/tuning.hpp>
#include <weft/detail/reduce/reducers.hpp>

namespace weft::detail::gpu {

/// A kernel has at most two copies of its loop. The fast one needs all that `Job::may_run_fast`
/// checks; the plain one is always right.
using Plain = InMemory<>;
using Fast = InMemory<true, true, true>;

template <class Arguments> inline constexpr bool has_read_only_loads = false;
template <class... Args>
inline constexpr bool has_read_only_loads<Tuple<Args...>> =
    ((is_indexed<Args> || is_loaded_once<Args>) || ...) || FindElementAccess<Args...>::exists;

/// Shared memory has atomic instructions for 32-bit integers only; other bins suffer from
/// contention.
template <class Reducer> inline constexpr bool gains_from_own_copy = false;
template <class Reducer>
  requires Reducer::is_container
inline constexpr bool gains_from_own_copy<Reducer> =
    !std::is_integral_v<typename Reducer::Bin> || sizeof(typename Reducer::Bin) != 4 ||
    Reducer::needs_copy;
template <class Positions, class... Rs>
inline constexpr bool gains_from_own_copy<ReducerSetOf<Positions, Rs...>> =
    (gains_from_own_copy<Rs> || ...);

/// What every agent carries to the device.
template <class KernelType, class SpaceType, class ReducersType, class ArgumentsType> struct Job {
  using Kernel = KernelType;
  using Space = SpaceType;
  using Reducers = ReducersType;
  using Arguments = ArgumentsType;

  static constexpr bool reduces = Reducers::has_partial || Reducers::has_containers;
  static constexpr bool partials_in_memory =
      sizeof(typename Reducers::Partial) > tuning::largest_partial_in_registers;
  /// Threads own device memory, so the size of a block is not known until the launch.
  static constexpr bool owns_memory = partials_in_memory || Reducers::needs_copy;
  /// Few registers are enough.
  static constexpr bool is_light =
      tuning::is_light(Kernel::weft_traits()) && !owns_memory &&
      sizeof(typename Reducers::Partial) <= tuning::light_partial_bytes &&
      sizeof(typename Reducers::Running) <= tuning::light_running_bytes;
  /// Neither a result nor the user's schedule depends on the order of the blocks.
  static constexpr bool may_run_backwards =
      !Reducers::has_partial && !Kernel::weft_traits().dynamic && !Kernel::weft_traits().prints;
  /// The body itself is faster in the fast variant.
  static constexpr bool gains_from_fast =
      !owns_memory && (has_read_only_loads<Arguments> || Reducers::has_containers);

  Space space;
  Reducers reducers;
  Arguments arguments;
  LaunchMemory memory;
  bool backwards = false;

  void choose_direction(LaunchPlan &plan) {
    backwards = may_run_backwards && plan.choose_backwards();
  }

  /// Maps part `number` of `count` to the part to run: reversed if the loop runs backwards.
  WEFT_GPU_INLINE Index directed(Index number, Index count) const {
    return may_run_backwards && backwards ? count - 1 - number : number;
  }

  [[nodiscard]] bool may_run_fast(const DeviceBinder &binder, const LaunchPlan &plan) const {
    return plan.containers_are_on_chip() && has_unit_strides(arguments) &&
           fits_narrow_indices(arguments) && can_copy_elements(arguments) &&
           (ElementAccessIn<Arguments>::exists
                ? binder.all_are_separate()
                : !has_read_only_loads<Arguments> || binder.indexed_are_read_only());
  }
};

/// Whether a block is the last of `count` to come here. The last sees all that the others wrote.
WEFT_GPU_INLINE bool is_last_block(const BlockCollective &block, Counters &counters,
                                   unsigned count) {
  bool last = false;
  block.barrier();
  if (block.rank() == 0) {
    __threadfence();
    last = atomicInc(&counters.arrivals, count - 1) == count - 1;
    __threadfence();
  }
  block.broadcast(0, last);
  block.barrier();
  return last;
}

/// All threads of a block construct theirs together, and make the calls that join state together.
template <class Job> class Worker {
  using Reducers = typename Job::Reducers;
  using Partial = typename Reducers::Partial;
  using Running = typename Reducers::Running;
  static constexpr LoopTraits traits = Job::Kernel::weft_traits();

public:
  WEFT_GPU_INLINE Worker(const Job &job, BlockCollective block)
      : job_(job), block_(block), parameters_(job.arguments) {
    restart();
    if constexpr (Reducers::has_containers) {
      job.reducers.start_copy(views<Plain>(), copy_share(), copy_shares());
      block.barrier();
    }
  }

  /// Forgets this thread's private values, but not its updates of containers.
  WEFT_GPU_INLINE void restart() { job_.reducers.start(partial()); }

  /// Runs iteration `k`: the kernel's `weft_body`, or with `Term` its `weft_term`.
  template <bool Term = false, class Variant, class... Counters>
  WEFT_GPU_INLINE void run(const Variant &variant, Index k, Running &running,
                           Counters... counters) {
    const auto iteration = [&](auto &...reduced) WEFT_INLINE_LAMBDA {
      parameters_.pass(job_.arguments, variant, [&](auto &...captured) WEFT_INLINE_LAMBDA {
        if constexpr (Term)
          Job::Kernel::weft_term(counters..., reduced..., captured...);
        else
          Job::Kernel::weft_body(counters..., reduced..., captured...);
      });
    };
    if constexpr (traits.takes_tokens && !lanes_progress_independently) {
      // A lane that holds a token could not go on while its neighbour waits for one.
      const LaneMask present = active_lanes();
      for (int lane = 0; lane < warp_size; ++lane) {
        if (lane == lane_id())
          job_.reducers.call(partial(), running, views<Variant>(), k, iteration);
        warp_barrier(present);
      }
    } else {
      job_.reducers.call(partial(), running, views<Variant>(), k, iteration);
    }
  }

  /// The same, with staged elements in memory.
  template <class Variant, bool Term = false, class Point>
  WEFT_GPU_INLINE void run_at(const Point &point, Index k, Running &running) {
    const Variant variant{Index(job_.space.template axis<0>().at(point.along[0]))};
    job_.space.call(point, [&](auto... counters) WEFT_INLINE_LAMBDA {
      this->template run<Term>(variant, k, running, counters...);
    });
  }

  /// Contributes the block's partial result as share `share` of `shares`. The last share's block
  /// waits for the others, and finishes the reduction.
  WEFT_GPU_INLINE void join_partials([[maybe_unused]] unsigned share,
                                     [[maybe_unused]] unsigned shares) {
    if constexpr (Job::partials_in_memory)
      join_in_memory();
    else if constexpr (Reducers::has_partial)
      join_in_registers(share, shares);
  }

  /// Joins the block's partials in memory into its first thread's, so that all can go on to later
  /// iterations.
  WEFT_GPU_INLINE void gather_partials() {
    join_tree(partials() + first_of_block(), 1, block_.size());
    if (block_.rank() != 0)
      restart();
  }

  WEFT_GPU_INLINE void merge_containers() {
    if constexpr (Reducers::has_containers) {
      block_.barrier();
      job_.reducers.merge_copy(views<Plain>(), Sharing::everybody, copy_share(), copy_shares());
    }
  }

  WEFT_GPU_INLINE void finish() {
    merge_containers();
    join_partials(blockIdx.x, gridDim.x);
  }

private:
  WEFT_GPU_INLINE Index first_of_block() const { return Index{blockIdx.x} * block_.size(); }
  WEFT_GPU_INLINE Partial *partials() const {
    return reinterpret_cast<Partial *>(job_.memory.partials);
  }

  WEFT_GPU_INLINE Partial &partial() {
    if constexpr (Job::partials_in_memory)
      return partials()[first_of_block() + block_.rank()];
    else
      return own_;
  }

  /// Each thread has its own copy of the containers, rather than a share in the block's.
  WEFT_GPU_INLINE bool has_own_copy() const {
    return Reducers::needs_copy || (gains_from_own_copy<Reducers> && job_.memory.copy_stride != 0);
  }
  WEFT_GPU_INLINE int copy_share() const { return has_own_copy() ? 0 : block_.rank(); }
  WEFT_GPU_INLINE int copy_shares() const { return has_own_copy() ? 1 : block_.size(); }

  template <class Variant> WEFT_GPU_INLINE auto views() const {
    const LaunchMemory &memory = job_.memory;
    if constexpr (!Reducers::has_containers) {
      return typename Reducers::Views{};
    } else {
      const unsigned own = has_own_copy() ? block_.rank() * unsigned(memory.copy_stride) : 0;
      std::byte *copy = block_memory() + (memory.copy_offset + own);
      if (Reducers::needs_copy && memory.private_copies != nullptr)
        copy = memory.private_copies + (first_of_block() + block_.rank()) * memory.copy_stride;
      return job_.reducers.view_copy(copy, has_own_copy() ? Sharing::nobody : Sharing::team,
                                     Variant::read_only ? Reducers::no_limit : memory.copy_limit);
    }
  }

  WEFT_GPU_INLINE std::uint64_t *result_slots() const {
    return job_.memory.results + (Reducers::has_scan ? Words<Running>::count : 0);
  }

  WEFT_GPU_INLINE void join_in_registers(unsigned share, unsigned shares) {
    const auto join = [&](Partial &into, const Partial &from) { job_.reducers.join(into, from); };
    // One copy of the block's reduction serves both passes.
    WEFT_UNROLL(1)
    for (bool complete = shares == 1;; complete = true) {
      block_.reduce(own_, join);
      if (complete)
        break;
      const TaggedSlots<Partial, tuning::interleaved_partials> slots(job_.memory.partial_slots,
                                                                     job_.memory.tag);
      if constexpr (Reducers::runs_user_code) {
        block_.barrier();
        __threadfence();
      }
      if (block_.rank() == 0)
        slots.publish(share, own_);
      if (share != shares - 1)
        return;
      restart();
      const unsigned each = Reducers::ordered ? (shares + block_.size() - 1) / block_.size() : 1;
      const unsigned first = block_.rank() * each;
      const unsigned end = Reducers::ordered && first + each < shares ? first + each : shares;
      WEFT_UNROLL(1)
      for (unsigned other = first; other < end; other += Reducers::ordered ? 1 : block_.size()) {
        Partial arrived = own_;
        slots.await(other, arrived);
        if (job_.memory.tag == consumed_tag)
          slots.clear(other);
        if constexpr (Reducers::runs_user_code)
          __threadfence();
        join(own_, arrived);
      }
      // Lanes that have waited apart would go through the shuffles apart.
      block_.barrier();
    }
    if (block_.rank() != 0)
      return;
    if (job_.memory.results != nullptr)
      TaggedSlots<Partial>(result_slots(), job_.memory.tag).publish(0, own_);
    if constexpr (Reducers::writes_target)
      job_.reducers.finish(own_);
  }

  WEFT_GPU_INLINE void join_in_memory() {
    join_tree(partials() + first_of_block(), 1, block_.size());
    if (!is_last_block(block_, *job_.memory.counters, gridDim.x))
      return;
    join_tree(partials(), block_.size(), gridDim.x);
    if (job_.memory.results != nullptr) {
      const auto *words = reinterpret_cast<const unsigned *>(partials());
      for (int w = block_.rank(); w < Words<Partial>::count; w += block_.size())
        publish_word(result_slots() + w, job_.memory.tag, words[w]);
    }
    if constexpr (Reducers::writes_target) {
      if (block_.rank() == 0)
        job_.reducers.finish(*partials());
    }
  }

  /// Joins `count` partials, `stride` apart, into the first.
  WEFT_GPU_INLINE void join_tree(Partial *first, Index stride, Index count) const {
    block_.barrier();
    for (Index distance = 1; distance < count; distance *= 2) {
      for (Index i = 2 * distance * block_.rank(); i + distance < count;
           i += 2 * distance * block_.size())
        job_.reducers.join(first[i * stride], first[(i + distance) * stride]);
      block_.barrier();
    }
  }

  const Job &job_;
  BlockCollective block_;
  Parameters<typename Job::Arguments> parameters_;
  std::conditional_t<Job::partials_in_memory, Nothing, Partial> own_;
};

/// A block of one dimension, and of `Threads` threads unless that is 0.
template <int Threads> WEFT_GPU_INLINE BlockCollective flat_block() {
  return {int(threadIdx.x), Threads > 0 ? Threads : int(blockDim.x)};
}

} // namespace weft::detail::gpu

#endif
