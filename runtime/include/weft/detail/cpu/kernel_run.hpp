// One launch of a loop kernel on CPU threads: each worker's loop, and the joining of their results.
#ifndef WEFT_DETAIL_CPU_KERNEL_RUN_HPP
#define WEFT_DETAIL_CPU_KERNEL_RUN_HPP

#include <weft/detail/capture/arguments.hpp>
#include <weft/detail/capture/binder.hpp>
#include <weft/detail/cpu/alignment.hpp>
#include <weft/detail/cpu/body.hpp>
#include <weft/detail/cpu/capture_facts.hpp>
#include <weft/detail/cpu/counting.hpp>
#include <weft/detail/cpu/histogram.hpp>
#include <weft/detail/cpu/location_search.hpp>
#include <weft/detail/cpu/lock_step.hpp>
#include <weft/detail/cpu/plan.hpp>
#include <weft/detail/cpu/scan.hpp>
#include <weft/detail/cpu/separation.hpp>
#include <weft/detail/cpu/split_rows.hpp>
#include <weft/detail/cpu/streaming.hpp>
#include <weft/detail/cpu/walk.hpp>
#include <weft/detail/cpu/workspace.hpp>

#include <new>

namespace weft::detail::cpu {

/// `Set` and `Arguments` are the reducers and captures, bound to the memory that the kernel runs
/// on.
template <class Kernel, LoopKind Kind, class Space, class Set, class Arguments>
class KernelRun : Plan {
  using Facts = CaptureFacts<Arguments>;
  static constexpr LoopTraits traits = [] {
    LoopTraits known = Kernel::weft_traits();
    // A scan that stores in every iteration needs no branch as it is.
    known.scan_is_conditional = known.scan_is_conditional && !Facts::always_written;
    return known;
  }();
  using Partial = typename Set::Partial;
  using Running = typename Set::Running;
  using Views = typename Set::Views;

public:
  KernelRun(const Site &site, const LaunchOptions &options, const Space &space, const Set &set,
            const Arguments &arguments)
      : Plan(site, traits, options,
             {Kind, space.size(), plane_of(space), values_bytes + set.copy_bytes(0), may_cut,
              any_order ? Facts::bytes_per_iteration : 0}),
        space_(space), set_(set), arguments_(arguments), copy_limit_(choose_copy_limit()),
        copy_bytes_(needs_copies() ? round_up(set.copy_bytes(copy_limit_), cache_line_pair) : 0),
        tables_(is_histogram && worth_tables(copy_bytes_, space.size() / slots()) ? histogram_tables
                                                                                  : 1),
        memory_(site, slots(), slot_bytes()),
        by_piece_(site, pieces(), Set::has_partial && pieces() > 0 ? sizeof(Partial) : 0),
        in_place_(!needs_copies()) {}

  /// Runs the kernel, and folds the workers' containers into the real ones.
  void run() {
    if constexpr (may_stream) {
      if (streams())
        return Plan::run(streamed, &in_place_ + 1);
    }
    if constexpr (is_light || is_jammed)
      Plan::run(flattened, &in_place_ + 1);
    else
      Plan::run(as_written, &in_place_ + 1);
    if constexpr (Set::has_containers)
      if (copy_bytes_ > 0)
        run_shares(copy_bytes_ * slots(), merge_copies);
  }

  /// The join of all private values, in the order of the shares or pieces.
  const Partial &joined() {
    if (may_cut && pieces() > 0) {
      for (Index piece = 1; piece < pieces(); ++piece)
        set_.join(partial_of_piece(0), partial_of_piece(piece));
      return partial_of_piece(0);
    }
    Partial &total = partial_in(0);
    // The members of a team that runs team code hold equal copies.
    const int step = Kind == LoopKind::teams ? team_size() : 1;
    for (int slot = step; slot < slots(); slot += step)
      set_.join(total, partial_in(slot));
    return total;
  }

  const Running &scanned() const { return scanned_; }

private:
  /// Work stealing can take a worker back to earlier iterations, which then need a second partial.
  static constexpr bool restarts = Set::ascending && traits.dynamic && Kind != LoopKind::scan;
  static constexpr std::size_t partial_bytes =
      Set::has_partial
          ? round_up(sizeof(Partial),
                     alignof(Partial) > cache_line_pair ? alignof(Partial) : cache_line_pair)
          : 0;
  static constexpr std::size_t values_bytes = partial_bytes * (restarts ? 2 : 1);
  /// A larger one cannot stay in registers, and might not fit on the stack.
  static constexpr bool partial_is_local = sizeof(Partial) <= 1024;
  static constexpr bool in_tiles = traits.crosses_rows && traits.cost > 0 &&
                                   traits.lock_step == LockStep::none &&may_reorder<Set>(traits) &&
                                   !Set::has_containers;
  static constexpr bool is_jammed = traits.lock_step != LockStep::none;
  /// Whether shares may be cut into pieces. Not with tiles or strips, which a piece would not fill.
  static constexpr bool may_cut = Kind != LoopKind::scan && !traits.dynamic && !in_tiles &&
                                  !is_jammed && sizeof(Partial) <= cache_line_pair;
  /// The order in which the pieces run is not observable.
  static constexpr bool any_order = traits.simd && !Set::has_containers;
  static constexpr bool is_light = !is_jammed && lane_shape<traits, Set>().width > 1;
  static constexpr bool is_histogram = Kind == LoopKind::parallel && Set::has_containers &&
                                       !Set::needs_copy && scalar_shape(traits).unrolled;
  static constexpr bool needs_separation = is_light && traits.simd_needs_separate_arrays;
  static constexpr bool may_stream = is_light && Space::rank == 1 && Set::count == 0 &&
                                     traits.cost <= light_body_cost && !traits.dynamic &&
                                     Streaming<Arguments>::possible;
  /// The bits of a reduction must not depend on addresses.
  static constexpr bool may_align = is_light && Space::rank == 1 && Run<Space>::unit_step &&
                                    Set::count == 0 && stores_in_order<Arguments>;
  static constexpr bool has_team_code =
      Kind == LoopKind::teams && traits.device_legal && (traits.has_threads || traits.has_spmd);

  static constexpr LaneShape simd_shape() {
    LaneShape shape = lane_shape<traits, Set>(Facts::element_bytes);
    // The rows of a nest may be short, and the lanes would not fill a vector of smaller elements.
    if (is_light && Space::rank == 1 && Run<Space>::unit_step &&
        (Facts::element_bytes == 4 || Facts::element_bytes == 8))
      shape.unrolled = scalar_shape(traits).unrolled;
    shape.in_rows = Space::rank > 1;
    shape.in_tiles = in_tiles;
    return shape;
  }

  static Index plane_of(const Space &space) {
    if constexpr (Space::rank == 1 || Set::ascending || in_tiles || is_jammed ||
                  Kind != LoopKind::parallel)
      return 0;
    else
      return space.size() / space.template axis<0>().size();
  }

  bool needs_copies() const { return slots() > 1 || traits.gathers_atomics; }

  /// `no_limit` if no container needs atomics.
  std::size_t choose_copy_limit() const {
    if (!Set::has_containers || !needs_copies() ||
        set_.copy_bytes(copy_limit()) == set_.copy_bytes())
      return Set::no_limit;
    return copy_limit();
  }

  std::size_t slot_bytes() const {
    if (copy_bytes_ > 0 || !partial_is_local)
      return with_prefetch_gap(values_bytes + (tables_ * copy_bytes_));
    return keeps_serial_partial() ? 0 : values_bytes;
  }

  /// A serial run keeps its partial in this object: a `Workspace` would slow a small loop.
  bool keeps_serial_partial() const { return may_cut && slots() == 1; }

  Partial &partial_in(int slot, int which = 0) {
    if constexpr (may_cut)
      if (keeps_serial_partial())
        return serial_partial_;
    return *reinterpret_cast<Partial *>(memory_.piece(slot) + (which * partial_bytes));
  }

  Partial &partial_of_piece(Index piece) const {
    return *reinterpret_cast<Partial *>(by_piece_.piece(piece));
  }

  WEFT_INLINE Views views_of(int slot, std::size_t limit, int table = 0) const {
    if (in_place_)
      return set_.view_targets(Sharing::nobody);
    return set_.view_copy(memory_.piece(slot) + values_bytes + (table * copy_bytes_),
                          Sharing::nobody, limit);
  }

  static void merge_copies(Plan &plan, int share, int shares) {
    const auto &self = static_cast<KernelRun &>(plan);
    for (int slot = 0; slot < self.slots(); ++slot)
      self.set_.merge_copy(self.views_of(slot, self.copy_limit_),
                           traits.gathers_atomics ? Sharing::everybody : Sharing::nobody, share,
                           shares);
  }

  // Neither may be inlined: see `current_member`. A loop vectorises only if it is left with no
  // calls.
  [[gnu::noinline, gnu::flatten]] static void flattened(Plan &plan, Worker &worker) {
    static_cast<KernelRun &>(plan).work(worker);
  }
  [[gnu::noinline]] static void as_written(Plan &plan, Worker &worker) {
    static_cast<KernelRun &>(plan).work(worker);
  }

  bool streams() const {
    return exceeds_caches(Streaming<Arguments>::bytes_per_iteration) &&
           arrays_are_separate(arguments_, space_) &&
           Streaming<Arguments>::can_align(arguments_,
                                           static_cast<Index>(space_.innermost().first));
  }

  [[gnu::noinline, gnu::flatten]] static void streamed(Plan &plan, Worker &worker) {
    const auto &self = static_cast<KernelRun &>(plan);
    const KernelScope<borrows_handles(traits)> scope;
    const Space space = self.space_;
    const Arguments arguments = self.arguments_;
    for (Range range = worker.next(); range.begin < range.end; range = worker.next())
      Streaming<Arguments>::template walk<Kernel>(space, arguments, range);
  }

  WEFT_INLINE void work(Worker &worker) {
    const KernelScope<borrows_handles(traits)> scope;
    const int slot = worker.slot();
    if (Set::has_containers && copy_bytes_ > 0)
      for (int table = 0; table < tables_; ++table)
        set_.start_copy(views_of(slot, copy_limit_, table));
    // Where the result will only be stored, this fetches its cache line while the loop runs.
    if constexpr (restarts || (Set::has_partial && partial_is_local))
      set_.start(partial_in(slot));
    if constexpr (partial_is_local) {
      Partial partial;
      choose_variant(worker, partial);
      if constexpr (Set::has_partial && !restarts)
        copy_value(partial_in(slot), partial);
    } else {
      choose_variant(worker, partial_in(slot, restarts ? 1 : 0));
    }
    if constexpr (is_histogram)
      for (int table = 1; table < tables_; ++table)
        set_.join_copy(views_of(slot, copy_limit_), views_of(slot, copy_limit_, table));
  }

  /// Loop versioning. The body is compiled twice if it has a common case that optimises better: a
  /// team of one thread, slices whose elements are adjacent, arrays that do not overlap, or
  /// containers that need no atomics.
  WEFT_INLINE void choose_variant(Worker &worker, Partial &partial) {
    constexpr bool has_simd = is_light || is_jammed || traits.has_threads || traits.has_lanes;
    constexpr bool pins_strides = has_simd && has_strided_views<Arguments>;
    if constexpr (has_team_code || pins_strides || needs_separation || Set::has_containers) {
      Arguments arguments = arguments_;
      if ((!has_team_code || current_member() == nullptr) &&
          (!needs_separation || arrays_are_separate(arguments_, space_)) &&
          (!pins_strides || pin_unit_strides(arguments)) &&
          (!Set::has_containers || copy_limit_ == Set::no_limit))
        return fold_share<true>(worker, arguments, partial);
    }
    const Arguments arguments = arguments_;
    fold_share<false>(worker, arguments, partial);
  }

  template <bool Usual>
  WEFT_INLINE void fold_share(Worker &worker, const Arguments &arguments, Partial &partial) {
    const Views views = views_of(worker.slot(), Usual ? Set::no_limit : copy_limit_);
    // The body cannot change local copies, so their members can stay in registers.
    const Space space = space_;
    const Set set = set_;
    Running running;
    const Fold<Set> fold{set, partial, running, views};
    if constexpr (lane_shape<traits, Set>().unrolled) {
      keep_in_memory(partial);
      keep_in_memory(running);
    }
    set.start(partial);
    BoundPart<Kernel, has_team_code ? Part::team_body : Part::body, Arguments> body{
        arguments, has_long_shares()};
    if constexpr (Kind == LoopKind::scan) {
      BoundPart<Kernel, Part::term, Arguments> term{arguments, has_long_shares()};
      set.seed_scan(running);
      scan_on_team<traits>(space, worker.member(), Set::ordered ? 1 : worker.scan_blocks(), fold,
                           body, term);
      if (worker.slot() == 0)
        copy_value(scanned_, running);
    } else {
      for (Range range = worker.next(); range.begin < range.end;) {
        if constexpr (Usual && is_histogram)
          walk_tables(space, range, fold, body, [&](int table) WEFT_INLINE_LAMBDA {
            return views_of(worker.slot(), Set::no_limit, table % tables_);
          });
        else if constexpr (!Usual && needs_separation)
          walk<LaneShape{}>(space, range, fold, body);
        else
          fold_range(space, range, fold, body);
        if (Set::has_partial && may_cut && pieces() > 0) {
          copy_value(partial_of_piece(worker.piece()), partial);
          set.start(partial);
        }
        const Index reached = range.end;
        range = worker.next();
        if constexpr (restarts) {
          if (range.begin < reached) {
            set.join(partial_in(worker.slot()), partial);
            set.start(partial);
          }
        }
      }
    }
  }

  template <class Body>
  WEFT_INLINE static void fold_range(const Space &space, Range range, const Fold<Set> &fold,
                                     Body &body) {
    if constexpr (traits.lock_step == LockStep::split_rows) {
      SplitRowsWalk<Kernel, Space, Set, Arguments>(space, fold, body.arguments).walk(range);
    } else if constexpr (is_jammed) {
      LockStepWalk<Kernel, Space, Set, Arguments>(space, fold, body.arguments).walk(range);
    } else if constexpr (is_light && is_location_search<Set> && traits.device_legal &&
                         Facts::read_only) {
      search_locations<traits>(space, range, fold, body);
    } else if constexpr (is_light && Set::count > 0 && Facts::element_bytes == 1 &&
                         traits.cost <= light_body_cost) {
      const auto counters = with_counting(fold.set);
      walk<byte_shape>(space, range,
                       Fold<std::remove_const_t<decltype(counters)>>{counters, fold.partial,
                                                                     fold.running, fold.views},
                       body);
    } else if constexpr (may_align) {
      const auto counter = static_cast<Index>(space.innermost().at(range.begin));
      for (Range part = cpu::unaligned_head(body.arguments, counter, range); part.begin < range.end;
           part = {part.end, range.end})
        walk<simd_shape()>(space, part, fold, body);
    } else {
      walk<simd_shape()>(space, range, fold, body);
    }
  }

  Space space_;
  Set set_;
  Arguments arguments_;
  std::size_t copy_limit_;
  std::size_t copy_bytes_;
  /// How many copies of the containers each worker has.
  int tables_;
  Workspace memory_;
  Workspace by_piece_;
  bool in_place_;
  alignas(cache_line_pair) Running scanned_;
  std::conditional_t<may_cut, Partial, Nothing> serial_partial_;
};

} // namespace weft::detail::cpu

#endif
