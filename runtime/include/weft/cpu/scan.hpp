// Scans. The threads take neighbouring blocks, sum their terms, exchange the sums, and run the body
// while the block is still in cache, so the input is read from memory once.
#ifndef WEFT_CPU_SCAN_HPP
#define WEFT_CPU_SCAN_HPP

#include <weft/cpu/seat.hpp>
#include <weft/cpu/walk.hpp>

namespace weft::detail::cpu {

/// For a set that holds only scans of numbers by `+`: the same set with plain sums in their place,
/// which may be folded on SIMD lanes.
template <class Set> struct AsSums {
  static constexpr bool exists = false;
};

template <class Positions, class... Targets>
  requires(std::is_arithmetic_v<typename Targets::Type> && ...)
struct AsSums<ReducerSetOf<Positions, Scan<op::Sum, Targets>...>> {
  static constexpr bool exists = true;
  using Set = ReducerSet<Reduction<op::Sum, Absent<typename Targets::Type>>...>;
};

/// Sets `sum` to the join of the block's terms.
template <LoopTraits Traits, class Space, class Set, class Term>
WEFT_INLINE void sum_terms(const Space &space, Range block, const Fold<Set> &fold,
                           typename Set::Running &sum, Term &term) {
  fold.set.start_scan(sum);
  if constexpr (AsSums<Set>::exists) {
    using Sums = typename AsSums<Set>::Set;
    typename Sums::Running no_scans;
    walk<lane_shape<Traits, Sums>()>(space, block, Fold<Sums>{{}, sum, no_scans, {}}, term);
  } else {
    walk<scalar_shape(Traits)>(space, block, Fold<Set>{fold.set, fold.partial, sum, fold.views},
                               term);
  }
}

/// Runs a block of a compaction. In the serial order its branch is unpredictable, so each run first
/// lists, without a branch, the iterations that add something.
template <class Space, class Count, class Body, class Term>
WEFT_INLINE void walk_compaction(const Space &space, Range block, Count &running, Body &body,
                                 Term &term) {
  constexpr int longest = 1024;
  for_each_run<longest>(space, block,
                        [&](const Run<Space> &run, Index, int length) WEFT_INLINE_LAMBDA {
                          int adders[longest];
                          Index count = 0;
                          Count before = running;
                          WEFT_UNROLL_4
                          for (int offset = 0; offset < length; ++offset) {
                            Count added = 0;
                            run.call(offset, term, added);
                            adders[count] = offset;
                            count += added != 0 ? 1 : 0;
                            // The compiler can usually see that the body has nothing to do here.
                            if (Count own = before; added == 0)
                              run.call(offset, body, own);
                            op::Sum::join(before, added);
                          }
                          WEFT_UNROLL_4
                          for (Index k = 0; k < count; ++k)
                            run.call(adders[k], body, running);
                        });
}

/// Whether the scan is one count, which iterations add to under a condition.
template <LoopTraits Traits, class Set> constexpr bool is_compaction() {
  if constexpr (AsSums<Set>::exists && Set::count == 1)
    return is_integer<decltype(part<0>(std::declval<typename Set::Running &>()).value)> &&
           Traits.scan_is_conditional && !Traits.term_has_effects && Traits.cost > 0 &&
           Traits.cost <= light_body_cost;
  return false;
}

/// Runs a whole scan on the team of `seat`, or on this thread alone if it is null. Every member's
/// running values start as the seed and end as the total.
template <LoopTraits Traits, class Space, class Set, class Body, class Term>
WEFT_INLINE void scan_on_team(const Space &space, Seat *seat, Index blocks_each,
                              const Fold<Set> &fold, Body &body, Term &term) {
  using Running = typename Set::Running;
  const int rank = seat == nullptr ? 0 : seat->rank;
  const int size = seat == nullptr ? 1 : seat->size;
  for (Index round = 0; round < blocks_each; ++round) {
    const Index blocks = blocks_each * size;
    const Range block = blocks == 1 ? Range{0, space.size()}
                                    : share_of(space.size(), (round * size) + rank, blocks);
    Running total = fold.running;
    if (seat != nullptr || Traits.term_has_effects) {
      Running sum;
      sum_terms<Traits>(space, block, fold, sum, term);
      if (seat != nullptr)
        copy_value(fold.running,
                   join_ranks(*seat, sum, total, [&](Running &into, const Running &from) {
                     fold.set.join_scan(into, from);
                   }));
    }
    if constexpr (is_compaction<Traits, Set>())
      walk_compaction(space, block, part<0>(fold.running).value, body, term);
    else
      walk<scalar_shape(Traits)>(space, block, fold, body);
    if (seat != nullptr)
      copy_value(fold.running, total);
  }
}

} // namespace weft::detail::cpu

#endif
