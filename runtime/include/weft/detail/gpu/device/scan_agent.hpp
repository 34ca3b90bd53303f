// The agent for a `parallel` loop with scans: a single-pass scan. A block runs the terms of a tile,
// learns the tile's prefix from the blocks before it, and then runs the bodies. Tiles are handed
// out by an atomic ticket counter, so a block only ever waits for blocks that are already running.
#ifndef WEFT_DETAIL_GPU_DEVICE_SCAN_AGENT_HPP
#define WEFT_DETAIL_GPU_DEVICE_SCAN_AGENT_HPP

#include <weft/detail/gpu/device/look_back.hpp>
#include <weft/detail/gpu/device/worker.hpp>
#include <weft/detail/gpu/thread/delinearizer.hpp>
#include <weft/detail/gpu/thread/staging.hpp>
#include <weft/error.hpp>

namespace weft::detail::gpu {

template <class Job> class ScanAgent {
  static constexpr LoopTraits traits = Job::Kernel::weft_traits();
  using Reducers = typename Job::Reducers;
  using Running = typename Reducers::Running;
  using Sizes = StagedSizes<typename Job::Arguments>;

  /// The body needs a group; it gets one of a single lane.
  static constexpr bool grouped = traits.has_lanes || traits.has_scratch;
  static constexpr bool fixed_block = !grouped && !Job::owns_memory;
  /// Blocks have private memory to set up, so they are persistent: each takes many tiles.
  static constexpr bool persistent = !fixed_block || Reducers::has_containers;

  // A warp's part of a tile is some rows, in each of which a lane has `width` iterations.
  static constexpr bool has_rows = fixed_block && !Reducers::ordered;
  static constexpr int plain_rows =
      has_rows ? tuning::unroll_factor(traits, tuning::scan_rows(2 * sizeof(Running))) : 1;
  static constexpr int width = tuning::scan_width(traits, Sizes::width);
  static constexpr int fast_rows =
      (tuning::unroll_factor(
           traits,
           width *tuning::scan_rows((Sizes::all > 0 ? width * Sizes::loaded : sizeof(Running)) +
                                    sizeof(Running))) +
       width - 1) /
      width;
  static constexpr bool has_fast_tiles =
      has_rows && Job::Space::rank == 1 &&
      (Sizes::all > 0 || has_read_only_loads<typename Job::Arguments>) && width * fast_rows > 1;

  using Staged = Stage<typename Job::Arguments, width>;

public:
  static constexpr int max_threads = tuning::scan_block_threads;
  static constexpr int min_blocks =
      fixed_block && Job::is_light ? tuning::scan_resident_threads / max_threads : 0;

  explicit ScanAgent(const Job &job) : job_(job), delinearizer_(job.space.extents()) {}

  void prepare(const DeviceBinder &binder, const LaunchOptions &options, LaunchPlan &plan) {
    const Index size = job_.space.size();
    const int threads = prepare_block(options, plan);
    if (has_fast_tiles && job_.may_run_fast(binder, plan))
      fast_ = Staged::tiles(binder, job_.arguments, job_.space.innermost(), fast_tile_size, true);
    const Index rest = size - fast_.head - fast_.count * fast_tile_size;
    const Index tiles =
        (fast_.head > 0 ? 1 : 0) + fast_.count + divide_up(rest, Index{threads} * plain_rows);
    // Which block gets a tile varies, so only a single block could keep large partials in order.
    plan.set_grid(Job::partials_in_memory ? 1 : tiles, persistent ? 1 : 0, layout_.device_bytes);
    if (tiles > (persistent ? INT32_MAX : plan.blocks()))
      fail(plan.site(), "a scan of %lld iterations is too long", static_cast<long long>(size));
    tiles_ = unsigned(tiles);
    job_.memory = plan.allocate(tiles, look_back_words<Running>(tiles), options.scratch);
  }

  WEFT_GPU_INLINE void run() const {
    const BlockCollective block =
        grouped ? BlockCollective::block() : flat_block<fixed_block ? max_threads : 0>();
    if constexpr (grouped)
      publish_layout(block, layout_, job_.memory.scratch);
    Worker<Job> worker(job_, block);
    if constexpr (has_fast_tiles && !persistent)
      prefetch(block);
    do {
      const unsigned tile = take_ticket(block);
      if (persistent && tile >= tiles_)
        break;
      run_tile(worker, block, tile);
      if constexpr (!Job::partials_in_memory) {
        worker.join_partials(tile, tiles_);
        worker.restart();
      } else if constexpr (Reducers::ordered) {
        worker.gather_partials();
      }
    } while (persistent);
    worker.merge_containers();
    if constexpr (Job::partials_in_memory)
      worker.join_partials(0, 1);
  }

private:
  static constexpr int fast_tile_size = max_threads * width * fast_rows;

  /// The staged elements of iterations that leave them in memory.
  struct Unstaged {};

  /// Returns the number of threads, which is a whole number of warps.
  int prepare_block(const LaunchOptions &options, LaunchPlan &plan) {
    const GroupRequest request{traits,
                               options,
                               Level::thread,
                               job_.space.size(),
                               plan.max_threads(),
                               plan.max_shared_bytes(),
                               lanes_progress_independently};
    auto threads = unsigned(max_threads);
    while (
        int(threads) > device::properties().warp_size &&
        (int(threads) > request.max_threads || (grouped && !block_fits(request, {1, threads, 1}))))
      threads /= 2;
    const device::Dimensions block{grouped ? 1 : threads, grouped ? threads : 1, 1};
    if constexpr (grouped)
      layout_ = lay_out(request, block);
    plan.set_block(block, layout_.shared_bytes, job_.space.size());
    return int(threads);
  }

  /// Tickets roughly follow the blocks' numbers, so the elements can be on their way to the cache
  /// while the block waits for its ticket.
  WEFT_GPU_INLINE void prefetch(const BlockCollective &block) const {
    const Index tile = blockIdx.x;
    if (block.rank() == warp_size && tile < fast_.count)
      Staged::prefetch(job_.arguments,
                       Index(job_.space.innermost().at(fast_.head + tile * fast_tile_size)),
                       fast_tile_size);
  }

  /// The last ticket that anyone takes sets the counter back to zero.
  WEFT_GPU_INLINE unsigned take_ticket(const BlockCollective &block) const {
    if (!persistent && tiles_ == 1)
      return 0;
    unsigned ticket = 0;
    if (block.rank() == 0)
      ticket = atomicInc(&job_.memory.counters->tickets, tiles_ - 1 + (persistent ? gridDim.x : 0));
    block.broadcast(0, ticket);
    return ticket;
  }

  /// The tiles are: the head, if there is one; the fast tiles; and plain tiles for the rest.
  WEFT_GPU_INLINE void run_tile(Worker<Job> &worker, const BlockCollective &block,
                                unsigned tile) const {
    const Index number = Index{tile} - (fast_.head > 0 ? 1 : 0);
    if constexpr (has_fast_tiles) {
      if (number >= 0 && number < fast_.count)
        return scan_tile<Staged, fast_rows, width>(worker, block, tile,
                                                   fast_.head + number * fast_tile_size, 0);
    }
    const Index first = fast_.head + fast_.count * fast_tile_size +
                        (number - fast_.count) * block.size() * plain_rows;
    scan_tile<Unstaged, plain_rows, 1>(worker, block, tile, number < 0 ? 0 : first,
                                       number < 0 ? fast_.head : job_.space.size());
  }

  /// Only plain tiles look at `end`.
  template <class Elements, int Rows, int Width>
  WEFT_GPU_INLINE void scan_tile(Worker<Job> &worker, const BlockCollective &block, unsigned tile,
                                 Index first, Index end) const {
    constexpr int row_size = warp_size * Width;
    const auto join = [&](Running &into, const Running &from) {
      job_.reducers.join_scan(into, from);
    };
    const WarpCollective warp = WarpCollective::whole();
    const Index own = first + (block.warp_index() * Rows * row_size + warp.rank() * Width);
    Running identity;
    job_.reducers.start_scan(identity);

    Elements elements[Rows];
    Running before[Rows];
    if constexpr (!std::is_same_v<Elements, Unstaged>) {
      WEFT_UNROLL(Rows)
      for (int row = 0; row < Rows; ++row)
        elements[row].load(job_.arguments, Index(job_.space.innermost().at(own)) + row * row_size);
    }
    WEFT_UNROLL(Rows)
    for (int row = 0; row < Rows; ++row) {
      before[row] = identity;
      run_row<true>(worker, elements[row], own, row * row_size, end, before[row]);
    }

    Running total = identity;
    WEFT_UNROLL(Rows)
    for (int row = 0; row < Rows; ++row) {
      Running within = before[row];
      const Running row_total = warp.exclusive_scan(within, identity, join);
      before[row] = total;
      join(before[row], within);
      join(total, row_total);
    }
    const Running earlier_warps = block.scan_warps(total, identity, join);
    Running prefix = tile_prefix(block, tile, total, identity, join);
    join(prefix, earlier_warps);

    WEFT_UNROLL(Rows)
    for (int row = 0; row < Rows; ++row) {
      Running running = prefix;
      join(running, before[row]);
      run_row<false>(worker, elements[row], own, row * row_size, end, running);
    }
  }

  template <bool Term>
  WEFT_GPU_INLINE void run_row(Worker<Job> &worker, Unstaged & /*elements*/, Index own, int offset,
                               Index end, Running &running) const {
    const Index k = own + offset;
    if constexpr (Term && !traits.term_has_effects && plain_rows > 1) {
      // Repeating the last term needs no branch, so the loads of all rows can be in flight.
      Running with_term = running;
      worker.template run_at<Plain, true>(delinearizer_.point(k < end ? k : end - 1), k, with_term);
      if (k < end)
        running = with_term;
    } else if (k < end) {
      worker.template run_at<Plain, Term>(delinearizer_.point(k), k, running);
    }
  }

  template <bool Term>
  WEFT_GPU_INLINE void run_row(Worker<Job> &worker, Staged &elements, Index own, int offset,
                               Index /*end*/, Running &running) const {
    const auto &axis = job_.space.innermost();
    const auto counter = axis.at(own);
    WEFT_UNROLL(width)
    for (int i = 0; i < width; ++i)
      worker.template run<Term>(elements.variant(Index(counter) + offset, i), own + offset, running,
                                axis.after(counter, offset + i));
    if constexpr (!Term)
      elements.store(job_.arguments, Index(counter) + offset);
  }

  /// Only the first tile reads the targets, and the last, which writes them, waits for it.
  template <class Join>
  WEFT_GPU_INLINE Running tile_prefix(const BlockCollective &block, unsigned tile,
                                      const Running &total, const Running &identity,
                                      Join join) const {
    Running prefix = identity;
    if (block.warp_index() == 0) {
      if (tile == 0)
        job_.reducers.seed_scan(prefix);
      Running published = prefix;
      join(published, total);
      const Running earlier = LookBack(job_.memory, tiles_, identity, join).prefix(tile, published);
      if (tile != 0)
        prefix = earlier;
      if (tile == tiles_ - 1 && block.rank() == 0) {
        Running all = prefix;
        join(all, total);
        if (job_.memory.results != nullptr)
          TaggedSlots<Running>(job_.memory.results, job_.memory.tag).publish(0, all);
        job_.reducers.finish_scan(all);
      }
    }
    block.broadcast(0, prefix);
    return prefix;
  }

  Job job_;
  Delinearizer<Job::Space::rank> delinearizer_;
  GroupLayout layout_;
  Tiles fast_;
  unsigned tiles_ = 0;
};

} // namespace weft::detail::gpu

#endif
