//===- Verifier.h - The model's invariants --------------------------------===//

#ifndef WEFT_MODEL_VERIFIER_H
#define WEFT_MODEL_VERIFIER_H

#include "Model/Program.h"
#include "Support/Diagnostics.h"

namespace weft {

/// Reports, as an internal error, a lowered model that could hang or lose work.
void verify(Program &P, DiagnosticSink &Sink);

} // namespace weft

#endif
