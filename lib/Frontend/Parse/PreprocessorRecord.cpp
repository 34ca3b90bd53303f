//===- PreprocessorRecord.cpp - What the preprocessor did -----------------===//

#include "Frontend/Parse/PreprocessorRecord.h"
#include "Frontend/Parse/HeaderNames.h"
#include "Frontend/Parse/RawText.h"
#include "Support/Escape.h"
#include "clang/Lex/MacroArgs.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace weft {
namespace {

StringRef textOf(SourceRange Range, const Preprocessor &Tokens) {
  return Lexer::getSourceText(CharSourceRange::getCharRange(Range),
                              Tokens.getSourceManager(), Tokens.getLangOpts());
}

Span charSpan(Unit &U, SourceLocation Begin, SourceLocation End) {
  auto [File, Offset] = U.Sources.getDecomposedLoc(Begin);
  return {U.fileOf(File), Offset, U.Sources.getFileOffset(End)};
}

std::string absolutePathOf(StringRef Name) {
  SmallString<128> Path = Name;
  if (llvm::sys::fs::make_absolute(Path))
    return Name.str();
  llvm::sys::path::remove_dots(Path);
  return Path.str().str();
}

unsigned includeLevelOf(SourceLocation Loc, const SourceManager &Sources) {
  unsigned Level = 0;
  Loc = Sources.getExpansionLoc(Loc);
  while ((Loc = Sources.getIncludeLoc(Sources.getFileID(Loc))).isValid())
    ++Level;
  return Level;
}

/// True in the main file, and in the user's headers unless `-include` leads to
/// them.
bool isInCopyableFile(SourceLocation Loc, const SourceManager &Sources) {
  for (; Loc.isValid() && isInUserFile(Loc, Sources);
       Loc = Sources.getIncludeLoc(Sources.getFileID(Loc)))
    if (Sources.isWrittenInMainFile(Loc))
      return true;
  return false;
}

using QuotedName = std::pair<CharSourceRange, std::string>;

/// Adds each `#include "name"` and `__has_include("name")` in \p Text.
void addQuotedNames(ArrayRef<Token> Text, std::vector<QuotedName> &Names) {
  for (size_t I = 2; I < Text.size(); ++I)
    if (const Token &Name = Text[I]; Name.is(tok::string_literal) &&
                                     (wordOf(Text[I - 1]) == "include" ||
                                      wordOf(Text[I - 2]) == "__has_include"))
      Names.emplace_back(
          CharSourceRange::getCharRange(Name.getLocation(), Name.getEndLoc()),
          StringRef(Name.getLiteralData(), Name.getLength()).trim('"'));
}

} // namespace

class PreprocessorRecord::Recorder : public PPCallbacks {
public:
  explicit Recorder(PreprocessorRecord &Record)
      : Record(Record), Sources(Record.Tokens.getSourceManager()) {}

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Spelt,
                          bool IsAngled, CharSourceRange Name,
                          OptionalFileEntryRef File, StringRef, StringRef,
                          const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    JustIncluded =
        File && Sources.getFileEntryRefForID(Sources.getFileID(Hash));
    if (!JustIncluded)
      return;
    Record.Inclusions.push_back(
        {Hash, Sources.getExpansionRange(Name), *File, FileID()});
    if (!IsAngled)
      Record.QuotedNames.emplace_back(Sources.getExpansionRange(Name), Spelt);
  }

  void HasInclude(SourceLocation Loc, StringRef Spelt, bool IsAngled,
                  OptionalFileEntryRef, SrcMgr::CharacteristicKind) override {
    const CharSourceRange Name =
        Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Loc), Sources,
                                 Record.Tokens.getLangOpts());
    if (!IsAngled)
      Record.QuotedNames.emplace_back(
          Name.isValid()
              ? Name
              : CharSourceRange::getTokenRange(Sources.getSpellingLoc(Loc)),
          Spelt);
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (std::exchange(JustIncluded, false) &&
        Reason == LexedFileChangeReason::EnterFile)
      Record.Inclusions.back().Entered = File;
  }

  void MacroDefined(const Token &Name, const MacroDirective *Macro) override {
    if (Macro->getMacroInfo()->isFunctionLike())
      Record.MacrosWithParameters.push_back(
          Name.getIdentifierInfo()->getName());
  }

  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange Call, const MacroArgs *Arguments) override {
    if (Arguments)
      noteStrings(*Macro.getMacroInfo(), *Arguments, Call);
    if (Name.getIdentifierInfo()->isStr("__COUNTER__"))
      Record.CounterUses.push_back(Sources.getExpansionLoc(Name.getLocation()));
    if (Name.getIdentifierInfo()->isStr("__INCLUDE_LEVEL__"))
      Record.IncludeLevels.push_back(Name.getLocation());
    if (Name.getIdentifierInfo()->isStr("__BASE_FILE__"))
      Record.BaseFiles.push_back(Name.getLocation());
    const Token *Scope =
        Arguments && Name.getIdentifierInfo()->isStr("__has_cpp_attribute")
            ? Arguments->getUnexpArgument(0)
            : nullptr;
    if (!Scope || !Scope->is(tok::identifier) ||
        !Scope->getIdentifierInfo()->isStr("weft"))
      return;
    Record.AttributeTests.push_back(
        Sources.isMacroArgExpansion(Scope->getLocation())
            ? Sources.getExpansionRange(Call).getAsRange()
            : SourceRange(Sources.getSpellingLoc(Call.getBegin()),
                          Sources.getSpellingLoc(Call.getEnd())));
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    Record.Skipped.push_back(Range);
  }

  void PragmaDirective(SourceLocation Hash,
                       PragmaIntroducerKind Introducer) override {
    if (Introducer != PIK_HashPragma)
      return;
    auto [File, Offset] = Sources.getDecomposedLoc(Hash);
    const StringRef Text = Sources.getBufferData(File).drop_front(Offset);
    StringRef Rest = Text.drop_front().ltrim();
    if (!Rest.consume_front("pragma"))
      return;
    Rest = Rest.ltrim();
    if (Rest.consume_front("once"))
      Record.PragmasOnce.emplace_back(
          Hash,
          Hash.getLocWithOffset(static_cast<int>(Text.size() - Rest.size())));
  }

private:
  void noteStrings(const MacroInfo &Macro, const MacroArgs &Arguments,
                   SourceRange Call) {
    for (const auto &[Operator, Operand] :
         llvm::zip(Macro.tokens(),
                   Macro.tokens().drop_front(Macro.tokens_empty() ? 0 : 1))) {
      if (Operator.isNot(tok::hash) ||
          !isInUserFile(Macro.getDefinitionLoc(), Sources))
        continue;
      const int Number = Macro.getParameterNum(Operand.getIdentifierInfo());
      for (const Token *Next = Number < 0 ? nullptr
                                          : Arguments.getUnexpArgument(Number);
           Next && Next->isNot(tok::eof); ++Next)
        Record.Stringized.emplace_back(*Next, Call);
    }
  }

  PreprocessorRecord &Record;
  const SourceManager &Sources;
  bool JustIncluded = false;
};

PreprocessorRecord::PreprocessorRecord(Preprocessor &Tokens)
    : Branches(observe<Conditionals>(Tokens)),
      Configuration(observe<ConfigurationMacros>(Tokens)), Tokens(Tokens) {
  Tokens.addPPCallbacks(std::make_unique<Recorder>(*this));
}

void PreprocessorRecord::markSkippedAnnotations(Unit &U) const {
  for (const SourceRange Test : AttributeTests)
    U.rewrite(RewriteKind::Rename, U.span(Test), "1");
  for (const SourceRange Range : Skipped) {
    if (!textOf(Range, Tokens).contains("weft"))
      continue;
    const std::vector<Token> Text = rawTokens(Range, Tokens);
    const Token *LineStart = Text.data();
    for (size_t I = 0; I + 3 < Text.size(); ++I) {
      if (Text[I].isAtStartOfLine())
        LineStart = &Text[I];
      if (Text[I].is(tok::l_square) && Text[I + 1].is(tok::l_square) &&
          (wordOf(Text[I + 2]) == "weft" || wordOf(Text[I + 3]) == "weft") &&
          LineStart->isNot(tok::hash))
        U.rewrite(RewriteKind::SkippedAnnotation,
                  U.before(LineStart->getLocation()));
    }
  }
}

void PreprocessorRecord::keepFileMacros(Unit &U) const {
  const SourceManager &Sources = U.Sources;
  // The text of a macro is shared by all its uses.
  llvm::MapVector<SourceLocation, std::optional<unsigned>> Levels;
  for (const SourceLocation Use : IncludeLevels) {
    const unsigned Level = includeLevelOf(Use, Sources);
    std::optional<unsigned> &Known =
        Levels.try_emplace(Sources.getSpellingLoc(Use), Level).first->second;
    if (Known && Known != Level && !isInLibrary(Use, Sources))
      U.report(Diag::EditInMacro, Sources.getExpansionLoc(Use),
               {"'__INCLUDE_LEVEL__' must keep its value here"});
    if (Known != Level)
      Known.reset();
  }
  for (const auto &[Loc, Level] : Levels)
    if (Level > 0U && isInCopyableFile(Loc, Sources))
      U.rewrite(RewriteKind::Rename, U.span(Loc), std::to_string(*Level));
  for (const SourceLocation Use : BaseFiles)
    if (isInCopyableFile(Sources.getSpellingLoc(Use), Sources))
      U.rewrite(RewriteKind::Rename, U.spelling(Use),
                quoteForCxx(U.Model.file(1).Marks.front().Name));
}

void PreprocessorRecord::keepStrings(Unit &U) const {
  if (Stringized.empty())
    return;
  std::set<Span> Edited;
  for (const Rewrite &Each : U.Model.Rewrites)
    Edited.insert(Each.Where.atBegin());
  for (const auto &[Each, Call] : Stringized) {
    // The macro for a clashing name expands on the way through another macro.
    const bool IsRenamed = Each.is(tok::identifier) &&
                           Each.getLocation().isMacroID() &&
                           U.Model.ClashingNames.contains(
                               Each.getIdentifierInfo()->getName().str());
    if (!IsRenamed &&
        !Edited.contains(U.spelling(Each.getLocation()).atBegin()))
      continue;
    // The token itself is in no expansion, as only its string is used.
    const SourceLocation InCall = Tokens.getSourceManager().createExpansionLoc(
        Each.getLocation(), Call.getBegin(), Call.getEnd(), Each.getLength());
    U.report(Diag::EditInMacro, InCall,
             {"this must change, unlike its string"});
  }
}

void PreprocessorRecord::describeFiles(Unit &U) const {
  const SourceManager &Sources = U.Sources;
  auto FileAt = [&](FileID File) -> SourceFile & {
    return U.Model.Files[U.fileOf(File) - 1];
  };

  U.Model.MacrosWithParameters.assign(MacrosWithParameters.begin(),
                                      MacrosWithParameters.end());

  llvm::DenseMap<const FileEntry *, FileID> OnceOnly;
  for (const SourceRange Pragma : PragmasOnce) {
    const FileID File = Sources.getFileID(Pragma.getBegin());
    FileAt(File).OnceOnlyDirectives.push_back(
        charSpan(U, Pragma.getBegin(), Pragma.getEnd()));
    OnceOnly[Sources.getFileEntryForID(File)] = File;
  }

  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Read;
  Read.insert(absolutePathOf(U.Model.file(1).Marks.front().Name));
  for (const Inclusion &Include : Inclusions) {
    Read.insert(absolutePathOf(Include.File.getName()));
    const SourceLocation End =
        Include.Name.isTokenRange()
            ? Lexer::getLocForEndOfToken(Include.Name.getEnd(), 0, Sources,
                                         U.AST.getLangOpts())
            : Include.Name.getEnd();
    const Span Directive = charSpan(U, Include.Hash, End);
    if (Include.Entered.isValid())
      FileAt(Include.Entered).IncludedBy = Directive;
    else if (const auto Once = OnceOnly.find(Include.File);
             Once != OnceOnly.end())
      FileAt(Once->second).OnceOnlyDirectives.push_back(Directive);
  }

  std::vector<QuotedName> Names = QuotedNames;
  // The GPU compiler may take a branch that was skipped here.
  for (const SourceRange Range : Skipped)
    if (const StringRef Text = textOf(Range, Tokens);
        Text.contains("include") && Text.contains('"'))
      addQuotedNames(rawTokens(Range, Tokens), Names);
  std::set<SourceLocation> Done;
  for (const auto &[Range, Name] : Names) {
    const CharSourceRange Text =
        Lexer::getAsCharRange(Range, Sources, U.AST.getLangOpts());
    const FileID Includer = Sources.getFileID(Text.getBegin());
    if (!Done.insert(Text.getBegin()).second)
      continue;
    if (std::optional<std::string> New =
            headerNameInOutput(Name, Includer, Tokens))
      FileAt(Includer).RelativeIncludes.emplace_back(
          charSpan(U, Text.getBegin(), Text.getEnd()), std::move(*New));
  }
  // Files named by -include have no directive, but are dependencies too.
  for (const FileEntry *File : Tokens.getIncludedFiles())
    if (const FileID Id = Sources.translateFile(File);
        Id.isValid() &&
        Sources.isWrittenInBuiltinFile(Sources.getIncludeLoc(Id)))
      Read.insert(absolutePathOf(Sources.getFileEntryRefForID(Id)->getName()));
  U.Model.Dependencies = Read.takeVector();
}

PreprocessorRecord::Marker
PreprocessorRecord::markerNamed(StringRef Macro) const {
  if (DeviceMarkers)
    return DeviceMarkers->lookup(Macro);
  DeviceMarkers.emplace();

  // Each macro's name, with the words of all its definitions, skipped or not.
  std::vector<std::pair<StringRef, StringRef>> Words;
  for (const SourceRange Range : Skipped) {
    if (!textOf(Range, Tokens).contains("__device__"))
      continue;
    const std::vector<Token> Text = rawTokens(Range, Tokens);
    const SourceManager &Sources = Tokens.getSourceManager();
    const StringRef File =
        Sources.getBufferData(Sources.getFileID(Range.getBegin()));
    const Marker Kind = File.contains("__CUDA_ARCH__") ||
                                File.contains("__HIP_DEVICE_COMPILE__")
                            ? Marker::WithBranches
                            : Marker::Plain;
    StringRef Defined;
    for (size_t I = 0; I < Text.size(); ++I)
      if (Text[I].isAtStartOfLine())
        Defined = I + 2 < Text.size() && wordOf(Text[I + 1]) == "define"
                      ? wordOf(Text[I + 2])
                      : "";
      else if (!Defined.empty() && wordOf(Text[I]) == "__device__")
        DeviceMarkers->try_emplace(Defined, Kind);
      else if (!Defined.empty())
        Words.emplace_back(Defined, wordOf(Text[I]));
  }
  if (DeviceMarkers->empty())
    return Marker::None;
  for (const auto &Entry : Tokens.macros())
    if (const MacroInfo *Definition = Tokens.getMacroInfo(Entry.first))
      for (const Token &Word : Definition->tokens())
        if (Word.is(tok::identifier))
          Words.emplace_back(Entry.first->getName(),
                             Word.getIdentifierInfo()->getName());

  DeviceMarkers->try_emplace("__device__", Marker::Plain);
  for (bool Grew = true; std::exchange(Grew, false);)
    for (auto [Name, Word] : Words)
      if (const Marker Kind = DeviceMarkers->lookup(Word); Kind != Marker::None)
        Grew |= DeviceMarkers->try_emplace(Name, Kind).second;
  return DeviceMarkers->lookup(Macro);
}

PreprocessorRecord::Marker
PreprocessorRecord::deviceMarkerOf(const FunctionDecl *Function) const {
  // An empty macro leaves no token, so read the text back from the function's
  // name to the end of whatever precedes the declaration.
  const SourceManager &Sources = Tokens.getSourceManager();
  for (SourceLocation Name = Function->getLocation(); Name.isValid();
       Name = Name.isMacroID() ? Sources.getImmediateMacroCallerLoc(Name)
                               : SourceLocation()) {
    auto [File, Offset] = Sources.getDecomposedSpellingLoc(Name);
    StringRef Head = Sources.getBufferData(File).take_front(Offset);
    Head = Head.substr(Head.find_last_of(";{}#") + 1);
    while (!(Head = Head.drop_until(llvm::isAlpha)).empty()) {
      const StringRef Word =
          Head.take_while([](char C) { return llvm::isAlnum(C) || C == '_'; });
      if (const Marker Kind = markerNamed(Word); Kind != Marker::None)
        return Kind;
      Head = Head.drop_front(Word.size());
    }
  }
  return Marker::None;
}

} // namespace weft
