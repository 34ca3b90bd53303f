//===- Edits.cpp - Host code with deferred numbers ------------------------===//

#include "Frontend/Defer/Edits.h"

using namespace clang;

namespace weft::defer {
namespace {

constexpr const char *TypeStart = "weft_rt::Deferred<";

class Editor {
public:
  Editor(Unit &U, const HostFunction &Function, const Numbers &Deferred)
      : U(U), Function(Function), Deferred(Deferred) {}

  std::optional<Edits> run() {
    for (const Store &Each : Function.Stores)
      if (Deferred.contains(Each.Into))
        editStore(Each);
    for (const auto &[Call, IsReceived] : Calls)
      editCall(Call, IsReceived);
    for (const DeclRefExpr *Each : Function.Mentions)
      if (isDeferred(cast<VarDecl>(Each->getDecl())) && !Kept.contains(Each))
        wrapInnermost(U.span(Each), "", ".get()");
    llvm::SetVector<const DeclStmt *> Declarations;
    for (const auto &[Variable, Declaration] : Function.Variables)
      if (Declaration && isDeferred(Variable) &&
          Declarations.insert(Declaration))
        editDeclaration(Declaration, Variable);
    for (const auto &[Copy, Named] : Function.Copies)
      editCopy(Copy, Named.getArrayRef());
    editBody();
    return Made.contains(Span()) ? std::nullopt
                                 : std::optional(std::move(Made));
  }

private:
  bool isDeferred(const VarDecl *Variable) const {
    return Deferred.contains(numberOf(Variable));
  }

  void wrap(Span Where, const std::string &Before, const std::string &After) {
    Made[Where].Before.insert(0, Before);
    Made[Where].After += After;
  }
  void wrapInnermost(Span Where, const std::string &Before,
                     const std::string &After) {
    Made[Where].Before += Before;
    Made[Where].After.insert(0, After);
  }

  /// Returns whether \p Value then has a deferred type.
  bool keep(const Term &Value) {
    bool IsDeferred = Value.Leaf.isValid() && Deferred.contains(Value.Leaf);
    for (const Term &Each : Value.Operands)
      IsDeferred |= keep(Each);
    if (!IsDeferred)
      return false;
    const Expr *E = Value.Text;
    Kept.insert(E);
    if (const auto *Call = dyn_cast<CallExpr>(E)) {
      if (Value.Leaf.isValid())
        Calls[Call] = true;
      else
        Made[U.span(Call->getCallee()->IgnoreParenImpCasts())].Instead =
            "weft_rt::deferred_math::" + deferredFunctionOf(Call).str();
    } else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E)) {
      wrap(U.span(Cast->getTypeInfoAsWritten()->getTypeLoc().getSourceRange()),
           TypeStart, ">");
    } else if (const auto *Both = dyn_cast<BinaryOperator>(E);
               Both && needsOrder(Both, U.AST)) {
      // A method's object is evaluated before its argument.
      wrap(U.span(Both->getLHS()), "weft_rt::deferred(", ")");
      wrap(U.span(Both->getOperatorLoc()), ".operator", "");
      wrap(U.span(Both->getRHS()), "(", ")");
    }
    return true;
  }

  void editStore(const Store &Each) {
    const bool IsDeferred = keep(Each.Read);
    if (Each.How == Store::Kind::Assignment) {
      Kept.insert(cast<BinaryOperator>(Each.At)->getLHS()->IgnoreParens());
      if (!Each.IsStatement)
        wrapInnermost(U.span(Each.At), "(", ").get()");
    } else if (Each.How == Store::Kind::Return && IsDeferred) {
      wrap(U.span(Each.Value), "weft_callee.give(", ")");
    } else if (Each.How == Store::Kind::Argument && IsDeferred) {
      wrap(U.span(Each.Value),
           fmt::format("weft_rt::offer({}, ", Each.Position), ")");
      if (!Each.IsStatement)
        Calls.try_emplace(cast<CallExpr>(Each.At), false);
    }
  }

  /// No other part of the expression can run within the lambda.
  void editCall(const CallExpr *Call, bool IsReceived) {
    wrapInnermost(U.span(Call),
                  IsReceived ? "weft_rt::result_of([&] { return "
                             : "([&] { return ",
                  IsReceived ? "; })" : "; }())");
  }

  /// Cuts the statement wherever one of two neighbours changes its type.
  void editDeclaration(const DeclStmt *Declaration, const VarDecl *Model) {
    if (Model->getType()->getContainedAutoType())
      return editDeduced(Declaration, Model);
    const Span Type = U.span(Model->getTypeSourceInfo()
                                 ->getTypeLoc()
                                 .getUnqualifiedLoc()
                                 .getSourceRange());
    if (!Type || U.Model.text(Type).contains('\n'))
      return wrap({}, "", "");
    const std::string Plain = U.Model.text(Type).str();
    if (isDeferred(cast<VarDecl>(*Declaration->decl_begin())))
      wrap(Type, TypeStart, ">");
    split(Declaration, Model, Plain, TypeStart + Plain + ">");
  }

  void editDeduced(const DeclStmt *Declaration, const VarDecl *Model) {
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = cast<VarDecl>(D); isDeferred(Variable)) {
        const Expr *Value = Variable->getInit()->IgnoreImplicit();
        if (const auto *List = dyn_cast<InitListExpr>(Value))
          Value = List->getInit(0);
        if (!Kept.contains(Value->IgnoreParenImpCasts()))
          wrap(U.span(Value), "weft_rt::deferred(", ")");
      }
    split(Declaration, Model, "auto", "auto");
  }

  void split(const DeclStmt *Declaration, const VarDecl *Model,
             const std::string &Plain, const std::string &Changed) {
    const VarDecl *Previous = nullptr;
    for (const Decl *D : Declaration->decls()) {
      const auto *Variable = cast<VarDecl>(D);
      if (Previous && isDeferred(Previous) != isDeferred(Variable)) {
        const std::optional<Token> Comma = Lexer::findNextToken(
            U.Sources.getExpansionRange(Previous->getEndLoc()).getEnd(),
            U.Sources, U.AST.getLangOpts());
        Made[Comma && Comma->is(tok::comma) ? U.span(Comma->getLocation())
                                            : Span()]
            .Instead = fmt::format(
            "; {}{} ", Model->getType().isConstQualified() ? "const " : "",
            isDeferred(Variable) ? Changed : Plain);
      }
      Previous = Variable;
    }
  }

  /// Within \p Block, each name stands for the variable that \p Declare adds to
  /// the statements \p Outer.
  void rebind(const Stmt *Block, std::string Outer,
              ArrayRef<const VarDecl *> Variables,
              llvm::function_ref<std::string(const VarDecl *)> Declare) {
    std::string Inner;
    for (const VarDecl *Each : Variables)
      if (isDeferred(Each)) {
        Outer += Declare(Each);
        Inner += fmt::format("auto &{0} = weft_number_{0}; ",
                             Each->getNameAsString());
      }
    if (!Inner.empty())
      wrap(U.span(Block), "{ " + Inner, " }");
    if (!Outer.empty())
      wrap(U.span(Block), "{ " + Outer, " }");
  }

  /// A pragma's clauses need plain variables.
  void editCopy(const Stmt *Copy, ArrayRef<const VarDecl *> Named) {
    rebind(Copy, "", Named, [](const VarDecl *Each) {
      return fmt::format("auto &weft_number_{0} = {0}.get(); ",
                         Each->getNameAsString());
    });
  }

  void editBody() {
    const FunctionDecl *Definition = Function.Definition;
    const std::vector<const VarDecl *> Parameters(Definition->param_begin(),
                                                  Definition->param_end());
    if (!Deferred.contains(resultOf(Definition)) &&
        llvm::none_of(Parameters,
                      [&](const VarDecl *Each) { return isDeferred(Each); }))
      return;
    rebind(Definition->getBody(), "const weft_rt::Callee weft_callee; ",
           Parameters, [](const VarDecl *Each) {
             return fmt::format(
                 "{1}auto weft_number_{0} = weft_callee.argument({2}, {0}); ",
                 Each->getNameAsString(),
                 Each->getType().isConstQualified() ? "const " : "",
                 cast<ParmVarDecl>(Each)->getFunctionScopeIndex());
           });
  }

  Unit &U;
  const HostFunction &Function;
  const Numbers &Deferred;

  Edits Made;
  /// The expressions that have a deferred type.
  llvm::DenseSet<const Expr *> Kept;
  /// The calls that move into a lambda, each with whether its result is
  /// deferred.
  llvm::MapVector<const CallExpr *, bool> Calls;
};

} // namespace

std::optional<Edits> editsOf(Unit &U, const HostFunction &Function,
                             const Numbers &Deferred) {
  return Editor(U, Function, Deferred).run();
}

} // namespace weft::defer
