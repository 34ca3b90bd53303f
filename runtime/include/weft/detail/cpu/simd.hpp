// The tuning of SIMD loops.
#ifndef WEFT_DETAIL_CPU_SIMD_HPP
#define WEFT_DETAIL_CPU_SIMD_HPP

#include <weft/detail/base/loop.hpp>
#include <weft/detail/reduce/reducers.hpp>

#define WEFT_PRAGMA(text) _Pragma(#text)

// WEFT_GROUP_LOOP and WEFT_LANE_LOOP stand before the two loops of one step over lanes. Both
// compilers must end up with one vector instruction for each group. GCC does so if it sees a loop
// for each group; Clang would unroll those before it vectorises, and needs one loop over all lanes.
#if defined(WEFT_DEVICE_PASS)
#define WEFT_SIMD_LOOP
#define WEFT_GROUP_LOOP
#define WEFT_LANE_LOOP(lanes, vector)
#elif defined(__clang__)
#define WEFT_SIMD_LOOP WEFT_PRAGMA(omp simd)
#define WEFT_GROUP_LOOP
#define WEFT_LANE_LOOP(lanes, vector)                                                              \
  WEFT_PRAGMA(clang loop unroll(disable) vectorize(assume_safety) vectorize_width(vector)          \
                  interleave_count((lanes) / (vector)))
#else
#define WEFT_SIMD_LOOP WEFT_PRAGMA(omp simd)
#define WEFT_GROUP_LOOP WEFT_HOST_UNROLL(4)
#define WEFT_LANE_LOOP(lanes, vector) WEFT_PRAGMA(omp simd simdlen(vector))
#endif

// nvcc's front end does not know GCC's spelling.
#ifdef __NVCC__
#define WEFT_HOST_UNROLL(count)
#else
#define WEFT_HOST_UNROLL(count) WEFT_PRAGMA(GCC unroll count)
#endif

// A loop that cannot be vectorised is still correct. Clang warns of it in whichever function the
// loop was inlined into, so the warning cannot be turned off for this header alone.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

namespace weft::detail::cpu {

#if defined(__AVX512F__)
inline constexpr int vector_bytes = 64;
#elif defined(__AVX__)
inline constexpr int vector_bytes = 32;
#else
inline constexpr int vector_bytes = 16;
#endif

#ifdef __clang__
inline constexpr bool one_loop_for_all_groups = true;
#else
inline constexpr bool one_loop_for_all_groups = false;
#endif

/// A step of a SIMD loop is `groups` independent vectors of `width` lanes. Width 1 means no SIMD.
struct LaneShape {
  int width = 1;
  int groups = 1;
  /// The body is so short that the loop's own branch is a large part of its cost.
  bool unrolled = false;
  /// Runs may be short, so their remainder is vectorised too.
  bool in_rows = false;
  bool in_tiles = false;
};

/// A shorter run does not pay for starting and joining the lanes.
constexpr int shortest_run(LaneShape shape) {
  constexpr int minimum = 32;
  return shape.width * shape.groups > minimum ? shape.width * shape.groups : minimum;
}

inline constexpr std::size_t largest_state_in_registers = 64;

/// Beyond this cost, a body hides the latency of its own reduction.
inline constexpr int light_body_cost = 32;

constexpr LaneShape scalar_shape(const LoopTraits &traits) {
  constexpr int tiny_body_cost = 8;
  return {.unrolled = traits.cost > 0 && traits.cost <= tiny_body_cost};
}

/// A group is a vector of the narrowest numbers, be they reduced or loaded, down to 4 bytes.
template <class Positions, class... Rs>
constexpr LaneShape shape_for_reducers(const ReducerSetOf<Positions, Rs...> * /*set*/, int cost,
                                       std::size_t element_bytes) {
  constexpr bool wide = ((sizeof(typename Rs::Type) >= 8) && ...);
  constexpr bool many_registers = sizeof...(Rs) > 2 || (Rs::ascending || ...);
  const int groups = cost > light_body_cost ? 1 : many_registers ? 2 : 4;
  if (wide && element_bytes < 8)
    return {vector_bytes / 4, sizeof...(Rs) > 0 && groups > 1 ? groups / 2 : groups};
  return {wide ? vector_bytes / 8 : vector_bytes / 4, groups};
}

/// Small classes, such as complex numbers, get several private values in place of lanes.
template <class Set> constexpr LaneShape shape_for_classes(const LoopTraits &traits) {
  constexpr std::size_t bytes = sizeof(typename Set::Partial);
  if (Set::has_scan || Set::has_containers || Set::ascending || traits.cost > light_body_cost ||
      2 * bytes > largest_state_in_registers)
    return scalar_shape(traits);
  return {.groups = 4 * bytes <= largest_state_in_registers ? 4 : 2};
}

/// For a loop that reads bytes, so that it loads whole vectors of them.
inline constexpr LaneShape byte_shape{vector_bytes, vector_bytes == 16 ? 4 : 2};

template <LoopTraits Traits, class Set>
constexpr LaneShape lane_shape(std::size_t element_bytes = SIZE_MAX) {
  constexpr bool has_inner_loops = Traits.has_threads || Traits.has_lanes || Traits.has_spmd;
  if constexpr (!Traits.simd || has_inner_loops || Traits.cost == 0)
    return scalar_shape(Traits);
  else if constexpr (!Set::simd)
    return shape_for_classes<Set>(Traits);
  else
    return shape_for_reducers(static_cast<const Set *>(nullptr), Traits.cost, element_bytes);
}

} // namespace weft::detail::cpu

#endif
