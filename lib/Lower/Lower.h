//===- Lower.h - The passes over the model --------------------------------===//

#ifndef WEFT_LOWER_LOWER_H
#define WEFT_LOWER_LOWER_H

#include "Model/Program.h"
#include "Support/Diagnostics.h"

namespace weft {

/// Decides how the program runs. After each pass it calls \p AfterPass with the
/// pass's name. It stops at the first pass that reports an error.
void lower(Program &P, DiagnosticSink &Sink,
           llvm::function_ref<void(llvm::StringRef)> AfterPass);

} // namespace weft

#endif
