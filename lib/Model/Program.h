//===- Program.h - All that weftc knows about a source file ---------------===//

#ifndef WEFT_MODEL_PROGRAM_H
#define WEFT_MODEL_PROGRAM_H

#include "Model/Deferral.h"
#include "Model/Loop.h"
#include "Model/Source.h"
#include "Model/Target.h"
#include <deque>

namespace weft {

/// One access in a `[[weft::atomic]]` statement.
struct AtomicAccess {
  enum class Form {
    /// The statement's own operator works on the target.
    Operator,
    Load,
    /// `x = Method(x, Operand)`, or `x = x Method Operand`.
    Call,
    Compound,
    /// `x = Value`, where Value is any function of x and Operand.
    Function,
  };
  Form How = Form::Operator;
  bool IsResultUsed = false;

  Span Expression;
  Span Object;
  Span Scope;
  std::string Method;
  Span Operand;
  /// The right side of `x = f(x, e)`, and the `x` in it.
  Span Value;
  Span Reread;
};

/// A symbol that a rename has changed, and what other files call it.
struct SymbolAlias {
  std::string Renamed;
  std::string Original;
  bool IsDefinedHere = false;

  auto operator<=>(const SymbolAlias &) const = default;
};

/// Deques, because the parts point at each other.
struct Program {
  Target For;
  /// Indexed by FileId - 1. The first is the main file.
  std::deque<SourceFile> Files;
  /// Every file that was read.
  std::vector<std::string> Dependencies;
  /// The user's macros that configure a library, each with its directive. They
  /// must hold when the output includes the runtime.
  std::map<std::string, std::string> Configuration;
  /// These may turn the spacing of their arguments into strings.
  std::vector<std::string> MacrosWithParameters;
  /// Conditions that held in the analysis, and must hold for the compiler.
  std::set<std::string> CompilerAssumptions;
  std::set<std::string> FlagAssumptions;

  std::deque<Kernel> Kernels;
  /// The kernels' own loops, and all inner ones that a kernel reaches.
  std::deque<Loop> Loops;
  std::deque<Function> Functions;
  std::deque<Variable> Variables;

  /// By their objects.
  std::map<Span, AtomicAccess> Atomics;
  std::deque<Closure> Closures;
  std::deque<ClassAddition> Classes;
  std::vector<DeviceShadow> Shadows;
  std::vector<DeviceGlobal> Globals;
  std::set<Rewrite> Rewrites;
  /// The headers of the runtime's `library` folder that the output needs.
  std::set<std::string> LibraryHeaders;
  /// Set if the file sorts: its macros, which must not reach a vendor's header.
  std::optional<std::set<std::string>> MacrosBeforeSort;
  /// The user's global names that only the GPU headers declare too.
  std::set<std::string> ClashingNames;
  std::set<SymbolAlias> SymbolAliases;
  Deferral Deferred;
  /// It may keep addresses in integers.
  bool ExposesAddresses = false;

  const SourceFile &file(FileId Id) const { return Files[Id - 1]; }
  llvm::StringRef text(Span S) const {
    return file(S.File).Text.slice(S.Begin, S.End);
  }
  /// The file name and line of the start of \p S.
  LineMark lineOf(Span S) const;

  /// The user's own name for a capture.
  std::string sourceNameOf(const Kernel &K, const Capture &C) const;

  /// Visits the trees of all kernels and functions.
  void forEachNode(llvm::function_ref<void(Node &)> Visit);

private:
  mutable std::map<FileId, std::vector<unsigned>> LineEnds;
};

/// Visits \p Root's nodes and, once each, those of the functions it calls.
void forEachReachedNode(Node &Root, llvm::function_ref<void(Node &)> Visit);

} // namespace weft

#endif
