//===- AddressSlices.h - The code that computes an element's address ------===//

#ifndef WEFT_FRONTEND_BUILD_ADDRESSSLICES_H
#define WEFT_FRONTEND_BUILD_ADDRESSSLICES_H

#include "Frontend/Build/KernelInstance.h"

namespace weft {

/// Finds backward slices that can run at the start of a part of a kernel.
class AddressSlicer {
public:
  /// \p Records are those of \p Scope. A slice may name \p Counters, which
  /// its user declares.
  AddressSlicer(Unit &U, const Parents &Tree, const clang::Stmt *Scope,
                llvm::ArrayRef<AccessRecord> Records,
                std::vector<const clang::Decl *> Counters = {});

  /// None if the address depends on anything that the scope changes by name.
  /// The scope must always evaluate \p Element.
  std::optional<AddressSlice> slice(const clang::Expr *Element) const;

private:
  using Declarations = llvm::SetVector<const clang::DeclStmt *>;

  bool collect(const clang::Expr *Code, Declarations &Found) const;
  bool collect(const clang::ValueDecl *Named, Declarations &Found) const;
  bool readsChangingMemory(const clang::Stmt *Code,
                           const clang::Expr *Element) const;
  /// True if a counter that is declared ahead of it would hide a name.
  bool precedesItsCounter(const clang::DeclStmt *Declaration) const;

  Unit &U;
  const Parents &Tree;
  const clang::Stmt *Scope;
  llvm::ArrayRef<AccessRecord> Records;
  std::vector<const clang::Decl *> Counters;
  llvm::DenseMap<const clang::Decl *, const clang::DeclStmt *> Declared;
  llvm::DenseSet<const AbstractLocation *> Written;
  bool DeclaresOnlyVariables = true;
  /// Its text means the same at its start.
  bool KeepsMacros;
};

} // namespace weft

#endif
