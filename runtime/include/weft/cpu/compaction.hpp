// A scan that counts the iterations that meet a condition. In the serial order its branch is
// unpredictable, so SIMD lanes first mark those iterations, and the body then visits the marks.
#ifndef WEFT_CPU_COMPACTION_HPP
#define WEFT_CPU_COMPACTION_HPP

#include <weft/cpu/walk.hpp>

namespace weft::detail::cpu {

template <LoopTraits Traits, class Set> inline constexpr bool is_compaction = false;

template <LoopTraits Traits, class Positions, class Target>
inline constexpr bool is_compaction<Traits, ReducerSetOf<Positions, Scan<op::Sum, Target>>> =
    is_integer<typename Target::Type> && Traits.scan_is_conditional && Traits.simd &&
    !Traits.term_has_effects && Traits.cost > 0 &&
    Traits.cost <= light_body_cost &&__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;

/// Bit k of the result is byte k of the 64 `marks`, which are 0 or 1.
WEFT_INLINE std::uint64_t as_bits(const std::uint8_t *marks) {
  // The product has the low bit of each of the eight bytes in its top byte.
  constexpr std::uint64_t gather = 0x0102040810204080;
  std::uint64_t bits = 0;
  WEFT_HOST_UNROLL(8)
  for (int first = 0; first < 64; first += 8) {
    std::uint64_t eight = 0;
    __builtin_memcpy(&eight, marks + first, sizeof eight);
    bits |= eight * gather >> 56 << first;
  }
  return bits;
}

inline constexpr int longest_compaction_run = 2048;

template <class Count, class Run, class Term>
WEFT_INLINE Count term_at(const Run &run, int offset, Term &term) {
  Count added = 0;
  run.call(offset, term, added);
  return added;
}

template <class Run, class Count, class Body, class Term>
WEFT_INLINE void compact_run(const Run &run, int length, Count &running, Body &body, Term &term) {
  std::uint8_t adds[longest_compaction_run + 64];
  WEFT_SIMD_LOOP
  for (int offset = 0; offset < length; ++offset)
    adds[offset] = term_at<Count>(run, offset, term) != 0;
  __builtin_memset(adds + length, 0, 64);

  // If the body does nothing in the other iterations, the compiler removes this loop.
  Count before = running;
  for (int offset = 0; offset < length; ++offset) {
    const auto added = term_at<Count>(run, offset, term);
    if (Count own = before; added == 0)
      run.call(offset, body, own);
    op::Sum::join(before, added);
  }

  for (int first = 0; first < length; first += 64)
    for (std::uint64_t bits = as_bits(adds + first); bits != 0; bits &= bits - 1)
      run.call(first + __builtin_ctzll(bits), body, running);
}

template <class Space, class Count, class Body, class Term>
WEFT_INLINE void walk_compaction(const Space &space, Range block, Count &running, Body &body,
                                 Term &term) {
  for_each_run<longest_compaction_run>(
      space, block, [&](const Run<Space> &run, Index, int length) WEFT_INLINE_LAMBDA {
        compact_run(run, length, running, body, term);
      });
}

} // namespace weft::detail::cpu

#endif
