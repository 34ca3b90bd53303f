//===- Independence.cpp - Proofs that a launch completes ------------------===//

#include "Frontend/Schedule/Independence.h"
#include "Frontend/Schedule/RowTables.h"
#include "Model/Dependence.h"
#include <fmt/ranges.h>

using namespace clang;

namespace weft::schedule {
namespace {

using Text = std::optional<std::string>;

/// Spells the launch's conditions.
class ConditionWriter {
public:
  ConditionWriter(const Nest &In, Draft &Plan) : In(In), Plan(Plan) {}

  /// Returns false if no condition keeps the two from meeting in different
  /// iterations.
  bool exclude(const Access &A, const Access &B, const Symbol &Counter,
               const SharingTest &Shares) {
    const CarriedDependence Found = testCarried(A, B, Counter, Shares);
    if (Found.Result == Dependence::Kind::UnlessAliased)
      suspect(A, B);
    return Found.Result == Dependence::Kind::Independent ||
           Found.Result == Dependence::Kind::UnlessAliased ||
           (Found.Unless && separate(*Found.Unless, Counter));
  }

  void suspect(const Access &A, const Access &B) {
    Suspects.insert_range(std::array{&A, &B});
  }

  /// Of all suspects. With two memories, the launch sees all that the kernel
  /// reaches. With one, it must be told.
  Obstacle keepApart() {
    if (Suspects.empty())
      return "";
    if (In.U.Model.For.hasTwoMemories()) {
      Plan.Launch.NeedsSeparateMemory = true;
      return "";
    }
    llvm::MapVector<const AccessPath *, Accesses> Blocks;
    for (const Access *Each : Suspects)
      Blocks[&Each->Path->block()].push_back(Each);
    std::vector<std::string> Extents;
    for (const auto &[Block, Made] : Blocks) {
      const Text Extent = extentOf(Made);
      if (!Extent)
        return fmt::format(
            "'{}' may overlap other memory, and the launch cannot tell",
            Block->Name);
      Extents.push_back(llvm::any_of(Made, std::mem_fn(&Access::writes))
                            ? "weft_rt::written(" + *Extent + ")"
                            : *Extent);
    }
    require(fmt::format("weft_rt::are_apart({})", fmt::join(Extents, ", ")));
    return "";
  }

  Text boundsOf(const Affine &Value) {
    if (!Value)
      return std::nullopt;
    std::string Sum;
    auto Add = [&](std::int64_t Coefficient, std::vector<std::string> Factors) {
      if (std::abs(Coefficient) != 1 || Factors.empty())
        Factors.insert(Factors.begin(), std::to_string(std::abs(Coefficient)));
      if (Coefficient < 0)
        Sum += Sum.empty() ? "0 - " : " - ";
      else if (!Sum.empty())
        Sum += " + ";
      Sum += llvm::join(Factors, " * ");
    };
    for (const Affine::Term &Each : Value.terms()) {
      std::vector<std::string> Factors;
      for (const Symbol *Factor : Each.Factors) {
        const Text Name = boundsOf(*Factor);
        if (!Name)
          return std::nullopt;
        Factors.push_back(*Name);
      }
      Add(Each.Coefficient, Factors);
    }
    if (Value.constantTerm() != 0 || Sum.empty())
      Add(Value.constantTerm(), {});
    return Sum;
  }

  bool excludeWrapping(ArrayRef<const Symbol *> Wrapping) {
    for (const Symbol *Name : Wrapping) {
      const Text Value = boundsOf(Name->Unwrapped);
      if (!Value)
        return false;
      require(fmt::format("weft_rt::lies_within({}, {:.1f}, {:.1f})", *Value,
                          static_cast<double>(Name->Range.Min),
                          static_cast<double>(Name->Range.Max)));
    }
    return true;
  }

private:
  bool separate(const Separation &Gap, const Symbol &Counter) {
    const Text Stride = boundsOf(Gap.Stride);
    const Text Values = boundsOf(Counter);
    const Text Later = boundsOf(Gap.Offset + Gap.Second);
    const Text Earlier = boundsOf(Gap.First);
    if (!Stride || !Values || !Later || !Earlier ||
        !excludeWrapping(Gap.Unwrapped))
      return false;
    std::string Digits;
    for (const Separation::Digit &Each : Gap.Digits) {
      const Text Weight = boundsOf(Each.Stride);
      const Text Range = boundsOf(*Each.Counter);
      if (!Weight || !Range)
        return false;
      Digits += fmt::format(", weft_rt::digit({}, {})", *Weight, *Range);
    }
    require(fmt::format("weft_rt::never_meet({}, {}, {} - ({}){})", *Stride,
                        *Values, *Later, *Earlier, Digits));
    return true;
  }

  void require(const std::string &Condition) {
    if (!llvm::is_contained(Plan.Launch.Conditions, Condition))
      Plan.Launch.Conditions.push_back(Condition);
  }

  Text boundsOf(const Symbol &Name) {
    if (const auto Known = Plan.Bounds.find(&Name); Known != Plan.Bounds.end())
      return Known->second;
    const Text Value = define(Name);
    if (!Value)
      return std::nullopt;
    std::string Variable = "weft_bounds_";
    llvm::copy_if(Name.Name, std::back_inserter(Variable), llvm::isAlnum);
    if (Name.Unwrapped ||
        llvm::is_contained(llvm::make_second_range(Plan.Bounds), Variable))
      Variable = fmt::format("weft_bounds{}", Plan.Bounds.size());
    Plan.Launch.Declarations.push_back(
        fmt::format("const weft_rt::Bounds {} = {};", Variable, *Value));
    return Plan.Bounds[&Name] = Variable;
  }

  Text define(const Symbol &Name) {
    for (const Expr *Spelling : In.Facts.Spellings.lookup(&Name))
      if (const Text Value = In.hostText(Spelling, /*MustBeHarmless=*/true))
        return fmt::format("static_cast<double>({})", Plan.operand(*Value));
    if (Name.Unwrapped)
      return excludeWrapping(&Name) ? boundsOf(Name.Unwrapped) : std::nullopt;
    if (Name.Step != 0 && Name.Last)
      if (const Text First = boundsOf(Name.First), Last = boundsOf(Name.Last);
          First && Last)
        return fmt::format("weft_rt::hull({}, {})", *First, *Last);
    constexpr __int128 Narrow = 1 << 16;
    if (Name.Range.Min < -Narrow || Name.Range.Max > Narrow)
      return std::nullopt;
    return fmt::format("weft_rt::hull({}, {})",
                       static_cast<int>(Name.Range.Min),
                       static_cast<int>(Name.Range.Max));
  }

  /// An expression for \p Where that follows no pointer.
  Text nameOf(const AbstractLocation *Where) const {
    if (Where->IsSummary || Where->IsOpaque)
      return std::nullopt;
    if (Where->How == Step::Reference)
      return nameOf(Where->Parent);
    if (Where->How == Step::Field) {
      const FieldDecl *Field = Where->Field;
      if (identifierOf(Field).empty() || Field->isBitField() ||
          Field->getParent() != Where->Parent->Type->getAsCXXRecordDecl() ||
          Field->getParent()->isUnion())
        return std::nullopt;
      if (!Where->Parent->Parent && Where->Owner->IsThis)
        return "this->" + Field->getNameAsString();
      const Text Whole = nameOf(Where->Parent);
      return Whole && Field->getAccess() == AS_public &&
                     !cast<CXXRecordDecl>(Field->getParent())->isLambda()
                 ? Text(*Whole + "." + Field->getNameAsString())
                 : std::nullopt;
    }
    Text Found;
    if (!Where->Parent)
      anyStmt(In.Root.Body, [&](const Stmt *S) {
        const auto *Name = dyn_cast<DeclRefExpr>(S);
        if (Name && Name->getDecl()->getCanonicalDecl() == Where->Owner->Decl)
          Found = In.hostText(Name, /*MustBeHarmless=*/true);
        return Found.has_value();
      });
    return Found;
  }

  /// Covers \p Made, which are all to one block.
  Text extentOf(const Accesses &Made) {
    const AbstractLocation *Block = In.recordOf(*Made[0]).To.Where->block();
    const bool IsTarget = Block->How > Step::Reference;
    const Text Name = nameOf(IsTarget ? Block->Parent : Block);
    if (!Name || Block->IsSummary || Block->IsOpaque)
      return std::nullopt;
    // An array at the end of an object may run on.
    if (!IsTarget && (Block->Type->isIncompleteType() ||
                      (Block->IsExceeded && !Block->Type->isArrayType() &&
                       !isFixedArray(Block->Type))))
      return std::nullopt;
    if (!IsTarget)
      return fmt::format("weft_rt::extent_of_object({})", Plan.operand(*Name));
    if (Block->How != Step::Pointer)
      return Block->IsWalked && !isStdClass(Block->Parent->Type, "vector")
                 ? std::nullopt
                 : Text(fmt::format("weft_rt::extent_of_elements({})",
                                    Plan.operand(*Name)));
    llvm::SetVector<std::string, std::vector<std::string>,
                    std::set<std::string>>
        Subscripts;
    for (const Access *Each : Made) {
      const Text Range = Each->IsExact && !Each->IsPunned &&
                                 !Each->CrossesRows && !Each->Subscripts.empty()
                             ? boundsOf(Each->Subscripts[0])
                             : std::nullopt;
      if (!Range)
        return std::nullopt;
      Subscripts.insert(*Range);
    }
    return fmt::format("weft_rt::extent_of_elements({}, weft_rt::hull({}))",
                       Plan.operand(*Name), fmt::join(Subscripts, ", "));
  }

  const Nest &In;
  Draft &Plan;
  llvm::SetVector<const Access *> Suspects;
};

/// Leaves out escapes, and accesses that the test cannot tell from another.
Accesses distinct(const Accesses &Made) {
  Accesses Kept;
  for (const Access *Each : Made)
    if (Each->Mode != Access::Kind::Escape &&
        llvm::none_of(Kept, [&](const Access *Other) {
          return std::tie(Each->Mode, Each->Path, Each->Subscripts, Each->When,
                          Each->IsExact, Each->IsPunned, Each->CrossesRows) ==
                     std::tie(Other->Mode, Other->Path, Other->Subscripts,
                              Other->When, Other->IsExact, Other->IsPunned,
                              Other->CrossesRows) &&
                 !Each->IsAtomic && !Other->IsAtomic;
        }))
      Kept.push_back(Each);
  return Kept;
}

bool isAllocated(const AccessPath &Block) {
  return Block.Kind == ObjectKind::Outside && Block.Aliases == Aliasing::Any &&
         Block.How > Step::Reference;
}

} // namespace

Obstacle requireIndependent(const Nest &In, Draft &Plan, const Accesses &Made,
                            const InnerLoop &Loop, const InnerLoop &Outermost) {
  constexpr size_t MostAccesses = 1024;
  if (In.Table.Accesses.size() > MostAccesses)
    return "the kernel has too many accesses to compare";
  auto Commutes = [&](const Access *A) {
    return A->IsAtomic && In.recordOf(*A).IsAccumulation;
  };
  ConditionWriter Conditions(In, Plan);
  const Accesses All = distinct(Made);
  const llvm::DenseSet<const AccessPath *> Rows =
      &Loop == &Outermost ? rowsIn(In, Made, Loop)
                          : llvm::DenseSet<const AccessPath *>();
  // The proof takes each size to have one value, and the launch reads it early.
  const Accesses Before = distinct(In.accessesIn(
      0, Loop.Outer ? In.Facts.Accesses.size() : Loop.Counted->EndAccess));
  for (const Access *Write :
       llvm::make_filter_range(Before, std::mem_fn(&Access::writes)))
    for (const Access *Size : Before)
      if (Size->reads() && Size->IsExact && Size->Subscripts.empty() &&
          testDependence(*Write, *Size, *Write->In, Iterations::Same) ==
              Dependence::Kind::UnlessAliased)
        Conditions.suspect(*Write, *Size);
  for (const Access *Write :
       llvm::make_filter_range(All, std::mem_fn(&Access::writes)))
    for (const Access *Other : All) {
      if (Commutes(Write) && Commutes(Other) && Write->Path == Other->Path)
        continue;
      if (&Write->Path->block() == &Other->Path->block() &&
          Rows.contains(&Write->Path->block()))
        continue;
      if (!Conditions.exclude(*Write, *Other, Loop.counter(),
                              [&](const Symbol &Name) {
                                return isInvariantIn(Name, Outermost.counter());
                              }))
        return fmt::format("one iteration may {} an element of '{}' that "
                           "another writes",
                           Other->writes() ? "write" : "read",
                           Write->Path->block().Name);
    }
  return Conditions.keepApart();
}

Obstacle requireFusable(const Nest &In, Draft &Plan, const Accesses &Earlier,
                        const Accesses &Later) {
  Draft Trial = Plan;
  ConditionWriter Conditions(In, Trial);
  const ArrayRef<const Symbol *> Axes = In.Table.Loops.front().Counters;
  for (const Access *First : distinct(Earlier))
    for (const Access *Second : distinct(Later)) {
      // A later store may give allocated memory another type.
      if (const AccessPath &Old = First->Path->block(),
          &New = Second->Path->block();
          Second->writes() && &Old != &New && isAllocated(Old) &&
          isAllocated(New))
        Conditions.suspect(*First, *Second);
      // Two iterations agree up to some axis, and differ in that.
      for (size_t Depth = 0;
           Depth < Axes.size() && (First->writes() || Second->writes());
           ++Depth)
        if (!Conditions.exclude(
                *First, *Second, *Axes[Depth], [&](const Symbol &Name) {
                  return Name.Depth == 0 ||
                         llvm::is_contained(Axes.take_front(Depth), &Name);
                }))
          return fmt::format("different iterations may meet in '{}'",
                             First->Path->block().Name);
    }
  Obstacle Why = Conditions.keepApart();
  if (Why.empty())
    Plan = std::move(Trial);
  return Why;
}

bool requireNoWrapping(const Nest &In, Draft &Plan,
                       std::vector<const Symbol *> Wrapping) {
  std::erase_if(Wrapping, [](const Symbol *Name) {
    return Name->Range.Max - Name->Range.Min >= UINT64_MAX;
  });
  return ConditionWriter(In, Plan).excludeWrapping(Wrapping);
}

std::optional<std::string> tripsOf(const Nest &In, Draft &Plan,
                                   const InnerLoop &Loop) {
  const Symbol &Counter = Loop.counter();
  Draft Trial = Plan;
  const Text Span =
      ConditionWriter(In, Trial).boundsOf(Counter.Last - Counter.First);
  if (!Span)
    return std::nullopt;
  Plan = std::move(Trial);
  return fmt::format("weft_rt::most_trips({}, {})", *Span, Counter.Step);
}

Obstacle requireUnaliased(const Nest &In, Draft &Plan, const Accesses &Own,
                          const Accesses &Others) {
  ConditionWriter Conditions(In, Plan);
  for (const Access *Each : distinct(Own))
    for (const Access *Other : distinct(Others)) {
      const Dependence Found =
          testDependence(*Each, *Other, *Each->In, Iterations::Same);
      if (Found == Dependence::Kind::UnlessAliased)
        Conditions.suspect(*Each, *Other);
      else if (&Each->Path->block() == &Other->Path->block())
        return fmt::format("'{}' is also used in another way",
                           Each->Path->block().Name);
    }
  return Conditions.keepApart();
}

} // namespace weft::schedule
