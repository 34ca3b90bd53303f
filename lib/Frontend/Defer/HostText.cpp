//===- HostText.cpp - What a function's text holds and its AST does not ---===//

#include "Frontend/Defer/HostText.h"
#include "Frontend/AST/Names.h"
#include "Frontend/Parse/RawText.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace weft::defer {

static llvm::DenseSet<SourceLocation>
parsedNames(const Stmt *Body, const SourceManager &Sources) {
  llvm::DenseSet<SourceLocation> Found;
  auto Add = [&](const auto *Named) {
    Found.insert(Sources.getSpellingLoc(Named->getLocation()));
  };
  llvm::for_each(namesIn(Body), Add);
  forEachStmt(Body, [&](const Stmt *S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      llvm::for_each(Declaration->decls(), Add);
    else if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      llvm::for_each(Lambda->getCallOperator()->parameters(), Add);
    else if (const auto *Member = dyn_cast<MemberExpr>(S))
      Found.insert(Sources.getSpellingLoc(Member->getMemberLoc()));
    return true;
  });
  return Found;
}

/// Any definition counts, as the one in force is no longer known.
static bool mayHoldPragma(const IdentifierInfo *Word,
                          const Preprocessor &Tokens,
                          llvm::DenseSet<const IdentifierInfo *> &Seen) {
  if (!Word || !Seen.insert(Word).second)
    return false;
  if (Word->isStr("_Pragma"))
    return true;
  for (const MacroDirective *Each = Tokens.getLocalMacroDirectiveHistory(Word);
       Each; Each = Each->getPrevious())
    if (const auto *Definition = dyn_cast<DefMacroDirective>(Each))
      for (const Token &Part : Definition->getInfo()->tokens())
        if (mayHoldPragma(Part.getIdentifierInfo(), Tokens, Seen))
          return true;
  return false;
}

HostText::HostText(Unit &U, const Stmt *Body) {
  const Preprocessor &Tokens = U.Actions.getPreprocessor();
  const llvm::DenseSet<SourceLocation> Parsed = parsedNames(Body, U.Sources);
  const bool HasOpenMP =
      Tokens.getIdentifierInfo("_OPENMP")->hasMacroDefinition();
  bool IsInDirective = false;
  bool FollowsPragma = false;
  Token Previous{};
  for (const Token &Next : rawTokens(Body->getSourceRange(), Tokens)) {
    const SourceLocation Loc = Next.getLocation();
    const StringRef Word = wordOf(Next);
    if (Next.isAtStartOfLine())
      IsInDirective = Next.is(tok::hash);
    if (!IsInDirective && std::exchange(FollowsPragma, false))
      UnderPragmas.insert(Loc);
    FollowsPragma |= Word == "omp" && wordOf(Previous) == "pragma";
    if (!Word.empty() && !Parsed.contains(Loc) &&
        !Previous.isOneOf(tok::period, tok::arrow, tok::coloncolon)) {
      Unparsed.emplace_back(Word, Loc);
      if (llvm::DenseSet<const IdentifierInfo *> Seen;
          HasOpenMP &&
          mayHoldPragma(Tokens.getIdentifierInfo(Word), Tokens, Seen))
        HiddenPragmas.push_back(Loc);
    }
    Previous = Next;
  }
}

} // namespace weft::defer
