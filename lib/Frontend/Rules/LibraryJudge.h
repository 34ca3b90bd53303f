//===- LibraryJudge.h - The standard functions that a GPU has -------------===//

#ifndef WEFT_FRONTEND_RULES_LIBRARYJUDGE_H
#define WEFT_FRONTEND_RULES_LIBRARYJUDGE_H

#include "Frontend/AST/Unit.h"

namespace weft {

class LibraryJudge {
public:
  enum class Verdict { Usable, Allocates, Unavailable };

  explicit LibraryJudge(Unit &U) : U(U) {}

  /// Of \p Function, and of all the library's code that it calls.
  Verdict judge(const clang::FunctionDecl *Function);

private:
  Unit &U;
  llvm::DenseMap<const clang::FunctionDecl *, Verdict> Verdicts;
};

} // namespace weft

#endif
