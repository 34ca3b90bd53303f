//===- CompileCommand.h - The Clang invocation that parses the input ------===//

#ifndef WEFT_DRIVER_COMPILECOMMAND_H
#define WEFT_DRIVER_COMPILECOMMAND_H

#include "Driver/Options.h"
#include "llvm/Support/Error.h"

namespace weft {

/// The user's flags may be meant for g++, nvcc or hipcc; only those that change
/// what the source means are passed on. \p Executable is weftc's own path.
llvm::Expected<std::vector<std::string>>
buildCompileCommand(const Options &Given, llvm::StringRef Executable);

} // namespace weft

#endif
