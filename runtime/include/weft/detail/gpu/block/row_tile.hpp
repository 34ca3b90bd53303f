// A serial loop along each thread's own row, in chunks that pass through shared memory. The lanes
// of a warp copy each other's chunks, so that they reach adjacent elements. A lane that finds
// itself without the others copies its own.
#ifndef WEFT_DETAIL_GPU_BLOCK_ROW_TILE_HPP
#define WEFT_DETAIL_GPU_BLOCK_ROW_TILE_HPP

#include <weft/detail/gpu/block/group.hpp>
#include <weft/detail/gpu/tuning.hpp>
#include <weft/detail/gpu/warp/collective.hpp>

namespace weft::detail {

/// A position counts steps along the row. Step `t` uses those from `t + least` to `t + greatest`,
/// and stores only `t`.
struct RowUse {
  int slot = 0;
  int least = 0;
  int greatest = 0;
  /// Otherwise the loop reads only positions that are negative, or that it has stored.
  bool is_loaded = false;
  bool is_stored = false;
  bool is_kept = false;
};

/// Of each thread's part of a tile, whatever loop it is in: a chunk, its halo and a pad. As an odd
/// number of 8-byte words, it puts a column of those into different banks.
WEFT_HOST_DEVICE constexpr int row_tile_bytes(bool is_kept) { return is_kept ? 264 : 168; }

/// A block is one warp.
template <RowUse Use, class T> class RowTile {
  using Value = std::remove_const_t<T>;

public:
  static constexpr int longest_chunk = (sizeof(T) <= 4 ? 32 : 16) * (Use.is_kept ? 2 : 1);

  WEFT_GPU_INLINE RowTile(T *first, Index stride) : first_(first), stride_(stride) {
    WEFT_GPU_PRAGMA(unroll)
    for (int at = Use.least; at < Use.greatest; ++at)
      own()[at] = *element(first_, at);
  }

  /// Takes the place of `element`.
  WEFT_GPU_INLINE T &operator()(int position, const T & /*element*/) const {
    return own()[position];
  }

  template <int Chunk> WEFT_GPU_INLINE void start_chunk(int steps, Index later_steps) const {
    if constexpr (Use.is_loaded) {
      prefetch_ahead<Chunk>(later_steps);
      copy<Chunk, false>(steps, Use.greatest);
    }
  }

  template <int Chunk> WEFT_GPU_INLINE void end_chunk(int steps) {
    if constexpr (Use.is_stored)
      copy<Chunk, true>(steps, 0);
    WEFT_GPU_PRAGMA(unroll)
    for (int at = Use.least; at < Use.greatest; ++at)
      own()[at] = own()[at + steps];
    first_ = element(first_, steps);
  }

private:
  static constexpr int lane_bytes = row_tile_bytes(Use.is_kept);
  static_assert((longest_chunk + Use.greatest - Use.least) * sizeof(T) + 4 <= lane_bytes);

  /// Narrower cells of the upper lanes take the odd banks.
  WEFT_GPU_INLINE static Value *cells_of(int lane) {
    const int offset = (Use.slot * gpu::warp_size + lane) * lane_bytes;
    return reinterpret_cast<Value *>(gpu::block_memory() + offset +
                                     (sizeof(T) <= 4 ? lane / 16 % 2 * 4 : 0)) -
           Use.least;
  }
  WEFT_GPU_INLINE static Value *own() { return cells_of(int(threadIdx.x)); }

  WEFT_GPU_INLINE T *element(T *origin, int position) const {
    return reinterpret_cast<T *>(reinterpret_cast<std::uintptr_t>(origin) + position * stride_);
  }

  /// Few rows make few warps, whose loads alone would not keep the memory busy.
  template <int Chunk> WEFT_GPU_INLINE void prefetch_ahead(Index later_steps) const {
    constexpr int lines = gpu::tuning::row_prefetch_lines;
    if (later_steps >= 2 * lines * Chunk && later_steps / Chunk % lines == 0) {
      WEFT_UNROLL(lines)
      for (int line = lines; line < 2 * lines; ++line)
        gpu::prefetch_line(element(first_, line * Chunk));
    }
  }

  /// The `steps` positions from `start` on.
  template <int Chunk, bool Stores> WEFT_GPU_INLINE void copy(int steps, int start) const {
    if (gpu::active_lanes() != gpu::all_lanes || !lanes_agree(steps)) {
      WEFT_UNROLL(4)
      for (int at = start; at < start + steps; ++at) {
        if constexpr (Stores)
          *element(first_, at) = own()[at];
        else
          own()[at] = *element(first_, at);
      }
      return;
    }
    constexpr int width = Chunk < 32 ? Chunk : 32;
    gpu::warp_barrier(gpu::all_lanes);
    WEFT_UNROLL(1)
    for (int done = 0; done < Chunk && done < steps; done += width) {
      const int column = done + int(threadIdx.x) % width;
      copy_columns<width, Stores>(start + column, column < steps);
    }
    gpu::warp_barrier(gpu::all_lanes);
  }

  WEFT_GPU_INLINE bool lanes_agree(int steps) const {
    struct {
      Index stride;
      Index steps;
    } first{stride_, steps};
    gpu::WarpCollective::whole().broadcast(0, first);
    return gpu::ballot(gpu::all_lanes, first.stride != stride_ || first.steps != steps) == 0;
  }

  /// This lane takes one position of `Width` rows. All loads are issued before any is used.
  template <int Width, bool Stores>
  WEFT_GPU_INLINE void copy_columns(int position, bool exists) const {
    const auto row = [](int turn) WEFT_INLINE_LAMBDA {
      return turn * (gpu::warp_size / Width) + int(threadIdx.x) / Width;
    };
    [[maybe_unused]] Value loaded[Width] = {};
    WEFT_UNROLL(Width)
    for (int turn = 0; turn < Width; ++turn) {
      T *origin = first_;
      gpu::WarpCollective::whole().broadcast(row(turn), origin);
      T *const home = element(origin, position);
      if constexpr (Stores) {
        if (exists)
          *home = cells_of(row(turn))[position];
      } else if (exists) {
        loaded[turn] = *home;
      }
    }
    WEFT_UNROLL(Width)
    for (int turn = 0; !Stores && turn < Width; ++turn)
      cells_of(row(turn))[position] = loaded[turn];
  }

  T *first_;
  /// In bytes.
  Index stride_;
};

/// `address(counter)` is that of position 0 in one step. The axis has at least two.
template <RowUse Use, class Axis, class Address>
WEFT_GPU_INLINE auto row_tile(const Axis &axis, const Address &address) {
  auto *const first = address(axis.first);
  using Element = std::remove_pointer_t<decltype(first)>;
  return RowTile<Use, std::conditional_t<Use.is_stored, Element, const Element>>(
      first, Index(reinterpret_cast<std::uintptr_t>(address(axis.at(1))) -
                   reinterpret_cast<std::uintptr_t>(first)));
}

class RowChunks {
public:
  /// With `has_rows`, a loop of one chunk loads its tiles only the first time.
  WEFT_GPU_INLINE explicit RowChunks(Index steps, bool *has_rows = nullptr)
      : later_(steps), has_rows_(has_rows) {}

  [[nodiscard]] WEFT_GPU_INLINE int steps() const { return steps_; }

  template <class... Tiles> WEFT_GPU_INLINE bool next(Tiles &...tiles) {
    constexpr int widths = (Tiles::longest_chunk | ...);
    constexpr int chunk = widths & -widths;
    const bool is_first = steps_ == 0;
    if (!is_first)
      (tiles.template end_chunk<chunk>(steps_), ...);
    if (later_ == 0)
      return false;
    steps_ = later_ < chunk ? int(later_) : chunk;
    later_ -= steps_;
    if (has_rows_ == nullptr || !*has_rows_)
      (tiles.template start_chunk<chunk>(steps_, later_), ...);
    if (has_rows_ != nullptr)
      *has_rows_ = is_first && later_ == 0;
    return true;
  }

private:
  Index later_;
  bool *has_rows_;
  int steps_ = 0;
};

} // namespace weft::detail

#endif
