//===- Staging.h - How each capture reaches its kernel --------------------===//

#ifndef WEFT_LOWER_STAGING_H
#define WEFT_LOWER_STAGING_H

#include "Model/Program.h"
#include "Support/Diagnostics.h"

namespace weft {

/// Chooses the fastest way of passing each capture that is provably right.
void choosePassing(Program &P, DiagnosticSink &Sink);

} // namespace weft

#endif
