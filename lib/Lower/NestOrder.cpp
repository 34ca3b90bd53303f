//===- NestOrder.cpp - Which loop of a nest runs through adjacent memory --===//

#include "Lower/NestOrder.h"

namespace weft {

/// Scattered stores cost more than scattered loads, which the cache gathers, so
/// loads count only if no store tells.
static bool isOutermostAdjacent(const Kernel &K) {
  const size_t Innermost = K.Root->Axes.size() - 1;
  for (const bool Stores : {true, false}) {
    int Lead = 0;
    bool Tells = false;
    for (const Capture &C : K.Outside.Captures)
      for (const Access &A : C.Accesses)
        if (A.AdjacentAxis && (!Stores || C.isWritten())) {
          Tells = true;
          Lead += int{A.AdjacentAxis == 0U} - int{A.AdjacentAxis == Innermost};
        }
    if (Tells)
      return Lead > 0;
  }
  return false;
}

void chooseNestOrder(Program &P, DiagnosticSink &) {
  for (const Kernel &K : P.Kernels)
    K.Root->Traits.OutermostIsAdjacent =
        P.For.isGpu() && !K.IsHost && K.Root->Kind == LoopKind::Parallel &&
        K.Root->Axes.size() > 1 && isOutermostAdjacent(K);
}

} // namespace weft
