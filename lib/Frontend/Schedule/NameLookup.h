//===- NameLookup.h - Whether a callee's text means the same in a caller --===//

#ifndef WEFT_FRONTEND_SCHEDULE_NAMELOOKUP_H
#define WEFT_FRONTEND_SCHEDULE_NAMELOOKUP_H

#include "Frontend/AST/Vocabulary.h"
#include "Frontend/Schedule/Nest.h"

namespace weft::schedule {

/// The names that \p Function declares, its parameters included. A
/// using-directive counts as the empty name.
std::multiset<std::string> namesDeclaredIn(const clang::FunctionDecl *Function);

/// The plain names by which it finds things outside itself, types included.
std::set<std::string> outerNamesIn(const clang::FunctionDecl *Function);

class NameLookup {
public:
  explicit NameLookup(Unit &U) : U(U) {}

  /// True if each of \p Words, which \p Callee uses, finds the same at \p Site
  /// in \p Caller.
  bool findsTheSame(const Vocabulary &Words, const clang::FunctionDecl *Callee,
                    const clang::FunctionDecl *Caller,
                    clang::SourceLocation Site);

private:
  void index(const clang::DeclContext *Scope);
  bool declares(const clang::DeclContext *Scope, llvm::StringRef Name) const;
  /// True if no other namespace that the global one shows has \p Name.
  bool hasNoGlobalRival(const clang::DeclContext *Anonymous,
                        llvm::StringRef Name) const;
  bool changesBetween(const Vocabulary &Words, clang::SourceLocation From,
                      clang::SourceLocation To);

  Unit &U;
  /// Where each name is declared outside classes and functions.
  llvm::DenseMap<clang::DeclarationName, std::vector<clang::SourceLocation>>
      Declared;
};

} // namespace weft::schedule

#endif
