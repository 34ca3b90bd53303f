//===- Escapes.cpp - Addresses that other code can get hold of ------------===//

#include "Frontend/AST/Queries.h"
#include "Frontend/Analysis/AbstractStore.h"

using namespace clang;

namespace weft {

void AbstractStore::publish(const AbstractValue &Addresses,
                            SourceLocation Loc) {
  if (Log.Loop)
    for (AbstractLocation *Each : Addresses.locations())
      Log.note(Event::Kind::AddressStored, Loc).Subject = Each;
}

void AbstractStore::publishHeld(AbstractLocation *Slot, QualType Type,
                                const AbstractValue &Value,
                                SourceLocation Loc) {
  if (!Slot->isOutside() && Slot->Owner->What != ObjectKind::Partial)
    return;
  LocationSet Pointees;
  LocationSet Reached;
  if (Type->isPointerOrReferenceType())
    Pointees = Value.locations();
  else
    for (AbstractLocation *Holder : Value.locations())
      Heap.reach(Holder, Reached, &Pointees);
  publish(AbstractValue::within(Pointees), Loc);
  if (!Slot->isOutside())
    return;
  if (Log.Loop)
    Facts.AddressStores.push_back({Slot, Type, Value.locations()});
  if (Type->isPointerOrReferenceType())
    escape(Value, Loc);
  else
    escapeHeld(Value, Loc);
  if (!Pointees.empty() || !Reached.empty()) {
    Event &Filled = Log.note(Event::Kind::SlotFilled, Loc);
    Filled.Subject = Slot;
    // A copy of memory from outside moves its hidden pointers as they are.
    if (!Pointees.empty())
      Filled.Type = Type;
  }
}

void AbstractStore::escapeHeld(const AbstractValue &Holders,
                               SourceLocation Loc) {
  LocationSet Reached;
  for (AbstractLocation *Holder : Holders.locations())
    if (!Holder->isOutside())
      Heap.reach(Holder, Reached);
  escape(AbstractValue::within(Reached), Loc);
}

void AbstractStore::copyAddresses(const AbstractValue &Into,
                                  const AbstractValue &From,
                                  SourceLocation Loc) {
  for (AbstractLocation *Source : From.locations())
    for (AbstractLocation *Copy : Into.locations()) {
      if (holdsAddress(Source->Type) && !holdsAddress(Copy->Type)) {
        assumeReachable(Source, /*MayWrite=*/true, Loc);
        escapeHeld(Source, Loc);
        if (Copy->isOutside())
          Log.note(Event::Kind::SlotFilled, Loc).Subject = Copy;
      } else if (holdsAddress(Source->Type)) {
        Heap.addSource(Copy, Source);
        publishHeld(Copy, Source->Type,
                    Source->Type->isPointerOrReferenceType()
                        ? dereference(Source, Step::Pointer)
                        : Source,
                    Loc);
      } else if (holdsAddress(Copy->Type)) {
        if (Source->isOutside())
          Log.note(Event::Kind::AddressFromNumber, Loc);
        Heap.addTarget(Copy, unknownMemory().Where);
      }
    }
}

void AbstractStore::compare(const AbstractValue &Left,
                            const AbstractValue &Right, SourceLocation Loc,
                            bool IsWithinArray) {
  if (!Log.Loop)
    return;
  AddressComparison Made{
      {Left.locations()}, {Right.locations()}, Log.site(Loc), IsWithinArray};
  for (ComparedAddress *Side : {&Made.Left, &Made.Right}) {
    for (const AbstractLocation *Where : Side->Places)
      Side->Home = std::max(Side->Home, Where->Owner->Home);
    Side->MayBeConstant =
        Side->Places.remove_if(std::mem_fn(&AbstractLocation::isConstant));
  }
  Facts.Comparisons.push_back(std::move(Made));
  // A library's own pointers into a container reveal no element's address.
  for (const AbstractValue *Side : {&Left, &Right})
    for (const Address &Each : Side->Addresses)
      if (Each.Element || !Each.IsExact)
        escape(Each, Loc);
}

/// False if the first \p Bytes of an object surely hold no address.
static bool holdsAddressWithin(const ASTContext &AST, QualType Type,
                               std::optional<std::int64_t> Bytes) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Bytes || !Class || !Class->hasDefinition() || Class->getNumBases() != 0)
    return holdsAddress(Type);
  return llvm::any_of(Class->fields(), [&](const FieldDecl *Field) {
    return holdsAddress(Field->getType()) &&
           std::cmp_less(AST.getFieldOffset(Field) / CHAR_BIT, *Bytes);
  });
}

void AbstractStore::compareBytes(const AbstractValue &Left,
                                 const AbstractValue &Right,
                                 std::optional<std::int64_t> Bytes,
                                 SourceLocation Loc) {
  bool HoldsConstant = false;
  auto TargetsOf = [&](const AbstractValue &Holders) {
    LocationSet Reached;
    LocationSet Targets;
    for (AbstractLocation *Each : Holders.locations())
      if (Each->Type->isPointerType())
        Targets.set_union(dereference(Each, Step::Pointer).locations());
      else if (Each->isOutside() && holdsAddressWithin(AST, Each->Type, Bytes))
        Heap.dereference(Each, Step::Pointer, Targets);
      else if (holdsAddressWithin(AST, Each->Type, Bytes))
        Heap.reach(Each, Reached, &Targets);
    for (const AbstractLocation *Each : Targets)
      HoldsConstant |= Each->isConstant() ||
                       Facts.ReachedConstants.contains(Each->Owner->Decl);
    return AbstractValue::within(Targets);
  };
  const AbstractValue LeftTargets = TargetsOf(Left);
  const AbstractValue RightTargets = TargetsOf(Right);
  // All other addresses are translated alike.
  if (HoldsConstant)
    compare(LeftTargets, RightTargets, Loc);
  // Unless the host has copied them into other bytes.
  auto HoldsHostsAddress = [&](const AbstractLocation *Each) {
    return Each->isOutside() && holdsAddressWithin(AST, Each->Type, Bytes);
  };
  for (auto [Own, Other] : {std::pair(&Left, &Right), std::pair(&Right, &Left)})
    if (llvm::any_of(Own->locations(), HoldsHostsAddress))
      for (AbstractLocation *Each : Other->locations())
        if (Each->isOutside() && !holdsAddress(Each->Type))
          Log.note(Event::Kind::SlotFilled, Loc).Subject = Each;
}

void AbstractStore::expose(const AbstractValue &Value, QualType Type,
                           SourceLocation Loc) {
  if (!Type->isPointerType()) {
    assumeReachable(Value, /*MayWrite=*/Log.Loop != nullptr, Loc);
    return escapeHeld(Value, Loc);
  }
  assume(Value, Log.Loop && !Type->getPointeeType().isConstQualified(), Loc);
  compare(Value.widened(), {}, Loc);
}

void AbstractStore::assume(const AbstractValue &Addresses, bool MayWrite,
                           SourceLocation Loc) {
  const Recorder::Mark Before = Log.mark();
  const AbstractValue Anywhere = Addresses.widened();
  exceed(Anywhere);
  read(Anywhere, Loc);
  if (MayWrite)
    write(Anywhere, Loc);
  for (AccessRecord &Each : Log.accessesSince(Before))
    Each.IsAssumed = true;
}

void AbstractStore::assumeReachable(const AbstractValue &Addresses,
                                    bool MayWrite, SourceLocation Loc) {
  LocationSet Reached;
  LocationSet Beneath;
  for (const Address &From : Addresses.Addresses)
    Heap.reach(From.Where, Reached, &Beneath);
  // Of an outside object, only what it refers to is at stake.
  for (AbstractLocation *Target : Reached)
    if (Target->isOutside() && holdsAddress(Target->Type))
      Heap.dereference(Target, Step::Handle, Beneath);
  assume(AbstractValue::within(Beneath), MayWrite, Loc);
}

void AbstractStore::escape(const AbstractValue &Addresses, SourceLocation Loc) {
  for (const Address &Each : Addresses.Addresses)
    if (Each.Where->isOutside())
      Log.record(Access::Kind::Escape, Each, Loc);
}

} // namespace weft
