//===- SharedLayout.h - Addresses for shared variables --------------------===//

#ifndef WEFT_LOWER_SHAREDLAYOUT_H
#define WEFT_LOWER_SHAREDLAYOUT_H

#include "Model/Program.h"
#include "Support/Diagnostics.h"

namespace weft {

/// Gives each shared variable an offset in its group's memory, on chip if it
/// fits.
void layOutSharedMemory(Program &P, DiagnosticSink &Sink);

} // namespace weft

#endif
