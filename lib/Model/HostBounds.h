//===- HostBounds.h - What a launch can tell of an integer ----------------===//

#ifndef WEFT_MODEL_HOSTBOUNDS_H
#define WEFT_MODEL_HOSTBOUNDS_H

#include "Model/Affine.h"

namespace weft {

enum class Values {
  /// Those in the kernel's first iteration.
  First,
  All,
  /// The same, even if the launch must read an array of indices to find them.
  Inspected,
};

/// Host code for a `Bounds` that holds \p Which values of \p Value, in interval
/// arithmetic. Empty if the launch cannot tell.
std::string boundsOnHost(const Affine &Value, Values Which);

} // namespace weft

#endif
