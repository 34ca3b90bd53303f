//===- Staging.h - Arrays whose elements travel in registers --------------===//
//
// A proxy stands for the array in the body, and the runtime loads or stores the
// elements in its own way. The launch checks that no other name reaches them.
//
//   Staged     a[i] = a[i] * b[i];       16 bytes a load or store, on a GPU
//   Indexed    x[column[k]]              through the read-only cache
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LOWER_STAGING_H
#define WEFT_LOWER_STAGING_H

#include "Model/Program.h"
#include "Support/Diagnostics.h"

namespace weft {

/// Gives each array the fastest proxy that is right in every instantiation.
void stageArrays(Program &P, DiagnosticSink &Sink);

} // namespace weft

#endif
