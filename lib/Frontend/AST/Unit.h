//===- Unit.h - A parsed file and the model that is built from it ---------===//

#ifndef WEFT_FRONTEND_AST_UNIT_H
#define WEFT_FRONTEND_AST_UNIT_H

#include "Frontend/AST/PackExpansions.h"
#include "Frontend/AST/VariableUses.h"
#include "Model/Program.h"
#include "Support/Diagnostics.h"

namespace clang {
class Sema;
} // namespace clang

namespace weft {

inline Location locationOf(clang::SourceLocation Loc) {
  return {Loc.getRawEncoding()};
}

inline clang::SourceLocation sourceLocationOf(Location Loc) {
  return clang::SourceLocation::getFromRawEncoding(Loc.Raw);
}

/// What every part of the front end shares: the AST, the model, and the mapping
/// from the one's locations to the other's spans.
class Unit {
public:
  Unit(clang::Sema &Actions, clang::ASTContext &AST, Program &Model,
       DiagnosticSink &Sink);

  clang::Sema &Actions;
  clang::ASTContext &AST;
  const clang::SourceManager &Sources;
  Program &Model;
  DiagnosticSink &Sink;
  PackExpansions Packs;
  VariableUses Variables;
  /// Added to every report: which instantiation is being analysed.
  std::vector<Diagnostic> ContextNotes;
  /// The ends of text that was needed, but is a part of a macro's expansion.
  std::vector<clang::SourceLocation> Hidden;
  /// The same for text that only a fast path needs.
  std::vector<clang::SourceLocation> WantedExpansions;
  /// Where `__COUNTER__` is expanded.
  llvm::ArrayRef<clang::SourceLocation> CounterUses;
  /// The cache of errorPathsOf(): starts of paths, each with whether it throws,
  /// at which another use of the text has no such path.
  std::optional<std::set<std::pair<Span, bool>>> DisputedErrorPaths;

  void report(Diag Id, clang::SourceLocation Loc,
              std::vector<std::string> Arguments = {},
              std::vector<Diagnostic> Notes = {});

  FileId fileOf(clang::FileID File);
  /// None if the tokens are only a part of a macro's expansion.
  Span span(clang::SourceRange Tokens);
  Span span(const clang::Stmt *S) { return span(S->getSourceRange()); }
  /// The text of a statement, its semicolon included.
  Span statementSpan(const clang::Stmt *S);
  /// The empty span before the token at \p Loc; none in the middle of a macro.
  Span before(clang::SourceLocation Loc);
  /// Where a token is written, even if that is in a macro's definition.
  Span spelling(clang::SourceLocation Loc);

  /// Like span(), but reports \p Need, such as "the bound must move", if there
  /// is none.
  Span requireSpan(clang::SourceRange Tokens, llvm::StringRef Need);
  void rewrite(RewriteKind Kind, Span Where, std::string Text = {});

  /// The user's own spelling where there is one.
  std::string textOf(const clang::Expr *E);
  std::string nameOf(clang::QualType Type) const;

private:
  llvm::DenseMap<clang::FileID, FileId> Files;
  /// The lines that already have an error about a partial result.
  llvm::DenseSet<std::pair<clang::FileID, unsigned>> PartialResultLines;
};

} // namespace weft

#endif
