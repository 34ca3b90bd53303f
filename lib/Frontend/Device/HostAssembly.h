//===- HostAssembly.h - The host's assembly in a GPU's source -------------===//

#ifndef WEFT_FRONTEND_DEVICE_HOSTASSEMBLY_H
#define WEFT_FRONTEND_DEVICE_HOSTASSEMBLY_H

#include "Frontend/AST/Unit.h"

namespace weft {

/// nvcc reads every lambda and `constexpr` function as device code too, and
/// rejects the host's registers there. Hides such assembly from that pass. The
/// inner loops of a `host` kernel become lambdas.
void hideHostAssembly(Unit &U);

} // namespace weft

#endif
