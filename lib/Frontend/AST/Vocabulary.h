//===- Vocabulary.h - The identifiers that some text depends on -----------===//

#ifndef WEFT_FRONTEND_AST_VOCABULARY_H
#define WEFT_FRONTEND_AST_VOCABULARY_H

#include "Frontend/AST/Unit.h"

namespace weft {

/// The identifiers in some text, and in the macros that it may expand.
struct Vocabulary {
  std::set<std::string> All;
  /// Those that a nearer declaration would hide.
  std::set<std::string> Unqualified;
  std::set<std::string> InMacros;
  /// Those that only ever name the text's own variables.
  std::set<std::string> Own;
  /// The operators that it applies to classes or enumerations, and those of its
  /// literals' suffixes.
  llvm::DenseSet<clang::DeclarationName> Operators;

  void add(const Vocabulary &Other);
};

/// Calls \p Visit for each identifier of \p Text, with its offset and whether
/// it follows `.`, `->`, `::` or `#`.
void forEachIdentifier(
    llvm::StringRef Text, const clang::LangOptions &Language,
    llvm::function_ref<void(llvm::StringRef, size_t, bool)> Visit);

/// Of \p Code, whose text is \p Text. None if a macro may make new names.
std::optional<Vocabulary> vocabularyOf(const Unit &U, const clang::Stmt *Code,
                                       llvm::StringRef Text);

/// True if a macro called \p Name is defined or undefined in \p Range.
bool changesMacro(const Unit &U, llvm::StringRef Name,
                  clang::SourceRange Range);
bool changesAnyMacro(const Unit &U, clang::SourceRange Range);

/// \p Scope, and the namespaces that its using-directives lead to.
llvm::SetVector<const clang::DeclContext *>
scopesOpenedWith(const clang::DeclContext *Scope);

} // namespace weft

#endif
