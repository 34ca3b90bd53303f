// Tuning parameters, which affect speed only. Unless a section says otherwise, they were measured
// on an H200.
#ifndef WEFT_DETAIL_GPU_TUNING_HPP
#define WEFT_DETAIL_GPU_TUNING_HPP

#include <weft/detail/base/loop.hpp>

namespace weft::detail::gpu::tuning {

/// The widest load or store.
inline constexpr int vector_bytes = 16;
inline constexpr int vectors_in_line = 8;
/// Larger elements are not worth keeping in registers.
inline constexpr std::size_t largest_staged_element = 64;
/// Structs are stored through shared memory if those of one iteration are no larger. Not timed.
inline constexpr std::size_t largest_striped_elements = 128;
/// Larger private values of reducers live in device memory.
inline constexpr std::size_t largest_partial_in_registers = 256;
/// The blocks' partials lie in groups of so many, a power of two. Measured on an H100.
inline constexpr int interleaved_partials = 32;

/// The unroll factor for a body, up to `maximum`. A heavy body hides its own latency, and copies of
/// it would cost registers and build time.
constexpr int unroll_factor(const LoopTraits &traits, int maximum) {
  constexpr int operations_in_a_row = 640;
  if (traits.cost == 0 || traits.prints || traits.takes_tokens)
    return 1;
  while (maximum > 1 && traits.cost > operations_in_a_row / maximum)
    maximum /= 2;
  return maximum;
}

/// A body whose time goes to memory rather than to arithmetic.
constexpr bool is_light(const LoopTraits &traits) { return unroll_factor(traits, 16) == 16; }

/// Reducers and scans with more state than this need many registers, however light the body.
inline constexpr std::size_t light_partial_bytes = 32;
inline constexpr std::size_t light_running_bytes = 8;

/// A kernel that fills the device more often than this outlasts its launch, and needs no graph.
inline constexpr int waves_of_short_kernel = 2;

// Parallel loops.

/// A light body gets no more registers than leave room for this many threads on a multiprocessor.
inline constexpr int light_resident_threads = 1024;

constexpr int flat_block_threads(const LoopTraits &traits, bool reduces_lightly) {
  if (traits.dynamic)
    return 64;
  if (!is_light(traits))
    return 128;
  return reduces_lightly ? 512 : 256;
}

/// A loop with one axis and one iteration for each thread sizes its blocks at the launch. Large
/// ones share what they gather in the first-level cache; a short loop needs small ones to reach
/// every multiprocessor.
inline constexpr int largest_heavy_block = 256;
inline constexpr int smallest_heavy_block = 64;
inline constexpr int heavy_blocks_per_multiprocessor = 2;
/// Past so many fills of the device, a thread takes several iterations, which share its set-up. A
/// body of unknown cost may be uneven, and has no limit.
constexpr int heavy_waves(const LoopTraits &traits) {
  return traits.cost == 0 || traits.prints || traits.takes_tokens ? 0 : 32;
}

/// The accesses to each array that one thread has in flight, if each covers `bytes` of all arrays.
/// A reduction has few blocks, and so needs more.
constexpr int linear_steps(bool reduces, std::size_t bytes) {
  const std::size_t steps = (reduces ? 128 : 32) / (bytes > 0 ? bytes : 1);
  return steps >= 4 ? 4 : steps >= 2 ? 2 : 1;
}

/// Thread coarsening: the consecutive iterations of the outermost loop that one thread runs.
inline constexpr int nest_coarsening = 4;
/// A stencil waits for its neighbours, and gains more from threads than from registers.
inline constexpr int nest_resident_threads = 2048;

/// A block's tile over the two innermost loops, as powers of two, best first.
struct NestTile {
  int width_bits;
  int height_bits;
};
inline constexpr NestTile nest_tiles[] = {{6, 2}, {5, 3}, {5, 2}, {5, 0}};
/// A tile is used if it leaves at most one in this many threads idle.
inline constexpr int nest_idle_ratio = 12;

/// Blocks that each end with a reduction: how many times they may fill the device.
constexpr int reduction_waves(const LoopTraits &traits) {
  return traits.dynamic ? 32 : is_light(traits) ? 1 : 8;
}

/// Threads that make very many grid-stride passes drift apart, and stop sharing cached neighbours.
constexpr int nest_waves(const LoopTraits &traits, Index passes_per_thread) {
  constexpr Index max_passes = 32, max_waves = 32;
  const Index waves = passes_per_thread / max_passes;
  return waves <= reduction_waves(traits) ? reduction_waves(traits)
                                          : int(waves < max_waves ? waves : max_waves);
}

// Unroll-and-jam, measured on an H100.

/// The adjacent iterations that adjacent threads take; fewer with operands in shared memory, where
/// a square tile loads least.
inline constexpr int jammed_columns = 32;
inline constexpr int staged_columns = 16;
/// The steps whose operands a block loads at a time.
constexpr int staged_steps(bool is_small_tile, int operands) {
  return is_small_tile && operands <= 2 ? 16 : 8;
}
inline constexpr int tile_threads = 256;

/// The iterations of one thread, if each keeps so many bytes in registers.
struct RegisterTile {
  int rows;
  int columns;
};
constexpr RegisterTile small_register_tile(std::size_t bytes) {
  return bytes <= 8 ? RegisterTile{4, 4} : RegisterTile{2, 2};
}
constexpr RegisterTile register_tile(std::size_t bytes, int operands) {
  if (bytes == 8 && operands == 2)
    return {8, 4};
  return bytes <= 4 ? RegisterTile{8, 8} : small_register_tile(bytes);
}
inline constexpr Index min_tile_steps = 16;

/// A window's threads each slide it down one column.
inline constexpr RegisterTile window_tile{8, 1};
inline constexpr int window_columns = 128;
constexpr int window_blocks(std::size_t bytes) { return bytes <= 4 ? 3 : 2; }

inline constexpr int split_threads = 256;
inline constexpr int split_blocks_per_multiprocessor = 4;
/// A loop is cut into slices of at least so many steps, until the threads fill the device so often.
inline constexpr Index min_slice_steps = 16;
inline constexpr int split_waves = 4;
/// Several blocks share an iteration only if each thread still gets so many steps.
inline constexpr Index min_steps_per_thread = 64;
/// The iterations of one thread, if they share loads and each keeps no more than so many bytes.
inline constexpr int split_cells = 4;
inline constexpr std::size_t largest_split_cell = 32;

// Rows in tiles, measured on an H100.

/// So many lines of a row are asked for at once, and so far ahead.
inline constexpr int row_prefetch_lines = 4;
/// With fewer rows for each multiprocessor, a team for each does better than a kept row.
inline constexpr int min_kept_rows = 128;

// Scans.

inline constexpr int scan_block_threads = 256;
inline constexpr int scan_resident_threads = 1024;
inline constexpr unsigned look_back_pause_nanoseconds = 40;

/// The consecutive iterations of one lane. A compaction stores at the running value, and the fewer
/// they are, the closer together a warp's stores land.
constexpr int scan_width(const LoopTraits &traits, int staged_width) {
  constexpr int compacting = 2;
  return unroll_factor(traits, traits.scan_is_conditional && staged_width > 2
                                   ? staged_width / compacting
                                   : staged_width);
}

/// The accesses to each array that one thread makes for a tile. It keeps `bytes` in registers for
/// each while the tile waits for its prefix.
constexpr int scan_rows(std::size_t bytes) {
  constexpr std::size_t kept_bytes = 160;
  constexpr std::size_t maximum = 16;
  return int(bytes >= kept_bytes ? 1 : kept_bytes / bytes < maximum ? kept_bytes / bytes : maximum);
}

// Whole-array reductions.

/// Each thread gets its own copy of containers this small, unless their atomics are cheap.
inline constexpr std::size_t tiny_container_bytes = 256;
/// A container this small always gets a copy in each block's shared memory.
inline constexpr std::size_t small_container_bytes = 8192;
/// A larger one gets them if the loop has an iteration for every so many bytes of the copies.
inline constexpr std::size_t copy_bytes_per_iteration = 8;

// Teams and lanes.

/// The most iterations of an inner loop that a worker runs as straight-line code. `lanes` loops
/// tend to be short.
constexpr int inner_batch(const LoopTraits &traits, Level level) {
  constexpr int cheap = 8;
  if (traits.has_lanes || traits.has_scratch)
    return 1;
  return unroll_factor(traits, level == Level::team && traits.cost <= cheap ? 8 : 4);
}

/// Without a bound on the block, nvcc saves registers by taking those batches' loads one by one.
inline constexpr int max_group_threads = 512;

/// The iterations of an inner loop that each worker should get when there are enough groups.
inline constexpr int trips_per_lane = 4;
inline constexpr int trips_per_thread = 8;
/// Fewer adjacent lanes than this waste memory bandwidth.
inline constexpr int min_coalescing_lanes = 4;
/// The sizes for inner loops of unknown length, and for `spmd` blocks.
inline constexpr int default_lanes = 8;
inline constexpr int default_spmd_threads = 128;
/// Up to this many iterations, a team of one warp gains more from its cheap barriers than it loses.
inline constexpr Index max_trips_for_one_warp = 2048;
/// Rows that are read again must stay in the first-level cache, so there must be few at a time.
inline constexpr int trips_per_rereading_thread = 16;

constexpr int group_block_threads(const LoopTraits &traits) { return traits.dynamic ? 64 : 256; }

/// How many times blocks of groups may fill the device; groups then take several iterations each.
inline constexpr int group_waves = 32;

/// Device memory for private values and for scratch, unless a single group needs more.
inline constexpr std::size_t private_memory_budget = std::size_t{256} << 20;
inline constexpr std::size_t scratch_memory_budget = std::size_t{1} << 30;

} // namespace weft::detail::gpu::tuning

#endif
