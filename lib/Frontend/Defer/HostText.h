//===- HostText.h - What a function's text holds and its AST does not -----===//

#ifndef WEFT_FRONTEND_DEFER_HOSTTEXT_H
#define WEFT_FRONTEND_DEFER_HOSTTEXT_H

#include "Frontend/AST/Unit.h"

namespace weft::defer {

struct HostText {
  /// \p Body starts and ends outside macros.
  HostText(Unit &U, const clang::Stmt *Body);

  /// Each word that the AST has no name for, as in a skipped branch or a
  /// pragma.
  std::vector<std::pair<llvm::StringRef, clang::SourceLocation>> Unparsed;
  /// Where each statement under an OpenMP pragma starts, and each macro that
  /// may hold such a pragma.
  std::set<clang::SourceLocation> UnderPragmas;
  std::vector<clang::SourceLocation> HiddenPragmas;
};

} // namespace weft::defer

#endif
