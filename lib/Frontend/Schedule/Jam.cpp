//===- Jam.cpp - Iterations that go through a serial loop together --------===//

#include "Frontend/Schedule/Jam.h"
#include "Frontend/Analysis/CallGraph.h"
#include "Frontend/Schedule/Operands.h"
#include "Frontend/Schedule/Promotion.h"
#include "Frontend/Schedule/Reducers.h"
#include "Frontend/Schedule/Strides.h"
#include "Model/Dependence.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace weft::schedule {
namespace {

using Form = LockStep::Form;

/// True for a loop, a division, a function of a library, or a call that leads
/// to one. A library's members that kernels use are mostly accessors.
bool isCostly(const Stmt *S,
              llvm::SmallPtrSetImpl<const FunctionDecl *> &Seen) {
  if (isLoop(S) ||
      llvm::is_contained({OO_Slash, OO_Percent, OO_SlashEqual, OO_PercentEqual},
                         operationOf(S).Kind))
    return true;
  return llvm::any_of(functionsUsedBy(S), [&](const FunctionDecl *Callee) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
    if (Callee->isTrivial() || !Seen.insert(Callee).second)
      return false;
    if (isLibrary(Callee))
      return !Method || !(Method->isConst() ||
                          Method->getOverloadedOperator() == OO_Subscript ||
                          identifierOf(Method) == "data");
    return !Callee->hasBody(Callee) || Callee->hasAttr<NoInlineAttr>() ||
           llvm::any_of(codeOf(Callee), [&](const Stmt *Code) {
             return anyStmt(
                 Code, [&](const Stmt *Part) { return isCostly(Part, Seen); });
           });
  });
}

class Jammer {
public:
  Jammer(const Nest &In, Draft &Plan, const InnerLoop &Loop, Form How)
      : In(In), Plan(Plan), Loop(Loop), Header(Loop.Counted->Axis) {
    constexpr double LightStep = 48;
    Result.How = How;
    const InnerLoop *Innermost = &Loop;
    while (!Innermost->Inner.empty())
      Innermost = Innermost->Inner[0];
    Cost = Innermost->Counted->Cost;
    Result.IsLight = Cost <= LightStep;
  }

  bool run() {
    if (!isAlwaysReached() || !suitsAccesses() || !suitsReducers() ||
        !describeAxis())
      return false;
    const Promotion Kept = promote(In, Plan, Loop, /*Earlier=*/true);
    if (!onlyComputes(Kept) || !describeState(Kept))
      return false;
    constexpr size_t MostVariablesOnLanes = 2;
    if (isOnLanes() && Result.StateNames.size() > MostVariablesOnLanes)
      return false;

    const FileRange Text = In.Source.statement(Loop.Statement);
    if (!Kept.Elements.empty())
      Plan.Edits.insert({Text, TextEdit::Kind::Branch, "{ " + Kept.Loads,
                         Kept.Stores + " }"});
    Plan.Edits.insert({Text, TextEdit::Kind::Attribute, "[[weft::weft_jam]] "});
    static constexpr const char *Forms[] = {
        "strips of iterations go through the loop over '{}' together",
        "tiles of iterations go through the loop over '{}' together",
        "the loop over '{}' is split among threads, which join their results",
        "'{}' is split among blocks",
        "neighbouring rows share the loads of the window over '{}'"};
    Plan.Remarks[In.lineOf(Loop)] = fmt::format(
        fmt::runtime(isOnLanes() ? "several iterations go through the loop "
                                   "over '{}' together, on SIMD lanes"
                                 : Forms[static_cast<int>(Result.How)]),
        Loop.counter().Name);
    Plan.Launch.Jam = Result;
    return true;
  }

private:
  bool splits() const {
    return Result.How == Form::Split || Result.How == Form::SplitRows;
  }

  bool isOnLanes() const {
    return Result.How == Form::SplitRows && !In.U.Model.For.isGpu();
  }

  bool isAlwaysReached() const {
    for (const Stmt *S = Loop.Statement; S != In.Root.Body;) {
      S = In.Tree.of(S);
      if (!isa<CompoundStmt>(S) && !Plan.isCollapsed(S))
        return false;
    }
    return true;
  }

  /// Adjacent iterations must load adjacent elements, or the same. A tile also
  /// needs loads that its rows share, and loads that its columns share. In
  /// shared memory, those may lie in any way.
  bool suitsAccesses() {
    const auto [Across, Down] = fastestAxes(In, Plan);
    if (Result.How == Form::SplitRows)
      return isOnLanes() ? rowsShareVectors(*Across) : mayHaveFewLongRows();
    if (Result.How == Form::Window)
      return Down && llvm::any_of(In.accessesIn(Loop), [&](const Access *Each) {
               return strideOf(*Each, *Across) == Stride::Unit &&
                      slides(*Each, *Down);
             });
    if (Result.How == Form::Tile && In.U.Model.For.isGpu()) {
      unsigned SharedAlong = 0;
      for (const HeldElement &Each : findOperands(In, Plan, Loop))
        SharedAlong |= Each.SharedAlong;
      if (std::popcount(SharedAlong) == 2)
        return Result.IsLight;
    }
    bool RunsAcross = false;
    bool RowsShare = false;
    bool ColumnsShare = false;
    for (const Access *Each : In.accessesIn(Loop)) {
      const Stride Sideways = strideOf(*Each, *Across);
      if (strideOf(*Each, Loop.counter()) == Stride::None)
        continue;
      if (Sideways > Stride::Unit)
        return false;
      RunsAcross |= Sideways == Stride::Unit;
      ColumnsShare |= Sideways == Stride::None;
      RowsShare |= Sideways == Stride::Unit && Down &&
                   strideOf(*Each, *Down) == Stride::None;
    }
    if (Result.How == Form::Tile)
      return RowsShare && ColumnsShare && Result.IsLight;
    constexpr double MostOperationsToCopy = 160;
    Result.SharesLoads = Result.How == Form::Split && ColumnsShare && !Down &&
                         Cost <= MostOperationsToCopy;
    return Result.How == Form::Split || (RunsAcross && !hasCostlyStart());
  }

  /// Other sizes would never take the form, whose code costs build time.
  bool mayHaveFewLongRows() const {
    constexpr std::int64_t MostRows = 256;
    constexpr std::int64_t FewestSteps = 1 << 16;
    return In.Root.Reducers.empty() &&
           Loop.counter().trips().value_or(FewestSteps) >= FewestSteps &&
           llvm::all_of(Plan.axes(In), [](const Symbol *Axis) {
             return Axis->trips().value_or(0) <= MostRows;
           });
  }

  /// True if a CPU's lanes can load whole vectors, and neighbouring iterations
  /// load some of the same.
  bool rowsShareVectors(const Symbol &Across) const {
    bool Shares = false;
    for (const Access *Each : In.accessesIn(Loop)) {
      const Stride Along = strideOf(*Each, Loop.counter());
      if (Along > Stride::Unit)
        return false;
      Shares |=
          Along == Stride::Unit && strideOf(*Each, Across) == Stride::None;
    }
    constexpr std::int64_t FewestSteps = 128;
    return Shares && Result.IsLight && !hasCostlyStart() &&
           Loop.counter().trips().value_or(FewestSteps) >= FewestSteps;
  }

  /// True if the next row loads in one step what this row loads in another, and
  /// the whole window fits in registers.
  bool slides(const Access &Load, const Symbol &Down) const {
    auto After = [&](const Symbol &Counter, std::int64_t Steps) {
      std::vector<const Symbol *> Ignored;
      return llvm::map_to_vector(Load.Subscripts, [&](const Affine &Each) {
        return withoutWrapping(Each, Ignored)
            .substitute([&](const Symbol &Name) {
              return Affine::of(Name) +
                     (&Name == &Counter ? Steps * Name.Step : 0);
            });
      });
    };
    constexpr std::uint64_t MostBytes = 400;
    std::uint64_t Bytes = Load.Path->Bytes;
    bool Overlaps = false;
    for (const Symbol *Counter : Load.When.Counters)
      if (!llvm::is_contained(Plan.axes(In), Counter)) {
        Bytes = llvm::SaturatingMultiply<std::uint64_t>(
            Bytes, Counter->trips().value_or(MostBytes));
        Overlaps |= After(Down, 1) == After(*Counter, 1) ||
                    After(Down, 1) == After(*Counter, -1);
      }
    return Overlaps && strideOf(Load, Down) != Stride::None &&
           Bytes <= MostBytes && !Load.When.HasUnknown &&
           Load.When.Tests.empty();
  }

  /// A CPU repeats the code before the loop every few steps.
  bool hasCostlyStart() const {
    llvm::SmallPtrSet<const FunctionDecl *, 8> Seen;
    return anyStmt(In.Root.Body, [&](const Stmt *S) {
      return !Plan.isCollapsed(S) && In.precedes(S, Loop.Statement) &&
             isCostly(S, Seen);
    });
  }

  bool suitsReducers() const {
    return In.mayInterleave() &&
           !(splits() && In.Root.Reproducible.isValid()) &&
           (Result.How != Form::Window || In.Root.Reducers.empty());
  }

  bool describeAxis() {
    Result.Counter = Header.Counter->getNameAsString();
    if (Result.How == Form::Window) {
      Result.Axis = "weft_rt::axis<weft_rt::Compare::less>(0, 1)";
      return true;
    }
    Result.Axis = Plan.axisOnHost(In, Loop).value_or("");
    return !Result.Axis.empty();
  }

  bool onlyComputes(const Promotion &Kept) const {
    const SerialLoop &Counted = *Loop.Counted;
    auto IsPure = [](const AccessRecord &Each) {
      return !Each.At.Loop ||
             (Each.To.Where->Owner->What != ObjectKind::Partial &&
              !Each.To.Where->Type.isVolatileQualified());
    };
    // Each call of the body would construct and destroy such an object.
    auto DeclaresResource = [&](const Stmt *S) {
      const auto *Declaration = dyn_cast<DeclStmt>(S);
      return Declaration && In.precedes(S, Loop.Statement) &&
             llvm::any_of(Declaration->decls(), [&](const Decl *D) {
               const auto *Local = dyn_cast<VarDecl>(D);
               return Local &&
                      (Local->needsDestruction(In.U.AST) ||
                       (Local->getType()->isReferenceType() &&
                        anyStmt(Local->getInit(),
                                llvm::IsaPred<MaterializeTemporaryExpr>)));
             });
    };
    return llvm::all_of(
               ArrayRef(In.Facts.Accesses).take_front(Counted.EndAccess),
               IsPure) &&
           llvm::all_of(In.accessesIn(0, Counted.EndAccess),
                        [&](const Access *Each) {
                          return !Each->writes() ||
                                 llvm::is_contained(Kept.Replaced, Each);
                        }) &&
           llvm::none_of(ArrayRef(In.Facts.Events).take_front(Counted.EndEvent),
                         [](const Event &Each) {
                           return Each.At.Loop &&
                                  (Each.isObservable() ||
                                   llvm::is_contained({Event::Kind::Ending,
                                                       Event::Kind::LocalArray,
                                                       Event::Kind::Recursion},
                                                      Each.What));
                         }) &&
           !anyStmt(In.Root.Body, DeclaresResource);
  }

  bool describeState(const Promotion &Kept) {
    std::vector<std::string> Reducers;
    const bool AreReduced =
        splits() && findReducers(In, Loop, Reducers).empty();
    auto IsJoinedBy = [&](StringRef Reducer, StringRef Name) {
      return AreReduced &&
             llvm::is_contained(Reducers, (Reducer + "(" + Name + ")").str());
    };
    std::int64_t Bytes = 0;
    auto Add = [&](const std::string &Name, QualType Type, std::string Spelling,
                   bool IsSum) {
      if (llvm::is_contained(Result.StateNames, Name))
        return true;
      const std::uint64_t Bit = 1ULL << (Result.StateNames.size() % 64);
      Result.Minima |= IsJoinedBy("min", Name) ? Bit : 0;
      Result.Maxima |= IsJoinedBy("max", Name) ? Bit : 0;
      Result.StateNames.push_back(Name);
      Result.StateTypes.push_back(std::move(Spelling));
      Bytes += In.U.AST.getTypeSizeInChars(Type).getQuantity();
      return isa<BuiltinType>(Type.getCanonicalType()) &&
             Type->isArithmeticType() &&
             (!splits() || IsSum || ((Result.Minima | Result.Maxima) & Bit));
    };
    for (const AccessRecord *Write : In.carriedWrites(Loop)) {
      const AbstractObject &Owner = *Write->To.Where->Owner;
      const auto *Local = dyn_cast_or_null<VarDecl>(Owner.Decl);
      if (!Local || Owner.In->Callee || !mentions(Loop.body(), Local) ||
          Local->getName() == Result.Counter ||
          !Add(Owner.Name, Local->getType(), In.typeOf(Local),
               IsJoinedBy("sum", Owner.Name)))
        return false;
    }
    constexpr std::int64_t MostBytes = 64;
    return llvm::all_of(Kept.Elements,
                        [&](const Promotion::Element &Each) {
                          return Add(Each.Name, Each.Type, In.typeOf(Each.Type),
                                     Each.IsSum);
                        }) &&
           Bytes > 0 && Bytes <= MostBytes;
  }

  const Nest &In;
  Draft &Plan;
  const InnerLoop &Loop;
  const AxisSyntax &Header;
  /// Of the innermost loop's body.
  double Cost;
  LockStep Result;
};

} // namespace

std::optional<Draft> jam(const Nest &In, Draft Plan, Form How) {
  const std::vector<const InnerLoop *> Loops = Plan.loopsIn(In, nullptr);
  if (Loops.size() != 1 || Loops[0]->In->Site || !Loops[0]->Obstacle.empty() ||
      !Plan.loopsIn(In, Loops[0]).empty() || In.callsLongLoop() ||
      !Jammer(In, Plan, *Loops[0], How).run())
    return std::nullopt;
  return Plan;
}

std::optional<Draft> jamWindow(const Nest &In, const Draft &Plan) {
  if (!Plan.loopsIn(In, nullptr).empty() || In.callsLongLoop())
    return std::nullopt;
  const Stmt *Body =
      Plan.Collapsed.empty() ? In.Root.Body : Plan.Collapsed.back()->body();
  // All of its loops get a pragma, and are then copied for each row.
  auto ResistsUnrolling = [&](const Stmt *S) {
    return isa<LambdaExpr>(S) ||
           (isLoop(S) && !In.describeShort(S).Obstacle.empty());
  };
  constexpr double MostOperations = 1500;
  const auto *Block = dyn_cast<CompoundStmt>(Body);
  for (const Stmt *Each : llvm::reverse(
           Block ? ArrayRef<const Stmt *>(Block->body_begin(), Block->size())
                 : ArrayRef(Body))) {
    if (!isLoop(Each) || anyStmt(Each, ResistsUnrolling))
      continue;
    const InnerLoop &Loop = In.describeShort(Each);
    const std::int64_t Trips = Loop.counter().trips().value_or(0);
    if (Draft Trial = Plan;
        Trips > 1 &&
        Loop.Counted->Cost * static_cast<double>(Trips) <= MostOperations &&
        Jammer(In, Trial, Loop, Form::Window).run())
      return Trial;
  }
  return std::nullopt;
}

} // namespace weft::schedule
