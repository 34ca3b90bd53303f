//===- ScanTerm.h - A scan's body, cut down to its term -------------------===//

#ifndef WEFT_EMIT_SCANTERM_H
#define WEFT_EMIT_SCANTERM_H

#include "Emit/Context.h"

namespace weft {

/// Adds the edits that apply while the term is written, and those that drop the
/// term's own stores from the body.
void addScanEdits(Context &C, const Loop &Scan);

} // namespace weft

#endif
