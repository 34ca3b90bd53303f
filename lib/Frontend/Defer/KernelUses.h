//===- KernelUses.h - What a kernel can do with a deferred number ---------===//

#ifndef WEFT_FRONTEND_DEFER_KERNELUSES_H
#define WEFT_FRONTEND_DEFER_KERNELUSES_H

#include "Model/Program.h"

namespace weft::defer {

enum class Fitness {
  OnDevice,
  /// The host must first wait for the variable, or then for the kernel.
  Awaited,
  /// The variable must keep its type.
  Unfit
};

Fitness fitnessOfTarget(const Kernel &K, const Reducer &R);
Fitness fitnessOfCapture(const Program &P, const Kernel &K,
                         llvm::StringRef Name);

} // namespace weft::defer

#endif
