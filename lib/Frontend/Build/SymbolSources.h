//===- SymbolSources.h - How a launch names a table's integers ------------===//

#ifndef WEFT_FRONTEND_BUILD_SYMBOLSOURCES_H
#define WEFT_FRONTEND_BUILD_SYMBOLSOURCES_H

#include "Frontend/Build/KernelInstance.h"

namespace weft {

/// How the code around the launch names a location; empty if it cannot.
using LocationNamer = llvm::function_ref<std::string(const AbstractLocation *)>;

/// Sets `Source`, `LoadedAt` and `Term` in the symbols of \p Table, which is
/// that of \p Instance.
void findSymbolSources(Unit &U, const TreeBuilder &Trees,
                       const KernelInstance &Instance, AccessTable &Table,
                       LocationNamer NameOf);

/// Forgets each source that some instantiation lacks, and might not compile.
void keepCommonSources(Kernel &Model);

} // namespace weft

#endif
