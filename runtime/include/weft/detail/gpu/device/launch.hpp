// Binds a kernel's data, picks the agent that runs it, and hands its results to the host.
#ifndef WEFT_DETAIL_GPU_DEVICE_LAUNCH_HPP
#define WEFT_DETAIL_GPU_DEVICE_LAUNCH_HPP

#include <weft/detail/base/profile.hpp>
#include <weft/detail/capture/captures.hpp>
#include <weft/detail/gpu/device/entry.hpp>
#include <weft/detail/gpu/device/formula_agent.hpp>
#include <weft/detail/gpu/device/group_agent.hpp>
#include <weft/detail/gpu/device/linear_agent.hpp>
#include <weft/detail/gpu/device/nest_agent.hpp>
#include <weft/detail/gpu/device/row_agent.hpp>
#include <weft/detail/gpu/device/scan_agent.hpp>
#include <weft/detail/gpu/device/split_agent.hpp>
#include <weft/detail/gpu/device/tile_agent.hpp>
#include <weft/detail/std/printf.hpp>

namespace weft::detail::gpu {

template <class Job> ReducerSizes reducer_sizes(const Job &job, bool returns_totals) {
  using Reducers = typename Job::Reducers;
  return {.partial_bytes = Reducers::has_partial ? sizeof(typename Reducers::Partial) : 0,
          .running_bytes = Reducers::has_scan ? sizeof(typename Reducers::Running) : 0,
          .partials_in_memory = Job::partials_in_memory,
          .returns_totals = returns_totals,
          .gains_from_own_copy = gains_from_own_copy<Reducers>,
          .all_copy_bytes = job.reducers.copy_bytes(),
          .small_copy_bytes = job.reducers.copy_bytes(tuning::small_container_bytes),
          .private_copy_bytes = job.reducers.copy_bytes(0)};
}

/// Tells the reducers whose totals stay on the device that their kernel is queued.
template <std::size_t... I, class... Rs>
void note_launch([[maybe_unused]] const ReducerSetOf<std::index_sequence<I...>, Rs...> &set) {
  (part<I>(set.each).launched(), ...);
}

template <template <class> class AgentFor, class Kernel, class Key, class Space, class Reducers,
          class Captures>
bool launch(const Site &site, const LaunchOptions &options, const Space &space,
            const Reducers &reducers, const Captures &captures) {
  if (space.size() == endless)
    fail(site, "the loop never ends, or has too many iterations to count");
  gpu::require_default_rounding(site);
  const ProfileScope profile(site, Reducers::has_scan    ? Activity::scan
                                   : Reducers::count > 0 ? Activity::reduction
                                                         : Activity::loop);
  [[maybe_unused]] std::conditional_t<Kernel::weft_traits().logs, output::LogTurn, std::false_type>
      log;
  DeviceBinder binder(site, options);
  detail::declare_space(binder, space);
  detail::declare(binder, reducers);
  detail::declare(binder, captures);
  if (!binder.commit(Kernel::weft_traits().needs_separate_memory))
    return false;
  if constexpr (Kernel::weft_traits().may_end)
    output::prepare_farewell(&output::state, binder.stream());
  if constexpr (Kernel::weft_traits().logs)
    log.open(&output::state, binder.stream());
  else if constexpr (Kernel::weft_traits().prints)
    device::make_room_for_printing();
  if constexpr (Kernel::weft_traits().recurses)
    device::make_room_for_recursion();

  using BoundJob = Job<Kernel, Space, decltype(detail::bind_all(binder, reducers)),
                       decltype(detail::bind_all(binder, captures))>;
  using Agent = AgentFor<BoundJob>;
  BoundJob job{space, detail::bind_all(binder, reducers), detail::bind_all(binder, captures), {}};
  gpu::evaluate_ahead(binder, job);
  LaunchPlan plan(binder, gpu::entry<Agent, Key>(),
                  gpu::reducer_sizes(job, Reducers::writes_target));
  Agent agent(job);
  agent.prepare(binder, options, plan);
  plan.start(&agent, sizeof agent, !Kernel::weft_traits().unoptimized);
  binder.finish(Kernel::weft_traits().prints);
  if constexpr (Kernel::weft_traits().logs)
    log.close(site);
#if defined(__CUDACC__)
  if constexpr (Kernel::weft_traits().prints && !Kernel::weft_traits().logs) {
    if (!device::finish_printing(&device_std::printed_bytes))
      fail(site,
           "the kernel printed more than CUDA can hold, about a million lines; the rest is lost");
  }
#endif

  gpu::note_launch(reducers);
  if constexpr (Reducers::writes_target && Reducers::has_scan)
    reducers.finish_scan(*static_cast<const typename Reducers::Running *>(plan.await_running()));
  if constexpr (Reducers::writes_target && Reducers::has_partial)
    reducers.finish(*static_cast<const typename Reducers::Partial *>(plan.await_partial()));
  return true;
}

template <class Job> using TeamAgent = GroupAgent<Level::team, Job>;

template <class Job> struct ParallelChoice {
  /// A group, even of one lane, can take the consecutive iterations of an ordered reducer.
  static constexpr bool grouped = Job::Kernel::weft_traits().has_lanes ||
                                  Job::Kernel::weft_traits().has_scratch || Job::Reducers::ordered;
  using Flat = std::conditional_t<Job::Space::rank == 1, LinearAgent<Job>, NestAgent<Job>>;
  using Type =
      std::conditional_t<Job::Reducers::has_scan, ScanAgent<Job>,
                         std::conditional_t<grouped, GroupAgent<Level::thread, Job>, Flat>>;
};
template <class Job> using ParallelAgent = typename ParallelChoice<Job>::Type;

template <class Job> class SingleAgent {
public:
  static constexpr int max_threads = 1;
  static constexpr int min_blocks = 0;

  explicit SingleAgent(const Job &job) : arguments_(job.arguments) {}

  void prepare(const DeviceBinder & /*binder*/, const LaunchOptions & /*options*/,
               LaunchPlan & /*plan*/) {}

  WEFT_GPU_INLINE void run() const {
    with_parameters(arguments_, Plain{}, [](auto &...captured) WEFT_INLINE_LAMBDA {
      Job::Kernel::weft_body(captured...);
    });
  }

private:
  typename Job::Arguments arguments_;
};

template <class Kernel, class Key, class Space, class Reducers, class Captures>
bool launch_parallel(const Site &site, const LaunchOptions &options, const Space &space,
                     const Reducers &reducers, const Captures &captures) {
  constexpr LockStep form = Kernel::weft_traits().lock_step;
  if constexpr (Kernel::weft_traits().row_tiles > 0)
    return gpu::suits_row_tiles(Kernel::weft_traits(), space.size()) &&
           gpu::launch<RowAgent, Kernel, Key>(site, options, space, reducers, captures);
  else if constexpr (form == LockStep::none)
    return gpu::launch<ParallelAgent, Kernel, Key>(site, options, space, reducers, captures);
  else if constexpr (form == LockStep::split || form == LockStep::split_rows)
    return gpu::suits_split<Kernel>(space, captures) &&
           gpu::launch<SplitAgent, Kernel, Key>(site, options, space, reducers, captures);
  else
    return gpu::suits_tiles<Kernel>(space, captures) &&
           gpu::launch<TileAgent, Kernel, Key>(site, options, space, reducers, captures);
}

template <class Kernel, class Key, class Space, class Reducers, class Captures>
bool launch_teams(const Site &site, const LaunchOptions &options, const Space &space,
                  const Reducers &reducers, const Captures &captures) {
  return gpu::launch<TeamAgent, Kernel, Key>(site, options, space, reducers, captures);
}

template <class Kernel, class Key, class Captures>
void launch_single(const Site &site, const LaunchOptions &options, const Captures &captures) {
  gpu::launch<SingleAgent, Kernel, Key>(site, options, detail::space(axis<Compare::less>(0, 1)),
                                        detail::reducers(), captures);
}

} // namespace weft::detail::gpu

#endif
