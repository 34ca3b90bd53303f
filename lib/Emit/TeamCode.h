//===- TeamCode.h - Inner loops, guards, barriers and shared variables ----===//

#ifndef WEFT_EMIT_TEAMCODE_H
#define WEFT_EMIT_TEAMCODE_H

#include "Emit/Context.h"

namespace weft {

/// Adds the edits inside kernels and the functions that groups run.
void addTeamEdits(Context &C);

} // namespace weft

#endif
