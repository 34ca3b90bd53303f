//===- Barriers.h - Ordering a group's accesses to shared memory ----------===//

#ifndef WEFT_LOWER_BARRIERS_H
#define WEFT_LOWER_BARRIERS_H

#include "Model/Program.h"
#include "Support/Diagnostics.h"

namespace weft {

/// Places a barrier wherever two members of a group may reach the same memory,
/// one of them writing, with none in between.
void placeBarriers(Program &P, DiagnosticSink &Sink);

} // namespace weft

#endif
