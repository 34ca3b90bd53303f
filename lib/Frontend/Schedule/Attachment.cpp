//===- Attachment.cpp - A schedule, in the kernel that it has led to ------===//

#include "Frontend/Schedule/Attachment.h"
#include "Frontend/Schedule/Operands.h"

using namespace clang;

namespace weft::schedule {

static std::vector<const ForStmt *> loopsWith(StringRef Attribute,
                                              const Stmt *Body) {
  std::vector<const ForStmt *> Found;
  forEachStmt(Body, [&](const Stmt *S) {
    if (findAttribute(S, Attribute))
      Found.push_back(cast<ForStmt>(cast<AttributedStmt>(S)->getSubStmt()));
    return true;
  });
  return Found;
}

static void placeJam(Unit &U, LockStep &Jam, const ForStmt *For) {
  Jam.Header = U.requireSpan({For->getForLoc(), For->getRParenLoc()},
                             "the loop's header must be rewritten");
  Jam.Body = U.statementSpan(For);
  Jam.Body.Begin = Jam.Header.End;
  forEachStmt(For, [&](const Stmt *Part) {
    if (Jam.How == LockStep::Form::Window && isLoop(Part))
      Jam.Unrolled.push_back(U.statementSpan(Part));
    return true;
  });
}

/// All instantiations must have the same.
static void holdOperands(const Nest &In, Kernel &Model, const ForStmt *For) {
  std::vector<HeldElement> Found;
  for (const InnerLoop &Loop : In.Loops)
    if (Loop.Statement == For && Loop.Counted)
      Found = findOperands(In, {}, Loop);
  if (Model.Tables.size() > 1 && Found != Model.Elements.Held)
    Found.clear();
  Model.Elements.Held = std::move(Found);
}

static void placeRows(Unit &U, TiledLoop &Tiled, const ForStmt *For) {
  const Span Text = U.statementSpan(For);
  if (Text.End - Text.Begin != Tiled.Whole.End)
    U.report(Diag::KernelDoesNotCompile, For->getForLoc(),
             {"a macro in the loop must be expanded"});
  Tiled.moveSpans([&](Span Part) {
    return Span{Text.File, Text.Begin + Part.Begin, Text.Begin + Part.End};
  });
}

void attach(Unit &U, Kernel &Model, const KernelInstance &Instance,
            const TreeBuilder &Trees, const Schedule &Plan) {
  const Directive &Syntax = Instance.Root.Syntax;
  Model.Plan = Plan;
  for (const Expr *Operand : llvm::drop_begin(
           findAttribute(Syntax.Statement, "weft_schedule")->args()))
    Model.Plan.Operands.push_back(
        U.requireSpan(Operand->getSourceRange(), "a size must be copied"));
  for (auto [Tiled, For] :
       llvm::zip(Model.Plan.Rows, loopsWith("weft_tile", Syntax.Body)))
    placeRows(U, Tiled, For);
  if (!Plan.Jam)
    return;
  for (const ForStmt *For : loopsWith("weft_jam", Syntax.Body)) {
    placeJam(U, *Model.Plan.Jam, For);
    if (Plan.Jam->How == LockStep::Form::Tile && U.Model.For.isGpu())
      holdOperands(Nest(U, Model, Instance, Trees), Model, For);
  }
}

} // namespace weft::schedule
