//===- Vocabulary.cpp - The identifiers that some text depends on ---------===//

#include "Frontend/AST/Vocabulary.h"
#include "Frontend/AST/Queries.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace weft {

void Vocabulary::add(const Vocabulary &Other) {
  std::erase_if(Own, [&](const std::string &Word) {
    return Other.All.contains(Word) && !Other.Own.contains(Word);
  });
  for (const std::string &Word : Other.Own)
    if (!All.contains(Word))
      Own.insert(Word);
  All.insert(Other.All.begin(), Other.All.end());
  Unqualified.insert(Other.Unqualified.begin(), Other.Unqualified.end());
  InMacros.insert(Other.InMacros.begin(), Other.InMacros.end());
  Operators.insert(Other.Operators.begin(), Other.Operators.end());
}

void forEachIdentifier(
    StringRef Text, const LangOptions &Language,
    llvm::function_ref<void(StringRef, size_t, bool)> Visit) {
  const std::string Terminated = Text.str();
  const char *const Start = Terminated.c_str();
  Lexer Raw({}, Language, Start, Start, Start + Terminated.size());
  bool IsQualified = false;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    if (Next.is(tok::raw_identifier))
      Visit(Next.getRawIdentifier(), Next.getRawIdentifier().data() - Start,
            IsQualified);
    IsQualified =
        Next.isOneOf(tok::period, tok::arrow, tok::coloncolon, tok::hash);
  }
}

std::optional<Vocabulary> vocabularyOf(const Unit &U, const Stmt *Code,
                                       StringRef Text) {
  const Preprocessor &Tokens = U.Actions.getPreprocessor();
  Vocabulary Words;
  std::vector<std::string> Pending;
  auto Add = [&](StringRef Name, bool IsQualified) {
    if (Words.All.emplace(Name).second)
      Pending.emplace_back(Name);
    if (!IsQualified)
      Words.Unqualified.emplace(Name);
  };
  forEachIdentifier(Text, U.AST.getLangOpts(),
                    [&](StringRef Name, size_t, bool IsQualified) {
                      Add(Name, IsQualified);
                    });
  while (!Pending.empty()) {
    const IdentifierInfo *Name = Tokens.getIdentifierInfo(Pending.back());
    Pending.pop_back();
    for (const MacroDirective *Each =
             Tokens.getLocalMacroDirectiveHistory(Name);
         Each; Each = Each->getPrevious()) {
      const auto *Definition = dyn_cast<DefMacroDirective>(Each);
      if (!Definition)
        continue;
      const MacroInfo &Macro = *Definition->getInfo();
      for (const Token &Part : Macro.tokens()) {
        if (Part.isOneOf(tok::hash, tok::hashhash))
          return std::nullopt;
        if (const IdentifierInfo *Word = Part.getIdentifierInfo();
            Word && Macro.getParameterNum(Word) < 0) {
          Add(Word->getName(), /*IsQualified=*/false);
          Words.InMacros.emplace(Word->getName());
        }
      }
    }
  }
  forEachStmt(Code, [&](const Stmt *S) {
    const Operation Op = operationOf(S);
    for (const Expr *Operand : {Op.Left, Op.Right})
      if (Operand &&
          Operand->IgnoreParenImpCasts()->getType()->isOverloadableType())
        Words.Operators.insert(
            U.AST.DeclarationNames.getCXXOperatorName(Op.Kind));
    if (const auto *Literal = dyn_cast<UserDefinedLiteral>(S))
      Words.Operators.insert(Literal->getDirectCallee()->getDeclName());
    return true;
  });
  return Words;
}

bool changesMacro(const Unit &U, StringRef Name, SourceRange Range) {
  const Preprocessor &Tokens = U.Actions.getPreprocessor();
  for (const MacroDirective *Each =
           Tokens.getLocalMacroDirectiveHistory(Tokens.getIdentifierInfo(Name));
       Each; Each = Each->getPrevious())
    if (Each->getLocation().isValid() &&
        U.Sources.isPointWithin(U.Sources.getExpansionLoc(Each->getLocation()),
                                Range.getBegin(), Range.getEnd()))
      return true;
  return false;
}

bool changesAnyMacro(const Unit &U, SourceRange Range) {
  return llvm::any_of(U.Actions.getPreprocessor().macros(),
                      [&](const auto &Macro) {
                        return changesMacro(U, Macro.first->getName(), Range);
                      });
}

llvm::SetVector<const DeclContext *>
scopesOpenedWith(const DeclContext *Scope) {
  llvm::SetVector<const DeclContext *> Opened;
  Opened.insert(Scope);
  for (size_t Next = 0; Next < Opened.size(); ++Next)
    for (const UsingDirectiveDecl *Each : Opened[Next]->using_directives())
      Opened.insert(Each->getNominatedNamespace()->getPrimaryContext());
  return Opened;
}

} // namespace weft
