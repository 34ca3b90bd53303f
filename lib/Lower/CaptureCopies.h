//===- CaptureCopies.h - Captures of which a copy will not do -------------===//

#ifndef WEFT_LOWER_CAPTURECOPIES_H
#define WEFT_LOWER_CAPTURECOPIES_H

#include "Model/Program.h"
#include "Support/Diagnostics.h"

namespace weft {

/// Leaves in memory each capture that the kernel changes, whose address
/// matters, or that it may read after changing it under another name:
///
///   const int &first = v[0];
///   [[weft::single]] { v[0] = 5; out[0] = first; }
///
/// A GPU still copies the last kind to registers, if the launch finds no alias.
/// Under a schedule, has the launch watch the others that a write might reach.
void keepAliasedCapturesInMemory(Program &P, DiagnosticSink &Sink);

} // namespace weft

#endif
