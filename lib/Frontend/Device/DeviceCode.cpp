//===- DeviceCode.cpp - All the code that kernels reach -------------------===//

#include "Frontend/Device/DeviceCode.h"
#include "Frontend/AST/ConstantTables.h"
#include "Frontend/AST/MacroSpans.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Analysis/CallGraph.h"
#include "Frontend/Device/NameClashes.h"
#include "Frontend/Device/Specifiers.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace weft {

DeviceCode::Globals
DeviceCode::addKernel(Kernel &Model, const Directive &Syntax,
                      ArrayRef<const Expr *> RuntimeCalls, bool NeedsHostTables,
                      const llvm::DenseSet<SourceLocation> &CapturedGlobals) {
  SmallVector<const Stmt *> Code = {Syntax.Body};
  llvm::append_range(Code, RuntimeCalls);
  for (const AxisSyntax &Axis : Syntax.Axes)
    if (Axis.RangeFor)
      Code.push_back(Axis.RangeFor->getLoopVarStmt());
  Globals Named;
  Model.IsDeviceLegal &=
      follow(Checker.examine(Code, Syntax.Statement->getSourceRange(),
                             CapturedGlobals),
             &Syntax, NeedsHostTables, &Named);
  return Named;
}

void DeviceCode::addCallable(const FunctionDecl *Declaration) {
  if (U.Model.For.isGpu())
    mark(Declaration);
  if (!Declaration->isThisDeclarationADefinition() ||
      Declaration->isDependentContext())
    return;
  CodeFacts Start;
  Start.Calls.push_back({Declaration, Declaration->getLocation()});
  follow(Start, nullptr, /*NeedsHostTables=*/true, nullptr);
}

const CodeFacts &DeviceCode::factsOf(const FunctionDecl *Definition) {
  auto [Entry, IsNew] = Facts.try_emplace(Definition);
  if (IsNew) {
    Entry->second = Checker.examine(codeOf(Definition),
                                    Definition->getBody()->getSourceRange());
    // The compiler's own operators have no text to edit.
    if (Definition->isDefaulted() && !isa<CXXConstructorDecl>(Definition))
      Entry->second.Edits.clear();
    for (const FunctionDecl *Member : memberDestructorsOf(Definition))
      Checker.examineCallee(Entry->second, Member, nullptr,
                            Definition->getLocation());
  }
  return Entry->second;
}

static Diagnostic refusalOf(const CodeFacts::Edit &Global) {
  return {isConstant(Global.Constant) ? Diag::ConstantUnavailable
                                      : Diag::MutableGlobal,
          locationOf(Global.Where.getEnd()),
          {displayName(Global.Constant), "global"}};
}

static bool replacesName(RewriteKind Kind) {
  return llvm::is_contained(
      {RewriteKind::DeviceStd, RewriteKind::CFunction, RewriteKind::MpiAbort},
      Kind);
}

static bool changesCall(RewriteKind Kind) {
  return replacesName(Kind) ||
         llvm::is_contained({RewriteKind::Borrow, RewriteKind::Adapt,
                             RewriteKind::Supply, RewriteKind::Throw},
                            Kind);
}

bool DeviceCode::follow(const CodeFacts &Start, const Directive *Kernel,
                        bool NeedsHostTables, Globals *Named) {
  const bool IsHost = Kernel && Kernel->IsHost;
  const bool IsOnGpu = U.Model.For.isGpu() && !IsHost;
  std::vector<Visit> Visits = {{&Start, nullptr, 0, {}, Support::None}};
  llvm::DenseSet<const FunctionDecl *> Seen;
  bool IsDeviceLegal = true;
  for (size_t I = 0; I < Visits.size(); ++I) {
    const Visit Current = Visits[I];
    for (const CodeFacts::Call &Call : Current.Facts->Calls)
      if (Seen.insert(Call.Definition).second)
        Visits.push_back({&factsOf(Call.Definition), Call.Definition, I,
                          Call.Loc,
                          supportOf(Call.Definition, Current.Function,
                                    Current.Own, Macros)});
    std::vector<Diagnostic> Failures = Current.Facts->Failures;
    // Only a launch declares globals, and only for code that weftc edits.
    if (!Named || Current.Own != Support::None)
      for (const CodeFacts::Edit &Each : Current.Facts->Globals)
        Failures.push_back(refusalOf(Each));
    if (!Kernel)
      for (const SourceLocation Loc : Current.Facts->Logs)
        Failures.push_back({Diag::GpuOutputInCallable, locationOf(Loc)});
    if (!NeedsHostTables)
      llvm::erase_if(Failures, [](const Diagnostic &Failure) {
        return Failure.Id == Diag::GpuVirtualBase;
      });
    llvm::erase_if(Failures, [&](const Diagnostic &Failure) {
      return mayBeHostOnly(Current.Function, Current.Own,
                           sourceLocationOf(Failure.Loc));
    });
    if (!Failures.empty()) {
      IsDeviceLegal = false;
      if (!IsHost)
        reportFailures(Failures, Visits, I,
                       Kernel ? Kernel->Loc : SourceLocation());
    }
    for (const SourceLocation Loc : Current.Facts->Throws) {
      if (mayBeHostOnly(Current.Function, Current.Own, Loc))
        continue;
      // The launch of another file's kernel cannot know of it.
      if (!Kernel && IsOnGpu)
        U.report(Diag::GpuThrowCaught, Loc);
      if (!Kernel)
        continue;
      // CPU threads do deliver the exception.
      IsDeviceLegal &= IsOnGpu;
      if (!IsHost)
        Throwing.try_emplace(Kernel->Statement, Loc);
    }
    if (Current.Own == Support::None)
      beginErrorPaths(*Current.Facts, IsOnGpu);
  }
  if (IsHost || !IsDeviceLegal)
    return IsDeviceLegal;

  for (const Visit &Each : Visits) {
    DeviceLambdas.insert_range(Each.Facts->Lambdas);
    if (Named && Each.Own == Support::None)
      for (const CodeFacts::Edit &Mention : Each.Facts->Globals)
        Named->try_emplace(Mention.Constant->getCanonicalDecl(),
                           addGlobal(Mention));
    if (Each.Function && !Reached.insert(Each.Function).second)
      continue;
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Each.Function);
    if (Each.Own != Support::None) {
      // It marks its own functions and constants.
      CodeFacts Calls;
      llvm::copy_if(Each.Facts->Edits, std::back_inserter(Calls.Edits),
                    [&](const CodeFacts::Edit &Edit) {
                      return Edit.Kind == RewriteKind::DeviceStd ||
                             Edit.Kind == RewriteKind::Borrow ||
                             (changesCall(Edit.Kind) &&
                              !mayBeHostOnly(Each.Function, Each.Own,
                                             Edit.Where.getBegin()));
                    });
      if (U.Model.For.isGpu())
        adapt(Calls);
      continue;
    }
    if (Method && Method->getParent()->isLambda())
      CalledLambdas.insert(Method->getParent());
    else if (Each.Function && U.Model.For.isGpu())
      mark(Each.Function);
    if (U.Model.For.isGpu())
      adapt(*Each.Facts);
  }
  return true;
}

void DeviceCode::reportFailures(ArrayRef<Diagnostic> Failures,
                                ArrayRef<Visit> Visits, size_t Index,
                                SourceLocation KernelLoc) {
  std::vector<std::string> Chain;
  SourceLocation FirstCall;
  for (size_t I = Index; I != 0; I = Visits[I].Caller) {
    Chain.insert(Chain.begin(), displayName(Visits[I].Function));
    FirstCall = Visits[I].CallLoc;
  }
  std::vector<Diagnostic> Notes;
  if (!Chain.empty() && KernelLoc.isValid())
    Notes.push_back({Diag::NoteCallChain,
                     locationOf(FirstCall),
                     {describeCallChain(Chain)}});
  else if (KernelLoc.isValid())
    Notes.push_back({Diag::NoteInKernel, locationOf(KernelLoc)});
  llvm::append_range(Notes, U.ContextNotes);

  // One statement, such as `std::cout << x << y`, gets one report.
  unsigned LastLine = 0;
  for (const Diagnostic &Failure : Failures) {
    const unsigned Line =
        U.Sources.getExpansionLineNumber(sourceLocationOf(Failure.Loc));
    if (std::exchange(LastLine, Line) != Line)
      U.Sink.report(Failure, Notes);
  }
}

std::string DeviceCode::nameAtEnd(const VarDecl *Global) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Global->getDeclContext());
  if (!Class || Global->getAccess() == AS_public) {
    std::string Variable = fmt::format("::{}", displayName(Global));
    return Variable.replace(Variable.rfind(':') + 1, std::string::npos,
                            outputNameOf(U, Global));
  }
  const std::string Name = Global->getNameAsString();
  U.rewrite(RewriteKind::Accessor,
            U.requireSpan(Class->getBraceRange().getEnd(),
                          "this class needs a member added")
                .atBegin(),
            Name);
  return fmt::format("::{}::weft_constant_{}()", displayName(Class), Name);
}

size_t DeviceCode::addGlobal(const CodeFacts::Edit &Mention) {
  if (!U.Model.For.hasTwoMemories())
    return 0;
  const VarDecl *Global = Mention.Constant;
  std::string Identity = Global->getQualifiedNameAsString();
  if (!Global->isExternallyVisible()) {
    const FileID Main = U.Sources.getMainFileID();
    Identity += U.Sources.getBufferName(U.Sources.getLocForStartOfFile(Main));
    Identity += U.Sources.getBufferData(Main);
  }
  const std::uint64_t Hash = llvm::xxh3_64bits(Identity);
  U.rewrite(RewriteKind::DeviceGlobal,
            U.requireSpan(Mention.Where,
                          "a kernel needs this global's address on the device"),
            fmt::format("{:#x}", Hash));
  std::vector<DeviceGlobal> &All = U.Model.Globals;
  const size_t Position =
      std::ranges::find(All, Hash, &DeviceGlobal::Hash) - All.begin();
  if (Position == All.size())
    All.push_back({nameAtEnd(Global), displayName(Global), Hash});
  return Position;
}

std::string DeviceCode::shadowOf(const VarDecl *Constant) {
  const std::string Variable = nameAtEnd(Constant);
  for (const DeviceShadow &Known : U.Model.Shadows)
    if (Known.Variable == Variable)
      return Known.Name;
  const TypeInfoChars Size = U.AST.getTypeInfoInChars(Constant->getType());
  U.Model.Shadows.push_back(
      {fmt::format("weft_shadow{}", U.Model.Shadows.size()), Variable,
       static_cast<std::uint64_t>(Size.Width.getQuantity()),
       static_cast<std::uint64_t>(Size.Align.getQuantity()),
       /*IsExtern=*/Constant->getDefinition() == nullptr});
  return U.Model.Shadows.back().Name;
}

/// As a template argument, nvcc cannot tell the static locals of two functions
/// apart. This gives the function of \p Local a type, and returns its name.
static std::string declareHome(Unit &U, const VarDecl *Local) {
  unsigned Depth = 0;
  for (const Decl *Inner = Local; enclosingFunction(Inner);
       Inner = enclosingFunction(Inner))
    ++Depth;
  const Stmt *Body = enclosingFunction(Local)->getBody();
  if (const auto *Guarded = dyn_cast<CXXTryStmt>(Body)) {
    Body = Guarded->getTryBlock();
    for (const unsigned I : llvm::seq(Guarded->getNumHandlers()))
      if (encloses(Guarded->getHandler(I), Local->getLocation(), U.Sources))
        Body = Guarded->getHandler(I)->getHandlerBlock();
  }
  // A `__label__` must stay first.
  SourceLocation After = Body->getBeginLoc();
  for (const Stmt *Each : Body->children())
    if (const auto *Labels = dyn_cast<DeclStmt>(Each);
        Labels && isa<LabelDecl>(*Labels->decl_begin()))
      After = Labels->getEndLoc();
  const std::string Home = fmt::format("weft_home{}", Depth);
  U.rewrite(RewriteKind::Supply,
            U.requireSpan(After, "a GPU needs a type declared here"),
            " struct " + Home + ";");
  return Home;
}

void DeviceCode::adapt(const CodeFacts &Code) {
  for (const CodeFacts::Edit &Edit : Code.Edits) {
    Span Where =
        Edit.Kind == RewriteKind::AlsoOnDevice ? U.before(Edit.Where.getBegin())
        : Edit.Anchor.isValid() ? spanBeside(U, Edit.Where, Edit.Anchor)
                                : U.span(Edit.Where);
    // The replacement means the same, so it can go into the macro's definition.
    const SourceRange Spelt(U.Sources.getSpellingLoc(Edit.Where.getBegin()),
                            U.Sources.getSpellingLoc(Edit.Where.getEnd()));
    if (!Where && replacesName(Edit.Kind) &&
        !U.Sources.isInSystemHeader(Spelt.getBegin()))
      Where = U.span(Spelt);
    if (!Where)
      U.report(Diag::EditInMacro, Edit.Where.getBegin(),
               {changesCall(Edit.Kind)
                    ? "a GPU needs another version of this function"
                    : "a GPU needs a copy of this constant"});
    const std::string Text = Edit.Kind == RewriteKind::Shadowed
                                 ? shadowOf(Edit.Constant)
                             : Edit.Kind == RewriteKind::LocalConstant
                                 ? declareHome(U, Edit.Constant)
                                 : Edit.Text;
    U.rewrite(Edit.Kind, Where, Text);
    if (Edit.Constant && Edit.Constant->hasConstantInitialization())
      Copies[Edit.Constant->getCanonicalDecl()].push_back(
          {Edit.Kind, Where, Text});
  }
  for (const VarDecl *Target : Code.PointedTo)
    PointedTo.insert(Target->getCanonicalDecl());
}

/// False for a header that comes with `-include`.
static bool isIncludedByMainFile(const Unit &U, Span Text) {
  const SourceManager &Sources = U.Sources;
  SourceLocation Loc = sourceLocationOf(U.Model.file(Text.File).Start);
  while (Loc.isValid() && !Sources.isWrittenInMainFile(Loc))
    Loc = Sources.getIncludeLoc(Sources.getFileID(Loc));
  return Loc.isValid();
}

void DeviceCode::beginErrorPaths(const CodeFacts &Code, bool IsOnGpu) {
  // On a CPU the edit only keeps several threads from printing.
  for (const Rewrite &Start : Code.ErrorPaths)
    if (IsOnGpu || (Start.Text == "begin_ending" &&
                    isIncludedByMainFile(U, Start.Where))) {
      U.Model.Rewrites.insert(Start);
      U.Model.LibraryHeaders.insert("endings");
    }
}

void DeviceCode::settleSharedOutput() {
  const std::set<Rewrite> &All = U.Model.Rewrites;
  std::erase_if(U.Model.Rewrites, [&](const Rewrite &R) {
    StringRef Plain = R.Text;
    return R.Kind == RewriteKind::DeviceStd && Plain.consume_front("last_") &&
           All.contains({R.Kind, R.Where, Plain.str()});
  });
}

void DeviceCode::giveTablesOneAddress() {
  for (const VarDecl *Table : PointedTo)
    for (const Rewrite &Copy : Copies[Table])
      U.Model.Rewrites.erase(Copy);
}

void DeviceCode::mark(const FunctionDecl *Function) {
  const FunctionDecl *Pattern = patternOf(Function);
  // The compiler gives its own functions the markers that their callers need.
  if (Pattern->isImplicit() || !MarkedPatterns.insert(Pattern))
    return;
  for (const FunctionDecl *Declaration : Pattern->redecls()) {
    if (Declaration->isDefaulted() && Declaration->isFirstDecl())
      continue;
    Span Where = U.before(startOfSpecifiers(Declaration));
    const bool HasMarker =
        Macros.deviceMarkerOf(Declaration) != PreprocessorRecord::Marker::None;
    // Its own marker, which is empty here, may start the same macro as
    // `inline`.
    if (!Where && HasMarker && Declaration->getLocation().isFileID() &&
        (!Declaration->isTemplated() ||
         Declaration->getOuterLocStart().isFileID()))
      Where =
          U.before(U.Sources.getExpansionLoc(startOfSpecifiers(Declaration)));
    if (startOfSpecifiers(Declaration).isMacroID() &&
        Declaration->getLocation().isFileID() && !Where)
      Where = U.before(Declaration->getQualifierLoc()
                           ? Declaration->getQualifierLoc().getBeginLoc()
                           : Declaration->getLocation());
    if (!Where && !HasMarker)
      U.report(
          Diag::EditInMacro, Declaration->getLocation(),
          {fmt::format("a kernel calls '{}', so it must be marked for the GPU",
                       displayName(Declaration))});
    U.rewrite(RewriteKind::DeviceMarker, Where);
  }
}

void DeviceCode::markSharedTemplates(ArrayRef<const FunctionDecl *> All) {
  for (const FunctionDecl *Function : All)
    if (const FunctionDecl *Pattern = patternOf(Function);
        !Reached.contains(Function) && MarkedPatterns.contains(Pattern)) {
      const FunctionTemplateDecl *Template =
          Pattern->getDescribedFunctionTemplate();
      SourceLocation Start = Pattern->getOuterLocStart();
      if (Template && Pattern->getNumTemplateParameterLists() == 0 &&
          Template->getTemplateParameters()->getTemplateLoc().isValid())
        Start = Template->getBeginLoc();
      U.rewrite(RewriteKind::HostOnlyInstantiations, U.before(Start));
    }
}

} // namespace weft
