//===- DevicePointers.h - Whether a file asks for a GPU's addresses -------===//

#ifndef WEFT_FRONTEND_RULES_DEVICEPOINTERS_H
#define WEFT_FRONTEND_RULES_DEVICEPOINTERS_H

#include "Frontend/AST/ClangHeaders.h"

namespace weft {

/// True if the user's code names an Array's `device` or `device_read`.
bool takesDevicePointers(const clang::ASTContext &AST);

} // namespace weft

#endif
