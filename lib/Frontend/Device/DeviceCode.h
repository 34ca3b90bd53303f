//===- DeviceCode.h - All the code that kernels reach ---------------------===//

#ifndef WEFT_FRONTEND_DEVICE_DEVICECODE_H
#define WEFT_FRONTEND_DEVICE_DEVICECODE_H

#include "Frontend/Analysis/LoopInstance.h"
#include "Frontend/Device/Handlers.h"
#include "Frontend/Device/LibrarySupport.h"
#include "Frontend/Parse/PreprocessorRecord.h"
#include "Frontend/Rules/DeviceLegality.h"

namespace weft {

/// Follows the call graph from kernels and callable functions. It reports what
/// a GPU cannot run and, for a GPU, marks and adapts the rest.
class DeviceCode {
public:
  DeviceCode(Unit &U, const PreprocessorRecord &Macros)
      : U(U), Macros(Macros), Checker(U) {}

  /// The globals that called code names, by position in Program::Globals.
  using Globals = llvm::MapVector<const clang::VarDecl *, size_t>;

  Globals
  addKernel(Kernel &Model, const Directive &Syntax,
            llvm::ArrayRef<const clang::Expr *> RuntimeCalls,
            bool NeedsHostTables,
            const llvm::DenseSet<clang::SourceLocation> &CapturedGlobals);
  void addCallable(const clang::FunctionDecl *Declaration);

  // Call these last, when all the code that kernels use is known.
  /// A table that a constant points to is defined on the device. Makes its
  /// other uses name that definition too, rather than a copy.
  void giveTablesOneAddress();
  void markSharedTemplates(llvm::ArrayRef<const clang::FunctionDecl *> All);

  /// A macro's `printf` may be on an error path in only some of its uses.
  void settleSharedOutput();
  const ThrowingKernels &throwingKernels() const { return Throwing; }

  bool isReached(const clang::FunctionDecl *F) const {
    return Reached.contains(F);
  }
  /// True if its text gets a marker for the GPU.
  bool isMarked(const clang::FunctionDecl *Pattern) const {
    return MarkedPatterns.contains(Pattern);
  }
  /// The closure types that kernels call.
  llvm::ArrayRef<const clang::CXXRecordDecl *> calledLambdas() const {
    return CalledLambdas.getArrayRef();
  }
  /// True if the lambda at \p Loc is written in code that is built for the GPU.
  bool isWrittenInDeviceCode(clang::SourceLocation Loc) const {
    return DeviceLambdas.contains(Loc);
  }

private:
  struct Visit {
    const CodeFacts *Facts;
    const clang::FunctionDecl *Function;
    /// The index of the caller's visit, and the place of the call.
    size_t Caller;
    clang::SourceLocation CallLoc;
    Support Own;
  };

  /// Returns whether a GPU can run it all.
  /// \p Kernel is null for a callable function.
  bool follow(const CodeFacts &Start, const Directive *Kernel,
              bool NeedsHostTables, Globals *Named);
  void beginErrorPaths(const CodeFacts &Facts, bool IsOnGpu);
  const CodeFacts &factsOf(const clang::FunctionDecl *Definition);
  void reportFailures(llvm::ArrayRef<Diagnostic> Failures,
                      llvm::ArrayRef<Visit> Visits, size_t Index,
                      clang::SourceLocation KernelLoc);
  void adapt(const CodeFacts &Facts);
  void mark(const clang::FunctionDecl *Function);
  /// How the end of the file names \p Global.
  std::string nameAtEnd(const clang::VarDecl *Global);
  size_t addGlobal(const CodeFacts::Edit &Mention);
  std::string shadowOf(const clang::VarDecl *Constant);

  Unit &U;
  const PreprocessorRecord &Macros;
  DeviceLegalityChecker Checker;
  std::map<const clang::FunctionDecl *, CodeFacts> Facts;
  llvm::DenseSet<const clang::FunctionDecl *> Reached;
  llvm::SetVector<const clang::FunctionDecl *> MarkedPatterns;
  llvm::SetVector<const clang::CXXRecordDecl *> CalledLambdas;
  llvm::DenseSet<clang::SourceLocation> DeviceLambdas;
  /// The rewrites that turn each constant's name into that of a copy.
  std::map<const clang::VarDecl *, std::vector<Rewrite>> Copies;
  llvm::DenseSet<const clang::VarDecl *> PointedTo;
  ThrowingKernels Throwing;
};

} // namespace weft

#endif
