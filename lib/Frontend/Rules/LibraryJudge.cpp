//===- LibraryJudge.cpp - The standard functions that a GPU has -----------===//

#include "Frontend/Rules/LibraryJudge.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/AST/StandardLibrary.h"
#include "Frontend/Analysis/CallGraph.h"
#include "Frontend/Rules/DeviceConstructs.h"
#include "Frontend/Rules/LibraryAdapters.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace weft {

/// True if the GPU's compiler may read the header of \p Function by itself, and
/// so before the runtime has replaced libstdc++'s assertions.
static bool isReadBeforeRuntime(const Unit &U, const FunctionDecl *Function) {
  const StringRef Header = llvm::sys::path::filename(U.Sources.getFilename(
      U.Sources.getExpansionLoc(patternOf(Function)->getLocation())));
  if (U.Model.For.Kind == Backend::Hip)
    return !llvm::is_contained(
        {"stl_vector.h", "stl_bvector.h", "array", "span", "optional"}, Header);
  return Header.starts_with("stl_iterator") || Header == "stl_algobase.h";
}

LibraryJudge::Verdict LibraryJudge::judge(const FunctionDecl *Function) {
  if (originOf(Function) != Origin::Standard || Function->isTrivial() ||
      Function->isConsteval() || supersede(U, Function) ||
      standardSupport(Function) == StandardSupport::Allowed)
    return Verdict::Usable;
  const StringRef Name = identifierOf(Function);
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  // See libstdcxx_on_device.h.
  if (Name == "__assign_one")
    return Verdict::Usable;
  if (Function->isReplaceableGlobalAllocationFunction() ||
      llvm::is_contained({"malloc", "calloc", "realloc", "allocate",
                          "make_unique", "make_shared"},
                         Name))
    return Verdict::Allocates;
  // libstdc++ wrongly marks these two `const`, and nvcc then drops their
  // object.
  if (Method && !Method->isConst() && (Name == "rbegin" || Name == "rend") &&
      identifierOf(Method->getParent()) == "array")
    return Verdict::Unavailable;
  if (Method && identifierOf(Method->getParent()) == "basic_string" &&
      !isa<CXXConstructorDecl>(Method) && !isStringQuery(Method))
    return Verdict::Unavailable;
  if (Function->getBuiltinID())
    return Function->isInStdNamespace() ? Verdict::Usable
                                        : Verdict::Unavailable;
  if ((!Function->isConstexpr() && !Function->isDefaulted()) ||
      isComplexArithmetic(Function))
    return Verdict::Unavailable;

  if (const auto [Known, IsNew] =
          Verdicts.try_emplace(Function, Verdict::Usable);
      !IsNew)
    return Known->second;
  Verdict Worst = Verdict::Usable;
  auto Note = [&](Verdict Found) {
    if (Worst != Verdict::Allocates && Found != Verdict::Usable)
      Worst = Found;
  };
  for (const Stmt *Code : codeOf(Function))
    forEachEvaluated(Code, [&](const Stmt *S) {
      if (isFoldedConversion(S, U.AST))
        return false;
      if (const std::optional<Diagnostic> Failure = failureIn(S))
        Note(Failure->Id == Diag::GpuAllocation ? Verdict::Allocates
                                                : Verdict::Unavailable);
      if (castsToVirtualBase(S))
        Note(Verdict::Unavailable);
      for (const FunctionDecl *Callee : functionsUsedBy(S))
        Note(identifierOf(Callee) == "__glibcxx_assert_fail" &&
                     isReadBeforeRuntime(U, Function)
                 ? Verdict::Unavailable
                 : judge(Callee));
      return true;
    });
  return Verdicts[Function] = Worst;
}

} // namespace weft
