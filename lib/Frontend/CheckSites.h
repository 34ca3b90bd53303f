//===- CheckSites.h - Where a checked program needs probes ----------------===//

#ifndef WEFT_FRONTEND_CHECKSITES_H
#define WEFT_FRONTEND_CHECKSITES_H

#include "Frontend/Unit.h"
#include "Model/Checks.h"

namespace weft {

/// Finds the loops, accesses and scratch in kernels and in all the user's code
/// that they reach. The model is complete and has no errors.
Checks findChecks(Unit &U);

} // namespace weft

#endif
