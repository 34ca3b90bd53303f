//===- CaptureCopies.cpp - Captures of which a copy will not do -----------===//

#include "Lower/CaptureCopies.h"
#include "Model/Dependence.h"
#include "llvm/ADT/STLExtras.h"

namespace weft {

using WriteTest = llvm::function_ref<bool(
    const Access &Write, const Access &Use, const Dependence &Found)>;

/// True if \p Test holds for some write under another name, and some use of the
/// captured bytes that it may reach.
static bool anyAliasedWrite(const Binding &Bound, WriteTest Test) {
  return llvm::any_of(Bound.Table->Accesses, [&](const Access &Write) {
    return Write.writes() &&
           llvm::any_of(Bound.ToObject, [&](const Access *Use) {
             if (&Use->Path->block() == &Write.Path->block())
               return false;
             const Dependence Found = testDependence(
                 Write, *Use, Bound.Table->Loops.front(), Iterations::Same);
             return Found != Dependence::Kind::Independent &&
                    Test(Write, *Use, Found);
           });
  });
}

static bool isReadAfterAliasedWrite(const Binding &Bound) {
  const LoopRun &Root = Bound.Table->Loops.front();
  // Only ordered memory lets an iteration see another's write.
  const bool SeesOthers = Root.Of->Traits.Synchronizes;
  return !Bound.ToObject.empty() &&
         Bound.ToObject[0]->Path->block().Aliases != Aliasing::None &&
         anyAliasedWrite(Bound, [&](const Access &Write, const Access &Use,
                                    const Dependence &) {
           return Use.reads() && (SeesOthers || Use.mayFollow(Write, Root));
         });
}

/// A schedule may reorder the accesses, so their order does not count.
static bool mayBeOverwritten(const Binding &Bound) {
  return anyAliasedWrite(
      Bound, [](const Access &, const Access &, const Dependence &Found) {
        return Found == Dependence::Kind::UnlessAliased;
      });
}

/// A subscript that is not a constant would keep a copy out of registers.
static bool fitsInRegisters(const Binding &Bound) {
  return llvm::all_of(Bound.ToObject, [](const Access *Use) {
    return Use->IsExact &&
           llvm::all_of(Use->Subscripts, [](const Affine &Each) {
             return Each.asConstant().has_value();
           });
  });
}

/// The members of a group could hand each other the address of a private copy.
static bool hasLoneThreads(const Kernel &K) {
  return !K.IsHost && K.Root->Kind == LoopKind::Parallel &&
         !K.Root->Traits.HasLanes;
}

void keepAliasedCapturesInMemory(Program &P, DiagnosticSink &) {
  for (Kernel &K : P.Kernels)
    for (Capture &C : K.Captured.Captures) {
      if (C.How != Passing::Value)
        continue;
      if (C.isChanged() || C.isDowncast() || C.HasIdentity) {
        C.How = Passing::InMemory;
      } else if (llvm::any_of(C.Bindings, isReadAfterAliasedWrite)) {
        C.How = Passing::InMemory;
        C.IsLoadedOnce = P.For.Optimizes && P.For.isGpu() &&
                         hasLoneThreads(K) &&
                         llvm::all_of(C.Bindings, fitsInRegisters);
      } else {
        C.IsWatched = K.Plan.NeedsSeparateMemory &&
                      llvm::any_of(C.Bindings, mayBeOverwritten);
      }
    }
}

} // namespace weft
