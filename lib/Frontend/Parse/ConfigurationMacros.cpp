//===- ConfigurationMacros.cpp - The user's settings for libraries --------===//

#include "Frontend/Parse/ConfigurationMacros.h"
#include "Frontend/Parse/RawText.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace weft {

/// Any other name could be one that the runtime's headers use for themselves.
static bool isLibrarySetting(StringRef Name) {
  static const llvm::Regex Pattern("^(_[A-Z]|__STDC|WEFT_|NDEBUG$)");
  return Pattern.match(Name);
}

/// Macros of the headers that the runtime includes, which programs test, or
/// define for themselves.
static bool isLibraryConstant(StringRef Name) {
  static const llvm::Regex Pattern(
      "^(M_(E|PI(_[24])?|[12]_PI|2_SQRTPI|SQRT(2|1_2)|L(N2|N10|OG2E|OG10E))|"
      "(U?(CHAR|SHRT|INT|L?LONG)|FLT|DBL|S?SIZE|RAND|PATH|NAME|LINE)_M(AX|IN)|"
      "U?INT(8|16|32|64|PTR|MAX)_M(AX|IN)|__cpp_lib_.*|"
      "(FLT|DBL)_EPSILON|INFINITY|NAN|HUGE_VAL|MAXFLOAT|BUFSIZ|EOF|"
      "EXIT_(SUCCESS|FAILURE)|(BIG|LITTLE)_ENDIAN|BYTE_ORDER|CLOCKS_PER_SEC)$");
  return Pattern.match(Name);
}

/// A GPU's compiler reads the standard library first. See late_debug_mode.h for
/// the exception.
static bool comesTooLate(StringRef Name, const Target &For) {
  return For.isGpu() &&
         (Name == "_GLIBCXX_PARALLEL" || Name == "_GLIBCXX_USE_CXX11_ABI" ||
          (Name == "_GLIBCXX_DEBUG" && For.Kind != Backend::Cuda));
}

static bool isOnCommandLine(StringRef Name, const Preprocessor &Tokens) {
  return llvm::any_of(
      Tokens.getPreprocessorOpts().Macros, [&](const auto &Flag) {
        return !Flag.second && StringRef(Flag.first).split('=').first == Name;
      });
}

void ConfigurationMacros::LexedFileChanged(FileID File, LexedFileChangeReason,
                                           SrcMgr::CharacteristicKind, FileID,
                                           SourceLocation) {
  const SourceManager &Sources = Tokens.getSourceManager();
  if (HasEnteredLibrary || File.isInvalid() ||
      !isInLibrary(Sources.getLocForStartOfFile(File), Sources))
    return;
  HasEnteredLibrary = true;
  for (const StringRef Name : Changed.keys())
    if (isLibrarySetting(Name))
      settle(Name);
}

void ConfigurationMacros::seeChange(const Token &Name) {
  const StringRef Word = Name.getIdentifierInfo()->getName();
  if (isInUserFile(Name.getLocation(), Tokens.getSourceManager())) {
    Changed[Word] = Name.getLocation();
    NamedByUser.insert(Word);
  } else {
    ChangedByLibrary.insert(Word);
  }
}

void ConfigurationMacros::seeTest(const Token &Name) {
  const StringRef Word = Name.getIdentifierInfo()->getName();
  if (isInUserFile(Name.getLocation(), Tokens.getSourceManager()))
    NamedByUser.insert(Word);
  if (isInLibrary(Name.getLocation(), Tokens.getSourceManager()) &&
      SeenByLibrary.insert(Word).second && isLibrarySetting(Word))
    settle(Word);
}

void ConfigurationMacros::seeCondition(SourceLocation Loc) {
  if (isInUserFile(Loc, Tokens.getSourceManager()))
    for (const Token &Next : rawLine(Loc, Tokens))
      NamedByUser.insert(wordOf(Next));
}

void ConfigurationMacros::settle(StringRef Name) {
  const MacroInfo *Macro = Tokens.getMacroInfo(Tokens.getIdentifierInfo(Name));
  if (!Changed.contains(Name) || (Macro && Macro->isFunctionLike()))
    return;
  auto [Entry, IsNew] = Settings.try_emplace(
      Name.str(), Setting{Changed.lookup(Name), "#undef " + Name.str()});
  if (!IsNew || !Macro)
    return;
  std::string &Directive = Entry->second.Directive;
  Directive += "\n#define " + Name.str() + " ";
  for (const Token &Next : Macro->tokens()) {
    if (Next.hasLeadingSpace())
      Directive += ' ';
    Directive += Tokens.getSpelling(Next);
    if (Next.is(tok::identifier))
      settle(Next.getIdentifierInfo()->getName());
  }
}

void ConfigurationMacros::describe(Unit &U) const {
  for (const auto &[Name, Each] : Settings) {
    if (comesTooLate(Name, U.Model.For) &&
        StringRef(Each.Directive).contains("#define") &&
        !isOnCommandLine(Name, Tokens))
      U.report(Diag::ConfigurationTooLate, Each.Loc, {Name});
    U.Model.Configuration[Name] = Each.Directive;
  }
  for (const StringRef Name : NamedByUser.keys())
    if (!ChangedByLibrary.contains(Name) && isLibraryConstant(Name))
      U.Model.Configuration.try_emplace(Name.str());
}

} // namespace weft
