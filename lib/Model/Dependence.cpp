//===- Dependence.cpp - Whether two accesses reach the same memory --------===//

#include "Model/Dependence.h"
#include "Model/IntegerSystem.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

namespace weft {

namespace {

using Kind = Dependence::Kind;

/// True if \p Name has one value for both accesses.
bool isShared(const Symbol &Name, const LoopRun &Around, Iterations Which) {
  return Name.Depth < Around.Depth ||
         (Which == Iterations::Same && Name.Depth == Around.Depth &&
          !Name.Repeats);
}

/// Writes a value in terms of iteration numbers: from here on, the symbol of a
/// counter with a constant step stands for the number of steps taken.
Affine normalize(const Affine &Value) {
  return Value.substitute([](const Symbol &Name) {
    return Name.Step == 0
               ? Affine::of(Name)
               : normalize(Name.First) + Affine::of(Name) * Name.Step;
  });
}

/// The conditions between the start of an iteration of \p Around and \p A.
Condition conditionWithin(const Access &A, const LoopRun &Around) {
  Condition All = A.When;
  for (const LoopRun *Inner = A.In; Inner != &Around; Inner = Inner->Outer) {
    All.add(Inner->When);
    llvm::append_range(All.Counters, Inner->Counters);
  }
  return All;
}

/// The constraints under which two accesses, sides 0 and 1, meet.
class Meeting {
public:
  /// The two differ in one of the \p Counters.
  Meeting(const Access &A, const Access &B, const LoopRun &Around,
          SharingTest Shares, std::vector<const Symbol *> Counters)
      : Sides{&A, &B}, Around(Around), Shares(std::move(Shares)),
        Counters(std::move(Counters)) {}
  Meeting(const Access &A, const Access &B, const LoopRun &Around,
          Iterations Which)
      : Meeting(
            A, B, Around,
            [&Around, Which](const Symbol &Name) {
              return isShared(Name, Around, Which);
            },
            Around.Counters) {
    IsOneIteration = Which == Iterations::Same;
  }

  /// Each product of symbols is a free variable, which can only add solutions.
  bool isImpossible() {
    for (auto [Left, Right] :
         llvm::zip(Sides[0]->Subscripts, Sides[1]->Subscripts))
      if (const Affine L = normalize(Left), R = normalize(Right); L && R)
        System.requireZero(linear(L, 0) - linear(R, 1));
    for (const unsigned Side : {0, 1})
      for (const Affine &Test : conditionWithin(*Sides[Side], Around).Tests)
        requireIfKnown(normalize(Test), Side);
    if (IsOneIteration)
      return !System.mayHaveSolution();
    const std::vector<IntegerSystem> Cases = differingCases();
    return llvm::none_of(Cases, std::mem_fn(&IntegerSystem::mayHaveSolution));
  }

  /// Two iterations that meet, whatever the values of the shared symbols.
  std::optional<std::vector<const Symbol *>> findWitness() {
    IsForWitness = true;
    bool IsUniform = true;
    for (auto [Left, Right] :
         llvm::zip(Sides[0]->Subscripts, Sides[1]->Subscripts)) {
      IsUniform &= Left.terms() == Right.terms();
      if (!equateForAllParameters(normalize(Left), normalize(Right)))
        return std::nullopt;
    }
    if (!requireCondition(0) || !requireCondition(1))
      return std::nullopt;
    // Of a loop of unknown length, take neighbours, and the first two unless
    // all neighbours are alike.
    for (const Symbol *Counter : Around.Counters) {
      const LinearForm First = stepsOf(*Counter, 0);
      const LinearForm Second = stepsOf(*Counter, 1);
      if (Counter->trips())
        continue;
      if (Counter->Range.Max - Counter->Range.Min <
          std::max<std::int64_t>(std::abs(Counter->Step), 1))
        System.requireZero(First + Second);
      System.requireNonNegative(IsUniform ? First - Second + 1 : -First + 1);
      System.requireNonNegative(IsUniform ? Second - First + 1 : -Second + 1);
    }
    for (const IntegerSystem &Case : differingCases())
      if (const auto Solution = Case.findSolution()) {
        std::vector<const Symbol *> Differing = Around.Counters;
        llvm::erase_if(Differing, [&](const Symbol *Counter) {
          return stepsOf(*Counter, 0).at(*Solution) ==
                 stepsOf(*Counter, 1).at(*Solution);
        });
        return Differing;
      }
    return std::nullopt;
  }

private:
  using Product = llvm::SmallVector<const Symbol *, 2>;

  bool shares(const Symbol *Name) const { return Shares(*Name); }

  LinearForm variableFor(const Product &Factors, unsigned Side) {
    if (llvm::all_of(Factors, [&](const Symbol *S) { return shares(S); }))
      Side = 0;
    const auto [Entry, IsNew] =
        Variables.try_emplace({Factors, Side}, Variables.size());
    LinearForm Variable = LinearForm::variable(Entry->second);
    if (IsNew && Factors.size() == 1)
      bound(*Factors[0], Variable, Side);
    return Variable;
  }

  LinearForm stepsOf(const Symbol &Counter, unsigned Side) {
    return variableFor({&Counter}, Side);
  }

  void bound(const Symbol &Counter, const LinearForm &Steps, unsigned Side) {
    if (Counter.Step != 0 || IsForWitness)
      System.requireNonNegative(Steps);
    if (const std::optional<std::int64_t> Trips = Counter.trips())
      System.requireNonNegative(-Steps + (*Trips - 1));
    else if (IsForWitness && !llvm::is_contained(Around.Counters, &Counter))
      System.requireZero(Steps);
    else if (!IsForWitness && Counter.Step != 0)
      requireIfKnown(normalize(Counter.Last - Affine::of(Counter)) *
                         (Counter.Step > 0 ? 1 : -1),
                     Side);
  }

  LinearForm linear(const Affine &Value, unsigned Side) {
    LinearForm Sum = LinearForm() + Value.constantTerm();
    for (const Affine::Term &Each : Value.terms())
      Sum = Sum + variableFor(Each.Factors, Side) * Each.Coefficient;
    return Sum;
  }

  void requireIfKnown(const Affine &NonNegative, unsigned Side) {
    if (NonNegative)
      System.requireNonNegative(linear(NonNegative, Side));
  }

  /// One system for each axis and direction in which two iterations may first
  /// differ.
  std::vector<IntegerSystem> differingCases() {
    std::vector<LinearForm> Gaps;
    Gaps.reserve(Counters.size());
    for (const Symbol *Counter : Counters)
      Gaps.push_back(stepsOf(*Counter, 0) - stepsOf(*Counter, 1));
    std::vector<IntegerSystem> Cases;
    IntegerSystem Outer = System;
    for (const LinearForm &Gap : Gaps) {
      for (const int Sign : {1, -1})
        Cases.emplace_back(Outer).requireNonNegative(Gap * Sign + -1);
      Outer.requireZero(Gap);
    }
    return Cases;
  }

  /// Equates the multipliers of each product of shared symbols.
  bool equateForAllParameters(const Affine &Left, const Affine &Right) {
    std::map<Product, LinearForm> Differences;
    for (const auto &[Side, Value] :
         {std::pair(0, &Left), std::pair(1, &Right)}) {
      const int Sign = Side == 0 ? 1 : -1;
      Differences[{}] = Differences[{}] + Value->constantTerm() * Sign;
      for (const Affine::Term &Each : Value->terms()) {
        Product Shared;
        Product Own;
        for (const Symbol *Factor : Each.Factors)
          (shares(Factor) ? Shared : Own).push_back(Factor);
        if (Own.size() > 1 || (!Own.empty() && Own[0]->Step == 0))
          return false;
        Differences[Shared] =
            Differences[Shared] +
            (Own.empty() ? LinearForm() + 1 : variableFor(Own, Side)) *
                (Each.Coefficient * Sign);
      }
    }
    for (const auto &[Shared, Difference] : Differences)
      System.requireZero(Difference);
    return Left && Right;
  }

  bool requireCondition(unsigned Side) {
    const Condition When = conditionWithin(*Sides[Side], Around);
    // An inner loop whose length varies may be empty in all iterations but one.
    for (const Symbol *Counter : When.Counters) {
      const Affine Length = Counter->Last - Counter->First;
      if (!Length ||
          Length.anySymbol([&](const Symbol &S) { return !shares(&S); }))
        return false;
      stepsOf(*Counter, Side);
    }
    for (const Affine &Each : When.Tests) {
      const Affine Test = normalize(Each);
      if (!Test || llvm::any_of(Test.terms(), [&](const Affine::Term &T) {
            return T.Factors.size() > 1 || T.Factors[0]->Step == 0 ||
                   shares(T.Factors[0]);
          }))
        return false;
      System.requireNonNegative(linear(Test, Side));
    }
    return !When.HasUnknown;
  }

  const Access *Sides[2];
  const LoopRun &Around;
  const SharingTest Shares;
  const std::vector<const Symbol *> Counters;
  bool IsOneIteration = false;
  bool IsForWitness = false;
  std::map<std::pair<Product, unsigned>, unsigned> Variables;
  IntegerSystem System;
};

bool holdsType(const AccessPath &Whole, const AccessPath &Part) {
  return Whole.Types.empty() || Part.Types.empty() ||
         llvm::is_contained(Whole.Types, Part.Types[0]);
}

/// Whether two different blocks may overlap, whatever their types.
bool mayAlias(const AccessPath &A, const AccessPath &B) {
  if (A.Kind != ObjectKind::Outside || B.Kind != ObjectKind::Outside ||
      A.Aliases == Aliasing::None || B.Aliases == Aliasing::None)
    return false;
  if (A.Aliases == Aliasing::Vector && B.Aliases == Aliasing::Vector)
    return &A.Parent->block() != &B.Parent->block() &&
           mayAlias(A.Parent->block(), B.Parent->block());
  return A.Aliases == Aliasing::Any || B.Aliases == Aliasing::Any;
}

bool isPlain(const Access &A) {
  return A.IsExact && !A.IsPunned && !A.CrossesRows;
}

/// False if strict aliasing keeps two accesses apart.
bool haveCompatibleTypes(const Access &A, const Access &B) {
  // A variable, or a vector's element, is no part of a larger object.
  auto MayLieIn = [](const AccessPath &Part, const AccessPath &Whole) {
    return Whole.Aliases == Aliasing::Any || holdsType(Whole, Part);
  };
  return A.IsPunned || B.IsPunned ||
         ((holdsType(*A.Path, *B.Path) || holdsType(*B.Path, *A.Path)) &&
          MayLieIn(A.Path->block(), B.Path->block()) &&
          MayLieIn(B.Path->block(), A.Path->block()));
}

/// The answer, if the objects and types give it whatever the subscripts are.
std::optional<Kind> testPaths(const Access &A, const Access &B) {
  const AccessPath &Block = A.Path->block();
  if (&Block != &B.Path->block())
    return mayAlias(Block, B.Path->block()) && haveCompatibleTypes(A, B)
               ? Kind::UnlessAliased
               : Kind::Independent;
  if (A.Path->isWithin(*B.Path) || B.Path->isWithin(*A.Path))
    return std::nullopt;
  // An inexact path may also stand for deeper ones in a recursive type.
  return A.IsPunned || B.IsPunned ||
                 (!(A.IsExact && B.IsExact) && haveCompatibleTypes(A, B))
             ? Kind::Unknown
             : Kind::Independent;
}

/// A subscript as `Stride * counter + Fixed + Rest`.
struct Delinearized {
  Affine Stride = Affine::constant(0);
  Affine Fixed = Affine::constant(0);
  Affine Rest = Affine::constant(0);
};

std::optional<Delinearized> delinearize(const Affine &Subscript,
                                        const Symbol &Counter,
                                        const SharingTest &Shares) {
  Delinearized Parts;
  Parts.Fixed = Affine::constant(Subscript.constantTerm());
  for (const Affine::Term &Each : Subscript.terms()) {
    Affine Others = Affine::constant(Each.Coefficient);
    for (const Symbol *Factor : Each.Factors)
      if (Factor != &Counter)
        Others = Others * Affine::of(*Factor);
    const bool Varies =
        Others.anySymbol([&](const Symbol &Name) { return !Shares(Name); });
    const auto Power = llvm::count(Each.Factors, &Counter);
    if (Power > 1 || (Power == 1 && Varies))
      return std::nullopt;
    Affine &Part = Power == 1 ? Parts.Stride
                   : Varies   ? Parts.Rest
                              : Parts.Fixed;
    Part = Part + Others;
  }
  return Subscript && Parts.Stride && Parts.Fixed && Parts.Rest
             ? std::optional(Parts)
             : std::nullopt;
}

/// Takes out of both sides the terms that may outweigh the loop's own.
void findDigits(Separation &Found, const SharingTest &Shares) {
  constexpr std::int64_t ShortestRow = 16;
  const Affine Whole = Found.First;
  for (const Affine::Term &Each : Whole.terms()) {
    const Symbol *Counter = *llvm::find_if_not(
        Each.Factors, [&](const Symbol *Name) { return Shares(*Name); });
    const auto Left = delinearize(Whole, *Counter, Shares);
    const auto Right = delinearize(Found.Second, *Counter, Shares);
    if (!Left || !Right || Left->Stride != Right->Stride ||
        std::abs(Left->Stride.asConstant().value_or(ShortestRow)) < ShortestRow)
      continue;
    Found.Digits.push_back({Left->Stride, Counter});
    Found.First = Found.First - Left->Stride * Affine::of(*Counter);
    Found.Second = Right->Rest;
  }
}

/// None if no sizes that a program is likely to have would separate the two.
std::optional<Separation> separationOf(const Affine &Left, const Affine &Right,
                                       const Symbol &Counter,
                                       const SharingTest &Shares) {
  Separation Found;
  const auto A =
      delinearize(withoutWrapping(Left, Found.Unwrapped), Counter, Shares);
  const auto B =
      delinearize(withoutWrapping(Right, Found.Unwrapped), Counter, Shares);
  if (!A || !B || A->Stride != B->Stride || A->Stride.asConstant() == 0)
    return std::nullopt;
  Found.Stride = A->Stride * Counter.Step;
  Found.Offset = B->Fixed - A->Fixed;
  Found.First = A->Rest;
  Found.Second = B->Rest;
  findDigits(Found, Shares);
  constexpr int NearbyIterations = 16;
  for (int Steps = 1; Steps <= NearbyIterations; ++Steps)
    if (Found.Offset == Found.Stride * Steps ||
        Found.Offset == Found.Stride * -Steps)
      return std::nullopt;
  const bool HasRest =
      !Found.First.terms().empty() || !Found.Second.terms().empty();
  if (!Found.Stride || !Found.Offset || !Found.First ||
      (std::abs(Found.Stride.asConstant().value_or(0)) == 1 && HasRest &&
       Found.Offset.asConstant()))
    return std::nullopt;
  return Found;
}

} // namespace

bool isInvariantIn(const Symbol &Name, const Symbol &Counter) {
  // Symbols are numbered in program order, but for the loop's first value.
  return Name.Number < Counter.Number || !Name.Repeats ||
         Counter.First.mentions(Name);
}

Affine withoutWrapping(const Affine &Value,
                       std::vector<const Symbol *> &Unwrapped) {
  return Value.substitute([&](const Symbol &Name) {
    if (!Name.Unwrapped)
      return Affine::of(Name);
    if (!llvm::is_contained(Unwrapped, &Name))
      Unwrapped.push_back(&Name);
    return withoutWrapping(Name.Unwrapped, Unwrapped);
  });
}

CarriedDependence testCarried(const Access &A, const Access &B,
                              const Symbol &Counter,
                              const SharingTest &Shares) {
  if (const std::optional<Kind> Known = testPaths(A, B))
    return {*Known};
  if (!isPlain(A) || !isPlain(B) || Counter.Step == 0 ||
      Counter.First.anySymbol(std::not_fn(Shares)))
    return {};
  if (Meeting(A, B, *A.In, Shares, {&Counter}).isImpossible())
    return {Kind::Independent};
  for (auto [Left, Right] : llvm::zip(A.Subscripts, B.Subscripts))
    if (auto Found = separationOf(Left, Right, Counter, Shares))
      return {Kind::Unknown, std::move(Found)};
  return {};
}

std::optional<std::vector<std::int64_t>>
distanceBetween(const Access &A, const Access &B, const LoopRun &Around) {
  if (!A.IsExact || !B.IsExact || A.IsPunned || B.IsPunned)
    return std::nullopt;
  std::vector<std::int64_t> Distance;
  for (auto [Left, Right] : llvm::zip(A.Subscripts, B.Subscripts)) {
    const std::optional<std::int64_t> Gap = (Right - Left).asConstant();
    if (!Gap || Left.anySymbol([&](const Symbol &Name) {
          return !isShared(Name, Around, Iterations::Same);
        }))
      return std::nullopt;
    Distance.push_back(*Gap);
  }
  return Distance;
}

Dependence testSubscripts(const Access &A, const Access &B,
                          const LoopRun &Around, Iterations Which) {
  if (isPlain(A) && isPlain(B) && Meeting(A, B, Around, Which).isImpossible())
    return {Kind::Independent};
  if (Which == Iterations::Same) {
    const auto Distance = distanceBetween(A, B, Around);
    return {Distance && llvm::all_of(*Distance, std::logical_not())
                ? Kind::Dependent
                : Kind::Unknown};
  }
  if (!A.IsCertain || !B.IsCertain || !A.IsExact || !B.IsExact || A.IsPunned ||
      B.IsPunned)
    return {Kind::Unknown};
  const auto Witness = Meeting(A, B, Around, Which).findWitness();
  return Witness ? Dependence{Kind::Dependent, *Witness}
                 : Dependence{Kind::Unknown};
}

Dependence testDependence(const Access &A, const Access &B,
                          const LoopRun &Around, Iterations Which) {
  const AccessPath &Block = A.Path->block();
  // Each iteration has its own copy of what the loop declares.
  if (&Block == &B.Path->block() && Which == Iterations::Different &&
      Block.LoopDepth >= Around.Depth)
    return {Kind::Independent};
  if (const std::optional<Kind> Known = testPaths(A, B))
    return {*Known};
  // Two parts of one object, such as its bases, need not overlap.
  const Dependence Found = testSubscripts(A, B, Around, Which);
  return Found == Kind::Dependent && !(A.IsWhole && B.IsWhole)
             ? Dependence{Kind::Unknown}
             : Found;
}

} // namespace weft
