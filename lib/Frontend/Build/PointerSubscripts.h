//===- PointerSubscripts.h - The subscripts that a launch gets ------------===//

#ifndef WEFT_FRONTEND_BUILD_POINTERSUBSCRIPTS_H
#define WEFT_FRONTEND_BUILD_POINTERSUBSCRIPTS_H

#include "Frontend/Build/KernelInstance.h"

namespace weft {

/// After `p = cells - first`, only the subscripts in `p[first + i]` lead to the
/// allocation, and only those in `table[k]` tell how long a table of pointers
/// is. This passes them to the launch, with each pointer's uses.
class PointerSubscripts {
public:
  /// \p Key stands for \p Holder, a capture or a global, in all instantiations.
  void add(const KernelInstance &Instance, const AbstractLocation &Holder,
           llvm::StringRef Key);
  /// Sets the subscripts on which all \p Instances of the holder agree.
  void finish(llvm::StringRef Key, size_t Instances, UseMap &Uses) const;
  /// True if any is a raw pointer to an array of objects that hold addresses.
  bool hasTable() const { return HasTable; }

private:
  /// See `Use`.
  struct Bounds {
    std::string Subscripts;
    std::string Entries;
    /// The same for integers, which a table beside them must not run into.
    std::string WideIntegers;
  };

  /// By holder and path; one for each instantiation that knows them.
  std::map<std::string, std::map<std::string, std::vector<Bounds>>> Found;
  /// The holders for `Use::IsCompared`.
  std::set<std::string> Compared;
  bool HasTable = false;
};

} // namespace weft

#endif
