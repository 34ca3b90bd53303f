//===- Printer.h - The model as text --------------------------------------===//

#ifndef WEFT_MODEL_PRINTER_H
#define WEFT_MODEL_PRINTER_H

#include "Model/Program.h"
#include "llvm/Support/raw_ostream.h"

namespace weft {

/// Prints the kernels and group functions, for `--dump-model`.
void print(const Program &P, llvm::raw_ostream &Stream);

} // namespace weft

#endif
