// The iterations that a block of a jammed kernel takes through its loop.
#ifndef WEFT_DETAIL_GPU_DEVICE_TILE_SHAPE_HPP
#define WEFT_DETAIL_GPU_DEVICE_TILE_SHAPE_HPP

#include <weft/detail/base/lock_step.hpp>
#include <weft/detail/base/space.hpp>
#include <weft/detail/capture/element_access.hpp>
#include <weft/detail/gpu/device/launch_plan.hpp>
#include <weft/detail/gpu/tuning.hpp>

namespace weft::detail::gpu {

/// The shape of a block's tile, over the axes `x` and `y`. A `Small` one is for a small nest.
template <class Kernel, class Space, class Arguments, bool Small> struct TileShape {
  using Step = StepIn<Arguments>;
  using Operands = ElementAccessIn<Arguments>;
  static constexpr LoopTraits traits = Kernel::weft_traits();
  static constexpr int x = traits.outermost_is_adjacent ? 0 : Space::rank - 1;
  static constexpr int y = traits.outermost_is_adjacent ? 1 : Space::rank - 2;
  static constexpr bool is_window = traits.lock_step == LockStep::window;
  /// Those in shared memory. Each must be shared by a row or by a column.
  static constexpr int operands =
      (Operands::shared_along(x) | Operands::shared_along(y)) + 1 == 1U << Operands::count
          ? Operands::count
          : 0;
  static constexpr tuning::RegisterTile each =
      is_window ? tuning::window_tile
      : Small   ? tuning::small_register_tile(sizeof(typename Step::Values))
                : tuning::register_tile(sizeof(typename Step::Values), operands);
  static constexpr int threads_across = is_window      ? tuning::window_columns
                                        : operands > 0 ? tuning::staged_columns
                                                       : tuning::jammed_columns;
  static constexpr int width = threads_across * each.columns;
  static constexpr int height = tuning::tile_threads / threads_across * each.rows;

  static Point<Space::rank> tiles(const Space &space) {
    Point<Space::rank> counts = space.extents();
    counts.along[x] = divide_up(counts.along[x], width);
    counts.along[y] = divide_up(counts.along[y], height);
    return counts;
  }

  static Index tile_count(const Space &space) {
    Index count = 1;
    for (const Index along : tiles(space).along)
      count *= along;
    return count;
  }

  /// Tiles need enough of them, and mostly full ones.
  static bool suits(const Space &space) {
    const Index count = tile_count(space);
    const Index processors = device::properties().multiprocessors;
    const Index covered = count * width * height;
    return Small ? 2 * count >= processors && covered <= 2 * space.size()
                 : count >= processors && 3 * covered <= 4 * space.size();
  }
};

} // namespace weft::detail::gpu

#endif
