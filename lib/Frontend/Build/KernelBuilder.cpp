//===- KernelBuilder.cpp - One kernel, from all its instantiations --------===//

#include "Frontend/Build/KernelBuilder.h"
#include "Frontend/Analysis/PointsTo.h"
#include "Frontend/Build/ElementFinder.h"
#include "Frontend/Build/MemberCaptures.h"
#include "Frontend/Build/NodeEffects.h"
#include "Frontend/Build/PointerSubscripts.h"
#include "Frontend/Build/SymbolSources.h"
#include "Frontend/Build/TeamFacts.h"
#include "Frontend/Build/WrappedArrays.h"
#include "Frontend/Device/UseCollector.h"
#include "Frontend/Rules/KernelRules.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace weft {
namespace {

std::vector<Diagnostic> instantiationNotes(const FunctionDecl *Function) {
  for (; Function; Function = enclosingFunction(Function)) {
    if (!Function->isTemplateInstantiation() ||
        Function->getPointOfInstantiation().isInvalid())
      continue;
    std::string Name;
    llvm::raw_string_ostream Stream(Name);
    Function->getNameForDiagnostic(
        Stream, Function->getASTContext().getPrintingPolicy(),
        /*Qualified=*/true);
    return {{Diag::NoteInstantiated,
             locationOf(Function->getPointOfInstantiation()),
             {Name}}};
  }
  return {};
}

/// The nearest enclosing function that has a name.
std::string functionNameOf(const FunctionDecl *Function) {
  while (isLambdaCallOperator(Function) && enclosingFunction(Function))
    Function = enclosingFunction(Function);
  return isLambdaCallOperator(Function) ? "lambda"
                                        : Function->getNameAsString();
}

bool leavesMemberOfThis(const Event &Each) {
  return Each.What == Event::Kind::LeavesObject && Each.At.Loop &&
         Each.Subject->Owner->IsThis &&
         Each.Subject->block() == Each.Subject->Owner->Root &&
         Each.Subject->Parent == Each.Subject->Owner->Root;
}

class KernelBuilder {
public:
  KernelBuilder(Unit &U, const KernelAnalyses &Shared,
                const Forms<AnnotatedInstance> &Site)
      : U(U), Shared(Shared), Site(Site), Model(U.Model.Kernels.emplace_back()),
        Names(U, Site.Instances[0].Statement->getSourceRange(),
              /*IsLambda=*/false),
        Members(U, Shared.Trees, Model), Wrapped(U, Shared.Types, Model) {}

  void build() {
    std::vector<const LoopInstance *> Roots;
    for (const AnnotatedInstance &Instance : Site.Instances) {
      const llvm::SaveAndRestore Notes(U.ContextNotes,
                                       instantiationNotes(Instance.Function));
      Roots.push_back(Shared.Trees.addKernel(Model, Instance.Statement,
                                             Instance.Function->getBody()));
      if (!Roots.back())
        return;
      Names.addInstance(Roots.back()->Syntax.Body, [&](const Stmt *S) {
        if (!isKernelsOwn(Shared.Trees.reducedMention(S).Of))
          return false;
        forEachStmt(S, [&](const Stmt *Part) {
          NamedByHost.insert(Part->getBeginLoc());
          return true;
        });
        return true;
      });
    }
    describeLaunch(Roots[0]->Syntax, Site.Instances[0].Function);
    for (const AnnotatedInstance &Pattern : Site.Patterns)
      Names.addPattern(bodyOfPattern(Pattern.Statement));
    std::vector<std::unique_ptr<KernelFacts>> Facts;
    for (const LoopInstance *Root : Roots)
      if (llvm::any_of(
              Facts.emplace_back(analyzeKernel(U, Shared.Trees, *Root))->Events,
              leavesMemberOfThis))
        Names.captureWholeObject();
    Names.finish(Model.Captured);
    NamedByHost.insert_range(Names.capturedGlobals());
    settleCaptures();

    for (auto [Index, Root] : llvm::enumerate(Roots)) {
      const FunctionDecl *Function = Site.Instances[Index].Function;
      const llvm::SaveAndRestore Notes(U.ContextNotes,
                                       instantiationNotes(Function));
      addInstance(*Root, *Facts[Index], Index);
      if (U.Model.For.isGpu() && !Model.IsHost)
        Shared.Keys.request(Model.Identity, Function, Root->Syntax.Loc);
    }
    keepCommonSources(Model);
    for (Capture &Each : Model.Captured.Captures)
      Subscripts.finish(Each.Name, Roots.size(), Each.Uses);
    for (auto &[Position, Uses] : Model.Globals)
      Subscripts.finish(std::to_string(Position), Roots.size(), Uses);
    // Code that is not analysed may subscript any pointer.
    Model.SubscriptsTable =
        Subscripts.hasTable() ||
        (typesToChange() &&
         llvm::any_of(Model.Captured.Captures, [](const Capture &Each) {
           return anyUse(Each.Uses, &Use::IsDeep);
         }));
    Members.finish();
    Wrapped.finish();
    if (U.Model.For.isGpu() && U.Model.For.Optimizes && !Model.IsHost)
      findDiscardedTotals(Roots);
  }

private:
  /// True for the kernel's own reducers, and inner ones that repeat them.
  bool isKernelsOwn(const Reducer *R) const {
    while (R && R->Outer)
      R = R->Outer;
    return llvm::any_of(Model.Root->Reducers,
                        [&](const Reducer &Own) { return &Own == R; });
  }

  const Stmt *bodyOfPattern(const AttributedStmt *S) const {
    const Stmt *Body = S;
    forEachStmt(S->getSubStmt(), [&](const Stmt *Part) {
      if (Body == S &&
          locationOf(Part->getBeginLoc()) == Model.Root->body().Loc)
        Body = Part;
      return Body == S;
    });
    return Body;
  }

  void describeLaunch(const Directive &Syntax, const FunctionDecl *Function) {
    const PresumedLoc Where = U.Sources.getPresumedLoc(Syntax.Loc);
    Model.FileName = Where.getFilename();
    Model.Line = Where.getLine();
    Model.Name = Syntax.Name.value_or(fmt::format(
        "{}@{}:{}", functionNameOf(Function),
        llvm::sys::path::filename(Model.FileName).str(), Model.Line));
    Model.IsHost = Syntax.IsHost;
    auto Text = [&](const Expr *E) {
      return E ? U.requireSpan(E->getSourceRange(),
                               "this argument must be copied")
               : Span();
    };
    Model.Queue = Text(Syntax.Queue);
    Model.TeamSize = Text(Syntax.TeamSize);
    Model.Lanes = Text(Syntax.Lanes);
    if (Function->isConstexpr() && !isLambdaCallOperator(Function))
      U.report(Diag::KernelInConstexpr, Syntax.Loc);
  }

  void findDiscardedTotals(ArrayRef<const LoopInstance *> Roots) {
    for (auto [Number, Each] : llvm::enumerate(Model.Root->Reducers)) {
      bool IsDiscarded = Each.Form == ReducerForm::Scan;
      for (auto [Root, Instance] : llvm::zip(Roots, Site.Instances))
        IsDiscarded =
            IsDiscarded &&
            U.Variables.isUsedOnlyIn(Root->Syntax.Reducers[Number].Objects[0],
                                     Instance.Statement);
      Each.Objects[0].IsDiscarded = IsDiscarded;
    }
  }

  void settleCaptures() {
    // A discarded branch may name a reduced variable, which is a parameter too.
    llvm::erase_if(Model.Captured.Captures, [&](const Capture &C) {
      return llvm::any_of(Model.Root->Reducers, [&](const Reducer &R) {
        return llvm::any_of(R.Objects, [&](const ReducedObject &Object) {
          return Object.Parameter == C.Name;
        });
      });
    });
    for (const std::string &Name : Model.Root->FunctionNames) {
      Capture &Text = Model.Captured.Captures.emplace_back();
      Text.Name = Text.Source = standInFor(Name);
      Text.IsUsed = true;
      Text.IsLinear.merge(false);
      Text.IsArrayOfNumbers.merge(false);
      Text.HasIdentity.merge(true);
    }
    for (const Axis &Each : Model.Root->Axes)
      if (Each.Range) {
        Capture &Range = Model.Captured.Captures.emplace_back();
        Range.Name = Range.Source = Each.RangeName;
        Range.Loc = Model.Root->Loc;
        Range.IsUsed = true;
      }
  }

  /// True if the kernel may look up a virtual base of an object that the host
  /// made, whose tables a GPU cannot read.
  bool needsHostTables(const KernelFacts &Facts) {
    // The host finds the members that are captured one by one.
    const bool HasSelf = Model.Captured.find(SelfName);
    return llvm::any_of(
               Facts.Events,
               [&](const Event &Each) {
                 return Each.At.Loop &&
                        (Each.What == Event::Kind::VirtualUpcast ||
                         (Each.What == Event::Kind::VirtualUpcastOfThis &&
                          HasSelf)) &&
                        Each.Subject->isOutside();
               }) ||
           // Whatever copies an object, or cannot be seen into, may use its
           // bases.
           llvm::any_of(Facts.Accesses, [](const AccessRecord &Each) {
             return Each.At.Loop && Each.To.Where->isOutside() &&
                    holdsVirtualBase(Each.To.Where->Type);
           });
  }

  void addInstance(const LoopInstance &Root, KernelFacts &Facts, size_t Index) {
    CaptureUses Uses(Facts);
    // Building such a function says what is wrong with it, if anything is.
    for (const Event &Each : Facts.Events)
      if (Each.What == Event::Kind::UnplannedCall)
        Shared.Trees.addFunction(Each.Callee);
    KernelReporter Out(U, Model);
    checkLevels(Out, Facts);
    checkWrites(Out, Facts);
    checkReachability(Out, Facts);
    checkConstants(Out, Facts, Uses);
    checkAddresses(Out, Facts);
    describeEffects(Shared.Trees, Facts, Uses);
    constexpr double MostCallsToInline = 20000;
    Model.IsTooLargeToInline.merge(Facts.Calls > MostCallsToInline);
    describeTeamFacts(U, Shared.Trees, Model, Facts, Index == 0);
    const DeviceCode::Globals Globals = Shared.Device.addKernel(
        Model, Root.Syntax, Facts.RuntimeCalls.getArrayRef(),
        needsHostTables(Facts), NamedByHost);
    Model.ThrowsOnGpu |=
        U.Model.For.isGpu() &&
        Shared.Device.throwingKernels().contains(Root.Syntax.Statement);

    TableBuilder Table(U, Facts, Model.Tables.emplace_back());
    const MentionClassifier Mentions(U, Root.Syntax);
    KernelInstance Instance{Root,  Facts,    Uses,
                            Table, Mentions, Names.capturesOf(Index)};
    describeCaptures(Instance);
    describeGlobals(Instance, Globals);
    Members.addInstance(Instance);
    Wrapped.addInstance(Instance);
    findSymbolSources(
        U, Shared.Trees, Instance, Model.Tables.back(),
        [&](const AbstractLocation *Where) { return Wrapped.sourceOf(Where); });
    if (typesToChange())
      describePointerSubscripts(Instance, Globals);
    Shared.Observe(Model, Instance, Shared.Trees);
    // A fallback's arrays mostly overlap, and a tile has its own elements.
    if (U.Model.For.isGpu() && U.Model.For.Optimizes && !Model.IsHost &&
        Model.IsDeviceLegal && Model.Plan.Is != Schedule::Role::Fallback &&
        !Model.Plan.Jam && Model.Plan.Rows.empty())
      findElements(U, Instance, Model);
  }

  /// Null unless the runtime must find the pointers in what the kernel uses.
  UserTypes *typesToChange() const {
    return U.Model.For.hasTwoMemories() && !Model.IsHost && Model.IsDeviceLegal
               ? &Shared.Types
               : nullptr;
  }

  void describePointerSubscripts(KernelInstance &Instance,
                                 const DeviceCode::Globals &Globals) {
    for (const Capture &Each : Model.Captured.Captures)
      if (const LocationSet &Objects = Instance.Captured[Each.Name];
          Objects.size() == 1 && !Each.IsPack)
        Subscripts.add(Instance, *Objects[0]->referent(), Each.Name);
    for (auto [Global, Position] : Globals)
      if (const AbstractLocation *Where =
              Instance.Facts.outsideLocation(Global))
        Subscripts.add(Instance, *Where->referent(), std::to_string(Position));
  }

  void describeGlobals(const KernelInstance &Instance,
                       const DeviceCode::Globals &Globals) {
    UserTypes *Types = typesToChange();
    for (auto [Global, Position] : Globals) {
      AbstractLocation *Where = Instance.Facts.outsideLocation(Global);
      if (Types && Where) {
        collectUses(Instance.Uses, Where, Model.Globals[Position], Types);
      } else if (Types) {
        // Only code that the runtime calls, such as a join, names it.
        Types->makeReflectable(Global->getType(), UserTypes::Depth::Reachable);
        mergeUses(Model.Globals[Position],
                  {{"", {.Reads = true, .IsDeep = true}}});
      }
      // The body may name it too, and must then agree with the called code.
      for (Capture &Each : Model.Captured.Captures)
        if (Where && Instance.Captured.at(Each.Name).contains(Where)) {
          Each.HasIdentity.merge(Instance.Facts.comparesAddressIn(*Where));
          if (Each.isWritten())
            Each.Mentions.emplace_back();
        }
    }
  }

  void describeCaptures(KernelInstance &Instance) {
    auto Add = [&](const Capture &Into, const ValueDecl *D) {
      if (AbstractLocation *Where = Instance.Facts.outsideLocation(D))
        Instance.Captured[Into.Name].insert(Where);
    };
    for (const FreeNames::Name &Name : Instance.Names)
      if (Capture *Known = Model.Captured.find(Name.Key)) {
        Instance.Mentions.describe(
            *Known, Name.Decl ? Name.Uses[0]->getType() : QualType(),
            Name.Decl ? ArrayRef(Name.Uses) : ArrayRef<const Expr *>());
        Add(*Known, Name.Decl);
      }
    for (auto [Syntax, Each] :
         llvm::zip(Instance.Root.Syntax.Axes, Model.Root->Axes))
      if (Syntax.RangeFor) {
        Capture &Range = *Model.Captured.find(Each.RangeName);
        Instance.Mentions.describeRange(Range, Syntax);
        Add(Range, Syntax.range());
      }

    UserTypes *Types = typesToChange();
    for (Capture &Each : Model.Captured.Captures) {
      const LocationSet &Objects = Instance.Captured[Each.Name];
      for (const AbstractLocation *Object : Objects) {
        collectUses(Instance.Uses, Object, Each.Uses, Types);
        Each.HasIdentity.merge(Instance.Uses.hasIdentity(*Object->referent()));
      }
      if (Objects.empty() || Each.IsPack)
        collectUses(Instance.Uses, nullptr, Each.Uses);
      // Where `if constexpr` discards all its uses, it may be anything.
      for (Must *Fact :
           {&Each.IsLinear, &Each.IsArrayOfNumbers, &Each.IsArrayOfRecords})
        Fact->merge(!Objects.empty());
      Each.Bindings.push_back(Instance.Table.bind(Objects));
    }
    for (auto [Number, Each] : llvm::enumerate(Model.Root->Reducers))
      if (const AbstractLocation *Custom =
              Instance.Facts.CustomReducers.lookup(Number))
        collectUses(Instance.Uses, Custom, Each.CustomUses, Types);
  }

  Unit &U;
  const KernelAnalyses &Shared;
  const Forms<AnnotatedInstance> &Site;
  Kernel &Model;
  FreeNames Names;
  MemberCaptures Members;
  WrappedArrays Wrapped;
  PointerSubscripts Subscripts;
  /// The mentions of globals, and of reduced objects, that become parameters.
  llvm::DenseSet<SourceLocation> NamedByHost;
};

} // namespace

void buildKernel(Unit &U, const KernelAnalyses &Shared,
                 const Forms<AnnotatedInstance> &Site) {
  KernelBuilder(U, Shared, Site).build();
}

} // namespace weft
