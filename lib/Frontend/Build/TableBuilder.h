//===- TableBuilder.h - From the analysis to the table of accesses --------===//

#ifndef WEFT_FRONTEND_BUILD_TABLEBUILDER_H
#define WEFT_FRONTEND_BUILD_TABLEBUILDER_H

#include "Frontend/Analysis/KernelFacts.h"

namespace weft {

/// Restates one instantiation's accesses without Clang's AST.
class TableBuilder {
public:
  /// Moves the symbols and loops of \p Facts to \p Table, and fills in the
  /// rest.
  TableBuilder(Unit &U, KernelFacts &Facts, AccessTable &Table);

  /// A capture that is \p Objects in this instantiation.
  Binding bind(const LocationSet &Objects);
  /// The blocks of elements that the kernel reaches, and its records of those.
  using Arrays =
      llvm::MapVector<AbstractLocation *, std::vector<const AccessRecord *>>;
  const Arrays &arrays() const { return ByArray; }
  AccessPath &pathOf(const AbstractLocation *Where);

private:
  void add(const AccessRecord &Made);
  bool addTypes(clang::QualType Type, std::vector<unsigned> &Numbers);

  Unit &U;

  const KernelFacts &Facts;
  AccessTable &Table;
  llvm::DenseMap<const AbstractLocation *, AccessPath *> Paths;
  llvm::DenseMap<const clang::Type *, unsigned> TypeNumbers;
  /// Positions in the table, by block.
  llvm::DenseMap<const AccessPath *, std::vector<size_t>> ByBlock;
  Arrays ByArray;
};

} // namespace weft

#endif
