//===- CaptureUses.cpp - What a kernel does beneath its captures ----------===//

#include "Frontend/Analysis/CaptureUses.h"
#include "Frontend/AST/ConstantTables.h"
#include "Frontend/AST/Queries.h"

using namespace clang;

namespace weft {

bool leavesReferent(const KernelFacts &Facts, const Event &Each) {
  if (Each.What != Event::Kind::LeavesObject || !Each.At.Loop ||
      Each.Type.isNull())
    return false;
  const AbstractLocation &Left = *Each.Subject;
  const AbstractObject &Owner = *Left.Owner;
  const bool IsReferent =
      Left.Parent ? Left.How == Step::Reference
                  : Owner.IsThis || (Owner.Decl &&
                                     Owner.Decl->getType()->isReferenceType());
  // Outside the body, a constant leads into its table; see checkConstants.
  if (const auto *Variable = dyn_cast_or_null<VarDecl>(Owner.Decl);
      Variable && Variable->hasGlobalStorage() &&
      !targetsOf(Variable).empty() &&
      !Facts.CapturedConstants.contains(Variable))
    return false;

  // As another type, it only looks at the object's own bytes or members.
  const RecordDecl *Class = Left.Type->getAsRecordDecl();
  const bool IsOpenVariable =
      !Left.Parent && Class && Class->hasFlexibleArrayMember();
  return Left.isOutside() && (IsReferent || IsOpenVariable) &&
         ASTContext::hasSameUnqualifiedType(Each.Type, Left.Type);
}

/// Through an array of one element at its end.
static bool mayLeaveReferent(const KernelFacts &Facts, Event Each) {
  if (Each.What != Event::Kind::LeavesObject || !Each.Type.isNull())
    return false;
  Each.Type = Each.Subject->Type;
  return leavesReferent(Facts, Each);
}

CaptureUses::CaptureUses(const KernelFacts &Facts) {
  for (const AccessRecord &Each : Facts.Accesses)
    if (Each.At.Loop && Each.To.Where->isOutside())
      add(Each);
  for (const AddressComparison &Each : Facts.Comparisons) {
    addComparison(Each.Left.Places, Each.Right.Places);
    addComparison(Each.Right.Places, Each.Left.Places);
  }
  for (const Event &Each : Facts.Events)
    if (Each.What == Event::Kind::Downcast &&
        Each.Subject->block()->How != Step::Pointer)
      useOf(Each.Subject).IsDowncast = true;
    else if (leavesReferent(Facts, Each) || mayLeaveReferent(Facts, Each) ||
             (Each.What == Event::Kind::AddressStored &&
              Each.Subject->isOutside()))
      addIdentity(Each.Subject);
  for (const AbstractLocation &Each : Facts.Heap.Locations) {
    if (Each.DeclaredBase)
      useOf(&Each).IsDowncast = true;
    if (Each.FoldsInto && hasUsesWithin(*Each.FoldsInto))
      useOf(&Each);
  }
}

const Use *CaptureUses::of(const AbstractLocation &Where) const {
  const auto Found = Uses.find(&Where);
  return Found == Uses.end() ? nullptr : &Found->second;
}

Use &CaptureUses::useOf(const AbstractLocation *Where) {
  for (const AbstractLocation *Whole = Where;
       Whole && LeadToUses.insert(Whole).second;)
    Whole = Whole->Parent;
  return Uses[Where];
}

void CaptureUses::add(const AccessRecord &Made) {
  const AbstractLocation *Target = Made.To.Where;
  // What a cast makes of some bytes may reach any others of the object.
  for (const AbstractLocation *Part = Target; Part != Part->block();
       Part = Part->Parent)
    if (Part->isMisfit() || Part->IsSummary)
      Target = Part->block();
  Use &Own = useOf(Target);
  Own.Reads |= Made.reads();
  // An atomic load must not be made from a copy.
  Own.Writes |= Made.writes() || (Made.To.IsAtomic && !Target->isInArray() &&
                                  !Target->Type.isConstQualified());
  Own.IsDeep |= Made.IsAssumed && holdsAddress(Target->Type);
}

void CaptureUses::addIdentity(const AbstractLocation *Own) {
  useOf(Own);
  for (const AbstractLocation *Whole = Own; Whole != Own->block()->Parent;
       Whole = Whole->Parent)
    Identities.insert(Whole);
}

void CaptureUses::excludeConstants(const AbstractLocation &Where) {
  addIdentity(&Where);
  useOf(&Where).ExcludesConstants = true;
}

/// A kernel normally gets a copy of what it only reads. That would show if it
/// compares an address in the copy with one that it came by in another way.
void CaptureUses::addComparison(const LocationSet &Side,
                                const LocationSet &Others) {
  for (const AbstractLocation *Own : Side) {
    if (!Own->isOutside())
      continue;
    useOf(Own);
    if (Others.empty() ||
        llvm::any_of(Others, [&](const AbstractLocation *Other) {
          return Other->isOutside() && Other->block() != Own->block();
        }))
      addIdentity(Own);
  }
}

} // namespace weft
