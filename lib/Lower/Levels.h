//===- Levels.h - Who runs each piece of code -----------------------------===//

#ifndef WEFT_LOWER_LEVELS_H
#define WEFT_LOWER_LEVELS_H

#include "Model/Program.h"
#include "Support/Diagnostics.h"

namespace weft {

/// Gives every node its level, and every loop the kinds of loop that it holds.
void assignLevels(Program &P, DiagnosticSink &Sink);

} // namespace weft

#endif
