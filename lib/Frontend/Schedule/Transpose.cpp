//===- Transpose.cpp - Loads across the threads, through a tile -----------===//

#include "Frontend/Schedule/Transpose.h"
#include "Frontend/AST/Names.h"
#include "Frontend/Analysis/PointsTo.h"
#include "Frontend/Schedule/Independence.h"
#include "Frontend/Schedule/Strides.h"

using namespace clang;

namespace weft::schedule {
namespace {

constexpr int Side = 32;
constexpr size_t MostTransposes = 3;
constexpr size_t MostTransposedAccesses = 24;

struct Dimension {
  const AxisSyntax *Syntax;
  const Symbol *Counter;
  /// For the two that a tile spans: the range, as expressions of type `long`.
  std::string First = {};
  std::string End = {};

  std::string name() const { return Syntax->Counter->getNameAsString(); }
};

/// True if a kernel can evaluate \p S as cheaply as the host.
bool isPlainSize(const Stmt *S) {
  return !anyStmt(S, [](const Stmt *Part) {
    const auto *Call = dyn_cast<CallExpr>(Part);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    return Call &&
           !(Callee && originOf(Callee) != Origin::User &&
             llvm::is_contained({"size", "extent"}, identifierOf(Callee)));
  });
}

class Tiler {
public:
  Tiler(const Nest &In, Draft Flat)
      : In(In), Plan(std::move(Flat)), Source(In.U.AST),
        Made(In.accessesIn(0, In.Facts.Accesses.size())) {
    std::vector<const AxisSyntax *> Headers;
    llvm::append_range(Headers, llvm::make_pointer_range(In.Root.Axes));
    for (const InnerLoop *Loop : Plan.Collapsed)
      Headers.push_back(&Loop->Counted->Axis);
    for (auto [Syntax, Counter] : llvm::zip(Headers, Plan.axes(In)))
      Axes.push_back({Syntax, Counter});
    llvm::copy_if(Made, std::back_inserter(Stores),
                  std::mem_fn(&Access::writes));
  }

  std::optional<Draft> run() {
    if (!isFlatAndPlain())
      return std::nullopt;
    for (Dimension &Down : Axes)
      for (Dimension &Across : Axes)
        if (&Down != &Across && llvm::all_of(Stores, [&](const Access *Each) {
              return strideOf(*Each, *Down.Counter) == Stride::Unit;
            }))
          if (const auto Loads = loadsToTile(Down, Across);
              !Loads.empty() && measure(Down) && measure(Across))
            return rewrite(Down, Across, Loads);
    return std::nullopt;
  }

private:
  bool isFlatAndPlain() const {
    return Axes.size() > 1 && !Stores.empty() &&
           Made.size() <= MostTransposedAccesses && In.Root.Reducers.empty() &&
           !In.Model.Root->IsDynamic && Plan.loopsIn(In, nullptr).empty() &&
           !In.callsLongLoop() &&
           !anyStmt(In.Root.Body, llvm::IsaPred<LambdaExpr, AttributedStmt>) &&
           llvm::none_of(In.Facts.Events,
                         [](const Event &Each) {
                           return Each.isObservable() ||
                                  Each.What == Event::Kind::Ending;
                         }) &&
           llvm::all_of(Axes, [&](const Dimension &Each) {
             return Each.Syntax->For && canMove(*Each.Syntax);
           });
  }

  /// True if the launch and the body can both evaluate the header.
  bool canMove(const AxisSyntax &Axis) const {
    return llvm::all_of(Axis.header(), [&](const Expr *Part) {
      return In.hostText(Part, /*MustBeHarmless=*/true) &&
             llvm::none_of(Axes, [&](const Dimension &Other) {
               return usesName(Part, Other.Syntax->Counter->getDeclName());
             });
    });
  }

  bool isCounter(const Decl *D) const {
    return llvm::any_of(
        Axes, [&](const Dimension &Each) { return Each.Syntax->Counter == D; });
  }

  bool isAlwaysMade(const Access &Load) const {
    return Load.IsCertain && !Load.When.HasUnknown && Load.When.Tests.empty() &&
           Load.When.Counters.size() == Plan.Collapsed.size();
  }

  /// True if \p Element can be loaded before the body, and is only loaded.
  bool canHoist(const Expr *Element) const {
    const auto *Load =
        dyn_cast_or_null<ImplicitCastExpr>(In.Tree.user(Element));
    return Load && Load->getCastKind() == CK_LValueToRValue &&
           isa<BuiltinType>(Element->getType().getCanonicalType()) &&
           !Element->getType().isVolatileQualified() &&
           !anyStmt(Element,
                    [](const Stmt *S) {
                      return S->getBeginLoc().isMacroID() ||
                             S->getEndLoc().isMacroID();
                    }) &&
           !usesLineNumber(Element, In.U.Sources) &&
           !hasSideEffects(In.U, Element) &&
           llvm::none_of(namesIn(Element), [&](const DeclRefExpr *Name) {
             return !isCounter(Name->getDecl()) &&
                    In.encloses(In.Root.Statement,
                                Name->getDecl()->getLocation());
           });
  }

  /// Those that run along \p Across, while the stores run along \p Down.
  llvm::SetVector<const Expr *> loadsToTile(const Dimension &Down,
                                            const Dimension &Across) {
    llvm::SetVector<const Expr *> Found;
    for (const Access *Each : Made) {
      const Expr *Element = In.recordOf(*Each).To.Element;
      if (Found.size() == MostTransposes || !Each->reads() || !Element ||
          !isAlwaysMade(*Each) || !In.Tree.of(Element) ||
          strideOf(*Each, *Across.Counter) != Stride::Unit ||
          strideOf(*Each, *Down.Counter) != Stride::Other || !canHoist(Element))
        continue;
      Accesses Own;
      llvm::copy_if(Made, std::back_inserter(Own), [&](const Access *Part) {
        return Part == Each ||
               In.encloses(Element, sourceLocationOf(Part->Loc));
      });
      if (requireUnaliased(In, Plan, Own, Stores).empty())
        Found.insert(Element);
    }
    return Found;
  }

  /// From a start that is not negative, any two integer types compare alike.
  bool measure(Dimension &Axis) {
    const AxisSyntax &Syntax = *Axis.Syntax;
    const QualType Type = Syntax.Counter->getType();
    const Expr *Start = Syntax.header()[0];
    if (Syntax.Step || Syntax.Subtracts || !Type->isIntegerType() ||
        In.U.AST.getTypeSize(Type) < 32 ||
        !Syntax.Bound->IgnoreImpCasts()->getType()->isIntegerType() ||
        (Syntax.Test != Compare::Less && Syntax.Test != Compare::LessEqual) ||
        !isPlainSize(Syntax.Bound))
      return false;
    Axis.First =
        fmt::format("long(static_cast<{}>({}))", In.typeOf(Syntax.Counter),
                    In.hostText(Start, /*MustBeHarmless=*/true).value_or(""));
    Axis.End = fmt::format("long({}){}", Source.text(Syntax.Bound),
                           Syntax.Test == Compare::Less ? "" : " + 1");
    return true;
  }

  /// The instantiations of a template need one spelling.
  std::string typeOf(const Expr *Element) {
    if (In.U.ContextNotes.empty())
      return In.typeOf(Element->getType());
    TextEdits Zeros;
    for (const DeclRefExpr *Name : namesIn(Element))
      if (isCounter(Name->getDecl()))
        Zeros.insert(replacement(
            Source.range(Name->getSourceRange()),
            fmt::format("static_cast<{}>(0)",
                        In.typeOf(cast<VarDecl>(Name->getDecl())))));
    const FileRange Text = Source.range(Element->getSourceRange());
    return fmt::format("std::decay_t<decltype({})>",
                       editedCopy(Text, Zeros, Source.Files));
  }

  enum class PastTheEdge { Skip, Clamp };

  /// A loop over the tile up to its open brace, with \p Inner on adjacent
  /// threads. Clamping needs no branch, so that loads can overlap.
  std::string overTile(const Dimension &Outer, const Dimension &Inner,
                       PastTheEdge How) const {
    std::string Loops = " [[weft::threads, weft::collapse(2)]]";
    std::vector<std::string> Tests;
    std::string Counters;
    for (const Dimension *Each : {&Outer, &Inner}) {
      Loops += fmt::format(
          " for (int weft_in_{0} = 0; weft_in_{0} < {1}; ++weft_in_{0})",
          Each->name(), Side);
      Tests.push_back(
          fmt::format("weft_in_{0} <= weft_last_{0}", Each->name()));
      std::string Offset = "weft_in_" + Each->name();
      if (How == PastTheEdge::Clamp)
        Offset = fmt::format("({} ? {} : weft_last_{})", Tests.back(), Offset,
                             Each->name());
      Counters += fmt::format(
          " [[maybe_unused]] {0} {1} = static_cast<{0}>(weft_tile_{1}) + {2};",
          In.typeOf(Each->Syntax->Counter), Each->name(), Offset);
    }
    if (How == PastTheEdge::Skip)
      Loops += fmt::format(" if ({} && {})", Tests[0], Tests[1]);
    return Loops + " {" + Counters;
  }

  std::optional<Draft> rewrite(const Dimension &Down, const Dimension &Across,
                               const llvm::SetVector<const Expr *> &Loads) {
    Plan.Edits.clear();
    std::string Head;
    std::vector<FileRange> Headers;
    for (const Dimension &Each : Axes) {
      const ForStmt *For = Each.Syntax->For;
      Headers.push_back(Source.range({For->getForLoc(), For->getRParenLoc()}));
      if (&Each != &Down && &Each != &Across) {
        Head += Source.text(Headers.back()) + " ";
        continue;
      }
      Head += fmt::format("for (long weft_tile_{0} = {1}; weft_tile_{0} < {2}; "
                          "weft_tile_{0} += {3}) ",
                          Each.name(), Each.First, Each.End, Side);
      const std::string First = Plan.operand(Each.First);
      Plan.Launch.Conditions.push_back(fmt::format(
          "{0} >= 0 && {1} >= {0} + {2}", First, Plan.operand(Each.End), Side));
    }
    Head += "{";
    for (const Dimension *Each : {&Down, &Across})
      Head += fmt::format(" const int weft_last_{0} = {1} - weft_tile_{0} > {2}"
                          " ? {2} : int({1} - weft_tile_{0} - 1);",
                          Each->name(), Each->End, Side - 1);
    std::string Fills;
    for (auto [Number, Element] : llvm::enumerate(Loads)) {
      // The padding puts a column's elements into different banks.
      Head += fmt::format(" {} weft_tile{}[{}][{}];", typeOf(Element), Number,
                          Side, Side + 1);
      const std::string Cell =
          fmt::format("weft_tile{}[weft_in_{}][weft_in_{}]", Number,
                      Down.name(), Across.name());
      Fills += fmt::format(" {} = {};", Cell, Source.text(Element));
      Plan.Edits.insert(
          replacement(Source.range(Element->getSourceRange()), Cell));
      Plan.Remarks[In.lineOf(Element)] =
          fmt::format("'{}' is transposed in a tile", Source.text(Element));
    }
    Head += overTile(Down, Across, PastTheEdge::Clamp) + Fills + " }" +
            overTile(Across, Down, PastTheEdge::Skip);
    for (const FileRange &Each : Headers)
      Plan.Edits.insert(replacement(Each, std::exchange(Head, "")));
    Plan.Edits.insert({Source.bodyOf(Axes[0].Syntax->For),
                       TextEdit::Kind::Region, "", " } }"});
    Plan.Edits.insert(replacement(
        Source.range(
            findAttribute(In.Root.Statement, "parallel")->getRange().getEnd()),
        "teams"));
    return Source.takeFailure() ? std::nullopt : std::optional(std::move(Plan));
  }

  const Nest &In;
  Draft Plan;
  /// Text that a macro hides costs only this variant.
  SourceText Source;
  const Accesses Made;
  Accesses Stores;
  std::vector<Dimension> Axes;
};

} // namespace

std::optional<Draft> tileTransposes(const Nest &In, Draft Flat) {
  return Tiler(In, std::move(Flat)).run();
}

} // namespace weft::schedule
