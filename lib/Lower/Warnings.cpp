//===- Warnings.cpp - Valid code that is unlikely to be meant -------------===//

#include "Lower/Warnings.h"

namespace weft {

static bool isAtKnownOffset(const Access &A) {
  return A.What == Access::Shape::Element && A.Offset && A.IsUnconditional;
}

static void warnOfRace(const Kernel &K, const Capture &C,
                       DiagnosticSink &Sink) {
  const Loop &Root = *K.Root;
  if (Root.Axes.size() != 1 || Root.Axes[0].Step)
    return;
  for (const Access &Store : C.Accesses)
    for (const Access &Other : C.Accesses) {
      if (!isAtKnownOffset(Store) || !isAtKnownOffset(Other) ||
          Store.Mode == AccessMode::Read || Store.Offset == Other.Offset)
        continue;
      // Two halves of one array, say, are further apart than the loop is long.
      const std::uint64_t Distance = std::abs(*Store.Offset - *Other.Offset);
      if (Distance == 1 ? Root.ConstantTrips != 1
                        : Distance < Root.ConstantTrips)
        return Sink.report(
            {Diag::ProvenRace,
             Other.Loc,
             {C.Name, Other.Mode == AccessMode::Read ? "reads" : "writes"}});
    }
}

void warnOfHazards(Program &P, DiagnosticSink &Sink) {
  for (const Kernel &K : P.Kernels)
    for (const Capture &C : K.Outside.Captures) {
      warnOfRace(K, C, Sink);
      if (P.For.isGpu() && !K.IsHost && K.IsInHostLoop && C.CopiesElements &&
          !C.Uses.empty())
        Sink.report(
            {Diag::CopiedInHostLoop,
             C.Loc,
             {P.sourceNameOf(K, C), C.copiesBack() ? " and back" : ""}});
    }
}

} // namespace weft
