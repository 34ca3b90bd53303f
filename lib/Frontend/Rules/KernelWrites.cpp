//===- KernelWrites.cpp - What an iteration may write ---------------------===//

#include "Frontend/AST/Queries.h"
#include "Frontend/Analysis/HostAliases.h"
#include "Frontend/Rules/KernelRules.h"
#include "Frontend/Rules/ReducerSuggestion.h"

using namespace clang;

namespace weft {

namespace {

bool isSameMemory(const Address &A, const Address &B) {
  return A.Where == B.Where && A.IsExact && B.IsExact &&
         A.Subscripts == B.Subscripts &&
         !llvm::is_contained(A.Subscripts, Affine());
}

class WriteChecker {
public:
  WriteChecker(KernelReporter &Out, const KernelFacts &Facts)
      : Out(Out), Facts(Facts), Root(Facts.Loops.front()) {
    for (const AccessRecord &Each : Facts.Accesses)
      if (Each.Header && Each.reads() && !Each.IsAssumed)
        addHeaderRead(Each);
  }

  void run() {
    for (const LoopScope &Loop : Facts.Loops)
      for (const LoopScope::Reduced &Each : Loop.Reducers)
        if (Each.Where && isReadByHeader(Loop, {Each.Where}) &&
            !isHandleType(Each.Where->Type))
          Out.report(Diag::BoundVaries, at(Loop.At, Each.Syntax->getExprLoc()),
                     {"bound", Out.U.textOf(Each.Syntax)});
    for (const AccessRecord &Each : Facts.Accesses) {
      if (!Each.At.Loop || Each.Mode == Access::Kind::Escape)
        continue;
      if (Each.writes() && !Each.IsAssumed)
        checkWrite(Each);
      checkSecondName(Each);
      if (Each.Atomic && Each.writes() && Each.To.IsAtomic)
        checkRereads(Each);
    }
    for (const Event &Each : Facts.Events)
      if ((Each.prints() || Each.What == Event::Kind::Ending) && Each.At.Loop)
        checkPartialFlow(Each.Inputs, nullptr, Each.At);
      else if (Each.What == Event::Kind::ThreadLocal)
        Out.report(Diag::ThreadLocal, Each.At, {Each.Subject->describe()});
      else if (Each.What == Event::Kind::ArgumentOrder &&
               Out.U.Model.For.isGpu())
        Out.report(Diag::ArgumentOrder, Each.At, {Each.Subject->describe()});
  }

private:
  static Site at(Site Around, SourceLocation Loc) {
    Around.Loc = Loc;
    return Around;
  }

  /// Asking a container for its size reads none of what is reduced.
  static bool isHandleType(QualType Type) {
    return !elementTypeOf(Type).isNull();
  }

  /// A write to a whole scalar changes its members too.
  void addHeaderRead(const AccessRecord &Read) {
    const AbstractLocation *Where = Read.To.Where;
    HeaderReads[{Read.Header, Where}].push_back(&Read.To);
    while (Where->How == Step::Field && !Where->isInArray()) {
      Where = Where->Parent;
      HeaderReads[{Read.Header, Where}].push_back(&Read.To);
    }
  }

  bool isReadByHeader(const LoopScope &Loop, const Address &To) const {
    return llvm::any_of(
        HeaderReads.lookup({&Loop, To.Where}), [&](const Address *Read) {
          return !To.Where->isInArray() || isSameMemory(To, *Read);
        });
  }

  void checkWrite(const AccessRecord &Write) {
    AbstractLocation *Target = Write.To.Where;
    const AbstractObject &Owner = *Target->Owner;
    const LoopScope &Loop = *Write.At.Loop;
    if (Owner.IsCounter)
      Out.report(Diag::CounterChanged, Write.At, {Owner.Name});
    if (const auto *Global = dyn_cast_or_null<VarDecl>(Owner.Decl);
        Global && Global->getTLSKind() != VarDecl::TLS_None &&
        !Target->enteredBy({Step::Pointer, Step::Handle}))
      Out.report(Diag::ThreadLocal, Write.At, {Owner.Name});
    else if (writesHostScalar(Write))
      reportScalarWrite(Write);
    else
      for (const LoopScope *Around = &Loop; Around; Around = Around->outer())
        if (isReadByHeader(*Around, Write.To))
          Out.report(
              Diag::BoundVaries, Write.At,
              {"loop's bound, step or reduced element", Target->describe()});
    if (!Write.To.IsAtomic) {
      checkSharedScalar(Write);
      checkPackedBits(Write);
    }
    if (Owner.ReducedBy && !Owner.ReducedBy->isPerElement() &&
        Owner.LoopDepth != Loop.depth())
      Out.report(Diag::ReducerNotRepeated,
                 at(Write.At, Loop.Instance->Syntax.Loc),
                 {Owner.Name, Loop.Instance->Syntax.Axes.empty()
                                  ? "block cannot update it; a loop"
                                  : "loop"});
    Taint Inputs = Write.Inputs;
    Inputs.Partials.reset(Owner.OwnTaint.Partials);
    checkPartialFlow(Inputs, Target, Write.At);
  }

  bool writesHostScalar(const AccessRecord &Write) const {
    const AbstractLocation *Target = Write.To.Where;

    // A `host` loop may change a library's object under a lock of its own.
    return Target->isOutside() && !Write.To.IsAtomic && !Target->isInArray() &&
           !(Out.Model.IsHost && isLibraryState(Target)) &&
           !needsAlias(Write.To);
  }

  /// True if it may be a target only because two names may be one slot.
  bool needsAlias(const Address &To) const {
    return !To.IsCertain && llvm::any_of(Facts.AliasedTargets,
                                         [&](const AbstractLocation *Each) {
                                           return To.Where->isWithin(Each);
                                         });
  }

  void reportScalarWrite(const AccessRecord &Write) {
    const Directive &Kernel = Root.Instance->Syntax;
    if (llvm::any_of(Root.Reducers, [&](const LoopScope::Reduced &Each) {
          return Each.Where && Write.To.Where->isWithin(Each.Where);
        }))
      return; // checkSecondName says more.
    const std::string Name = Write.To.Where->describe();
    if (Kernel.Kind == LoopKind::Single)
      return Out.report(Diag::SingleWritesScalar, Write.At, {Name});
    std::vector<Diagnostic> Notes;
    if (!Write.At.Call->Callee && Write.Assignment)
      if (const auto Reducer = suggestReducer(Out.U, Kernel, Write.Assignment))
        Notes.push_back(noteAddReducer(Out.U, Kernel, *Reducer));
    Out.report(Diag::ScalarWritten, Write.At, {Name}, std::move(Notes));
  }

  /// Iterations of an inner loop may store into their group's variable, but an
  /// update of it needs a reducer.
  void checkSharedScalar(const AccessRecord &Write) {
    const AbstractLocation *Target = Write.To.Where;
    const LoopScope &Scope = *Write.At.Loop;
    const LoopInstance &Loop = *Scope.Instance;
    const Operation Op = operationOf(Write.Assignment);
    const ValueDecl *Named = Op ? namedVariable(Op.Left) : nullptr;
    const bool IsUpdate = Write.IsReduction || (Op && Op.Kind != OO_Equal) ||
                          (Named && mentions(Op.Right, Named));
    if (Target->Owner->What != ObjectKind::Local ||
        Target->Owner->LoopDepth >= Scope.depth() || Target->isInArray() ||
        !IsUpdate || Loop.Model->ConstantTrips == 1 ||
        Facts.synchronizes(Scope))
      return;
    const bool IsCertain = !Write.When.HasUnknown && Write.When.Tests.empty() &&
                           Write.To.IsCertain;
    const bool IsBlock = Loop.Syntax.Axes.empty();
    if (IsCertain && !IsBlock)
      Out.report(Diag::InnerScalarUpdated, Write.At,
                 {Target->describe(), nameOf(Loop.Syntax.Kind).str()});
    else if (IsCertain || !IsBlock)
      Out.report(Diag::RacyUpdate, Write.At, {Target->describe()});
  }

  void checkPackedBits(const AccessRecord &Write) {
    const AbstractLocation *Words = Write.To.Where->block();
    if (Words->How == Step::Container &&
        isStdClass(Words->Parent->Type, "vector") &&
        Words->Type->isBooleanType() && !Words->Parent->isInArray() &&
        Root.Instance->Syntax.Kind != LoopKind::Single &&
        !Facts.synchronizes(Root))
      Out.report(Diag::PackedBitsWritten, Write.At, {Words->describe()});
  }

  /// A partial result may flow into itself, and into the locals of its loop.
  /// \p Inputs decide the value of \p Target or, if that is null, some output.
  void checkPartialFlow(const Taint &Inputs, const AbstractLocation *Target,
                        const Site &At) {
    for (const unsigned Bit : Inputs.Partials.set_bits()) {
      const AbstractObject &Partial = *Facts.TaintSources[Bit];
      if (!Target || Target->Owner->What != ObjectKind::Local ||
          Target->Owner->LoopDepth < Partial.LoopDepth)
        Out.report(
            Diag::PartialValueUsed, At,
            {Partial.Name,
             Target ? fmt::format("it must not affect '{}'", Target->describe())
                    : "it must not affect what is printed, or an exit"},
            {{Diag::NoteReducedHere, Partial.ReducedBy->Loc, {Partial.Name}}});
    }
  }

  /// Finds a function that an atomic statement calls, and that reads its
  /// target.
  void checkRereads(const AccessRecord &Write) {
    const SourceManager &Sources = Out.U.Sources;
    for (const AccessRecord &Read :
         llvm::reverse(ArrayRef(Facts.Accesses.data(), &Write))) {
      if (Read.Atomic != Write.Atomic)
        return;
      if (!Read.reads() || Read.To.IsAtomic || Read.IsAssumed ||
          !isSameMemory(Read.To, Write.To))
        continue;
      for (const Frame *Call = Read.At.Call; Call->Callee; Call = Call->Caller)
        if (Sources.isPointWithin(Call->CallLoc, Write.Atomic->getBeginLoc(),
                                  Write.Atomic->getEndLoc()))
          return Out.U.report(Diag::AtomicRereads, Call->CallLoc);
    }
  }

  /// What a reducer names must not be reached otherwise.
  void checkSecondName(const AccessRecord &Made) {
    const AbstractLocation *Target = Made.To.Where;
    for (const LoopScope *Loop = Made.At.Loop; Loop; Loop = Loop->outer())
      for (const LoopScope::Reduced &Each : Loop->Reducers)
        if (Each.Where &&
            Checked.insert({Target, Each.Where, Made.At.Loc}).second &&
            (Target->isWithin(Each.Where) ||
             isProvablyWithin(*Target, *Each.Where)))
          Out.report(Diag::ReducedUnderAnotherName, Made.At,
                     {Each.Where->describe()},
                     {{Diag::NoteReducedHere,
                       Each.Model->Loc,
                       {Each.Where->describe()}}});
  }

  KernelReporter &Out;
  const KernelFacts &Facts;
  const LoopScope &Root;
  llvm::DenseMap<std::pair<const LoopScope *, const AbstractLocation *>,
                 SmallVector<const Address *, 1>>
      HeaderReads;
  llvm::DenseSet<std::tuple<const void *, const void *, SourceLocation>>
      Checked;
};

} // namespace

void checkWrites(KernelReporter &Out, const KernelFacts &Facts) {
  WriteChecker(Out, Facts).run();
}

} // namespace weft
