//===- OffsetPointers.h - Pointers outside their allocations --------------===//

#ifndef WEFT_FRONTEND_BUILD_OFFSETPOINTERS_H
#define WEFT_FRONTEND_BUILD_OFFSETPOINTERS_H

#include "Frontend/Build/KernelInstance.h"

namespace weft {

/// After `p = cells - first`, only the subscripts in `p[first + i]` lead to the
/// allocation. This passes them to the launch, with each pointer's uses.
class OffsetPointers {
public:
  /// \p Key stands for \p Holder, a capture or a global, in all instantiations.
  void add(const KernelInstance &Instance, const AbstractLocation &Holder,
           llvm::StringRef Key);
  /// Sets the subscripts on which all \p Instances of the holder agree.
  void finish(llvm::StringRef Key, size_t Instances, UseMap &Uses) const;

private:
  /// By holder and path; one for each instantiation that knows them.
  std::map<std::string, std::map<std::string, std::vector<std::string>>> Found;
};

} // namespace weft

#endif
