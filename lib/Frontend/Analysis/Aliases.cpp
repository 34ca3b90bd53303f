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

using PartOf = llvm::function_ref<AbstractLocation *(AbstractLocation *)>;

/// Visits the bases, members or elements of \p Type that hold addresses.
void forEachHolderIn(AbstractHeap &Heap, QualType Type,
                     llvm::function_ref<void(QualType, PartOf)> Visit) {
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    return Visit(Array->getElementType(),
                 [&](AbstractLocation *Whole) { return Heap.element(Whole); });
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->isUnion() ||
      isHandleClass(Type) || isSequenceHandle(Type))
    return;
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (holdsAddress(Base.getType()))
      Visit(Base.getType(), std::identity());
  for (const FieldDecl *Field : Class->fields())
    if (holdsAddress(Field->getType()))
      Visit(Field->getType(),
            [&](AbstractLocation *Whole) { return Heap.field(Whole, Field); });
}

/// Applies one store to one slot that is read.
class WeakUpdate {
public:
  WeakUpdate(Unit &U, KernelFacts &Facts, const AddressStore &Made,
             AbstractLocation &Read)
      : AST(U.AST), Facts(Facts), Made(Made), Read(Read),
        ReadAliases(aliasingOf(U, Facts, *Read.block())),
        StoredAliases(aliasingOf(U, Facts, *Made.Slot->block())) {}

  void run() {
    if (!mayShareBlock())
      return;
    const CXXRecordDecl *Class = Made.Type->getAsCXXRecordDecl();
    if ((AST.hasSimilarType(Read.Type, Made.Type) ||
         (Class && holdsClass(Read.Type, Class))) &&
        (Read.Field == Made.Slot->Field || mayBeMember(Read, ReadAliases) ||
         mayBeMember(*Made.Slot, StoredAliases)))
      update(Made.Values, Made.Type->isPointerOrReferenceType());
    else if (mayBeMember(Read, ReadAliases))
      updateFromParts(Made.Type, Made.Values);
  }

private:
  bool mayShareBlock() const {
    if (Read.block() == Made.Slot->block() || ReadAliases == Aliasing::None ||
        StoredAliases == Aliasing::None)
      return false;
    return ReadAliases == Aliasing::Any || StoredAliases == Aliasing::Any ||
           (ReadAliases == Aliasing::Vector && StoredAliases == ReadAliases);
  }

  static bool mayBeMember(const AbstractLocation &Slot, Aliasing Aliases) {
    return Slot.block() == &Slot && Aliases == Aliasing::Any;
  }

  void update(const LocationSet &Values, bool AreTargets) {
    if (!AreTargets && Values.size() == 1 && Values[0] == &Read)
      return;
    Facts.Heap.markReassigned(&Read);
    Read.HasAliasedStore = true;
    for (AbstractLocation *Each : Values) {
      if (AreTargets)
        Facts.Heap.addTarget(&Read, Each);
      else
        Facts.Heap.addSource(&Read, Each);
      Facts.AliasedTargets.insert(Each);
      Facts.Heap.reach(Each, Facts.AliasedTargets);
    }
  }

  /// The slot may lie within the stored object, a copy of one of \p Wholes.
  void updateFromParts(QualType Type, const LocationSet &Wholes) {
    forEachHolderIn(Facts.Heap, Type, [&](QualType Part, PartOf Step) {
      const LocationSet Parts(llvm::from_range, llvm::map_range(Wholes, Step));
      if (AST.hasSimilarType(Read.Type, Part))
        update(Parts, /*AreTargets=*/false);
      else
        updateFromParts(Part, Parts);
    });
  }

  ASTContext &AST;
  KernelFacts &Facts;
  const AddressStore &Made;
  AbstractLocation &Read;
  const Aliasing ReadAliases;
  const Aliasing StoredAliases;
};

void addHoldersIn(AbstractHeap &Heap, AbstractLocation *Whole, QualType Type,
                  LocationSet &Found) {
  forEachHolderIn(Heap, Type, [&](QualType Part, PartOf Step) {
    Found.insert(Step(Whole));
    addHoldersIn(Heap, Step(Whole), Part, Found);
  });
}

} // namespace

void applyAliasedStores(Unit &U, KernelFacts &Facts) {
  if (Facts.AddressStores.empty())
    return;
  LocationSet Read;
  for (const AccessRecord &Each : Facts.Accesses) {
    AbstractLocation *Where = Each.To.Where;
    if (!Each.At.Loop || !Each.reads() || !Where->isOutside())
      continue;
    if (holdsAddress(Where->Type))
      addHoldersIn(Facts.Heap, Where, Where->Type, Read);
    for (AbstractLocation *Whole = Where; Whole != Where->block()->Parent;
         Whole = Whole->Parent)
      if (holdsAddress(Whole->Type))
        Read.insert(Whole);
  }
  for (const AddressStore &Made : Facts.AddressStores)
    for (AbstractLocation *Slot : Read)
      if (!Slot->Type->isReferenceType())
        WeakUpdate(U, Facts, Made, *Slot).run();
}

} // namespace weft
