//===- KernelBuilder.h - One kernel, from all its instantiations ----------===//

#ifndef WEFT_FRONTEND_KERNELBUILDER_H
#define WEFT_FRONTEND_KERNELBUILDER_H

#include "Frontend/DeviceCode.h"
#include "Frontend/Keys.h"
#include "Frontend/TreeBuilder.h"

namespace weft {

/// The analyses that all kernels of a file share.
struct KernelAnalyses {
  TreeBuilder &Trees;
  DeviceCode &Device;
  UserTypes &Types;
  KeyPlanner &Keys;
};

/// Adds a kernel with at least one instantiation to the model.
void buildKernel(Unit &U, const KernelAnalyses &Shared,
                 const Forms<AnnotatedInstance> &Site);

} // namespace weft

#endif
