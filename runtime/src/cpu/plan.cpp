#include <weft/detail/cpu/plan.hpp>

#include "cpu/machine.hpp"
#include "cpu/starter.hpp"
#include "cpu/team_state.hpp"

#include <weft/detail/base/scratch_plan.hpp>
#include <weft/detail/base/trip_count.hpp>
#include <weft/detail/cpu/workspace.hpp>
#include <weft/error.hpp>

#include <algorithm>
#include <new>
#include <utility>

namespace weft::detail::cpu {
namespace {

/// The threads for the smallest loop that is worth a launch.
constexpr Index threads_for_min_work = 8;
constexpr Index max_pieces_per_share = 16;
/// The most memory for the private values and containers of all threads together.
constexpr std::size_t private_budget = std::size_t{512} << 20;

Index simd_speedup(const LoopTraits &traits) { return traits.simd ? 4 : 1; }

Index inner_trips(const LaunchOptions &options) {
  return std::max(options.threads_trips, options.lanes_trips);
}

/// A loop so small that it runs serially under any setting, and planning it would show in its time.
bool is_tiny(const LoopTraits &traits, const LaunchOptions &options, const LoopShape &shape) {
  static const Index minimum = [] {
    // A bad setting is reported whatever the loop.
    static_cast<void>(thread_settings());
    return operations_per_launch();
  }();
  return shape.kind != LoopKind::teams && options.scratch == nullptr && traits.simd &&
         traits.cost > 0 && shape.count < minimum &&
         shape.count * traits.cost < minimum * simd_speedup(traits);
}

int threads_worth_starting(const LoopTraits &traits, const ThreadSettings &settings, Index count) {
  // Whoever sets the number of threads and uses atomics or tokens expects real concurrency.
  if (traits.cost == 0 || !traits.device_legal || (settings.threads_chosen && !traits.simd))
    return settings.threads;
  const Index minimum = operations_per_launch() * simd_speedup(traits);
  const Index work = std::min<Index>(count, INT32_MAX) * traits.cost;
  if (work < minimum)
    return 1;
  return static_cast<int>(
      std::min<Index>(work / (minimum / threads_for_min_work), settings.threads));
}

/// Threads end at different times even with equal shares. That matters unless the loop is known to
/// be short.
bool worth_balancing(const LoopTraits &traits, const LaunchOptions &options, Index share) {
  constexpr Index min_operations = Index{4} << 20;
  constexpr Index operations_per_trip = 4;
  const Index cost = traits.cost > 0
                         ? traits.cost
                         : operations_per_trip * std::min(inner_trips(options), min_operations);
  const Index minimum = min_operations * simd_speedup(traits);
  return share > 1 && (cost == 0 || share >= minimum / cost);
}

/// Whether a share reaches at least as many bytes as a cache holds.
bool fills(Index cache, const LaunchOptions &options, Index share,
           std::size_t bytes_per_iteration) {
  const double trips = double(std::max<Index>(inner_trips(options), 1));
  return share > 1 && double(share) * trips * double(bytes_per_iteration) >= double(cache);
}

/// A loop that begins where the last one ended finds that data still in cache, so such loops run
/// forwards and backwards in turn.
bool take_turn_backwards() {
  thread_local bool ended_at_end = false;
  return std::exchange(ended_at_end, !ended_at_end);
}

std::size_t header_bytes(int team_size, std::size_t alignment) {
  return round_up(sizeof(TeamHeader) + (team_size * sizeof(ExchangeSlot)), alignment);
}

std::size_t alignment_for(const ScratchPlan *scratch) {
  constexpr std::size_t of_any_variable = 2 * cache_line_pair;
  return std::max(of_any_variable, scratch == nullptr ? 0 : scratch->alignment());
}

} // namespace

Plan::Plan(const Site &site, const LoopTraits &traits, const LaunchOptions &options,
           const LoopShape &shape)
    : site_(site), scratch_(options.scratch), count_(shape.count), cost_(traits.cost),
      kind_(shape.kind), may_block_(!traits.device_legal || traits.host || traits.takes_tokens),
      dynamic_(traits.dynamic), plane_(shape.plane) {
  if (count_ == endless)
    fail(site, "the loop never ends, or has more than 2^63 iterations");
  if (is_tiny(traits, options, shape))
    return;
  choose_threads(traits, options, shape);
  choose_order(traits, options, shape);

  // A team of one keeps fixed-size variables on its stack.
  const std::size_t alignment = alignment_for(scratch_);
  if (kind_ == LoopKind::teams && team_size_ > 1) {
    on_chip_bytes_ = round_up(traits.team_bytes.on_chip, alignment);
    team_spillable_bytes_ = round_up(traits.team_bytes.spillable, alignment);
  }
  if (scratch_ != nullptr) {
    team_spillable_bytes_ = round_up(scratch_->spillable_bytes(Level::team), alignment);
    thread_spillable_bytes_ = round_up(scratch_->spillable_bytes(Level::thread), alignment);
  }
  if (scratch_ != nullptr || has_queues() || team_size_ > 1)
    team_bytes_ = header_bytes(team_size_, alignment) + on_chip_bytes_ + team_spillable_bytes_ +
                  (team_size_ * thread_spillable_bytes_);
  if (scratch_ != nullptr)
    team_bytes_ = round_up(with_prefetch_gap(team_bytes_), alignment);
}

void Plan::choose_threads(const LoopTraits &traits, const LaunchOptions &options,
                          const LoopShape &shape) {
  const ThreadSettings settings = thread_settings();
  const int worthwhile = threads_worth_starting(traits, settings, count_);
  if (worthwhile == 1 && settings.team_size == 0)
    return;
  const auto affordable = static_cast<Index>(
      std::max<std::size_t>(private_budget / std::max<std::size_t>(shape.private_bytes, 1), 1));
  const Index threads = std::min<Index>(worthwhile, affordable);
  Index size = 1;
  // Team code that may throw, or may own memory, cannot be run by several threads in step.
  if (kind_ == LoopKind::teams && traits.device_legal && (traits.has_threads || traits.has_spmd)) {
    size = std::max<Index>(threads / count_, 1);
    if (options.team_size > 0)
      size = std::min(size, options.team_size);
    if (options.threads_trips > 0 && !traits.has_spmd)
      size = std::min(size, options.threads_trips);
    if (settings.team_size > 0)
      size = std::min<Index>(settings.team_size, affordable);
  } else if (kind_ == LoopKind::scan) {
    size = std::min(threads, count_);
  }
  if (options.scans_in_order)
    size = 1;
  team_size_ = static_cast<int>(size);
  teams_ =
      kind_ == LoopKind::scan ? 1 : static_cast<int>(std::clamp<Index>(threads / size, 1, count_));
}

void Plan::choose_order(const LoopTraits &traits, const LaunchOptions &options,
                        const LoopShape &shape) {
  if (dynamic_ && teams_ > 1) {
    chunk_ = choose_chunk(count_, options.chunk, cost_, teams_);
    return;
  }
  const Index share = teams_ == 1 ? count_ : count_ / teams_;
  const auto share_fills = [&](Index cache) {
    return fills(cache, options, share, shape.bytes_per_iteration);
  };
  // Two threads may have half of a core's cache each.
  const bool alternates = share_fills(cache_sizes().own / 2);
  if (plane_ > 2 * band_iterations()) {
    band_ = divide_up(plane_, divide_up(plane_, band_iterations()));
  } else if (shape.may_cut && team_size_ == 1) {
    balanced_ =
        teams_ > 1 && (worth_balancing(traits, options, share) || share_fills(cache_sizes().own));
    if (balanced_ || alternates)
      pieces_per_share_ = static_cast<int>(std::min(share, max_pieces_per_share));
  }
  // A share's bands have one set of private values, whose bits would show their order.
  if (alternates && (band_ > 0 ? shape.private_bytes == 0 : pieces_per_share_ > 0))
    backwards_ = take_turn_backwards();
}

bool Plan::exceeds_caches(std::size_t bytes_per_iteration) const {
  // A processor may have several last-level caches, of which the system reports one.
  constexpr Index shared_bytes_per_thread = Index{4} << 20;
  const Index cached = std::max(cache_sizes().shared, shared_bytes_per_thread * slots());
  return count_ > cached / static_cast<Index>(bytes_per_iteration);
}

std::size_t Plan::copy_limit() const {
  const std::size_t affordable = private_budget / slots();
  if (cost_ == 0)
    return affordable;
  // The bytes of a private copy that are worth clearing and merging, for each operation of the
  // body.
  constexpr std::size_t bytes_per_operation = 16;
  constexpr std::size_t always_worth_copying = 4096;
  const auto iterations = std::min<std::size_t>(count_ / teams_, affordable);
  return std::min(always_worth_copying + (iterations * cost_ * bytes_per_operation), affordable);
}

void Plan::run(void (*work)(Plan &, Worker &), const void *end) {
  const Workspace memory(site_, teams_, team_bytes_, scratch_);
  if (slots() == 1 && team_bytes_ == 0) {
    const ThreadContextScope scope({});
    Worker worker(*this, 0, 0, nullptr);
    return work(*this, worker);
  }
  work_ = work;
  memory_ = memory.piece(0);
  const bool gathers = team_size_ > 1 && slots() <= cpu_share().count;
  const Index chunks = chunk_ > 0 ? divide_up(count_, chunk_) : pieces();
  for (int team = 0; team_bytes_ > 0 && team < teams_; ++team) {
    std::byte *start = memory.piece(team);
    auto *const exchange_slots = reinterpret_cast<ExchangeSlot *>(start + sizeof(TeamHeader));
    new (start) TeamHeader{ChunkQueue(share_of(chunks, team, teams_)),
                           {.gathers = gathers, .exchange_slots = exchange_slots}};
    for (int rank = 0; gathers && rank < team_size_; ++rank)
      exchange_slots[rank].arrival = {};
  }
  const auto run_one = [](void *context, int thread, int threads) {
    static_cast<Plan *>(context)->run_thread(thread, threads);
  };
  constexpr std::ptrdiff_t max_prefetched_bytes = 4 * cache_line_pair;
  const auto bytes = static_cast<int>(std::min(
      static_cast<const char *>(end) - reinterpret_cast<const char *>(this), max_prefetched_bytes));
  const int threads = run_job({&site_, run_one, this, bytes, slots(), may_block_});
  team_size_ = std::min(team_size_, threads);
}

void Plan::run_shares(std::size_t bytes, void (*work)(Plan &, int, int)) {
  constexpr std::size_t bytes_worth_a_thread = 8 * 1024;
  constexpr std::size_t bytes_worth_a_launch = 4 * bytes_worth_a_thread;
  struct Pass {
    Plan &plan;
    void (*work)(Plan &, int, int);
  } pass{*this, work};
  const auto run_one = [](void *context, int thread, int threads) {
    const Pass &self = *static_cast<Pass *>(context);
    self.work(self.plan, thread, threads);
  };
  const auto threads = bytes < bytes_worth_a_launch
                           ? 1
                           : std::min<std::size_t>(bytes / bytes_worth_a_thread, slots());
  run_job({&site_, run_one, &pass, 0, static_cast<int>(threads), may_block_});
}

void Plan::run_thread(int thread, int threads) {
  const int size = std::min(team_size_, threads);
  const int running_teams = threads / size;
  const int running_team = thread / size;
  if (running_team >= running_teams)
    return;

  TeamMember member{.rank = thread % size, .size = size, .on_chip = nullptr, .team = nullptr};
  ThreadContext thread_context;
  if (team_bytes_ > 0) {
    std::byte *start = memory_ + (running_team * team_bytes_);
    member.team = &header_at(start).state;
    member.on_chip = start + header_bytes(team_size_, alignment_for(scratch_));
    thread_context.member = kind_ == LoopKind::teams && size > 1 ? &member : nullptr;
    thread_context.team_spillable = member.on_chip + on_chip_bytes_;
    thread_context.thread_spillable = thread_context.team_spillable + team_spillable_bytes_ +
                                      (member.rank * thread_spillable_bytes_);
  }
  const ThreadContextScope scope(thread_context);
  for (int team = running_team; team < teams_; team += running_teams) {
    Worker worker(*this, team, (team * size) + member.rank, size > 1 ? &member : nullptr);
    try {
      work_(*this, worker);
    } catch (const TeamAbandoned &) {
      return;
    } catch (...) {
      if (size > 1)
        member.abandon();
      throw;
    }
  }
}

} // namespace weft::detail::cpu
