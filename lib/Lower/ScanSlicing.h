//===- ScanSlicing.h - Separating a scan's term from the rest of its body -===//

#ifndef WEFT_LOWER_SCANSLICING_H
#define WEFT_LOWER_SCANSLICING_H

#include "Model/Program.h"
#include "Support/Diagnostics.h"

namespace weft {

/// Finds the part of each scan's body that computes its terms, and checks that
/// this part can run alone.
void sliceScans(Program &P, DiagnosticSink &Sink);

} // namespace weft

#endif
