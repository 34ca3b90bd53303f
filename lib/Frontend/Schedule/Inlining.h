//===- Inlining.h - Calls whose kernels are put among their neighbours ----===//
//
//   scale(x, 2);              [[weft::parallel]] for (...) x[i] *=
//   weft_call1_a; double s = total(x);      double weft_call2_sum = 0;
//                             [[weft::parallel, ...]] for (...) weft_call2_sum
//                             += x[i]; double s = weft_call2_result;
//
// A callee must be just fusable kernels, arithmetic on its own numbers, and
// such calls. Fusion then treats the kernels like any others.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_SCHEDULE_INLINING_H
#define WEFT_FRONTEND_SCHEDULE_INLINING_H

#include "Frontend/OpenMP/Plan.h"
#include "Frontend/Schedule/Runs.h"

namespace weft::schedule {

struct InlinedCall {
  TextEdits Edits;
  /// Those of the call's statement, and of each function that is copied.
  std::vector<openmp::LineRange> Lines;

  bool contains(const openmp::Place &At) const {
    return llvm::any_of(Lines, [&](const openmp::LineRange &Each) {
      return Each.contains(At);
    });
  }
};

/// Each call that has such a neighbour. Its kernels get the attribute
/// `weft_call`, with its position in the result.
std::vector<InlinedCall> inlineCalls(Unit &U, const RunFinder &Runs,
                                     SourceText &Source);

} // namespace weft::schedule

#endif
