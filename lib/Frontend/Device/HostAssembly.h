//===- HostAssembly.h - The host's assembly in a GPU's source -------------===//

#ifndef WEFT_FRONTEND_DEVICE_HOSTASSEMBLY_H
#define WEFT_FRONTEND_DEVICE_HOSTASSEMBLY_H

#include "Frontend/Device/DeviceCode.h"

namespace weft {

/// nvcc reads every lambda and `constexpr` function as device code too, and
/// rejects the host's registers there. Hides such assembly from that pass. The
/// inner loops of a `host` kernel become lambdas, and a template that a kernel
/// uses is marked for all its instantiations.
void hideHostAssembly(Unit &U, const DeviceCode &Device);

} // namespace weft

#endif
