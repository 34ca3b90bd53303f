//===- PreprocessorRecord.h - What the preprocessor did -------------------===//

#ifndef WEFT_FRONTEND_PARSE_PREPROCESSORRECORD_H
#define WEFT_FRONTEND_PARSE_PREPROCESSORRECORD_H

#include "Frontend/AST/Unit.h"
#include "Frontend/Parse/Conditionals.h"
#include "Frontend/Parse/ConfigurationMacros.h"
#include "llvm/ADT/StringMap.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace weft {

/// Keeps the facts that leave no trace in the AST.
class PreprocessorRecord {
public:
  explicit PreprocessorRecord(clang::Preprocessor &Tokens);

  /// Turns each annotation in a skipped branch into an `#error`, and keeps the
  /// branches that a test for Weft's attributes chose.
  void markSkippedAnnotations(Unit &U) const;

  /// Writes out `__INCLUDE_LEVEL__` and `__BASE_FILE__`, which depend on the
  /// files that the output is made of.
  void keepFileMacros(Unit &U) const;

  /// Has each call of a user's macro expanded if it makes a string of text that
  /// the output changes.
  void keepStrings(Unit &U) const;

  /// Describes how files include each other, so that those with edits can be
  /// copied into the output. Comes last, when all edited files are known.
  void describeFiles(Unit &U) const;

  /// A macro that stands for `__device__` under a GPU compiler.
  enum class Marker {
    None,
    Plain,
    /// Its header also tests for the device's pass, as Eigen's does, so a GPU
    /// may run other code than weftc sees.
    WithBranches,
  };
  Marker deviceMarkerOf(const clang::FunctionDecl *Function) const;

  const Conditionals &Branches;
  const ConfigurationMacros &Configuration;
  std::vector<clang::SourceLocation> CounterUses;

private:
  class Recorder;

  struct Inclusion {
    clang::SourceLocation Hash;
    clang::CharSourceRange Name;
    clang::FileEntryRef File;
    /// Invalid if the file was skipped as already included.
    clang::FileID Entered;
  };

  Marker markerNamed(llvm::StringRef Macro) const;

  clang::Preprocessor &Tokens;
  std::vector<Inclusion> Inclusions;
  /// The names in `#include "name"` and `__has_include("name")`.
  std::vector<std::pair<clang::CharSourceRange, std::string>> QuotedNames;
  std::vector<clang::SourceRange> Skipped;
  /// Each `__has_cpp_attribute(weft::name)`.
  std::vector<clang::SourceRange> AttributeTests;
  std::vector<clang::SourceLocation> IncludeLevels;
  std::vector<clang::SourceLocation> BaseFiles;
  /// The tokens that the user's macros turn into strings, with the calls.
  std::vector<std::pair<clang::Token, clang::SourceRange>> Stringized;
  std::vector<clang::SourceRange> PragmasOnce;
  std::vector<llvm::StringRef> MacrosWithParameters;
  mutable std::optional<llvm::StringMap<Marker>> DeviceMarkers;
};

} // namespace weft

#endif
