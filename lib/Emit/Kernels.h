//===- Kernels.h - Kernels as local structs and launches ------------------===//

#ifndef WEFT_EMIT_KERNELS_H
#define WEFT_EMIT_KERNELS_H

#include "Emit/Context.h"

namespace weft {

/// The text is the same for every back end; the runtime's headers differ.
void addKernelEdits(Context &C);

} // namespace weft

#endif
