//===- Deferral.h - The choice of the numbers that stay on the device -----===//
//
// A number is deferred if it lies on a path from a kernel's reducer to a
// kernel's capture, through arithmetic, variables, arguments and results. The
// order of statements plays no part: whatever needs a plain value waits for it.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_DEFER_DEFERRAL_H
#define WEFT_FRONTEND_DEFER_DEFERRAL_H

#include "Frontend/Defer/HostFunction.h"

namespace weft::defer {

/// Fills in the model's `Deferred`, once its kernels have their schedules.
void deferResults(Unit &U, const Sites &Found, const FileGraph &Graph,
                  const KernelModels &Kernels);

} // namespace weft::defer

#endif
