//===- ElementFinder.h - Loads that need not wait for earlier stores ------===//
//
// A device compiler cannot tell two pointers apart, so it keeps each load
// behind the stores before it. The launch can, and the kernel's fast copy then
// takes these elements through the read-only cache, or fetches them ahead.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_BUILD_ELEMENTFINDER_H
#define WEFT_FRONTEND_BUILD_ELEMENTFINDER_H

#include "Frontend/Build/KernelInstance.h"

namespace weft {

/// Keeps in `Model.Elements` what also holds for \p Instance, whose table is
/// the model's last.
void findElements(Unit &U, const KernelInstance &Instance, Kernel &Model);

} // namespace weft

#endif
