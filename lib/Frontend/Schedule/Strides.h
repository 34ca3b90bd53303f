//===- Strides.h - How accesses move with a counter -----------------------===//
//
// These guide the choice of a schedule. Only isMadeOf() and hasUnitStride() are
// proofs.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_SCHEDULE_STRIDES_H
#define WEFT_FRONTEND_SCHEDULE_STRIDES_H

#include "Frontend/Schedule/Variant.h"

namespace weft::schedule {

enum class Stride { None, Unit, Other, Unknown };

/// What a step of \p Counter does to the address.
Stride strideOf(const Access &Made, const Symbol &Counter);

/// True if \p Value is known, and a function of symbols that pass \p Test.
bool isMadeOf(const Affine &Value,
              llvm::function_ref<bool(const Symbol &)> Test);

/// The axis whose iterations go to adjacent threads, and the one next to it,
/// which is null for a single loop.
std::pair<const Symbol *, const Symbol *> fastestAxes(const Nest &In,
                                                      const Draft &Plan);

/// True for `k`, `e + k`, `k - e` and so on, where `e` does not name `k`.
bool hasUnitStride(const clang::Expr *Index, const clang::VarDecl *Counter);

/// The subscripts in a loop's text that name its counter. They stand in for the
/// table where that has none, as for `rows[i][j]`.
struct WrittenSubscripts {
  bool SomeAreUnit = false;
  bool AllAreUnit = true;
};

WrittenSubscripts writtenSubscripts(const InnerLoop &Loop);

} // namespace weft::schedule

#endif
