//===- Independence.h - Proofs that a launch completes --------------------===//
//
// What the dependence test leaves open becomes a condition of the launch, in
// interval arithmetic. For `a[j * ld + k]`, with `j` and `k` below `n`:
//
//   const weft_rt::Bounds weft_bounds_ld(ld), weft_bounds_k = ...;
//   if (weft_rt::never_meet(weft_bounds_ld, weft_bounds_j,
//                           weft_bounds_k - weft_bounds_k)) ...
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_SCHEDULE_INDEPENDENCE_H
#define WEFT_FRONTEND_SCHEDULE_INDEPENDENCE_H

#include "Frontend/Schedule/Variant.h"

namespace weft::schedule {

/// Makes \p Plan hold only if no two iterations of \p Loop meet in \p Made, one
/// of them writing, in a run of \p Outermost. That is Loop, or one around it.
Obstacle requireIndependent(const Nest &In, Draft &Plan, const Accesses &Made,
                            const InnerLoop &Loop, const InnerLoop &Outermost);

/// Makes \p Plan hold only if nothing in \p Others reaches the memory of \p Own
/// under another name.
Obstacle requireUnaliased(const Nest &In, Draft &Plan, const Accesses &Own,
                          const Accesses &Others);

/// Makes \p Plan hold only if no access of \p Later meets one of \p Earlier in
/// another iteration of the kernel, one of them writing.
Obstacle requireFusable(const Nest &In, Draft &Plan, const Accesses &Earlier,
                        const Accesses &Later);

/// Makes \p Plan hold only if these add up as addresses do. Returns false if
/// the launch cannot tell.
bool requireNoWrapping(const Nest &In, Draft &Plan,
                       std::vector<const Symbol *> Wrapping);

/// An expression for the most iterations of \p Loop, if the launch can tell.
std::optional<std::string> tripsOf(const Nest &In, Draft &Plan,
                                   const InnerLoop &Loop);

} // namespace weft::schedule

#endif
