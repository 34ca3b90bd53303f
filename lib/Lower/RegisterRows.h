//===- RegisterRows.h - Team arrays that live in registers ----------------===//

#ifndef WEFT_LOWER_REGISTERROWS_H
#define WEFT_LOWER_REGISTERROWS_H

#include "Model/Program.h"
#include "Support/Diagnostics.h"

namespace weft {

/// On a GPU, keeps a team array in registers if each thread uses only its own
/// row.
void placeRegisterRows(Program &P, DiagnosticSink &Sink);

} // namespace weft

#endif
