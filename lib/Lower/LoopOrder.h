//===- LoopOrder.h - The order in which a kernel's loops suit memory ------===//

#ifndef WEFT_LOWER_LOOPORDER_H
#define WEFT_LOWER_LOOPORDER_H

#include "Model/Program.h"
#include "Support/Diagnostics.h"

namespace weft {

/// Marks the loops that count down and may as well count up, the nests whose
/// loops should change places, and those that a CPU should run in tiles.
void chooseLoopOrder(Program &P, DiagnosticSink &Sink);

} // namespace weft

#endif
