#include <weft/detail/gpu/block/group_plan.hpp>

#include "base/environment.hpp"

#include <weft/detail/base/round_up.hpp>
#include <weft/detail/base/scratch_plan.hpp>
#include <weft/detail/gpu/tuning.hpp>

#include <algorithm>
#include <bit>
#include <limits>

namespace weft::detail::gpu {
namespace {

constexpr std::size_t min_alignment = 16;
constexpr int max_teams_in_block = 64;

/// No variable is smaller than its alignment.
std::size_t alignment_for(std::size_t bytes) {
  return std::clamp(std::bit_floor(bytes), min_alignment, std::size_t{block_header_bytes});
}

std::size_t padded(std::size_t bytes) { return round_up(bytes, alignment_for(bytes)); }

std::size_t spillable_bytes(const GroupRequest &request, Level level) {
  // More than any device has, and small enough for the sums below not to overflow.
  constexpr std::size_t maximum = std::size_t{1} << 50;
  const SharedBytes &fixed =
      level == Level::team ? request.traits.team_bytes : request.traits.thread_bytes;
  const ScratchPlan *plan = request.options.scratch;
  return std::min(plan != nullptr ? plan->spillable_bytes(level) : fixed.spillable, maximum);
}

/// The least power of two from `count` up, but no more than `maximum`.
int power_of_two(Index count, int maximum) {
  return int(std::min(std::bit_ceil(std::uint64_t(std::clamp<Index>(count, 1, maximum))),
                      std::bit_floor(std::uint64_t(maximum))));
}

class BlockChooser {
public:
  BlockChooser(const GroupRequest &request, const device::Properties &device)
      : request_(request), traits_(request.traits), options_(request.options), device_(device) {}

  device::Dimensions choose() {
    // A lane that holds a token could not go on while its neighbour waits for one.
    if (traits_.takes_tokens && !request_.independent_lanes)
      return {};
    lanes_ = usual_lanes();
    if (request_.level == Level::thread) {
      add_lanes_for_idle_device();
      return {unsigned(lanes_), unsigned(groups_in_block(lanes_)), 1};
    }
    if (traits_.register_rows > 0)
      return {unsigned(lanes_), unsigned(divide_up(traits_.register_rows, lanes_)), 1};
    threads_ = team_threads();
    while (threads_ > 1 && !block_fits(request_, shape(1)))
      threads_ = int(std::bit_ceil(unsigned(threads_)) / 2);
    add_lanes_for_idle_device();
    const bool shares_warps =
        members() <= device_.warp_size && std::has_single_bit(unsigned(members()));
    return shape(shares_warps ? std::min(groups_in_block(members()), max_teams_in_block) : 1);
  }

private:
  [[nodiscard]] int members() const { return lanes_ * threads_; }
  [[nodiscard]] bool lanes_are_free() const { return traits_.has_lanes && !traits_.has_spmd; }
  [[nodiscard]] int max_lanes() const {
    return std::min(device_.warp_size, request_.max_threads / threads_);
  }

  [[nodiscard]] device::Dimensions shape(int groups) const {
    if (request_.level == Level::thread)
      return {unsigned(lanes_), unsigned(groups), 1};
    return {unsigned(lanes_), unsigned(threads_), unsigned(groups)};
  }

  /// A kernel of groups tends to have registers for half the threads that the device can hold.
  [[nodiscard]] bool device_has_room() const {
    const Index resident = Index{device_.multiprocessors} * device_.threads_per_multiprocessor / 2;
    return request_.iterations <= resident / (2 * Index{members()});
  }

  [[nodiscard]] int usual_lanes() const {
    if (!lanes_are_free())
      return 1;
    const Index trips = options_.lanes_trips;
    if (options_.lanes > 0 || trips <= 0)
      return power_of_two(options_.lanes > 0 ? options_.lanes : tuning::default_lanes, max_lanes());
    const Index coalescing = std::min<Index>(trips, tuning::min_coalescing_lanes);
    // Rounding to the nearest power of two keeps a guessed length from doubling the lanes.
    return power_of_two(std::max(coalescing, trips / tuning::trips_per_lane * 3 / 4), max_lanes());
  }

  void add_lanes_for_idle_device() {
    const Index trips = options_.lanes_trips;
    while (lanes_are_free() && options_.lanes <= 0 && 2 * lanes_ <= max_lanes() &&
           device_has_room() && (trips <= 0 || lanes_ < trips))
      lanes_ *= 2;
  }

  int team_threads() {
    static const int forced =
        number_from_environment("WEFT_TEAM_SIZE", 1, std::numeric_limits<int>::max());
    if (!traits_.has_threads && !traits_.has_spmd)
      return 1;
    const int maximum = request_.max_threads / lanes_;
    if (const Index hint = forced > 0 ? forced : options_.team_size; hint > 0)
      return int(std::min<Index>(hint, maximum));

    const Index trips = options_.threads_trips;
    const Index useful = trips > 0 ? trips : traits_.infers_teams ? device_.warp_size : maximum;
    threads_ = power_of_two(usual_threads(), maximum);
    while (2 * threads_ <= maximum && threads_ < useful &&
           (device_has_room() || starved_by_memory()))
      threads_ *= 2;
    return threads_;
  }

  /// The size of a team when there are teams enough to fill the device.
  [[nodiscard]] Index usual_threads() const {
    const Index trips = options_.threads_trips;
    const Index one_warp = device_.warp_size / lanes_;
    if (traits_.has_spmd && trips <= 0)
      return tuning::default_spmd_threads;
    if (trips <= 0)
      return traits_.infers_teams ? tuning::min_coalescing_lanes : one_warp;
    if (const Index wanted = trips / tuning::trips_per_rereading_thread;
        traits_.rereads_rows && wanted > one_warp)
      return std::min<Index>(wanted, tuning::group_block_threads({}));
    const Index coalescing = std::min<Index>(trips, tuning::min_coalescing_lanes);
    const Index wanted = std::max(coalescing, trips / tuning::trips_per_thread);
    const bool stays_in_warp = trips <= tuning::max_trips_for_one_warp;
    return std::min<Index>(wanted,
                           stays_in_warp ? one_warp : tuning::group_block_threads({}) / lanes_);
  }

  [[nodiscard]] std::size_t team_bytes() const {
    const std::size_t all = traits_.team_bytes.on_chip + spillable_bytes(request_, Level::team);
    return all <= request_.max_shared_bytes ? all : traits_.team_bytes.on_chip;
  }

  /// So few teams fit on a multiprocessor that it could run twice as many threads.
  [[nodiscard]] bool starved_by_memory() const {
    return team_bytes() > 0 &&
           device_.shared_bytes_per_multiprocessor / team_bytes() * members() * 2 <=
               std::size_t(device_.threads_per_multiprocessor);
  }

  /// Smaller blocks spread a short loop over all multiprocessors, and keep more scratch on chip.
  [[nodiscard]] int groups_in_block(int group_size) const {
    const int threads = std::min(tuning::group_block_threads(traits_), request_.max_threads);
    const int in_warp = std::max(device_.warp_size / group_size, 1);
    const int min_on_chip = request_.level == Level::team ? 1 : in_warp;
    const bool may_stay_on_chip = lay_out(request_, shape(min_on_chip)).device_bytes == 0;
    int groups = power_of_two(threads / group_size, threads);
    while (groups > in_warp && request_.iterations < Index{groups} * device_.multiprocessors)
      groups /= 2;
    while (groups > 1 && (!block_fits(request_, shape(groups)) ||
                          (may_stay_on_chip && lay_out(request_, shape(groups)).device_bytes > 0)))
      groups /= 2;
    return groups;
  }

  const GroupRequest &request_;
  const LoopTraits &traits_;
  const LaunchOptions &options_;
  const device::Properties &device_;
  int lanes_ = 1;
  int threads_ = 1;
};

} // namespace

device::Dimensions choose_block(const GroupRequest &request, const device::Properties &device) {
  return BlockChooser(request, device).choose();
}

bool block_fits(const GroupRequest &request, device::Dimensions block) {
  const GroupLayout layout = lay_out(request, block);
  return layout.shared_bytes <= request.max_shared_bytes &&
         (layout.device_bytes <= tuning::scratch_memory_budget ||
          (layout.thread.spillable_stride == 0 && block.z == 1));
}

GroupLayout lay_out(const GroupRequest &request, device::Dimensions block) {
  GroupLayout layout;
  std::size_t on_chip = block_header_bytes;
  const auto place_on_chip = [&](LevelLayout &level, std::size_t bytes, std::size_t groups) {
    level.on_chip_offset = unsigned(on_chip);
    level.on_chip_stride = unsigned(padded(bytes));
    on_chip += round_up(groups * level.on_chip_stride, block_header_bytes);
  };
  const auto place_spillable = [&](LevelLayout &level, std::size_t bytes, std::size_t groups) {
    level.spillable_stride = padded(bytes);
    const std::size_t all = round_up(groups * level.spillable_stride, block_header_bytes);
    level.spillable_fits_on_chip = on_chip + all <= request.max_shared_bytes;
    std::size_t &used = level.spillable_fits_on_chip ? on_chip : layout.device_bytes;
    level.spillable_offset = used;
    used += all;
  };
  const std::size_t threads = std::size_t{block.y} * block.z;
  place_on_chip(layout.team, request.traits.team_bytes.on_chip, block.z);
  place_on_chip(layout.thread, request.traits.thread_bytes.on_chip, threads);
  place_spillable(layout.team, spillable_bytes(request, Level::team), block.z);
  place_spillable(layout.thread, spillable_bytes(request, Level::thread), threads);
  const bool has_memory = on_chip > block_header_bytes || layout.device_bytes > 0;
  // An empty Scratch still looks its address up.
  layout.shared_bytes = has_memory || request.options.scratch != nullptr ? on_chip : 0;
  return layout;
}

} // namespace weft::detail::gpu
