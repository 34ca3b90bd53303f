//===- Variant.cpp - One form of a kernel ---------------------------------===//

#include "Frontend/Schedule/Variant.h"
#include "Model/Dependence.h"

using namespace clang;

namespace weft::schedule {

std::string Variant::operand(const std::string &Text) {
  if (!llvm::is_contained(Operands, Text))
    Operands.push_back(Text);
  return fmt::format("{{{}}}", llvm::find(Operands, Text) - Operands.begin());
}

bool Draft::isCollapsed(const Stmt *S) const {
  return llvm::any_of(
      Collapsed, [&](const InnerLoop *Loop) { return Loop->Statement == S; });
}

std::vector<const InnerLoop *> Draft::loopsIn(const Nest &In,
                                              const InnerLoop *Loop) const {
  std::vector<const InnerLoop *> Found;
  for (const InnerLoop *Each : Loop ? Loop->Inner : In.Outermost)
    if (isCollapsed(Each->Statement))
      llvm::append_range(Found, loopsIn(In, Each));
    else
      Found.push_back(Each);
  return Found;
}

std::vector<const Symbol *> Draft::axes(const Nest &In) const {
  std::vector<const Symbol *> Counters = In.Table.Loops.front().Counters;
  for (const InnerLoop *Loop : Collapsed)
    Counters.push_back(&Loop->counter());
  return Counters;
}

bool Draft::isFixed(const Symbol &Name, const InnerLoop &Loop) const {
  if (Name.Unwrapped)
    return !Name.Unwrapped.anySymbol(
        [&](const Symbol &Part) { return !isFixed(Part, Loop); });
  return isInvariantIn(Name, Loop.counter()) ||
         llvm::any_of(Collapsed, [&](const InnerLoop *Axis) {
           return &Axis->counter() == &Name;
         });
}

bool Draft::runsInEveryIteration(const Nest &In, const Stmt *S,
                                 const InnerLoop &Loop) const {
  for (const Stmt *Around = In.Tree.of(S); Around;
       S = std::exchange(Around, In.Tree.of(Around))) {
    if (Around == Loop.Statement)
      return S == Loop.body();
    const bool IsSequence = isa<Expr, CompoundStmt, DeclStmt>(Around) &&
                            !isa<LambdaExpr, StmtExpr>(Around) &&
                            !conditionOf(Around);
    const bool IsTested = isa<Expr, IfStmt>(Around) && conditionOf(Around) == S;
    if (!IsSequence && !IsTested && !isCollapsed(Around))
      return false;
  }
  return false;
}

std::optional<std::string> Draft::axisOnHost(const Nest &In,
                                             const InnerLoop &Loop) {
  const AxisSyntax &Header = Loop.Counted->Axis;
  std::vector<std::string> Parts;
  for (const Expr *Part : Header.header()) {
    const auto Text = In.hostText(Part, /*MustBeHarmless=*/true);
    if (!Text)
      return std::nullopt;
    Parts.push_back(operand(*Text));
  }
  if (Header.Subtracts && !Header.Step)
    Parts.emplace_back("1");
  Parts[0] =
      fmt::format("static_cast<{}>({})", In.typeOf(Header.Counter), Parts[0]);
  return fmt::format("weft_rt::axis{}<weft_rt::Compare::{}>({})",
                     Header.Subtracts ? "_down" : "", nameOf(Header.Test),
                     llvm::join(Parts, ", "));
}

} // namespace weft::schedule
