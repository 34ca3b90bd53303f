//===- NestOrder.h - Which loop of a nest runs through adjacent memory ----===//

#ifndef WEFT_LOWER_NESTORDER_H
#define WEFT_LOWER_NESTORDER_H

#include "Model/Program.h"
#include "Support/Diagnostics.h"

namespace weft {

/// Marks the GPU nests that should be spread over threads in reverse, such as
/// those over column-major arrays.
void chooseNestOrder(Program &P, DiagnosticSink &Sink);

} // namespace weft

#endif
