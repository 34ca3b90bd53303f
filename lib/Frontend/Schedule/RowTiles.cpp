//===- RowTiles.cpp - Serial loops along rows, through a tile -------------===//

#include "Frontend/Schedule/RowTiles.h"
#include "Frontend/Build/AddressSlices.h"
#include "Frontend/Schedule/Independence.h"
#include "Frontend/Schedule/Strides.h"
#include "Model/Dependence.h"
#include <fmt/ranges.h>

using namespace clang;

namespace weft::schedule {
namespace {

// These follow from the size of the runtime's tiles.
constexpr size_t MostTiles = 6;
constexpr size_t MostKeptTiles = 2;
constexpr std::int64_t WidestHalo = 4;
constexpr std::uint64_t KeptElements = 64;

class RowTiler {
public:
  RowTiler(const Nest &In, Draft &Plan, const InnerLoop &Loop, bool Keeps)
      : In(In), Plan(Plan), Loop(Loop), Header(Loop.Counted->Axis),
        Whole(Keeps ? *Loop.Outer : Loop), Made(In.accessesIn(Whole)),
        Across(*fastestAxes(In, Plan).first),
        Slicer(In.U, In.Tree, Loop.Statement, In.recordsIn(Loop),
               {Header.Counter}) {}

  bool run() {
    const std::optional<std::string> Axis = Plan.axisOnHost(In, Loop);
    if (!Axis || !isPlain())
      return false;
    Accesses Left = In.accessesIn(Loop);
    std::erase_if(Left, [&](const Access *Each) { return !isAlongRow(*Each); });
    std::ranges::stable_partition(Left, [&](const Access *Each) {
      return Each->writes() && isAlwaysMade(*Each);
    });
    std::vector<std::string> Names;
    for (const Access *Each : Left)
      if (!llvm::is_contained(Tiled, Each) && addTile(*Each) &&
          !llvm::is_contained(Names, Each->Path->block().Name))
        Names.push_back(Each->Path->block().Name);
    if (Result.Tiles.empty() || !describeText() ||
        (keeps() && !suitsKeeping(Left, *Axis)))
      return false;

    Plan.Launch.NeedsSeparateMemory = true;
    Plan.Launch.Conditions.push_back(
        fmt::format("{}.size() >= {}", *Axis, keeps() ? 2 : ShortestLoop));
    Plan.Edits.insert({In.Source.statement(Whole.Statement),
                       TextEdit::Kind::Attribute, "[[weft::weft_tile]] "});
    Plan.Remarks[In.lineOf(Loop)] = fmt::format(
        "the loop over '{}' keeps its order, and {} the rows of '{}' in a tile",
        Loop.counter().Name, keeps() ? "finds" : "transposes",
        fmt::join(Names, "', '"));
    Plan.Launch.Rows.push_back(std::move(Result));
    return true;
  }

private:
  bool keeps() const { return &Whole != &Loop; }

  /// No jump and no error path may pass over a mention.
  bool isPlain() const {
    const auto *Start = dyn_cast_or_null<DeclStmt>(Header.For->getInit());
    return Start && Start->isSingleDecl() &&
           std::abs(Loop.counter().Step) == 1 &&
           !anyStmt(Loop.Statement, llvm::IsaPred<ContinueStmt>) &&
           llvm::none_of(ArrayRef(In.Facts.Events)
                             .take_front(Whole.Counted->EndEvent)
                             .drop_front(Whole.Counted->FirstEvent),
                         [](const Event &Each) {
                           return Each.isObservable() ||
                                  Each.What == Event::Kind::Ending;
                         });
  }

  bool isAlongRow(const Access &Made) const {
    return strideOf(Made, Loop.counter()) == Stride::Unit &&
           strideOf(Made, Across) == Stride::Other;
  }

  const Expr *elementOf(const Access &Made) const {
    return In.recordOf(Made).To.Element;
  }

  bool isAlwaysMade(const Access &Made) const {
    return Made.IsCertain && elementOf(Made) &&
           Plan.runsInEveryIteration(In, elementOf(Made), Loop);
  }

  /// After how many steps \p Origin reaches the element of \p Made.
  std::optional<std::int64_t>
  stepsBetween(const Access &Origin, const Access &Made,
               std::vector<const Symbol *> &Wrapping) const {
    if (Made.Path != Origin.Path || !Made.IsExact || Made.IsPunned ||
        Made.IsAtomic || Made.Mode == Access::Kind::Escape ||
        !elementOf(Made) || !In.Mentions.isUsedAsNumber(elementOf(Made)) ||
        !In.Mentions.spanOfElement(elementOf(Made)))
      return std::nullopt;
    std::int64_t Steps = 0;
    for (auto [From, To] : llvm::zip(Origin.Subscripts, Made.Subscripts)) {
      const Affine Start = withoutWrapping(From, Wrapping);
      const std::int64_t Slope = Start.coefficientOf(Loop.counter());
      const auto Gap = (withoutWrapping(To, Wrapping) - Start).asConstant();
      if (!Gap || (Slope == 0 && *Gap != 0) ||
          !isMadeOf(Start - Affine::of(Loop.counter()) * Slope,
                    [&](const Symbol &Name) {
                      return &Name != &Loop.counter() &&
                             Plan.isFixed(Name, Whole);
                    }))
        return std::nullopt;
      Steps += *Gap * Slope * Loop.counter().Step;
    }
    return Steps;
  }

  /// Takes the accesses that lie within a few steps of \p Origin. A tile holds
  /// only elements between those that every step reaches.
  bool addTile(const Access &Origin) {
    const auto Slice =
        isAlwaysMade(Origin) ? Slicer.slice(elementOf(Origin)) : std::nullopt;
    if (!Slice || Result.Tiles.size() == MostTiles)
      return false;
    RowTile Tile{.Address = *Slice, .IsStored = Origin.writes()};
    std::vector<const Symbol *> Wrapping;
    std::vector<std::pair<const Access *, std::int64_t>> Near;
    for (const Access *Each : In.accessesIn(Loop)) {
      const auto Steps = stepsBetween(Origin, *Each, Wrapping);
      if (!Steps || llvm::is_contained(Tiled, Each) ||
          std::max(*Steps, Tile.Greatest) - std::min(*Steps, Tile.Least) >
              (keeps() ? 0 : WidestHalo))
        continue;
      Near.emplace_back(Each, *Steps);
      if (isAlwaysMade(*Each)) {
        Tile.Least = std::min(Tile.Least, *Steps);
        Tile.Greatest = std::max(Tile.Greatest, *Steps);
      }
    }
    Accesses Own;
    for (auto [Each, Steps] : Near) {
      if (Steps < Tile.Least || Steps > Tile.Greatest ||
          (Each->writes() && (Steps != 0 || !Tile.IsStored)))
        continue;
      Own.push_back(Each);
      Tile.Mentions[In.U.span(elementOf(*Each))] = Steps;
      Tile.IsLoaded |=
          Each->reads() && (!Tile.IsStored || Steps > 0 ||
                            (Steps == 0 && Each->Order < Origin.Order));
    }
    const bool IsUsedOtherwise = llvm::any_of(Made, [&](const Access *Other) {
      return &Other->Path->block() == &Origin.Path->block() &&
             (Tile.IsStored || !Other->reads()) &&
             !llvm::is_contained(Own, Other);
    });
    if (IsUsedOtherwise || !llvm::is_contained(Own, &Origin) ||
        !requireNoWrapping(In, Plan, Wrapping))
      return false;
    llvm::append_range(Tiled, Own);
    Result.Tiles.push_back(std::move(Tile));
    return true;
  }

  /// All threads must share whatever else the loop loads.
  bool suitsKeeping(const Accesses &AlongRows, const std::string &Axis) {
    if (Result.Tiles.size() > MostKeptTiles ||
        llvm::any_of(In.accessesIn(Loop), [&](const Access *Each) {
          return Each->writes() || (!llvm::is_contained(Tiled, Each) &&
                                    strideOf(*Each, Across) > Stride::Unit);
        }))
      return false;
    const bool IsWide = llvm::any_of(
        AlongRows, [](const Access *Each) { return Each->Path->Bytes > 4; });
    Plan.Launch.Conditions.push_back(fmt::format(
        "{}.size() <= {}", Axis, IsWide ? KeptElements / 2 : KeptElements));
    return true;
  }

  bool describeText() {
    Result.Counter = Header.Counter->getNameAsString();
    Result.Test = nameOf(Header.Test);
    Result.Descends = Loop.counter().Step < 0;
    Result.IsKept = keeps();
    Result.Whole = In.U.statementSpan(Whole.Statement);
    Result.Loop = In.U.statementSpan(Loop.Statement);
    Result.Start = In.U.span(Header.For->getInit());
    Result.Bound = In.U.span(Header.Bound);
    Result.Increment = In.U.span(Header.For->getInc());
    Result.Body = In.U.statementSpan(Loop.body());
    const Span Text = Result.Whole;
    bool IsWritten = true;
    Result.moveSpans([&](Span Part) {
      IsWritten &= Part && Text.contains(Part);
      return Span{0, Part.Begin - Text.Begin, Part.End - Text.Begin};
    });
    return IsWritten;
  }

  const Nest &In;
  Draft &Plan;
  const InnerLoop &Loop;
  const AxisSyntax &Header;
  /// The loop during which the tiles stand for memory.
  const InnerLoop &Whole;
  const Accesses Made;
  const Symbol &Across;
  const AddressSlicer Slicer;
  Accesses Tiled;
  TiledLoop Result;
};

bool isCandidate(const InnerLoop &Loop, const Draft &Plan) {
  return !Loop.In->Site && Loop.Obstacle.empty() &&
         !Plan.isCollapsed(Loop.Statement);
}

bool suitsKernel(const Nest &In) {
  constexpr size_t MostAccesses = 256;
  return In.Table.Accesses.size() <= MostAccesses && In.mayInterleave();
}

} // namespace

std::optional<Draft> tileRows(const Nest &In, Draft Plan) {
  if (!suitsKernel(In))
    return std::nullopt;
  for (const InnerLoop &Loop : In.Loops)
    if (Draft Trial = Plan; Loop.Inner.empty() && isCandidate(Loop, Plan) &&
                            RowTiler(In, Trial, Loop, /*Keeps=*/false).run())
      Plan = std::move(Trial);
  return Plan.Launch.Rows.empty() ? std::nullopt
                                  : std::optional(std::move(Plan));
}

std::optional<Draft> keepRows(const Nest &In, Draft Plan) {
  const std::vector<const InnerLoop *> Outer = Plan.loopsIn(In, nullptr);
  if (!suitsKernel(In) || Outer.size() != 1 || Outer[0]->Inner.size() != 1)
    return std::nullopt;
  const InnerLoop &Loop = *Outer[0]->Inner[0];
  if (!Loop.Inner.empty() || !isCandidate(*Outer[0], Plan) ||
      !isCandidate(Loop, Plan) ||
      !RowTiler(In, Plan, Loop, /*Keeps=*/true).run())
    return std::nullopt;
  return Plan;
}

} // namespace weft::schedule
