//===- ConfigurationMacros.h - The user's settings for libraries ----------===//

#ifndef WEFT_FRONTEND_PARSE_CONFIGURATIONMACROS_H
#define WEFT_FRONTEND_PARSE_CONFIGURATIONMACROS_H

#include "Frontend/AST/Unit.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/StringSet.h"

namespace weft {

/// The output includes the runtime, and so the standard library, before the
/// user's text. This finds the macros of that text, such as `_GLIBCXX_DEBUG`,
/// that those headers would have seen in the serial program. It also finds
/// those, such as `M_PI`, that only the output would get from a library.
class ConfigurationMacros : public clang::PPCallbacks {
public:
  explicit ConfigurationMacros(clang::Preprocessor &Tokens) : Tokens(Tokens) {}

  void describe(Unit &U) const;

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID,
                        clang::SourceLocation) override;
  void MacroDefined(const clang::Token &Name,
                    const clang::MacroDirective *) override {
    seeChange(Name);
  }
  void MacroUndefined(const clang::Token &Name, const clang::MacroDefinition &,
                      const clang::MacroDirective *) override {
    seeChange(Name);
  }
  void Defined(const clang::Token &Name, const clang::MacroDefinition &,
               clang::SourceRange) override {
    seeTest(Name);
  }
  void If(clang::SourceLocation Loc, clang::SourceRange,
          ConditionValueKind) override {
    seeCondition(Loc);
  }
  void Elif(clang::SourceLocation Loc, clang::SourceRange, ConditionValueKind,
            clang::SourceLocation) override {
    seeCondition(Loc);
  }
  void Ifdef(clang::SourceLocation, const clang::Token &Name,
             const clang::MacroDefinition &) override {
    seeTest(Name);
  }
  void Ifndef(clang::SourceLocation, const clang::Token &Name,
              const clang::MacroDefinition &) override {
    seeTest(Name);
  }

private:
  struct Setting {
    clang::SourceLocation Loc;
    std::string Directive;
  };

  void seeChange(const clang::Token &Name);
  void seeTest(const clang::Token &Name);
  void seeCondition(clang::SourceLocation Loc);
  void settle(llvm::StringRef Name);

  clang::Preprocessor &Tokens;
  /// Where the user last defined or undefined each macro.
  llvm::StringMap<clang::SourceLocation> Changed;
  llvm::StringSet<> SeenByLibrary;
  /// The macros that the user's files test or change, and those that anything
  /// else changes.
  llvm::StringSet<> NamedByUser;
  llvm::StringSet<> ChangedByLibrary;
  std::map<std::string, Setting> Settings;
  bool HasEnteredLibrary = false;
};

} // namespace weft

#endif
