//===- ModelBuilder.cpp - From a parsed file to the model -----------------===//

#include "Frontend/Build/ModelBuilder.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Build/KernelBuilder.h"
#include "Frontend/Defer/Deferral.h"
#include "Frontend/Device/ConstantContexts.h"
#include "Frontend/Device/GlobalOverloads.h"
#include "Frontend/Device/HostAssembly.h"
#include "Frontend/Device/HostErrno.h"
#include "Frontend/Device/LocalTables.h"
#include "Frontend/Device/NameClashes.h"
#include "Frontend/Device/SharedDefinitions.h"
#include "Frontend/Device/VectorMath.h"
#include "Frontend/Parse/LoopForm.h"
#include "Frontend/Rules/Atomics.h"
#include "Frontend/Rules/ExposedAddresses.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace weft {
namespace {

const AnnotatedInstance &anyForm(const Forms<AnnotatedInstance> &Site) {
  return Site.Instances.empty() ? Site.Patterns.front()
                                : Site.Instances.front();
}

bool isKernelSite(const Forms<AnnotatedInstance> &Site) {
  const std::optional<LoopKind> Kind = loopKindOf(anyForm(Site).Statement);
  return Kind && isKernel(*Kind);
}

/// Reports modifiers and reducers that have no loop attribute beside them.
void checkModifiers(Unit &U, const AttributedStmt *S) {
  if (loopKindOf(S))
    return;
  for (const Attr *A : S->getAttrs())
    if (const StringRef Name = weftAttributeName(A); !llvm::is_contained(
            {"", "atomic", "serial", "weft_jam", "weft_tile"}, Name))
      return U.report(Diag::ModifierAlone, A->getLocation(), {Name.str()});
}

/// An inner loop that no kernel reaches runs serially. But directly in `main`,
/// or in a function that launches kernels, it is an error: no team can run that
/// function, so the `teams` loop was probably forgotten.
void checkUnreachedLoop(
    Unit &U, const AnnotatedInstance &Instance,
    const llvm::DenseSet<const FunctionDecl *> &HoldKernels) {
  const std::optional<Directive> Syntax = parseDirective(U, Instance.Statement);
  if (!Syntax)
    return;
  checkJumps(U, *Syntax, Instance.Function->getBody());
  if (Instance.EnclosingLoop.isInvalid() &&
      (Instance.Function->isMain() || HoldKernels.contains(Instance.Function)))
    U.report(Diag::WrongLevel, Syntax->Loc,
             {fmt::format("'weft::{}'", nameOf(Syntax->Kind).str()),
              "a kernel, or in a function that a kernel can call"});
}

/// Reports `this_team()` in a function that no `spmd` block can call.
void checkHostFunction(Unit &U, const FunctionDecl *Function) {
  forEachStmt(Function->getBody(), [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (identifierOf(Callee) == "this_team" &&
        originOf(Callee) == Origin::Runtime)
      U.report(Diag::WrongLevel, Call->getExprLoc(),
               {"'this_team()'", "a 'weft::spmd' block"});
    return !loopKindOf(S) && !isa<LambdaExpr>(S);
  });
}

/// Handles the annotated statements that belong to no kernel's tree.
void describeOtherSites(Unit &U, const Sites &Found, const TreeBuilder &Trees) {
  llvm::DenseSet<const FunctionDecl *> HoldKernels;
  for (const auto &[Loc, Site] : Found.Annotated)
    for (const AnnotatedInstance &Instance : Site.Instances)
      if (isKernelSite(Site))
        HoldKernels.insert(Instance.Function);
  for (const FunctionDecl *Function : Found.Functions)
    if (Function->isMain() || HoldKernels.contains(Function))
      checkHostFunction(U, Function);

  for (const auto &[Loc, Site] : Found.Annotated) {
    const AttributedStmt *S = anyForm(Site).Statement;
    checkModifiers(U, S);
    if (Trees.isTranslated(Loc))
      continue;
    const bool IsAtomic = findAttribute(S, "atomic");
    for (const AnnotatedInstance &Instance : Site.Instances)
      if (IsAtomic)
        describeAtomic(U, Instance.Statement);
      else if (isKernelSite(Site))
        U.report(Diag::KernelInKernel, Loc);
      else
        checkUnreachedLoop(U, Instance, HoldKernels);
    if (Site.Instances.empty() || !IsAtomic)
      U.rewrite(Site.Instances.empty() && (IsAtomic || isKernelSite(Site))
                    ? RewriteKind::NeverInstantiated
                    : RewriteKind::Erase,
                attributeSpan(U, S));
  }
}

void describeCallables(Unit &U, const Sites &Found,
                       const AttributeWatcher &Attributes, DeviceCode &Device) {
  for (const FunctionDecl *Function : Found.Callables) {
    const Attr *Callable = callableAttribute(Function);
    const SourceRange Brackets =
        Attributes.bracketsOfLone(Callable->getRange().getEnd());
    U.rewrite(RewriteKind::Erase,
              U.span(Brackets.isValid() ? Brackets : Callable->getRange()));
    Device.addCallable(Function);
  }
}

/// Builds for the GPU the lambdas of host code that kernels call.
void describeClosures(const DeviceCode &Device, UserTypes &Types) {
  for (const CXXRecordDecl *Lambda : Device.calledLambdas())
    if (!Device.isWrittenInDeviceCode(Lambda->getLocation()))
      Types.moveToDevice(Lambda);
}

/// The text of the kernels and of the functions that they call, except those
/// that a library has itself prepared for the GPU.
std::vector<SourceRange> analysedCode(Unit &U, ArrayRef<const Stmt *> Kernels,
                                      const Sites &Found,
                                      const DeviceCode &Device) {
  auto IsMarked = [&](SourceRange Function) {
    const Span Text = U.span(Function);
    const auto Marker = U.Model.Rewrites.lower_bound(
        {RewriteKind::DeviceMarker, Text.atBegin()});
    return Marker != U.Model.Rewrites.end() &&
           Marker->Kind == RewriteKind::DeviceMarker &&
           Text.contains(Marker->Where);
  };
  std::vector<SourceRange> Code;
  auto InFile = [&](SourceRange Range) {
    return U.Sources.getExpansionRange(Range).getAsRange();
  };
  for (const Stmt *Kernel : Kernels)
    Code.push_back(InFile(Kernel->getSourceRange()));
  for (const FunctionDecl *Function : Found.Functions)
    if (const SourceRange Text = InFile(patternOf(Function)->getSourceRange());
        Device.isReached(Function) && (!U.Model.For.isGpu() || IsMarked(Text)))
      Code.push_back(Text);
  return Code;
}

void checkEditedFiles(Unit &U) {
  llvm::DenseSet<FileId> Edited;
  for (const Rewrite &Each : U.Model.Rewrites)
    if (Each.Kind != RewriteKind::SkippedAnnotation)
      Edited.insert(Each.Where.File);
  for (const Kernel &Each : U.Model.Kernels)
    Edited.insert(Each.Root->Text.File);
  for (const Span Each : llvm::make_first_range(U.Model.Deferred.Edits))
    Edited.insert(Each.File);
  for (const ClassAddition &Each : U.Model.Classes)
    Edited.insert(Each.Where.File);
  for (const auto [Index, File] : llvm::enumerate(U.Model.Files))
    if (File.IsReplaced)
      Edited.insert(Index + 1);
  for (FileId File : Edited) {
    while (U.Model.file(File).IncludedBy)
      File = U.Model.file(File).IncludedBy.File;
    if (File != 1)
      U.Sink.report({Diag::EditInForcedInclude, U.Model.file(File).Start});
  }
}

} // namespace

void buildModel(Unit &U, const AttributeWatcher &Attributes,
                const PreprocessorRecord &Macros, KernelObserver Observe) {
  const Sites Found = findSites(U.AST);
  U.Packs.restore(Found.Functions);
  if (U.Model.For.isGpu())
    resolveNameClashes(U, Found);
  std::vector<const Forms<AnnotatedInstance> *> Kernels;
  std::vector<const Stmt *> Instances;
  for (const auto &[Loc, Site] : Found.Annotated)
    if (isKernelSite(Site) && !Site.Instances.empty() &&
        Site.Instances[0].EnclosingLoop.isInvalid()) {
      Kernels.push_back(&Site);
      for (const AnnotatedInstance &Instance : Site.Instances)
        Instances.push_back(Instance.Statement);
    }

  const GroupFunctions Groups(Instances);
  TreeBuilder Trees(U, Groups);
  DeviceCode Device(U, Macros);
  UserTypes Types(U, Found);
  KeyPlanner Keys(U, Types);

  defer::KernelModels Models;
  for (const Forms<AnnotatedInstance> *Site : Kernels) {
    buildKernel(U, {Trees, Device, Types, Keys, Observe}, *Site);
    for (const AnnotatedInstance &Instance : Site->Instances)
      Models[Instance.Statement] = &U.Model.Kernels.back();
  }
  describeOtherSites(U, Found, Trees);
  describeCallables(U, Found, Attributes, Device);
  if (U.Sink.hasErrors())
    return;

  if (U.Model.For.hasTwoMemories()) {
    describeClosures(Device, Types);
    Keys.finish();
    U.Model.ExposesAddresses = exposesAddresses(U.AST);
  }
  keepExpressionsConstant(U, Found.Functions);
  if (U.Model.For.isGpu()) {
    Device.giveTablesOneAddress();
    Device.settleSharedOutput();
    Device.markSharedTemplates(Found.Functions);
    avoidGlobalOverloads(U);
    hideHostAssembly(U, Device);
  }
  const FileGraph Graph(Found);
  checkHandlers(U, Graph, Device.throwingKernels());
  useVectorMath(U, Graph, Instances);
  keepErrnoOnHost(U, Graph);
  isolateSharedDefinitions(U, Graph);
  defer::deferResults(U, Found, Graph, Models);
  declareLocalTables(U, Found, Graph);
  Macros.Configuration.describe(U);
  Macros.Branches.describe(U, analysedCode(U, Instances, Found, Device));
  Macros.markSkippedAnnotations(U);
  Macros.keepFileMacros(U);
  Macros.keepStrings(U);
  Macros.describeFiles(U);
  checkEditedFiles(U);
}

} // namespace weft
