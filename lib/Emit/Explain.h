//===- Explain.h - What was decided, for the user -------------------------===//

#ifndef WEFT_EMIT_EXPLAIN_H
#define WEFT_EMIT_EXPLAIN_H

#include "Model/Program.h"
#include "llvm/Support/raw_ostream.h"

namespace weft {

/// Describes each kernel of a lowered program.
void explain(const Program &P, llvm::raw_ostream &Stream);

} // namespace weft

#endif
