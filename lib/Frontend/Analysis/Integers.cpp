//===- Integers.cpp - C++ integer arithmetic on affine expressions --------===//

#include "Frontend/Analysis/Integers.h"
#include "Frontend/AST/Queries.h"

using namespace clang;

namespace weft {

static constexpr unsigned AddressBits = 64;

void appendKey(const Affine &Value, std::vector<std::int64_t> &Key) {
  Key.push_back(Value ? std::ssize(Value.terms()) : -1);
  Key.push_back(Value.constantTerm());
  for (const Affine::Term &Each : Value.terms()) {
    Key.push_back(Each.Coefficient);
    for (const Symbol *Factor : Each.Factors)
      Key.push_back(Factor->Number);
    Key.push_back(-1);
  }
}

void Integers::clear() {
  Symbols.clear();
  Numbered.clear();
}

bool Integers::isInteger(QualType Type) const {
  return Type->isIntegralOrEnumerationType() &&
         AST.getIntWidth(Type) <= AddressBits;
}

Interval Integers::rangeOf(QualType Type) const {
  const __int128 Count = static_cast<__int128>(1)
                         << std::min(AST.getIntWidth(Type), AddressBits);
  return Type->isSignedIntegerOrEnumerationType()
             ? Interval{-Count / 2, Count / 2 - 1}
             : Interval{0, Count - 1};
}

Symbol &Integers::fresh(Symbol::Kind What, std::string Name, QualType Type,
                        unsigned Depth, bool Repeats) {
  Symbol &Created = Symbols.emplace_back();
  Created.What = What;
  Created.Name = std::move(Name);
  Created.Number = Symbols.size() - 1;
  Created.Range = rangeOf(Type);
  Created.Depth = Depth;
  Created.Repeats = Repeats;
  return Created;
}

Affine Integers::apply(const void *Function, std::int64_t Variant,
                       ArrayRef<Affine> Operands, Interval Range,
                       llvm::function_ref<std::string()> Name) {
  std::vector<std::int64_t> Key = {reinterpret_cast<std::intptr_t>(Function),
                                   Variant};
  // The result varies as often as the operand that varies most.
  std::pair<unsigned, bool> Varies = {0, false};
  for (const Affine &Each : Operands) {
    if (!Each)
      return {};
    appendKey(Each, Key);
    Each.anySymbol([&](const Symbol &Used) {
      Varies = std::max(Varies, {Used.Depth, Used.Repeats});
      return false;
    });
  }
  const Symbol *&Known = Numbered[Key];
  if (!Known) {
    constexpr size_t MaxNameLength = 40;
    const std::string Text = Name();
    Symbol &Created = fresh(
        Varies.first == 0 ? Symbol::Kind::Parameter : Symbol::Kind::Computed,
        Text.size() <= MaxNameLength ? Text : fmt::format("t{}", nextNumber()),
        AST.LongTy, Varies.first, Varies.second);
    Created.Range = Range;
    Known = &Created;
  }
  return Affine::of(*Known);
}

Affine Integers::constant(const Expr *E) const {
  const std::optional<std::int64_t> Value = constantValue(E, AST);
  return Value ? Affine::constant(*Value) : Affine();
}

Affine Integers::wrap(const Affine &Value, QualType Type) {
  if (!Value || rangeOf(Type).contains(Value.range()))
    return Value;
  Type = Type.getCanonicalType().getUnqualifiedType();
  const unsigned Next = nextNumber();
  Affine Wrapped = apply(Type.getTypePtr(), 0, Value, rangeOf(Type), [&] {
    return fmt::format("{}({})", Type.getAsString(), Value.str());
  });
  if (nextNumber() == Next)
    return Wrapped;
  Symbols.back().Unwrapped = Value;
  // A scan's value is still that, in another type.
  if (const Symbol *Only = Value.asSymbol()) {
    Symbols.back().Scan = Only->Scan;
    Symbols.back().FollowsUpdate = Only->FollowsUpdate;
  }
  return Wrapped;
}

Affine Integers::exact(const Affine &Value, QualType Type) {
  if (!isInteger(Type))
    return {};
  return AST.getIntWidth(Type) < AddressBits ? Value : wrap(Value, Type);
}

Affine Integers::convert(const Affine &Value, QualType From, QualType To) {
  if (!isInteger(From) || !isInteger(To))
    return {};
  return AST.getIntWidth(To) == AddressBits ||
                 rangeOf(To).contains(rangeOf(From))
             ? Value
             : wrap(Value, To);
}

Affine Integers::compute(BinaryOperatorKind Op, const Affine &Left,
                         const Affine &Right, QualType Type) {
  if (!Left || !Right || !isInteger(Type))
    return {};
  const std::optional<std::int64_t> Constant = Right.asConstant();
  if (Op == BO_Add || Op == BO_Sub || Op == BO_Mul ||
      (Op == BO_Shl && Constant >= 0 && Constant < 32)) {
    const Affine Result =
        Op == BO_Add   ? Left + Right
        : Op == BO_Sub ? Left - Right
        : Op == BO_Mul ? Left * Right
                       : Left * (std::int64_t{1} << Right.constantTerm());
    const bool CannotWrap = Op != BO_Shl && Type->isSignedIntegerType() &&
                            !AST.getLangOpts().isSignedOverflowDefined();
    return CannotWrap || AST.getIntWidth(Type) == AddressBits
               ? Result
               : wrap(Result, Type);
  }

  Interval Range = rangeOf(Type);
  const Interval Operand = Left.range();
  if (Constant > 0 && Operand.Min >= 0 && Range.contains(Operand)) {
    const std::int64_t By = Right.constantTerm();
    if (Op == BO_Div)
      Range = {Operand.Min / By, Operand.Max / By};
    else if (Op == BO_Rem && Operand.Min == Operand.Max)
      Range = {Operand.Min % By, Operand.Min % By};
    else if (Op == BO_Rem || Op == BO_And)
      Range = {0, Op == BO_Rem ? By - 1 : By};
  }
  if (Op == BO_Rem && Constant > 0 && Operand.Min < 0 &&
      Range.contains(Operand))
    Range = {1 - Right.constantTerm(), Right.constantTerm() - 1};
  if (Range.Min == Range.Max)
    return Affine::constant(static_cast<std::int64_t>(Range.Min));
  return apply(
      Type.getCanonicalType().getTypePtr(), Op + 1, {Left, Right}, Range, [&] {
        return fmt::format("({} {} {})", Left.str(),
                           BinaryOperator::getOpcodeStr(Op).str(), Right.str());
      });
}

Condition Integers::compare(BinaryOperatorKind Op, const Affine &Left,
                            const Affine &Right) {
  const Affine Above = Left - Right;
  const Affine Below = Right - Left;
  // At the end of its range, a value can differ in only one direction.
  if (Op == BO_NE && Above && Above.range().Min >= 0)
    Op = BO_GT;
  else if (Op == BO_NE && Above && Above.range().Max <= 0)
    Op = BO_LT;
  Condition Found;
  Found.HasUnknown = !Above || Op == BO_NE;
  if (Found.HasUnknown)
    return Found;
  if (Op == BO_GE || Op == BO_GT || Op == BO_EQ)
    Found.Tests.push_back(Above + (Op == BO_GT ? -1 : 0));
  if (Op == BO_LE || Op == BO_LT || Op == BO_EQ)
    Found.Tests.push_back(Below + (Op == BO_LT ? -1 : 0));
  llvm::erase_if(Found.Tests,
                 [](const Affine &Test) { return Test.asConstant() >= 0; });
  return Found;
}

void Integers::start(Symbol &Counter, const AxisSyntax &Axis,
                     const Affine &First) {
  const QualType Type = Axis.Counter->getType();
  const std::int64_t Size =
      Axis.Step ? constantValue(Axis.Step, AST).value_or(0) : 1;
  const bool Rises = (Size > 0) != Axis.Subtracts;
  const bool IsRisingTest =
      Axis.Test == Compare::Less || Axis.Test == Compare::LessEqual;
  // A counter that may wrap before it meets its bound has no affine form.
  const bool CannotWrap =
      (Type->isSignedIntegerType() && !AST.isPromotableIntegerType(Type)) ||
      (Axis.Test != Compare::NotEqual && Rises == IsRisingTest &&
       (std::abs(Size) == 1 || AST.getIntWidth(Type) == AddressBits));
  Counter.First = exact(First, Type);
  if (!Counter.First)
    Counter.First =
        Affine::of(fresh(Symbol::Kind::Computed, "first " + Counter.Name, Type,
                         Counter.Depth - (Counter.Repeats ? 0 : 1),
                         /*Repeats=*/true));
  if (Size == 0 || !CannotWrap || !Affine::constant(Size) || !isInteger(Type))
    return;
  Counter.Step = Axis.Subtracts ? -Size : Size;
  const Interval Start = Counter.First.range();
  if (Rises)
    Counter.Range.Min = std::max(Counter.Range.Min, Start.Min);
  else
    Counter.Range.Max = std::min(Counter.Range.Max, Start.Max);
}

void Integers::limit(Symbol &Counter, const AxisSyntax &Axis,
                     const Affine &Bound) const {
  const bool Rises = Counter.Step > 0;
  const Compare Strict = Rises ? Compare::Less : Compare::Greater;
  const Compare Inclusive = Rises ? Compare::LessEqual : Compare::GreaterEqual;
  if (!Bound || Counter.Step == 0 || Bound.mentions(Counter) ||
      !rangeOf(Axis.Bound->getType()).contains(Counter.Range) ||
      !llvm::is_contained({Strict, Inclusive, Compare::NotEqual}, Axis.Test))
    return;
  Counter.Last = Bound + (Axis.Test == Inclusive ? 0 : Rises ? -1 : 1);
  if (!Counter.Last)
    return;
  const Interval End = Counter.Last.range();
  if (Rises)
    Counter.Range.Max =
        std::clamp(End.Max, Counter.Range.Min, Counter.Range.Max);
  else
    Counter.Range.Min =
        std::clamp(End.Min, Counter.Range.Min, Counter.Range.Max);
}

} // namespace weft
