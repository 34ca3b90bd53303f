//===- CheckedProgram.h - The serial program, with probes -----------------===//

#ifndef WEFT_EMIT_CHECKEDPROGRAM_H
#define WEFT_EMIT_CHECKEDPROGRAM_H

#include "Emit/Context.h"
#include "Model/Checks.h"

namespace weft {

/// Adds the edits, and returns the text that must precede the user's.
std::string addCheckEdits(Context &C, const Checks &Wanted);

} // namespace weft

#endif
