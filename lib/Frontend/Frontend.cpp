//===- Frontend.cpp - Parsing and analysing one source file ---------------===//

#include "Frontend/Frontend.h"
#include "Frontend/Build/ModelBuilder.h"
#include "Frontend/ClangSink.h"
#include "Frontend/Normalize/CanonicalLoops.h"
#include "Frontend/Normalize/MacroExpansion.h"
#include "Frontend/Normalize/SortKernels.h"
#include "Frontend/OpenMP/ErrorCollector.h"
#include "Frontend/OpenMP/Planner.h"
#include "Frontend/Parse/TokenWatcher.h"
#include "Frontend/Rules/DevicePointers.h"
#include "Frontend/Sanitize/Instrumenter.h"
#include "Frontend/Schedule/Scheduler.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace weft {
namespace {

/// What lasts from one attempt at a file to the next.
struct Attempts {
  const AnalysisRequest &Request;
  ModelConsumer Check;
  ModelConsumer Consume;
  /// The text that the plan's edits apply to.
  SourceInput Planned;
  openmp::FilePlan Plan = {};
  schedule::Scheduler Schedules = {};
  /// The text of the next attempt, if there is to be one.
  std::optional<SourceInput> Next = {};
};

std::vector<openmp::Objection> objectionsIn(const ClangSink &Sink,
                                            const SourceManager &Sources) {
  std::vector<openmp::Objection> Found;
  for (const weft::Diagnostic &Message : Sink.Held) {
    const openmp::Place At =
        openmp::placeOf(sourceLocationOf(Message.Loc), Sources);
    if (severityOf(Message.Id) != Severity::Note)
      Found.push_back(
          {{Message.Id, At, Message.Arguments}, Sink.isError(Message)});
    else if (Message.Id == Diag::NoteAddReducer)
      Found.back().Reducer = Message.Arguments[0];
    else if (Message.Id == Diag::NoteInKernel ||
             Message.Id == Diag::NoteCallChain)
      Found.back().Related.push_back(At);
  }
  return Found;
}

class Consumer : public SemaConsumer {
public:
  Consumer(CompilerInstance &Compiler, const SourceInput &Input, Attempts &All)
      : Input(Input), All(All), Sink(Compiler.getDiagnostics()),
        Watcher(Compiler.getPreprocessor(), Sink),
        Macros(Compiler.getPreprocessor()) {
    Sink.AppliesGpuRules = All.Request.For.isGpu();
    imitate(Input.Compiler, Compiler.getPreprocessor());
    // An error may then be in generated text, and not the user's.
    if (All.Plan.movesAny() || All.Schedules.hasBegun()) {
      DiagnosticsEngine &Engine = Compiler.getDiagnostics();
      Printer = Engine.getClient();
      OwnedPrinter = Engine.takeClient();
      Engine.setClient(&ParseErrors, /*ShouldOwnClient=*/false);
    }
  }

  void InitializeSema(Sema &Parsed) override { Actions = &Parsed; }

  void HandleTranslationUnit(ASTContext &AST) override {
    // After a syntax error, attributes are lost for that reason alone.
    if (!Sink.hasErrors())
      Watcher.Attributes.reportMisplaced();
    if (Printer)
      AST.getDiagnostics().setClient(Printer,
                                     OwnedPrinter.release() != nullptr);
    if (Sink.hasErrors()) {
      std::vector<openmp::Objection> Objections;
      Objections.reserve(ParseErrors.Errors.size());
      for (const openmp::Obstacle &Error : ParseErrors.Errors)
        Objections.push_back({Error, /*IsError=*/true});
      if (SourceInput Next; revise(Objections, Next))
        All.Next = std::move(Next);
      return;
    }
    if (SourceInput Next = Input; !All.Request.Instruments &&
                                  includeSortKernels(*Actions, Next.Replaced)) {
      All.Next = std::move(Next);
      return;
    }
    // A kernel that fell back to the host would crash on such a pointer.
    if (All.Request.For.SeparateMemory)
      Sink.AppliesGpuRules = takesDevicePointers(AST);
    auto IsFromOpenMP = [&](Location Loc) {
      return All.Plan.moves(
          openmp::placeOf(sourceLocationOf(Loc), AST.getSourceManager()));
    };
    // OpenMP leaves open in which order an extreme meets a NaN.
    Sink.hold([&](const weft::Diagnostic &Message) {
      return Message.Id == Diag::NanOrder && IsFromOpenMP(Message.Loc);
    });
    Program Model;
    Model.For = All.Request.For;
    Model.MacrosBeforeSort = macrosBeforeSort(*Actions);
    Unit U(*Actions, AST, Model, Sink);
    U.CounterUses = Macros.CounterUses;
    All.Schedules.startAttempt();
    buildModel(U, Watcher.Attributes, Macros,
               [&](Kernel &Built, const KernelInstance &Instance,
                   const TreeBuilder &Trees) {
                 if (!All.Request.Instruments)
                   All.Schedules.observe(U, Built, Instance, Trees);
               });
    All.Schedules.finishAttempt(U);
    // No exception leaves an OpenMP loop, whatever handlers there are.
    for (Kernel &Each : Model.Kernels)
      Each.ThrowsOnGpu = Each.ThrowsOnGpu && !IsFromOpenMP(Each.Root->Loc);
    Instrumentation Checks;
    if (All.Request.Instruments && !Sink.hasErrors())
      Checks = instrument(U);
    if (!Sink.hasErrors())
      All.Check(Model, Checks, Sink);

    const std::vector<openmp::Objection> Objections =
        objectionsIn(Sink, U.Sources);
    if (SourceInput Next = Input; expandHidingMacros(U, Checks.Macros, Next) ||
                                  rewriteHeaders(AST, Next) ||
                                  revise(Objections, Next)) {
      All.Next = std::move(Next);
      return;
    }
    if (All.Schedules.hasBegun() && !Sink.hasErrors())
      Sink.Held.clear();
    Sink.release();
    if (Sink.hasErrors())
      return;
    All.Next = All.Schedules.advance(Input, Objections);
    if (!All.Next)
      All.Consume(Model, Checks, Sink);
  }

private:
  bool expandHidingMacros(const Unit &U, MacroCalls Calls, SourceInput &Next) {
    for (const weft::Diagnostic &Message : Sink.Held)
      if (Message.Id == Diag::EditInMacro)
        addMacroCall(sourceLocationOf(Message.Loc), U.Sources, Calls);
    for (const SourceLocation Loc : U.Hidden)
      if (Sink.hasErrors())
        addMacroCall(Loc, U.Sources, Calls);
    for (const SourceLocation Loc : U.WantedExpansions)
      if (!All.Schedules.hasBegun())
        addMacroCall(Loc, U.Sources, Calls);
    All.Schedules.addHiding(Calls);
    return expandMacros(Next, Calls);
  }

  bool rewriteHeaders(ASTContext &AST, SourceInput &Next) {
    if (llvm::none_of(Sink.Held, [](const weft::Diagnostic &Message) {
          return Message.Id == Diag::LoopInit;
        }))
      return false;
    SourceText Source(AST);
    const TextEdits Edits = rewriteAnnotatedHeaders(AST, Source);
    applyEdits(Edits, Source.Files, Next.Replaced);
    return !Edits.empty() || expandMacros(Next, Source.Hiding);
  }

  /// Takes back the edits that are objected to.
  bool revise(ArrayRef<openmp::Objection> Objections, SourceInput &Next) {
    if (All.Schedules.hasBegun()) {
      const std::optional<SourceInput> Text =
          All.Schedules.withdraw(Objections);
      Next = Text.value_or(Next);
      return Text.has_value();
    }
    if (!All.Plan.revise(Objections))
      return false;
    Next = All.Planned;
    All.Plan.apply(Next.Replaced);
    return true;
  }

  const SourceInput &Input;
  Attempts &All;
  ClangSink Sink;
  TokenWatcher Watcher;
  PreprocessorRecord Macros;
  Sema *Actions = nullptr;
  openmp::ErrorCollector ParseErrors{Diag::KernelDoesNotCompile};
  DiagnosticConsumer *Printer = nullptr;
  std::unique_ptr<DiagnosticConsumer> OwnedPrinter;
};

class Action : public ASTFrontendAction {
public:
  Action(const SourceInput &Input, Attempts &All) : Input(Input), All(All) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return std::make_unique<Consumer>(Compiler, Input, All);
  }

private:
  const SourceInput &Input;
  Attempts &All;
};

} // namespace

bool analyzeFile(SourceInput Input, const AnalysisRequest &Request,
                 ModelConsumer Check, ModelConsumer Consume) {
  Attempts All{Request, Check, Consume, Input};
  if (Request.FromOpenMP) {
    All.Plan = openmp::planFile(All.Planned, Request.For);
    Input = All.Planned;
    All.Plan.apply(Input.Replaced);
  }
  bool Succeeded = runAction(Input, std::make_unique<Action>(Input, All));
  while (All.Next) {
    Input = *std::exchange(All.Next, std::nullopt);
    Succeeded = runAction(Input, std::make_unique<Action>(Input, All));
  }
  if (Succeeded)
    All.Plan.printRemarks(Input.CommandLine.back(), llvm::errs());
  return Succeeded;
}

} // namespace weft
