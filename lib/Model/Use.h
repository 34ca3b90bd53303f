//===- Use.h - What a kernel does beneath a capture -----------------------===//
//
// A path is steps joined by dots. A step is a member's name, or `*` to go
// through a pointer, reference, Array or container. The empty path is the
// capture itself. `mesh->next[i] = 0` writes at `*.next.*`.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_MODEL_USE_H
#define WEFT_MODEL_USE_H

#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>

namespace weft {

/// See `use` in the runtime.
struct Use {
  bool Reads = false;
  bool Writes = false;
  /// The same holds for all that can be reached from here.
  bool IsDeep = false;
  /// At a `*`: it is not proved that a pointer's one target is all that is
  /// used.
  bool IsMany = false;
  /// At a `*`: elements beside those of a span may be used too.
  bool LeavesView = false;
  /// At a `*`: it is used as the nearest enclosing object of its type is.
  bool Repeats = false;
  /// It is a base class, and the kernel reaches the rest of the object.
  bool IsDowncast = false;
  /// Its address may be compared with that of a GPU's copy of a constant.
  bool ExcludesConstants = false;
  /// At the root: addresses that it reaches through a raw table of pointers
  /// are compared.
  bool IsCompared = false;
  /// Some instantiation's type may not have this path.
  bool IsOptional = false;
  /// The write is to the captured bytes, so a copy of them will not do.
  bool ChangesCapture = false;
  /// At a pointer's `*`: host code for the subscripts that lead into its
  /// allocation, which the pointer itself may lie outside.
  std::string Subscripts = {};
  /// At the `*` of a pointer to objects that hold addresses, or might seem to:
  /// host code for the bounds of all its subscripts.
  std::string Entries = {};

  void add(const Use &Other);
};

/// Once it describes an instantiation, it has the empty path and each path that
/// ends at a `*` on the way to another.
using UseMap = std::map<std::string, Use>;

std::string extendPath(llvm::StringRef Path, llvm::StringRef Step);
/// True if \p Path is \p Outer, or goes on from it.
bool isPathWithin(llvm::StringRef Path, llvm::StringRef Outer);

bool anyUse(const UseMap &Uses, bool Use::*Flag);
/// Adds the uses of another instantiation.
void mergeUses(UseMap &Into, const UseMap &Other);
void eraseUsesWithin(UseMap &Uses, llvm::StringRef Path);

} // namespace weft

#endif
