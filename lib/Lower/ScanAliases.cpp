//===- ScanAliases.cpp - Arrays that a scan needs to be apart -------------===//

#include "Lower/ScanAliases.h"
#include "Model/Dependence.h"
#include "Model/HostBounds.h"
#include "llvm/ADT/STLExtras.h"
#include <fmt/format.h>

namespace weft {

namespace {

class AliasFinder {
public:
  AliasFinder(Kernel &K, const LoopRun &Run, bool IsOnCpu, DiagnosticSink &Sink)
      : K(K), Run(Run), Slice(Run.Of->Slice), IsOnCpu(IsOnCpu), Sink(Sink) {}

  void run(llvm::ArrayRef<const Access *> Accesses) {
    std::vector<const Access *> InTerm;
    std::vector<const Access *> InBody;
    for (const Access *Each : Accesses) {
      if (Each->Mode == Access::Kind::Escape)
        continue;
      if (Each->isMadeIn(Slice.Whole))
        InTerm.push_back(Each);
      if (!Each->isMadeIn(Slice.Moved))
        InBody.push_back(Each);
    }
    for (const Access *Early : InTerm)
      for (const Access *Late : InBody)
        if (Early->writes() || Late->writes())
          checkPair(*Early, *Late);
  }

private:
  /// Slicing runs \p Early, of every iteration, before \p Late.
  void checkPair(const Access &Early, const Access &Late) {
    const bool IsAlias = testDependence(Early, Late, Run, Iterations::Same) ==
                         Dependence::Kind::UnlessAliased;
    if (IsAlias && Early.mayFollow(Late, Run) && !isFixed(Early))
      return requireApart(Late, Early);
    if (Run.Depth != 1 || !Early.reads() || !Early.offset() ||
        (!IsAlias && &Early.Path->block() != &Late.Path->block()))
      return;
    // These would be races, which the launch reports where it can.
    std::optional<ScanCheck::Side> Stored = sideOf(Late);
    const std::optional<ScanCheck::Side> Read = sideOf(Early);
    if (!Stored || !Read)
      return;
    if (IsAlias && testSubscripts(Late, Early, Run, Iterations::Different) ==
                       Dependence::Kind::Dependent) {
      K.ScanChecks.insert({*Stored, *Read, /*OnlyIfSame=*/true});
      return;
    }
    std::vector<const Symbol *> MayWrap;
    const Symbol *Running =
        Late.Subscripts.empty()
            ? nullptr
            : compacts(Late, withoutWrapping(Late.Subscripts[0], MayWrap),
                       *Stored);
    if (!Running)
      return;
    // `out[kept - 2]` after `kept += 2` stores from `out[0]` on.
    if (Running->FollowsUpdate && *Stored->Offset < 0)
      Stored->Offset =
          Running->Term.asConstant() == 1 ? *Stored->Offset + 1 : 0;
    K.ScanChecks.insert({*Stored, *Read});
  }

  /// True for a read of what all iterations read, which none may write.
  static bool isFixed(const Access &A) {
    return A.reads() && A.IsExact && A.Subscripts.empty();
  }

  /// The scan's running value, if \p Store's \p Subscript is at one, as in
  /// `out[kept++] = x`.
  const Symbol *compacts(const Access &Store, const Affine &Subscript,
                         ScanCheck::Side &Stored) const {
    if (Store.Path->block().Rank > 1 || Subscript.terms().size() != 1)
      return nullptr;
    const Symbol &Running = *Subscript.terms()[0].Factors[0];
    Stored.Offset = (Subscript - Affine::of(Running)).asConstant();
    if (!Running.Scan || !Stored.Offset || Running.Scan->Objects[0].Array)
      return nullptr;
    Stored.Running = Running.Scan->Objects[0].Text;
    return &Running;
  }

  void requireApart(const Access &First, const Access &Second) {
    const Access &Store = First.writes() ? First : Second;
    const Access &Other = First.writes() ? Second : First;
    const std::optional<ScanCheck::Side> Stored = sideOf(Store);
    const std::optional<ScanCheck::Side> Read = sideOf(Other);
    if (!Stored || !Read)
      return Sink.report({Diag::ScanMayReadStore,
                          Second.Loc,
                          {Other.Path->Name, Store.Path->Name}});
    auto IsCovered = [](const Access &A, const ScanCheck::Side &Named) {
      return !isThroughPointer(A) || (Named.Offset && !A.CrossesRows) ||
             subscriptOf(A).asConstant() == 0;
    };
    if (IsCovered(Store, *Stored) && IsCovered(Other, *Read))
      K.ScanChecks.insert({*Stored, *Read});
    else
      estimate(Store, Other, {*Stored, *Read});
  }

  static bool isThroughPointer(const Access &A) {
    return A.Path->block().How == Step::Pointer;
  }

  static Affine subscriptOf(const Access &A) {
    return A.IsExact && !A.IsPunned && !A.CrossesRows && !A.Subscripts.empty()
               ? A.Subscripts[0]
               : Affine();
  }

  /// The terms of both subscripts that have one value in an iteration. Accesses
  /// that meet in different iterations would be a race.
  Affine commonPart(const Access &A, const Access &B) const {
    Affine Common = Affine::constant(0);
    if (!isThroughPointer(A) || !isThroughPointer(B) ||
        A.Path->block().Bytes != B.Path->block().Bytes)
      return Common;
    const Affine Left = subscriptOf(A);
    const Affine Right = subscriptOf(B);
    for (const Affine::Term &Each : Left.terms()) {
      Affine Product = Affine::constant(Each.Coefficient);
      bool IsFixed = llvm::is_contained(Right.terms(), Each);
      for (const Symbol *Factor : Each.Factors) {
        Product = Product * Affine::of(*Factor);
        IsFixed &= std::pair(Factor->Depth, Factor->Repeats) <=
                   std::pair(Run.Depth, false);
      }
      if (IsFixed)
        Common = Common + Product;
    }
    return Common;
  }

  /// Has the launch compare bounds for the subscripts of raw pointers.
  void estimate(const Access &Store, const Access &Other, ScanCheck Check) {
    // With terms of 0 or 1, a store that starts apart from the elements at the
    // counter never catches up with that counter.
    if (ScanCheck::Side Start = Check.Stored;
        Run.Depth == 1 && Check.Read.Offset && !Other.CrossesRows &&
        Store.Path->block().Bytes == Other.Path->block().Bytes &&
        llvm::count_if(Run.Of->Reducers,
                       [](const Reducer &R) {
                         return R.Form == ReducerForm::Scan;
                       }) == 1 &&
        Other.reads() && subscriptOf(Store) &&
        compacts(Store, subscriptOf(Store), Start)) {
      K.ScanChecks.insert({Start, Check.Read});
      const Symbol &Running = *Store.Subscripts[0].terms()[0].Factors[0];
      if (Running.FollowsUpdate) {
        Start.Offset = Start.Offset.value_or(0) + 1;
        K.ScanChecks.insert({Start, Check.Read});
      }
      const Affine &Term = Running.Term;
      if (Term && Interval{0, 1}.contains(Term.range()))
        return;
      if (const std::string Terms = boundsOnHost(Term, Values::Inspected);
          !Terms.empty())
        Check.Unless = fmt::format("weft_rt::lies_within({}, 0, 1)", Terms);
    }
    const Affine Common = commonPart(Store, Other);
    for (auto [Each, Named] :
         {std::pair(&Store, &Check.Stored), std::pair(&Other, &Check.Read)}) {
      Named->Offset.reset();
      if (!isThroughPointer(*Each))
        continue;
      const Affine Own = subscriptOf(*Each) - Common;
      Check.AsksAllocations |= boundsOnHost(Own, Values::All).empty();
      Named->Subscripts = boundsOnHost(Own, Values::Inspected);
    }
    Check.IsEstimate = true;
    Check.MayRunInOrder = Slice.Moved.empty();
    // A CPU's compaction computes the terms first, even on one thread.
    Run.Of->Traits.ScanIsConditional &= !IsOnCpu;
    K.ScanChecks.insert(std::move(Check));
  }

  /// None unless the launch can name the array in every instantiation.
  std::optional<ScanCheck::Side> sideOf(const Access &A) const {
    const AccessPath &Array = A.Path->block();
    const bool IsCapture =
        llvm::any_of(K.Captured.Captures, [&](const Capture &C) {
          return C.Source == Array.Source && !C.Wrapped;
        });
    if (Array.Source.empty() ||
        !(IsCapture || llvm::all_of(K.Tables, [&](const AccessTable &Table) {
            return llvm::any_of(Table.Paths, [&](const AccessPath &Each) {
              return Each.Source == Array.Source;
            });
          })))
      return std::nullopt;
    const bool HasRange = K.Root->Axes.size() == 1 &&
                          K.Root->Axes[0].stepsByOne() && Array.Rank == 1;
    return ScanCheck::Side{Array.Name, Array.Source,
                           HasRange ? A.offset() : std::nullopt};
  }

  Kernel &K;
  const LoopRun &Run;
  const ScanSlice &Slice;
  const bool IsOnCpu;
  DiagnosticSink &Sink;
};

} // namespace

void findScanAliases(Program &P, DiagnosticSink &Sink) {
  for (Kernel &K : P.Kernels)
    for (const AccessTable &Table : K.Tables)
      for (const LoopRun &Run : Table.Loops)
        if (Run.Of->hasScan())
          AliasFinder(K, Run, !P.For.isGpu() || K.IsHost, Sink)
              .run(Table.accessesIn(Run));
}

} // namespace weft
