// The few instructions that CUDA and AMD hardware spell differently.
#ifndef WEFT_DETAIL_ARCH_INTRINSICS_HPP
#define WEFT_DETAIL_ARCH_INTRINSICS_HPP

#include <weft/detail/base/config.hpp>

#ifdef __HIP__
#include <weft/detail/arch/wavefront.hpp>
#endif

#define WEFT_GPU_INLINE WEFT_DEVICE WEFT_INLINE
/// For a rare and long path. With relocatable device code, ptxas keeps a function within its
/// callers' launch bounds only if it is `static`.
#define WEFT_GPU_OUT_OF_LINE static WEFT_DEVICE __attribute__((noinline))

#define WEFT_UNROLL(count) WEFT_GPU_PRAGMA(unroll count)

namespace weft::detail::gpu {

// `warp_size` is right in device code only: the host asks the device. A mask names the lanes that
// make a call together.
#ifdef __HIP__

// Clang offers the 32-bit ballot exactly where the target, with its flags, has 32 lanes.
#if !defined(WEFT_DEVICE_PASS)
inline constexpr int warp_size = 64;
#elif __has_builtin(__builtin_amdgcn_ballot_w32)
inline constexpr int warp_size = 32;
#elif __has_builtin(__builtin_amdgcn_ballot_w64)
inline constexpr int warp_size = 64;
#elif defined(__AMDGCN_WAVEFRONT_SIZE)
inline constexpr int warp_size = __AMDGCN_WAVEFRONT_SIZE;
#else
#error "Weft cannot tell how many lanes a wavefront of this target has"
#endif

/// Whether a lane can wait for another lane of its warp.
inline constexpr bool lanes_progress_independently = false;

template <class T> WEFT_GPU_INLINE T opaque(T value) { return value; }

/// Accesses that go past the caches of one multiprocessor, and order nothing.
WEFT_GPU_INLINE std::uint64_t load_coherent(const std::uint64_t *word) {
  return __atomic_load_n(word, __ATOMIC_RELAXED);
}
WEFT_GPU_INLINE void store_coherent(std::uint64_t *word, std::uint64_t value) {
  __atomic_store_n(word, value, __ATOMIC_RELAXED);
}

/// Stores an aligned word to device memory with one instruction.
template <class Word> WEFT_GPU_INLINE void store_whole(Word *to, Word word) { *to = word; }

/// Asks the device's cache for aligned 16-byte words that will be read soon, if it can be asked.
WEFT_GPU_INLINE void prefetch(const void * /*first*/, unsigned /*bytes*/) {}
/// The same for the line around an address, which may differ between lanes.
WEFT_GPU_INLINE void prefetch_line(const void * /*at*/) {}

[[noreturn]] WEFT_GPU_INLINE void trap() { __builtin_trap(); }

#else

inline constexpr int warp_size = 32;
using LaneMask = unsigned;

inline constexpr bool lanes_progress_independently = true;

WEFT_GPU_INLINE int lane_id() {
  int lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}
/// Hides where a value came from. nvcc may give each outcome of two related tests its own copy of
/// the code between them, and a shuffle whose lanes run different copies is many times slower.
WEFT_GPU_INLINE int opaque(int value) {
  asm volatile("" : "+r"(value));
  return value;
}
template <class T> WEFT_GPU_INLINE T *opaque(T *address) {
  asm("" : "+l"(address));
  return address;
}

WEFT_GPU_INLINE LaneMask active_lanes() { return __activemask(); }
WEFT_GPU_INLINE bool warp_is_converged() { return active_lanes() == ~0U; }

WEFT_GPU_INLINE unsigned shuffle_index(LaneMask mask, unsigned word, int lane) {
  return __shfl_sync(mask, word, lane);
}
WEFT_GPU_INLINE unsigned shuffle_down(LaneMask mask, unsigned word, int distance) {
  return __shfl_down_sync(mask, word, distance);
}
WEFT_GPU_INLINE unsigned shuffle_up(LaneMask mask, unsigned word, int distance) {
  return __shfl_up_sync(mask, word, distance);
}
WEFT_GPU_INLINE LaneMask ballot(LaneMask mask, bool vote) { return __ballot_sync(mask, vote); }

WEFT_GPU_INLINE void warp_barrier(LaneMask mask) { __syncwarp(mask); }

WEFT_GPU_INLINE std::uint64_t load_coherent(const std::uint64_t *word) {
  return *static_cast<const volatile std::uint64_t *>(word);
}
WEFT_GPU_INLINE void store_coherent(std::uint64_t *word, std::uint64_t value) {
  *static_cast<volatile std::uint64_t *>(word) = value;
}

/// nvcc sometimes takes a plain store of a vector apart.
template <class Word> WEFT_GPU_INLINE void store_whole(Word *to, Word word) { __stwb(to, word); }

WEFT_GPU_INLINE void prefetch([[maybe_unused]] const void *first, [[maybe_unused]] unsigned bytes) {
#if __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(__cvta_generic_to_global(first)),
               "r"(bytes));
#endif
}

WEFT_GPU_INLINE void prefetch_line(const void *at) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(at)));
}

/// A kernel may be started before the last one has ended, and must call this before all else.
WEFT_GPU_INLINE void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

WEFT_GPU_INLINE void nanosleep(unsigned nanoseconds) { __nanosleep(nanoseconds); }
[[noreturn]] WEFT_GPU_INLINE void trap() {
  __trap();
  __builtin_unreachable();
}

#endif

inline constexpr int max_block_threads = 1024;
inline constexpr LaneMask all_lanes = ~LaneMask{0} >> (8 * sizeof(LaneMask) - warp_size);

/// Lets the device compiler rely on a fact about the launch.
WEFT_GPU_INLINE void assume([[maybe_unused]] bool fact) {
#ifdef WEFT_DEVICE_PASS
  __builtin_assume(fact);
#endif
}

} // namespace weft::detail::gpu

#endif
