//===- SourceText.cpp - Where a piece of the AST is written ---------------===//

#include "Frontend/Normalize/SourceText.h"
#include "Frontend/Normalize/NameUses.h"
#include "Support/Escape.h"
#include "Support/LineEnds.h"

using namespace clang;

namespace weft {

void addMacroCall(SourceLocation Loc, const SourceManager &Sources,
                  MacroCalls &Calls) {
  const SourceLocation Call = Sources.getExpansionLoc(Loc);
  if (Loc.isMacroID() && !Sources.isInSystemHeader(Call))
    Calls[Sources.getBufferName(Call).str()].insert(
        Sources.getFileOffset(Call));
}

FileRange SourceText::range(CharSourceRange Characters) {
  const CharSourceRange Found =
      Lexer::makeFileCharRange(Characters, Sources, AST.getLangOpts());
  // An edit within a macro's argument could split it at a comma.
  const bool IsInArgument =
      Found.isValid() && Characters.getBegin().isMacroID() &&
      Found.getBegin() != Sources.getExpansionLoc(Characters.getBegin());
  if (Found.isInvalid() || IsInArgument) {
    HasFailed = true;
    addMacroCall(Characters.getBegin(), Sources, Hiding);
    addMacroCall(Characters.getEnd(), Sources, Hiding);
    return {};
  }
  const auto [File, Begin] = Sources.getDecomposedLoc(Found.getBegin());
  std::string Name = Sources.getBufferName(Found.getBegin()).str();
  Files.try_emplace(Name, Sources.getBufferData(File));
  return {std::move(Name), Begin, Sources.getFileOffset(Found.getEnd())};
}

FileRange SourceText::range(SourceRange Tokens) {
  return range(CharSourceRange::getTokenRange(Tokens));
}

SourceLocation SourceText::endOf(const Stmt *S) {
  if (isa<IfStmt, ForStmt, WhileStmt, CXXForRangeStmt, SwitchStmt, LabelStmt,
          SwitchCase, AttributedStmt, OMPExecutableDirective>(S)) {
    const SmallVector<const Stmt *> Parts = childrenOf(S);
    return Parts.empty() ? S->getEndLoc() : endOf(Parts.back());
  }
  const LangOptions &Language = AST.getLangOpts();
  SourceLocation Last = S->getEndLoc();
  if (Last.isMacroID() &&
      !Lexer::isAtEndOfMacroExpansion(Last, Sources, Language, &Last))
    return Last;
  if (!isa<CompoundStmt, DeclStmt, NullStmt, CXXTryStmt>(S)) {
    // A macro that expands to nothing may come first.
    std::optional<Token> Next = Lexer::findNextToken(Last, Sources, Language);
    while (Next && !Next->isOneOf(tok::semi, tok::eof))
      Next = Lexer::findNextToken(Next->getLocation(), Sources, Language);
    Last = Next ? Next->getLocation() : SourceLocation();
  }
  return Lexer::getLocForEndOfToken(Last, 0, Sources, Language);
}

FileRange SourceText::statement(const Stmt *S) {
  return range(CharSourceRange::getCharRange(S->getBeginLoc(), endOf(S)));
}

FileRange SourceText::bodyOf(const Stmt *Loop) {
  const auto *For = dyn_cast<ForStmt>(Loop);
  const SourceLocation Close =
      For ? For->getRParenLoc() : cast<CXXForRangeStmt>(Loop)->getRParenLoc();
  FileRange Body = range(CharSourceRange::getCharRange(Close, endOf(Loop)));
  Body.Begin = range(Close).End;
  return Body;
}

FileRange SourceText::pragma(const OMPExecutableDirective *D) {
  const FileRange Line =
      range(CharSourceRange::getCharRange(D->getSourceRange()));
  HasFailed |= !verbatim(Line).starts_with("#");
  return Line;
}

StringRef SourceText::verbatim(const FileRange &Where) const {
  return Where.File.empty()
             ? ""
             : StringRef(Files.at(Where.File)).slice(Where.Begin, Where.End);
}

std::string SourceText::text(const FileRange &Where) const {
  const std::string Written = verbatim(Where).str();
  const char *const Start = Written.c_str();
  Lexer Raw({}, AST.getLangOpts(), Start, Start, Start + Written.size());
  std::string Line;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    if (!Line.empty() && (Next.hasLeadingSpace() || Next.isAtStartOfLine()))
      Line += ' ';
    const char *const End = Raw.getBufferLocation();
    for (const char *At = End - Next.getLength(); At < End;) {
      const auto [Letter, Size] =
          Lexer::getCharAndSizeNoWarn(At, AST.getLangOpts());
      Line += Letter;
      At += Size;
    }
  }
  return Line;
}

std::string SourceText::lineMarker(SourceLocation Loc) const {
  return fmt::format("\n#line {}\n", Sources.getPresumedLineNumber(Loc));
}

std::string SourceText::fileMarker(SourceLocation Loc) const {
  const PresumedLoc Where = Sources.getPresumedLoc(Loc);
  return fmt::format("\n#line {} {}\n", Where.getLine(),
                     quoteForCxx(Where.getFilename()));
}

std::string SourceText::indentationOf(SourceLocation Loc) const {
  return Lexer::getIndentationForLine(Loc, Sources).str();
}

bool hasDirective(StringRef Text) {
  const std::string Lines = withLineFeeds(Text);
  return llvm::any_of(llvm::split(Lines, '\n'), [](StringRef Line) {
    return Line.ltrim().starts_with("#");
  });
}

/// False if \p Text may change a macro, or closes a conditional that it has not
/// opened. \p Open counts those that it leaves open.
static bool keepsMacros(StringRef Text, int &Open) {
  const std::string Terminated = Text.str();
  const char *const Start = Terminated.c_str();
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.Digraphs = Language.RawStringLiterals = true;
  Lexer Raw({}, Language, Start, Start, Start + Terminated.size());
  bool IsDirective = false;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    if (IsDirective && Next.is(tok::raw_identifier)) {
      const StringRef Name = Next.getRawIdentifier();
      if ((Name.starts_with("e") && Open == 0) || Next.needsCleaning() ||
          Name == "define" || Name == "undef" || Name.starts_with("include"))
        return false;
      Open += int{Name.starts_with("if")} - int{Name == "endif"};
    }
    IsDirective = Next.is(tok::hash);
  }
  return !Text.contains("push_macro") && !Text.contains("pop_macro");
}

bool canBeCopied(const Stmt *Code, StringRef Text) {
  int Open = 0;
  if (!keepsMacros(Text, Open))
    return false;
  bool IsUnique = false;
  forEachStmt(Code, [&](const Stmt *S) {
    const VarDecl *V = evaluatedVariable(S);
    IsUnique |=
        isa<LabelStmt>(S) || (V && V->isStaticLocal() &&
                              !(V->getType().isConstant(V->getASTContext()) &&
                                V->hasConstantInitialization()) &&
                              declares(Code, V));
    return !IsUnique;
  });
  return Open == 0 && !IsUnique;
}

} // namespace weft
