// The agent for a kernel with `RowTile`s. A block is one warp, and a thread runs one iteration at a
// time.
#ifndef WEFT_DETAIL_GPU_DEVICE_ROW_AGENT_HPP
#define WEFT_DETAIL_GPU_DEVICE_ROW_AGENT_HPP

#include <weft/detail/gpu/block/row_tile.hpp>
#include <weft/detail/gpu/device/worker.hpp>
#include <weft/detail/gpu/thread/delinearizer.hpp>

namespace weft::detail::gpu {

inline std::size_t row_block_bytes(const LoopTraits &traits) {
  return std::size_t(traits.row_tiles) * row_tile_bytes(traits.keeps_rows) *
         device::properties().warp_size;
}

template <class Job> class RowAgent {
public:
  static constexpr int max_threads = 64;
  static constexpr int min_blocks = 0;

  explicit RowAgent(const Job &job) : job_(job), points_(job.space.extents()) {}

  void prepare(const DeviceBinder & /*binder*/, const LaunchOptions & /*options*/,
               LaunchPlan &plan) {
    const int threads = device::properties().warp_size;
    plan.set_block({unsigned(threads), 1, 1}, row_block_bytes(Job::Kernel::weft_traits()),
                   job_.space.size());
    plan.set_grid(divide_up(job_.space.size(), threads), Job::reduces ? 1 : 0);
    job_.memory = plan.allocate();
  }

  WEFT_GPU_INLINE void run() const {
    Worker<Job> worker(job_, flat_block<warp_size>());
    WEFT_UNROLL(1)
    for (Index first = Index{blockIdx.x} * warp_size; first < job_.space.size();
         first += Index{gridDim.x} * warp_size) {
      typename Job::Reducers::Running none;
      if (const Index k = first + threadIdx.x; k < job_.space.size())
        worker.template run_at<Plain>(points_.point(k), k, none);
      warp_barrier(all_lanes);
    }
    worker.finish();
  }

private:
  Job job_;
  Delinearizer<Job::Space::rank> points_;
};

inline bool suits_row_tiles(const LoopTraits &traits, Index rows) {
  const device::Properties &device = device::properties();
  return rows >= (traits.keeps_rows ? device.multiprocessors * tuning::min_kept_rows
                                    : device.warp_size) &&
         row_block_bytes(traits) < device.shared_bytes_per_block * 7 / 8;
}

} // namespace weft::detail::gpu

#endif
