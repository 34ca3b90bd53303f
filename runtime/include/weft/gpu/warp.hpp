// Collectives among adjacent lanes of one warp.
#ifndef WEFT_GPU_WARP_HPP
#define WEFT_GPU_WARP_HPP

#include <weft/gpu/intrinsics.hpp>
#include <weft/gpu/words.hpp>

namespace weft::detail::gpu {

/// Any number of adjacent lanes, all of which make each call.
///
/// `join(into, from)` need only be associative: `from` always comes from higher ranks. With a
/// `spacing`, which is a power of two, each run of that many lanes holds one value between them.
class Warp {
public:
  WEFT_GPU_INLINE Warp(int rank, int size) : Warp(rank, size, lane_id() - rank) {}

  WEFT_GPU_INLINE static Warp whole() { return {lane_id(), warp_size, 0}; }

  [[nodiscard]] WEFT_GPU_INLINE int rank() const { return rank_; }
  [[nodiscard]] WEFT_GPU_INLINE int size() const { return size_; }

  WEFT_GPU_INLINE void barrier() const { warp_barrier(mask_); }

  /// Bit `r` is the vote of rank `r`.
  [[nodiscard]] WEFT_GPU_INLINE LaneMask votes(bool vote) const {
    return ballot(mask_, vote) >> first_lane_;
  }

  template <class T> WEFT_GPU_INLINE void broadcast(int root, T &value) const {
    shuffle<word_from_lane>(value, first_lane_ + root);
  }

  /// Leaves the result with rank 0 only.
  template <class T, class Join>
  WEFT_GPU_INLINE void reduce_to_leader(T &value, Join join, int spacing = 1) const {
    for_each_distance(spacing, [&](int distance) {
      T higher = value;
      shuffle<word_from_above>(higher, distance);
      if (rank_ + distance < size_)
        join(value, higher);
    });
  }

  template <class T, class Join>
  WEFT_GPU_INLINE void reduce(T &value, Join join, int spacing = 1) const {
    reduce_to_leader(value, join, spacing);
    broadcast(0, value);
  }

  /// Replaces the value by the join of those before it, and returns the join of all.
  template <class T, class Join>
  WEFT_GPU_INLINE T exclusive_scan(T &value, const T &identity, Join join, int spacing = 1) const {
    for_each_distance(spacing, [&](int distance) {
      T lower = value;
      shuffle<word_from_below>(lower, distance);
      if (rank_ >= distance) {
        join(lower, value);
        value = lower;
      }
    });
    T total = value;
    broadcast(size_ - 1, total);
    shuffle<word_from_below>(value, spacing);
    if (rank_ < spacing)
      value = identity;
    return total;
  }

private:
  WEFT_GPU_INLINE Warp(int rank, int size, int first_lane)
      : rank_(rank), size_(size), first_lane_(first_lane),
        mask_(~LaneMask{0} >> (8 * int(sizeof(LaneMask)) - size) << first_lane) {}

  template <class F> WEFT_GPU_INLINE void for_each_distance(int spacing, F f) const {
    for (int distance = spacing; distance < size_; distance *= 2)
      f(distance);
  }

  template <unsigned (*Fetch)(LaneMask, unsigned, int), class T>
  WEFT_GPU_INLINE void shuffle(T &value, int source) const {
    auto words = Words<T>::of(value);
    WEFT_UNROLL(Words<T>::unroll)
    for (int w = 0; w < Words<T>::count; ++w)
      words.word[w] = Fetch(mask_, words.word[w], source);
    words.copy_to(value);
  }

  int rank_;
  int size_;
  int first_lane_;
  LaneMask mask_;
};

} // namespace weft::detail::gpu

#endif
