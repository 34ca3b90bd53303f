//===- Strides.cpp - How accesses move with a counter ---------------------===//

#include "Frontend/Schedule/Strides.h"
#include "Model/Dependence.h"

using namespace clang;

namespace weft::schedule {

/// True if \p Name, which is not \p Counter, may change when that does.
static bool follows(const Symbol &Name, const Symbol &Counter) {
  if (Name.What == Symbol::Kind::Counter)
    return Name.First.anySymbol([&](const Symbol &Part) {
      return &Part == &Counter || follows(Part, Counter);
    });
  return Name.What != Symbol::Kind::Parameter &&
         (!Counter.Repeats || !isInvariantIn(Name, Counter));
}

Stride strideOf(const Access &Made, const Symbol &Counter) {
  if (!Made.IsExact)
    return Stride::Unknown;
  Stride Found = Stride::None;
  for (const Affine &Each : Made.Subscripts) {
    std::vector<const Symbol *> Ignored;
    const Affine Subscript = withoutWrapping(Each, Ignored);
    if (!Subscript)
      return Stride::Unknown;
    const std::int64_t Coefficient = Subscript.coefficientOf(Counter);
    const Affine Rest = Subscript - Affine::of(Counter) * Coefficient;
    if (Rest.anySymbol([&](const Symbol &Name) {
          return &Name == &Counter || follows(Name, Counter);
        }))
      return Stride::Other;
    if (Coefficient == 0)
      continue;
    if (&Each != Made.adjacentSubscript() ||
        std::abs(Coefficient * Counter.Step) != 1)
      return Stride::Other;
    Found = Stride::Unit;
  }
  return Found;
}

bool isMadeOf(const Affine &Value,
              llvm::function_ref<bool(const Symbol &)> Test) {
  return Value && !Value.anySymbol([&](const Symbol &Name) {
    return Name.Unwrapped ? !isMadeOf(Name.Unwrapped, Test) : !Test(Name);
  });
}

std::pair<const Symbol *, const Symbol *> fastestAxes(const Nest &In,
                                                      const Draft &Plan) {
  std::vector<const Symbol *> Axes = Plan.axes(In);
  auto UnitStores = [&](const Symbol *Axis) {
    return llvm::count_if(In.Table.Accesses, [&](const Access &Each) {
      return Each.writes() && strideOf(Each, *Axis) == Stride::Unit &&
             llvm::count_if(Axes, [&](const Symbol *Other) {
               return strideOf(Each, *Other) != Stride::None;
             }) > 1;
    });
  };
  if (UnitStores(Axes.front()) <= UnitStores(Axes.back()))
    std::ranges::reverse(Axes);
  return {Axes[0], Axes.size() > 1 ? Axes[1] : nullptr};
}

bool hasUnitStride(const Expr *Index, const VarDecl *Counter) {
  const Operation Op = operationOf(strip(Index));
  if (!Op.Right || (Op.Kind != OO_Plus && Op.Kind != OO_Minus))
    return namedVariable(Index) == Counter;
  return mentions(Op.Left, Counter)
             ? !mentions(Op.Right, Counter) && hasUnitStride(Op.Left, Counter)
             : hasUnitStride(Op.Right, Counter);
}

WrittenSubscripts writtenSubscripts(const InnerLoop &Loop) {
  const VarDecl *Counter = Loop.Counted->Axis.Counter;
  WrittenSubscripts Found;
  forEachStmt(Loop.body(), [&](const Stmt *S) {
    if (const Subscript Element = subscriptOf(S);
        Element && mentions(S, Counter)) {
      const bool IsUnit = hasUnitStride(Element.Indices.back(), Counter) &&
                          !mentions(Element.Base, Counter);
      Found.SomeAreUnit |= IsUnit;
      Found.AllAreUnit &= IsUnit;
    }
    return true;
  });
  return Found;
}

} // namespace weft::schedule
