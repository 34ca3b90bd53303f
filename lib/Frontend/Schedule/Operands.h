//===- Operands.h - What a tile's rows and columns share ------------------===//
//
//   for (i...) for (j...) for (k...) s += a[i * n + k] * b[k * n + j];
//
// A row of the tile shares the first operand, and a column the second. A GPU's
// block loads each once, in whichever direction is coalesced, and passes it
// through shared memory.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_SCHEDULE_OPERANDS_H
#define WEFT_FRONTEND_SCHEDULE_OPERANDS_H

#include "Frontend/Schedule/Variant.h"

namespace weft::schedule {

/// Empty unless they are all of the loads that differ between the iterations
/// that go through \p Loop together.
std::vector<HeldElement> findOperands(const Nest &In, const Draft &Plan,
                                      const InnerLoop &Loop);

} // namespace weft::schedule

#endif
