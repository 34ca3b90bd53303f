//===- Warnings.h - Valid code that is unlikely to be meant ---------------===//

#ifndef WEFT_LOWER_WARNINGS_H
#define WEFT_LOWER_WARNINGS_H

#include "Model/Program.h"
#include "Support/Diagnostics.h"

namespace weft {

/// Warns of provable races, and of copies to the GPU in a host loop.
void warnOfHazards(Program &P, DiagnosticSink &Sink);

} // namespace weft

#endif
