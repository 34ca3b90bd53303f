//===- Aliases.h - Memory from outside that has two names -----------------===//

#ifndef WEFT_FRONTEND_ANALYSIS_ALIASES_H
#define WEFT_FRONTEND_ANALYSIS_ALIASES_H

#include "Frontend/AST/Unit.h"
#include "Frontend/Analysis/KernelFacts.h"

namespace weft {

/// What else may be a name for the block \p Where.
Aliasing aliasingOf(Unit &U, const KernelFacts &Facts,
                    const AbstractLocation &Where);

/// Makes each store of addresses a weak update of the other slots that the
/// kernel reads, and that may be the same memory:
///
///   out[i] = other;
///   total += *in[i].values; // other.values, if `in` is `out`
void applyAliasedStores(Unit &U, KernelFacts &Facts);

} // namespace weft

#endif
