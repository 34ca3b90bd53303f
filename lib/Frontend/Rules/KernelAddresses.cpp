//===- KernelAddresses.cpp - Addresses that cannot be translated ----------===//

#include "Frontend/AST/Queries.h"
#include "Frontend/Analysis/UsePaths.h"
#include "Frontend/Rules/KernelRules.h"

using namespace clang;

namespace weft {

static bool isKnownOutside(const AbstractLocation &Where) {
  return Where.isOutside() && !Where.Owner->IsUnknown;
}

static void reportObstacle(KernelReporter &Out, const Site &At,
                           const AbstractLocation &Obstacle) {
  const QualType Type = Obstacle.Type;
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (Class && originOf(Class) == Origin::Standard)
    Out.report(Diag::UnreachableStorage, At,
               {Obstacle.describe(), Out.U.nameOf(Type)});
  else if (Out.U.Model.For.hasTwoMemories())
    Out.report(Diag::HiddenPointer, At, {Obstacle.describe()});
}

static void checkWayTo(KernelReporter &Out, const Site &At,
                       const AbstractLocation &Where) {
  if (!At.Loop || !isKnownOutside(Where))
    return;
  // An unseen function's own file answers for what it follows.
  const AbstractLocation &Block = *Where.block();
  const UsePath Path = usePathOf(
      Block.IsOpaque && Block.How == Step::Handle ? *Block.Parent : Where);
  if (Path.How == UsePath::State::Hidden)
    reportObstacle(Out, At, *Path.Obstacle);
}

/// The host must get back its own address for one that the kernel stores.
static void checkFilledSlot(KernelReporter &Out, const Event &Filled) {
  const AbstractLocation &Slot = *Filled.Subject;
  if (!isKnownOutside(Slot))
    return;
  const UsePath Path = usePathOf(Slot);
  if (Path.How == UsePath::State::Closed)
    return reportObstacle(Out, Filled.At, *Path.Obstacle);
  if (!holdsAddress(Slot.Type) ||
      (!Filled.Type.isNull() &&
       !forEachSlot(Slot.Type, "", [](const std::string &, QualType) {})))
    reportObstacle(Out, Filled.At, Slot);
}

static void checkReducers(KernelReporter &Out, const LoopScope &Kernel) {
  for (const LoopScope::Reduced &Each : Kernel.Reducers) {
    QualType Type = Each.Syntax->getType();
    if (isArrayHandle(Type) || isSequenceHandle(Type))
      Type = elementTypeOf(Type);
    else if (Type->isPointerType()) // A schedule's span; see ReducerTargets.
      Type = Type->getPointeeType();
    Site At = Kernel.At;
    At.Loc = Each.Syntax->getExprLoc();
    if (holdsAddress(Type))
      Out.report(Diag::ReducerHoldsAddress, At, {Out.U.textOf(Each.Syntax)});
  }
}

void checkAddresses(KernelReporter &Out, const KernelFacts &Facts) {
  bool UsesUnknownMemory = false;
  for (const AccessRecord &Each : Facts.Accesses) {
    UsesUnknownMemory |= Each.At.Loop && Each.To.Where->Owner->IsUnknown;
    checkWayTo(Out, Each.At, *Each.To.Where);
  }
  if (!Out.U.Model.For.hasTwoMemories())
    return;
  for (const AddressComparison &Each : Facts.Comparisons)
    for (const LocationSet *Side : {&Each.Left.Places, &Each.Right.Places})
      for (const AbstractLocation *Where : *Side)
        checkWayTo(Out, Each.At, *Where);
  checkReducers(Out, Facts.Loops.front());

  for (const Event &Each : Facts.Events) {
    if (!Each.At.Loop)
      continue;
    if (Each.What == Event::Kind::SlotFilled)
      checkFilledSlot(Out, Each);
    else if (Each.What == Event::Kind::AddressFromNumber && UsesUnknownMemory)
      Out.report(Diag::PointerFromNumber, Each.At);
    if (Each.What != Event::Kind::AddressStored || !Out.U.Model.For.isGpu())
      continue;
    if (Each.Subject->isConstant())
      Out.report(Diag::DeviceAddressStored, Each.At,
                 {"a literal or a constant"});
    else if (Each.Subject->Owner->What == ObjectKind::Function)
      Out.report(Diag::DeviceAddressStored, Each.At, {"a function"});
  }
}

} // namespace weft
