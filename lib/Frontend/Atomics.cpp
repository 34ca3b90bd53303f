//===- Atomics.cpp - The forms of an atomic statement ---------------------===//

#include "Frontend/Atomics.h"
#include "Frontend/Annotation.h"
#include "Frontend/Attributes.h"
#include "Frontend/Callees.h"
#include "Frontend/Queries.h"

using namespace clang;

namespace weft {
namespace {

using Form = AtomicStatement::Form;

struct AtomicSyntax {
  Form How = Form::Operator;
  /// The part of the statement that is atomic.
  const Expr *Expression = nullptr;
  const Expr *Target = nullptr;
  const Expr *Operand = nullptr;
  std::string Method;
};

bool isUpdate(const Operation &Op) {
  return Op.isIncrement() || Op.isCompoundAssignment();
}

/// True for a variable that only the running iteration is likely to see.
bool isPlainLocal(const Expr *E) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(namedVariable(E));
  return Variable && Variable->hasLocalStorage() &&
         !Variable->getType()->isReferenceType();
}

/// `x = std::min(x, e)` and `x = x op e`.
std::optional<AtomicSyntax> matchReread(const Expr *Whole, const Expr *Target,
                                        const Expr *Value,
                                        const ASTContext &AST) {
  const Expr *First = nullptr;
  const Expr *Second = nullptr;
  AtomicSyntax Found{Form::Call, Whole, Target, nullptr,
                     standardCallee(Value).str()};
  bool Commutes = Target->getType()->isIntegerType();
  if (llvm::is_contained({"min", "max", "fmin", "fmax"}, Found.Method) &&
      cast<CallExpr>(Value)->getNumArgs() == 2) {
    First = cast<CallExpr>(Value)->getArg(0);
    Second = cast<CallExpr>(Value)->getArg(1);
    Commutes |= Found.Method.front() == 'f';
  } else if (const Operation Op = operationOf(Value);
             Op.Right &&
             llvm::is_contained({OO_Plus, OO_Minus, OO_Star, OO_Slash,
                                 OO_Percent, OO_Amp, OO_Pipe, OO_Caret,
                                 OO_LessLess, OO_GreaterGreater},
                                Op.Kind)) {
    Found.How = Form::Compound;
    Found.Method = getOperatorSpelling(Op.Kind);
    First = Op.Left;
    Second = Op.Right;
    Commutes = Target->getType()->isArithmeticType() &&
               StringRef("+*&|^").contains(Found.Method);
  } else {
    return std::nullopt;
  }
  if (isSameExpression(First, Target, AST))
    Found.Operand = Second;
  else if (Commutes && isSameExpression(Second, Target, AST))
    Found.Operand = First;
  return Found.Operand ? std::optional(Found) : std::nullopt;
}

/// Whether `left = right` loads from the right or stores to the left.
bool isLoad(const Expr *Left, const Expr *Right, SourceLocation Loop,
            const ASTContext &AST) {
  if (!Right->isLValue() || !isPlainLocal(Left) ||
      (Right->getType().isConstQualified() && namedVariable(Right)))
    return false;
  // The shared one of the two is the one from further out.
  const SourceManager &Sources = AST.getSourceManager();
  const SourceLocation Declared = namedVariable(Left)->getLocation();
  if (Loop.isValid() && Sources.isBeforeInTranslationUnit(Declared, Loop))
    return false;
  return !isPlainLocal(Right) ||
         Sources.isBeforeInTranslationUnit(namedVariable(Right)->getLocation(),
                                           Declared);
}

std::optional<AtomicSyntax> match(const AttributedStmt *S, SourceLocation Loop,
                                  const ASTContext &AST) {
  const Expr *Whole = strip(cast<Expr>(S->getSubStmt()));
  const Operation Op = operationOf(Whole);
  if (isUpdate(Op))
    return AtomicSyntax{Form::Operator, Whole, strip(Op.Left), Op.Right, ""};
  if (Op.Kind != OO_Equal)
    return std::nullopt;

  const Expr *Left = strip(Op.Left);
  const Expr *Value = strip(Op.Right);
  const Operation Inner = operationOf(Value);
  if (isUpdate(Inner))
    return AtomicSyntax{Form::Operator, Value, strip(Inner.Left), Inner.Right,
                        ""};
  if (Inner.Kind == OO_Equal)
    if (auto Found =
            matchReread(Value, strip(Inner.Left), strip(Inner.Right), AST))
      return Found;
  if (auto Found = matchReread(Whole, Left, Value, AST))
    return Found;
  if (isLoad(Left, Value, Loop, AST))
    return AtomicSyntax{Form::Load, Value, Value, nullptr, ""};
  return AtomicSyntax{Form::Operator, Whole, Left, Op.Right, ""};
}

} // namespace

const Expr *atomicTargetOf(const AttributedStmt *S, SourceLocation Loop,
                           const ASTContext &AST) {
  const std::optional<AtomicSyntax> Syntax = match(S, Loop, AST);
  return Syntax ? Syntax->Target : nullptr;
}

void describeAtomic(Unit &U, const AttributedStmt *S, SourceLocation Loop) {
  const AnnotateAttr *Attribute = findAttribute(S, "atomic");
  const std::optional<AtomicSyntax> Syntax = match(S, Loop, U.AST);
  if (!Syntax)
    return U.report(Diag::AtomicForm, S->getSubStmt()->getBeginLoc());
  const Expr *Target = Syntax->Target;
  if (Target->refersToBitField() || !Target->isLValue())
    return U.report(Diag::AtomicTarget, Target->getExprLoc(),
                    {"a bit-field or a proxy"});
  if (!Target->getType().isTriviallyCopyableType(U.AST))
    return U.report(Diag::AtomicTarget, Target->getExprLoc(),
                    {"a type that is not trivially copyable"});
  forEachEvaluated(Syntax->Operand, [&](const Stmt *Part) {
    if (const auto *E = dyn_cast<Expr>(Part);
        E && isSameExpression(E, Target, U.AST))
      U.report(Diag::AtomicRereads, E->getExprLoc());
    return true;
  });

  auto Text = [&](const Expr *E) {
    return E ? U.requireSpan(E->getSourceRange(),
                             "this atomic statement must be rewritten")
             : Span();
  };
  AtomicStatement Model;
  Model.How = Syntax->How;
  Model.Attributes = attributeSpan(U, S);
  if (!Model.Attributes)
    return U.report(Diag::EditInMacro, S->getBeginLoc(),
                    {"this atomic statement must be rewritten"});
  Model.Object = Text(Target);
  Model.Method = Syntax->Method;
  Model.IsResultUsed = Syntax->Expression != strip(cast<Expr>(S->getSubStmt()));
  if (Model.How == Form::Call || Model.How == Form::Compound) {
    Model.Expression = Text(Syntax->Expression);
    Model.Operand = Text(Syntax->Operand);
  }
  if (Attribute->args_size() != 0) {
    const Expr *Scope = *Attribute->args_begin();
    const EnumDecl *Type = Scope->getType()->getAsEnumDecl();
    if (identifierOf(Type) != "Scope")
      return U.report(Diag::ArgumentType, Scope->getExprLoc(),
                      {"atomic", "a weft::Scope"});
    Model.Scope = Text(Scope);
  }
  const auto [Known, IsNew] =
      U.Model.Atomics.try_emplace(Model.Attributes, Model);
  if (Known->second.How != Model.How || Known->second.Object != Model.Object)
    U.report(Diag::InstantiationsDiffer, S->getBeginLoc(),
             {"the form of this atomic"});
}

} // namespace weft
