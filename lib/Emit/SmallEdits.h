//===- SmallEdits.h - Rewrites and atomic statements ----------------------===//

#ifndef WEFT_EMIT_SMALLEDITS_H
#define WEFT_EMIT_SMALLEDITS_H

#include "Emit/Context.h"

namespace weft {

/// Adds the edits that concern one expression or declaration each.
void addSmallEdits(Context &C);

} // namespace weft

#endif
