// Collectives among adjacent lanes of one warp.
#ifndef WEFT_DETAIL_GPU_WARP_COLLECTIVE_HPP
#define WEFT_DETAIL_GPU_WARP_COLLECTIVE_HPP

#include <weft/detail/arch/intrinsics.hpp>
#include <weft/detail/arch/words.hpp>

namespace weft::detail::gpu {

/// Any number of adjacent lanes, all of which make each call.
///
/// `join(into, from)` need only be associative: `from` always comes from higher ranks. With a
/// `spacing`, which is a power of two, each run of that many lanes holds one value between them.
class WarpCollective {
public:
  WEFT_GPU_INLINE WarpCollective(int rank, int size)
      : WarpCollective(rank, size, lane_id() - rank) {}

  WEFT_GPU_INLINE static WarpCollective whole() { return {lane_id(), warp_size, 0}; }

  [[nodiscard]] WEFT_GPU_INLINE int rank() const { return rank_; }
  [[nodiscard]] WEFT_GPU_INLINE int size() const { return size_; }

  WEFT_GPU_INLINE void barrier() const {
    with_mask([](LaneMask mask) WEFT_INLINE_LAMBDA { warp_barrier(mask); });
  }

  /// Bit `r` is the vote of rank `r`.
  [[nodiscard]] WEFT_GPU_INLINE LaneMask votes(bool vote) const {
    return ballot(mask_, vote) >> first_lane_;
  }

  template <class T> WEFT_GPU_INLINE void broadcast(int root, T &value) const {
    with_mask([&](LaneMask mask)
                  WEFT_INLINE_LAMBDA { shuffle<shuffle_index>(mask, value, first_lane_ + root); });
  }

  /// Without `everywhere`, only rank 0 gets the result.
  template <class T, class Join>
  WEFT_GPU_INLINE void reduce(T &value, Join join, int spacing = 1, bool everywhere = true) const {
    with_mask([&](LaneMask mask) WEFT_INLINE_LAMBDA {
      for (int distance = spacing; distance < size_; distance *= 2) {
        T higher = value;
        shuffle<shuffle_down>(mask, higher, distance);
        if (opaque(rank_) + distance < size_)
          join(value, higher);
      }
      if (everywhere)
        shuffle<shuffle_index>(mask, value, first_lane_);
    });
  }

  /// Replaces the value by the join of those before it, and returns the join of all.
  template <class T, class Join>
  WEFT_GPU_INLINE T exclusive_scan(T &value, const T &identity, Join join, int spacing = 1) const {
    T total = identity;
    with_mask([&](LaneMask mask) WEFT_INLINE_LAMBDA {
      for (int distance = spacing; distance < size_; distance *= 2) {
        T lower = value;
        shuffle<shuffle_up>(mask, lower, distance);
        if (opaque(rank_) >= distance) {
          join(lower, value);
          value = lower;
        }
      }
      total = value;
      shuffle<shuffle_index>(mask, total, first_lane_ + size_ - 1);
      shuffle<shuffle_up>(mask, value, spacing);
    });
    if (opaque(rank_) < spacing)
      value = identity;
    return total;
  }

private:
  WEFT_GPU_INLINE WarpCollective(int rank, int size, int first_lane)
      : rank_(rank), size_(size), first_lane_(first_lane),
        mask_(all_lanes >> (warp_size - size) << first_lane) {}

  /// A shuffle with a partial mask makes the hardware reconverge its lanes first. If the warp is
  /// already converged, as it mostly is, all its groups make the call with the full mask.
  template <class F> WEFT_GPU_INLINE void with_mask(F f) const {
    if (mask_ == all_lanes || warp_is_converged())
      f(all_lanes);
    else
      f(mask_);
  }

  template <unsigned (*Fetch)(LaneMask, unsigned, int), class T>
  WEFT_GPU_INLINE static void shuffle(LaneMask mask, T &value, int source) {
    auto words = Words<T>::of(value);
    WEFT_UNROLL(Words<T>::unroll)
    for (int w = 0; w < Words<T>::count; ++w)
      words.word[w] = Fetch(mask, words.word[w], source);
    words.copy_to(value);
  }

  int rank_;
  int size_;
  int first_lane_;
  LaneMask mask_;
};

} // namespace weft::detail::gpu

#endif
