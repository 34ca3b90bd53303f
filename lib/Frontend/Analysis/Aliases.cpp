//===- Aliases.cpp - Memory from outside that has two names ---------------===//

#include "Frontend/Analysis/Aliases.h"
#include "Frontend/AST/Queries.h"

using namespace clang;

namespace weft {

Aliasing aliasingOf(Unit &U, const KernelFacts &Facts,
                    const AbstractLocation &Where) {
  if (Where.IsSummary)
    return Aliasing::Any;
  if (Where.How == Step::Container && isStdClass(Where.Parent->Type, "vector"))
    return Aliasing::Vector;
  if (Where.How == Step::Pointer && Where.Parent->Type.isRestrictQualified() &&
      !Where.Parent->Parent)
    return Aliasing::None;
  if (Where.Parent)
    return Aliasing::Any;
  // No pointer can be had to what a closure holds.
  const CXXRecordDecl *Class = Where.Type->getAsCXXRecordDecl();
  if (Class && Class->isLambda())
    return Aliasing::None;
  const auto *Variable = dyn_cast_or_null<VarDecl>(Where.Owner->Decl);
  if (!Variable || Variable->getType()->isReferenceType())
    return Aliasing::Any;
  if (!Where.isOutside() ||
      Variable->getType().isConstantStorage(U.AST, /*ExcludeCtor=*/true,
                                            /*ExcludeDtor=*/true))
    return Aliasing::None;
  return U.Variables.hasSecondName(Variable,
                                   Facts.Loops.front().Instance->Syntax.Body)
             ? Aliasing::Variable
             : Aliasing::None;
}

namespace {

/// Applies one store to one slot that is read.
class WeakUpdate {
public:
  WeakUpdate(Unit &U, KernelFacts &Facts, const AddressStore &Made,
             AbstractLocation &Read)
      : U(U), Heap(Facts.Heap), Made(Made), Read(Read),
        ReadAliases(aliasingOf(U, Facts, *Read.block())),
        StoredAliases(aliasingOf(U, Facts, *Made.Slot->block())) {}

  void run() {
    if (Read.block() == Made.Slot->block() || ReadAliases == Aliasing::None ||
        StoredAliases == Aliasing::None ||
        (ReadAliases != Aliasing::Any && StoredAliases != Aliasing::Any &&
         (ReadAliases != Aliasing::Vector ||
          StoredAliases != Aliasing::Vector)))
      return;
    if (!U.AST.hasSimilarType(Read.Type, Made.Type)) {
      if (const CXXRecordDecl *Base = Made.Type->getAsCXXRecordDecl();
          Base && mayBeMember(*Made.Slot, StoredAliases) &&
          holdsClass(Read.Type, Base))
        update(Made.Values, /*AreTargets=*/false);
      if (mayBeMember(Read, ReadAliases))
        updateFromParts(Made.Type, Made.Values);
    } else if (Read.Field == Made.Slot->Field ||
               mayBeMember(Read, ReadAliases) ||
               mayBeMember(*Made.Slot, StoredAliases)) {
      update(Made.Values, Made.Type->isPointerOrReferenceType());
    }
  }

private:
  static bool mayBeMember(const AbstractLocation &Slot, Aliasing Aliases) {
    return Slot.block() == &Slot && Aliases == Aliasing::Any;
  }

  void update(const LocationSet &Values, bool AreTargets) {
    if (!AreTargets && Values.size() == 1 && Values[0] == &Read)
      return;
    Heap.markReassigned(&Read);
    Read.HasAliasedStore = true;
    for (AbstractLocation *Each : Values)
      AreTargets ? Heap.addTarget(&Read, Each) : Heap.addSource(&Read, Each);
  }

  /// The slot may lie within the stored object, of which \p Wholes are copied.
  void updateFromParts(QualType Type, const LocationSet &Wholes) {
    auto Visit = [&](QualType Part, auto Step) {
      if (!holdsAddress(Part))
        return;
      LocationSet Parts;
      for (AbstractLocation *Each : Wholes)
        Parts.insert(Step(Each));
      if (U.AST.hasSimilarType(Read.Type, Part))
        update(Parts, /*AreTargets=*/false);
      else
        updateFromParts(Part, Parts);
    };
    if (const ArrayType *Array = U.AST.getAsArrayType(Type))
      return Visit(Array->getElementType(),
                   [&](AbstractLocation *Each) { return Heap.element(Each); });
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    if (!Class || !Class->hasDefinition() || isHandleClass(Type) ||
        isSequenceHandle(Type) || Type->isReferenceType())
      return;
    for (const CXXBaseSpecifier &Base : Class->bases())
      Visit(Base.getType(), std::identity());
    for (const FieldDecl *Field : Class->fields())
      Visit(Field->getType(),
            [&](AbstractLocation *Each) { return Heap.field(Each, Field); });
  }

  Unit &U;
  AbstractHeap &Heap;
  const AddressStore &Made;
  AbstractLocation &Read;
  const Aliasing ReadAliases;
  const Aliasing StoredAliases;
};

} // namespace

void applyAliasedStores(Unit &U, KernelFacts &Facts) {
  if (Facts.AddressStores.empty())
    return;
  LocationSet Read;
  for (const AccessRecord &Each : Facts.Accesses)
    if (Each.At.Loop && Each.reads() && Each.To.Where->isOutside())
      for (AbstractLocation *Whole = Each.To.Where;
           Whole != Each.To.Where->block()->Parent; Whole = Whole->Parent)
        if (holdsAddress(Whole->Type) && !Whole->Type->isReferenceType())
          Read.insert(Whole);
  for (const AddressStore &Made : Facts.AddressStores)
    for (AbstractLocation *Slot : Read)
      WeakUpdate(U, Facts, Made, *Slot).run();
}

} // namespace weft
