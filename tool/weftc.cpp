//===- weftc.cpp - The Weft compiler --------------------------------------===//

#include "Driver/Driver.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"

int main(int Count, const char **Arguments) {
  const llvm::InitLLVM Process(Count, Arguments);
  llvm::setBugReportMsg(
      "weftc has crashed. Please report it with the input file.\n");
  return static_cast<int>(weft::runCompiler(llvm::ArrayRef(Arguments, Count)));
}
