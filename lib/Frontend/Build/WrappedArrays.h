//===- WrappedArrays.h - Arrays behind accessors and second names ---------===//
//
// In `grid.at(i) = 0`, the table shows which array's element the call yields.
// That array becomes a capture of its own, and its proxy takes the element's
// place. What the accessor computes is then dead code.
//
//   before:  grid.at(i) = 0;
//   after:   weft_array_grid_cells.of(grid.at(i)) = 0;
//
// Not done for a call in a macro or pack expansion, one that differs between
// instantiations, a member array passed as the argument, a lambda's capture, or
// a member of a packed or library class.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_FRONTEND_BUILD_WRAPPEDARRAYS_H
#define WEFT_FRONTEND_BUILD_WRAPPEDARRAYS_H

#include "Frontend/Build/KernelInstance.h"
#include "Frontend/Device/UserTypes.h"

namespace weft {

class WrappedArrays {
public:
  WrappedArrays(Unit &U, UserTypes &Types, Kernel &Model)
      : U(U), Types(Types), Model(Model) {}

  void addInstance(const KernelInstance &Instance);
  /// Captures the arrays that all instantiations reach at the same places.
  void finish();
  /// How the code around the launch names \p Where, without a private member.
  /// Empty if it cannot. Holds for the instantiation that was added last.
  std::string sourceOf(const AbstractLocation *Where) const;

private:
  /// The way from a capture to an array in it.
  struct Route {
    Capture::Origin From;
    /// How the code around the launch names the array.
    std::string Source;
    /// The private members on the way.
    llvm::SmallVector<const clang::FieldDecl *, 1> Private = {};
  };
  struct Candidate {
    Capture Model;
    std::set<Span> Elements;
    llvm::SmallVector<const clang::FieldDecl *, 1> Private;
    bool IsValid = true;
  };

  std::optional<Route> routeTo(const AbstractLocation *Where) const;
  void add(const KernelInstance &Instance, AbstractLocation *Array,
           const Route &Way, llvm::ArrayRef<const AccessRecord *> Accesses);
  bool isWorthEditing(const clang::FieldDecl *Field) const;
  void expose(llvm::ArrayRef<const clang::FieldDecl *> Private);

  Unit &U;
  UserTypes &Types;
  Kernel &Model;
  std::map<std::string, Candidate> Candidates;
  llvm::DenseMap<const AbstractLocation *, const Capture *> Captured;
};

} // namespace weft

#endif
