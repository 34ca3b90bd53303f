//===- Renaming.h - Every mention of a name that changes ------------------===//

#ifndef WEFT_FRONTEND_DEVICE_RENAMING_H
#define WEFT_FRONTEND_DEVICE_RENAMING_H

#include "Frontend/AST/Unit.h"

namespace weft {

using ScopedNames =
    llvm::DenseSet<std::pair<const clang::DeclContext *, llvm::StringRef>>;

/// Gives the user's declarations of \p Names a prefix. Returns them, and those
/// that the macros for `Program::ClashingNames` rename.
std::vector<const clang::NamedDecl *> renameMentions(Unit &U,
                                                     const ScopedNames &Names);

} // namespace weft

#endif
