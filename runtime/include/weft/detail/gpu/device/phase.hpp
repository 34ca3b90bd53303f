// One call of the body of a jammed kernel on a GPU.
#ifndef WEFT_DETAIL_GPU_DEVICE_PHASE_HPP
#define WEFT_DETAIL_GPU_DEVICE_PHASE_HPP

#include <weft/detail/base/lock_step.hpp>
#include <weft/detail/gpu/device/worker.hpp>

namespace weft::detail::gpu {

/// A cell beyond an edge repeats the last one. Returns whether it was in range.
WEFT_GPU_INLINE bool clamp(Index &position, Index extent) {
  const bool is_inside = position < extent;
  position = is_inside ? position : extent - 1;
  return is_inside;
}

template <class Job, class Counter, class Values, class Outermost, class... Others>
WEFT_GPU_INLINE void run_phase_at(Worker<Job> &worker, Phase phase, Counter counter, Values &values,
                                  Outermost outermost, Others... others) {
  typename Job::Reducers::Running none;
  const Stepping<Plain, StepIn<typename Job::Arguments>> variant{
      {Index(outermost)}, detail::step_on(phase, counter, values)};
  worker.run(variant, 0, none, outermost, others...);
}

template <class Job, class Counter, class Values>
WEFT_GPU_INLINE void run_phase(const Job &job, Worker<Job> &worker, Phase phase,
                               const Point<Job::Space::rank> &point, Counter counter,
                               Values &values) {
  job.space.call(point, [&](auto... counters) WEFT_INLINE_LAMBDA {
    gpu::run_phase_at(worker, phase, counter, values, counters...);
  });
}

/// A step on the operands in `numbers`, or else the call that fetches them.
template <class Job, class Counter, class Values>
WEFT_GPU_INLINE void run_held_step(const Job &job, Worker<Job> &worker, bool is_fetching,
                                   HeldNumber *numbers, const Point<Job::Space::rank> &point,
                                   Counter counter, Values &values) {
  typename Job::Reducers::Running none;
  const Stepping<Holding<Plain>, StepIn<typename Job::Arguments>> variant{
      {{}, is_fetching, numbers}, detail::step_on(Phase::step, counter, values)};
  job.space.call(point, [&](auto... counters)
                            WEFT_INLINE_LAMBDA { worker.run(variant, 0, none, counters...); });
}

} // namespace weft::detail::gpu

#endif
