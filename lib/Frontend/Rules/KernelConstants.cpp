//===- KernelConstants.cpp - Where a copy of a constant would show --------===//
//
// A GPU has its own copy of each constant. It has the right value, but another
// address than the host's, and a copy of a part has no neighbours.
//
//===----------------------------------------------------------------------===//

#include "Frontend/AST/ConstantTables.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Rules/KernelRules.h"

using namespace clang;

namespace weft {

/// The constant of which \p Where is the device's own copy; null if the launch
/// provides it.
static const VarDecl *constantCopiedAt(const KernelFacts &Facts,
                                       const AbstractLocation &Where) {
  const auto *Constant = dyn_cast_or_null<VarDecl>(Where.Owner->Decl);
  return Facts.ReachedConstants.contains(Constant) &&
                 !Facts.CapturedConstants.contains(Constant) &&
                 Constant->hasConstantInitialization()
             ? Constant
             : nullptr;
}

static bool copiesTable(const KernelFacts &Facts, const ComparedAddress &Side) {
  return llvm::any_of(Side.Places, [&](const AbstractLocation *Where) {
    return constantCopiedAt(Facts, *Where) != nullptr;
  });
}

/// True if the host may have made the pointer to \p Where from a constant.
static bool mayBeHostsConstant(const AbstractLocation &Where) {
  const AbstractLocation &Block = *Where.block();
  const AbstractObject &Owner = *Block.Owner;
  if (!Where.isOutside() || Owner.IsUnknown)
    return false;
  if (Block.How == Step::Handle)
    return !isStdClass(Block.Parent->Type, "vector") &&
           Block.Type.isConstQualified();
  // Old code keeps literals in `char *`, and constants in other pointers.
  if (Block.How == Step::Pointer)
    return true;
  return Block.Type.isConstQualified() &&
         (Block.Parent || Owner.IsThis ||
          (Owner.Decl && Owner.Decl->getType()->isReferenceType()));
}

static bool isWritten(const KernelFacts &Facts, const AbstractLocation &Where) {
  return llvm::any_of(Facts.Accesses, [&](const AccessRecord &Each) {
    return Each.writes() && Each.To.Where->block() == Where.block();
  });
}

/// \p Where may be a part of a table that a GPU does not have whole.
static void checkPart(KernelReporter &Out, const KernelFacts &Facts,
                      const Site &At, const AbstractLocation &Where) {
  const VarDecl *Part = constantCopiedAt(Facts, Where);
  const VarDecl *Table = Part ? tableCopiedInPartBy(Part) : nullptr;
  if (Table && !(Part->isStaticLocal() && Table->isStaticLocal()))
    Out.report(Diag::ConstantCopiedInPart, At,
               {displayName(Part), displayName(Table)});
}

static void checkSide(KernelReporter &Out, const KernelFacts &Facts,
                      CaptureUses &Uses, const AddressComparison &Test,
                      const ComparedAddress &Own,
                      const ComparedAddress &Other) {
  const Site &At = Test.At;
  const bool MeetsCopy = Other.MayBeConstant || copiesTable(Facts, Other);
  for (const AbstractLocation *Where : Own.Places) {
    const ValueDecl *Variable = Where->Owner->Decl;
    if (Facts.CapturedConstants.contains(Variable) &&
        Facts.ReachedConstants.contains(Variable)) {
      if (Other.Places.empty() && Uses.hasIdentity(*Where))
        Out.report(Diag::ConstantHasTwoAddresses, At, {Where->Owner->Name});
    } else if (!MeetsCopy) {
      continue;
    } else if (constantCopiedAt(Facts, *Where)) {
      if (Other.MayBeConstant ||
          llvm::any_of(Other.Places, [&](const AbstractLocation *Each) {
            return Each->Owner != Where->Owner;
          }))
        checkPart(Out, Facts, At, *Where);
    } else if (mayBeHostsConstant(*Where)) {
      // A pointer that walks an array and its end have the same places, and an
      // assignment operator tests `this != &other` before it writes.
      const bool SeemsHarmless = Own == Other || isWritten(Facts, *Where);
      if (!SeemsHarmless || Other.Home == ConstantHome::Writable)
        return Out.report(Diag::ConstantComparedWithHosts, At,
                          {Where->describe()});
      // Two literals need not be one array.
      if (!Test.IsWithinArray || Own != Other ||
          Other.Home != ConstantHome::Literal || copiesTable(Facts, Other))
        Uses.excludeConstants(*Where);
    }
  }
}

void checkConstants(KernelReporter &Out, const KernelFacts &Facts,
                    CaptureUses &Uses) {
  for (const AddressComparison &Each : Facts.Comparisons) {
    checkSide(Out, Facts, Uses, Each, Each.Left, Each.Right);
    checkSide(Out, Facts, Uses, Each, Each.Right, Each.Left);
  }
  for (const Event &Each : Facts.Events)
    if (Each.What == Event::Kind::LeavesObject && Each.At.Loop &&
        !Each.Type.isNull() && Each.Subject == Each.Subject->Owner->Root &&
        ASTContext::hasSameUnqualifiedType(Each.Type, Each.Subject->Type))
      checkPart(Out, Facts, Each.At, *Each.Subject);
}

} // namespace weft
