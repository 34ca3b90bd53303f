//===- Edits.h - Host code with deferred numbers --------------------------===//
//
//   double rr = dot(r, r);      Deferred<double> rr = result_of([&] { ... });
//   axpy(1 / rr, p, x);         axpy(offer(0, 1 / rr), p, x);
//   if (rr < tolerance) ...     if (rr.get() < tolerance) ...
//
// Arithmetic keeps its text where its value goes to a deferred number. Any
// other mention gets the plain variable, and so keeps its meaning.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_DEFER_EDITS_H
#define WEFT_FRONTEND_DEFER_EDITS_H

#include "Frontend/Defer/HostFunction.h"

namespace weft::defer {

using Numbers = llvm::DenseSet<Number>;
using Edits = std::map<Span, Deferral::Edit>;

/// None if a macro hides text that would change.
std::optional<Edits> editsOf(Unit &U, const HostFunction &Function,
                             const Numbers &Deferred);

} // namespace weft::defer

#endif
