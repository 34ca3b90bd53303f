//===- KernelMemory.cpp - Memory that a GPU cannot reach ------------------===//

#include "Frontend/AST/Queries.h"
#include "Frontend/Rules/KernelRules.h"

using namespace clang;

namespace weft {

/// The library class, such as `std::map`, that hides the way to \p Target.
static const AbstractLocation *
opaqueLibraryObject(const AbstractLocation *Target) {
  auto IsLibraryField = [](const AbstractLocation *Part) {
    return Part->Field && originOf(Part->Field) == Origin::Standard;
  };
  const AbstractLocation *Found = nullptr;
  for (; Target->Parent; Target = Target->Parent) {
    const AbstractLocation *Whole = Target->Parent;
    const bool IsOutermost =
        IsLibraryField(Target) &&
        (!IsLibraryField(Whole) || isStdClass(Whole->Parent->Type, "pair"));
    if (IsOutermost &&
        llvm::none_of(
            std::array{"array", "pair", "tuple", "optional", "vector", "span"},
            [&](StringRef Name) { return isStdClass(Whole->Type, Name); }))
      Found = Whole;
  }
  return Found;
}

bool isLibraryState(const AbstractLocation *Target) {
  return opaqueLibraryObject(Target) ||
         (Target->Field && Target->Field->getName().starts_with("_") &&
          originOf(Target->Field) == Origin::Standard);
}

/// True if \p Derived has no data but that of \p Base.
static bool addsNoData(const CXXRecordDecl *Derived,
                       const CXXRecordDecl *Base) {
  return declaresSameEntity(Derived, Base) ||
         (Derived->field_empty() && Derived->getNumBases() == 1 &&
          Derived->isPolymorphic() == Base->isPolymorphic() &&
          addsNoData(Derived->bases_begin()->getType()->getAsCXXRecordDecl(),
                     Base));
}

/// True if lowering moves the variable that \p Declared names to device memory.
static bool canLeaveStack(const Event &Declared) {
  const Variable *Model = Declared.Subject->Owner->Model;
  return Model && Model->IsArray && Model->CanRebind &&
         llvm::is_contained(
             {LoopKind::Parallel, LoopKind::Teams, LoopKind::Threads},
             Declared.At.Loop->Instance->Syntax.Kind);
}

void checkReachability(KernelReporter &Out, const KernelFacts &Facts) {
  llvm::SmallSetVector<const AbstractLocation *, 2> Exceeded;
  for (const Event &Each : Facts.Events) {
    const AbstractLocation *Subject = Each.Subject;
    if (!Each.At.Loop)
      continue;
    if (Each.What == Event::Kind::IndirectCall)
      Out.report(Diag::GpuIndirectCall, Each.At);
    else if (Each.What == Event::Kind::HugeLocal && !canLeaveStack(Each))
      Out.report(
          Diag::GpuConstruct, Each.At,
          {"a variable of over 256 KiB here; declare an array in the body of a "
           "'weft::parallel', 'teams' or 'threads' loop"});
    else if (leavesReferent(Facts, Each) && Exceeded.insert(Subject))
      Out.report(Diag::ReachesPastObject, Each.At, {Subject->describe()});
    else if (Each.What == Event::Kind::Downcast &&
             !addsNoData(
                 Each.Type->getAsCXXRecordDecl(),
                 Subject->Type.getNonReferenceType()->getAsCXXRecordDecl()))
      Out.report(Diag::GpuDowncast, Each.At,
                 {Subject->describe(), Out.U.nameOf(Subject->Type),
                  Out.U.nameOf(Each.Type.getUnqualifiedType())});
  }
}

} // namespace weft
