//===- Gather.cpp - Atomic additions that are gathered privately ----------===//

#include "Frontend/Schedule/Gather.h"
#include "Frontend/AST/Names.h"
#include "Frontend/Schedule/Independence.h"
#include "Frontend/Schedule/Strides.h"

using namespace clang;

namespace weft::schedule {

/// The container or variable, if \p Statement is `[[weft::atomic]] container[e]
/// += term` or `variable += term`.
static const Expr *containerOf(const Stmt *Statement) {
  const AnnotateAttr *Atomic = findAttribute(Statement, "atomic");
  if (!Atomic || Atomic->args_size() != 0 ||
      cast<AttributedStmt>(Statement)->getAttrs().size() != 1)
    return nullptr;
  const Operation Op =
      operationOf(cast<Expr>(cast<AttributedStmt>(Statement)->getSubStmt())
                      ->IgnoreImplicit());
  if (!Op.isIncrement() && Op.Kind != OO_PlusEqual && Op.Kind != OO_MinusEqual)
    return nullptr;
  const QualType Type = Op.Left->getType();
  const Subscript Element = subscriptOf(strip(Op.Left));
  const bool Commutes =
      Type->isRealFloatingType() ||
      (Type->isIntegerType() && !Type->isBooleanType() &&
       (Op.isIncrement() ||
        Op.Right->IgnoreImpCasts()->getType()->isIntegerType()));
  if (!Commutes || Type.isVolatileQualified())
    return nullptr;
  if (const auto *Builtin = dyn_cast<ArraySubscriptExpr>(strip(Op.Left));
      Builtin && Builtin->getBase() != Builtin->getLHS())
    return nullptr;
  const Expr *Container = strip(Element ? Element.Base : Op.Left);
  if (Element && !Container->getType()->isPointerType())
    return Container->getType()->isIncompleteType() ? nullptr : Container;
  // The launch hides a number or a pointer by a variable of the same name.
  const auto *Name = dyn_cast<DeclRefExpr>(Container);
  return Name && !Name->hasQualifier() && isa<VarDecl>(Name->getDecl()) &&
                 Type->isBuiltinType()
             ? Name
             : nullptr;
}

/// \p Own are all the accesses to one block.
static bool tryToGather(const Nest &In, Draft &Plan, const Accesses &Own) {
  llvm::SetVector<const Stmt *> Statements;
  const Expr *Container = nullptr;
  for (const Access *Each : Own) {
    const AccessRecord &Made = In.recordOf(*Each);
    const Expr *Named = Each->IsAtomic && !Made.At.Call->Callee
                            ? containerOf(Made.Atomic)
                            : nullptr;
    if (!Named || (Container && !isSameExpression(Named, Container, In.U.AST)))
      return false;
    Container = Named;
    Statements.insert(Made.Atomic);
  }
  const std::vector<const Symbol *> Axes = Plan.axes(In);
  auto IsUncontended = [&](const Access *Each) {
    return llvm::all_of(Axes, [&](const Symbol *Axis) {
      return llvm::any_of(Each->Subscripts,
                          [&](const Affine &S) { return S.mentions(*Axis); });
    });
  };
  Accesses Others = In.accessesIn(0, In.Facts.Accesses.size());
  std::erase_if(Others,
                [&](const Access *A) { return llvm::is_contained(Own, A); });
  const auto Name = In.hostText(Container, /*MustBeHarmless=*/true);
  Draft Trial = Plan;
  if (!Name || llvm::all_of(Own, IsUncontended) ||
      !requireUnaliased(In, Trial, Own, Others).empty())
    return false;
  // A stand-in hides a number from the launch's checks. The host then adds to
  // it, which a reference to device memory would not allow.
  const bool IsNumber = Container->getType()->isArithmeticType();
  auto Mentions = [&] {
    return llvm::count_if(namesIn(In.Root.Statement),
                          [&](const DeclRefExpr *Each) {
                            return Each->getDecl() == namedVariable(Container);
                          });
  };
  // Only a runtime with two memories knows the sizes of allocations.
  const bool IsPointer = Container->getType()->isPointerType();
  if (IsPointer && (!In.U.Model.For.hasTwoMemories() ||
                    std::cmp_not_equal(Mentions(), Statements.size())))
    return false;
  if (Draft Alone;
      IsNumber && (std::cmp_not_equal(Mentions(), Statements.size()) ||
                   !requireUnaliased(In, Alone, Own, Others).empty() ||
                   Alone.mayDecline() ||
                   (In.U.Model.For.hasTwoMemories() &&
                    namedVariable(Container)->getType()->isReferenceType())))
    return false;

  for (const Stmt *Each : Statements) {
    Trial.Edits.insert(
        replacement(In.Source.range(CharSourceRange::getCharRange(
            Each->getBeginLoc(),
            cast<AttributedStmt>(Each)->getSubStmt()->getBeginLoc()))));
    Trial.Remarks[In.lineOf(Each)] =
        fmt::format("additions to '{}' are gathered privately", *Name);
  }
  Trial.Attributes.push_back(fmt::format("sum({})", *Name));
  if (IsNumber) {
    Trial.Launch.Declarations.push_back(
        fmt::format("weft_rt::Gathered weft_gathered_{}({});", *Name,
                    Trial.operand(*Name)));
    Trial.Launch.Declarations.push_back(fmt::format(
        "auto &{} = weft_gathered_{}.sum;", Trial.operand(*Name), *Name));
  } else {
    if (IsPointer) {
      Trial.Launch.Declarations.push_back(
          fmt::format("const auto weft_all_{} = weft_rt::allocation_at({});",
                      *Name, Trial.operand(*Name)));
      Trial.Launch.Declarations.push_back(fmt::format(
          "const auto {} = weft_all_{};", Trial.operand(*Name), *Name));
    }
    Trial.Launch.Conditions.push_back(
        fmt::format("weft_rt::is_worth_gathering({})", Trial.operand(*Name)));
  }
  Trial.Launch.GathersAtomics = true;
  Plan = std::move(Trial);
  return true;
}

std::optional<Draft> gatherAtomics(const Nest &In, Draft Plan) {
  // An error path's handlers, or a trap, would find the additions missing.
  if (In.Root.Reproducible.isValid() || In.Model.Root->Traits.MayEnd)
    return std::nullopt;
  llvm::MapVector<const AccessPath *, Accesses> Blocks;
  for (const Access *Each : In.accessesIn(0, In.Facts.Accesses.size()))
    Blocks[&Each->Path->block()].push_back(Each);
  bool HasAny = false;
  for (const Accesses &Own : llvm::make_second_range(Blocks))
    HasAny |= tryToGather(In, Plan, Own);
  return HasAny ? std::optional(std::move(Plan)) : std::nullopt;
}

} // namespace weft::schedule
