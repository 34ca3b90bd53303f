//===- TeamFacts.cpp - What a launch must know about a kernel's inside ----===//

#include "Frontend/Build/TeamFacts.h"
#include "Frontend/Build/HostExpressions.h"
#include "Frontend/Parse/LoopForm.h"

using namespace clang;

namespace weft {
namespace {

class FactFinder {
public:
  FactFinder(Unit &U, const TreeBuilder &Trees, Kernel &Model,
             const KernelFacts &Facts, bool IsFirst)
      : U(U), Trees(Trees), Model(Model), Facts(Facts),
        Root(*Facts.Loops.front().Instance), Tree(Root.Syntax.Body),
        IsFirst(IsFirst) {}

  void run() {
    std::vector<TripEstimate> Trips;
    forEachStmt(Root.Syntax.Body, [&](const Stmt *S) {
      if (const LoopInstance *Inner = Trees.loopOf(S))
        if (std::optional<TripEstimate> Estimate = estimateTrips(*Inner))
          Trips.push_back(std::move(*Estimate));
      if (const auto *Declaration = dyn_cast<DeclStmt>(S))
        for (const Decl *D : Declaration->decls())
          if (const auto *Local = dyn_cast<VarDecl>(D))
            describeLocal(Local, Declaration);
      return !isa<LambdaExpr>(S);
    });
    // An estimate's text must compile in every instantiation.
    if (IsFirst)
      Model.Trips = Trips;
    llvm::erase_if(Model.Trips, [&](const TripEstimate &Known) {
      return llvm::none_of(Trips, [&](const TripEstimate &New) {
        return New.Inner == Known.Inner && New.Array == Known.Array;
      });
    });
  }

private:
  HostExpressionBuilder newExpression(bool MustBeHarmless) {
    return {U, Trees, Root.Syntax, Facts, MustBeHarmless};
  }

  const LoopInstance &enclosingLoop(const Stmt *S) const {
    while ((S = Tree.of(S)))
      if (const LoopInstance *Loop = Trees.loopOf(S))
        return *Loop;
    return Root;
  }

  void describeLocal(const VarDecl *Local, const DeclStmt *Declaration) {
    const CXXConstructExpr *Construct = constructionOf(Local);
    if (Construct && isRuntimeClass(Local->getType(), "Scratch"))
      describeScratch(Local, Construct, enclosingLoop(Declaration));
    else if (Variable *Known = Trees.variableOf(Local);
             Known && Root.Syntax.Kind == LoopKind::Teams &&
             &enclosingLoop(Declaration) == &Root)
      describeRows(Local, *Known);
  }

  void describeScratch(const VarDecl *Local, const CXXConstructExpr *Construct,
                       const LoopInstance &Loop) {
    HostExpressionBuilder Extents = newExpression(false);
    for (const Expr *Extent : Construct->arguments())
      if (!Extents.add(Extent) || !Extents.checkUnwritten())
        return U.report(Diag::ScratchExtent, Extent->getExprLoc(),
                        {Extents.Failure});
    if (Extents.Result.Values.empty())
      return U.report(Diag::ScratchPlacement, Local->getLocation());

    const Location Loc = locationOf(Local->getLocation());
    auto Known = llvm::find_if(
        Model.Scratch, [&](const ScratchArray &A) { return A.Loc == Loc; });
    ScratchArray &Array =
        Known != Model.Scratch.end() ? *Known : Model.Scratch.emplace_back();
    const TypeInfoChars Element =
        U.AST.getTypeInfoInChars(elementTypeOf(Local->getType()));
    Array.Loc = Loc;
    Array.Line = U.Sources.getPresumedLineNumber(Local->getLocation());
    Array.Name = Local->getNameAsString();
    Array.Region = Loop.Model->Tree;
    Array.ElementBytes = std::max<std::uint64_t>(Array.ElementBytes,
                                                 Element.Width.getQuantity());
    Array.Alignment =
        std::max<std::uint64_t>(Array.Alignment, Element.Align.getQuantity());
    Array.Extents = Extents.Result;
    Loop.Model->Traits.HasScratch = true;
  }

  /// True if \p Loop is a `threads` loop from 0 to \p Rows over \p Index.
  bool runsOverRows(const LoopInstance &Loop, const Expr *Index,
                    std::uint64_t Rows) const {
    const Directive &Syntax = Loop.Syntax;
    if (Syntax.Kind != LoopKind::Threads || Syntax.Axes.size() != 1)
      return false;
    const AxisSyntax &Axis = Syntax.Axes[0];
    return Axis.For && namedVariable(Index) == Axis.Counter && !Axis.Step &&
           !Axis.Subtracts &&
           constantValue(Axis.Counter->getInit(), U.AST) == 0 &&
           constantTrips(Axis, U.AST) == Rows;
  }

  void describeRows(const VarDecl *Local, Variable &Known) {
    const ConstantArrayType *Type =
        U.AST.getAsConstantArrayType(Local->getType());
    const std::uint64_t Rows = Type ? Type->getZExtSize() : 0;
    bool OwnsRows = Type && (IsFirst || Known.Rows == Rows);
    forEachStmt(Root.Syntax.Body, [&](const Stmt *S) {
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      if (!Name || Name->getDecl() != Local)
        return OwnsRows;
      const Subscript Row = subscriptOf(Tree.user(Name));
      const LoopInstance &Loop = enclosingLoop(S);
      OwnsRows &= Row && runsOverRows(Loop, Row.Indices[0], Rows);
      Known.RowLoops.push_back(Loop.Model);
      for (const Stmt *Above = S;
           Above && Tree.of(Above) != Loop.Syntax.Statement;
           Above = Tree.of(Above))
        if (Above->getBeginLoc().isFileID() && constantTrips(Above, U.AST))
          Known.UnrollableLoops.push_back(U.statementSpan(Above));
      return OwnsRows;
    });
    Known.Rows = OwnsRows ? Rows : 0;
  }

  std::optional<TripEstimate> estimateTrips(const LoopInstance &Inner) {
    const std::vector<AxisSyntax> &Axes = Inner.Syntax.Axes;
    if (Axes.empty() || Inner.Model->ConstantTrips != 0)
      return std::nullopt;
    HostExpressionBuilder Bounds = newExpression(true);
    if (llvm::all_of(Axes, [&](const AxisSyntax &Axis) {
          return Axis.For && Bounds.add(Axis.Counter->getInit()) &&
                 Bounds.add(Axis.Bound) && Bounds.add(Axis.Step);
        }))
      return TripEstimate{Inner.Model, Bounds.Result, {}};

    // The CSR pattern: a loop from start[r] to start[r + 1] covers one row of
    // the array that its counter indexes.
    Span Array;
    if (Axes.size() == 1 && Axes[0].For && subscriptOf(strip(Axes[0].Bound)))
      forEachStmt(Inner.Syntax.Body, [&](const Stmt *S) {
        const Subscript Element = subscriptOf(S);
        HostExpressionBuilder Base = newExpression(true);
        if (Element && Element.Indices.size() == 1 &&
            namedVariable(Element.Indices[0]) == Axes[0].Counter &&
            !Element.Base->getType()->isPointerType() &&
            Base.add(Element.Base) && Base.Result.Declarations.empty())
          Array = Base.Result.Values[0];
        return !Array;
      });
    return Array ? std::optional(TripEstimate{Inner.Model, {}, Array})
                 : std::nullopt;
  }

  Unit &U;
  const TreeBuilder &Trees;
  Kernel &Model;
  const KernelFacts &Facts;
  const LoopInstance &Root;
  const Parents Tree;
  const bool IsFirst;
};

} // namespace

void describeTeamFacts(Unit &U, const TreeBuilder &Trees, Kernel &Model,
                       const KernelFacts &Facts, bool IsFirstInstance) {
  FactFinder(U, Trees, Model, Facts, IsFirstInstance).run();
}

} // namespace weft
