//===- Terms.cpp - The arithmetic that can wait for its operands ----------===//

#include "Frontend/Defer/Terms.h"
#include "Frontend/AST/Queries.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace weft::defer {

Number numberOf(const VarDecl *Variable) {
  const auto *Parameter = dyn_cast<ParmVarDecl>(Variable);
  const FunctionDecl *Function = enclosingFunction(Variable);
  if (!Parameter || !Function)
    return Variable->getLocation();
  const ArrayRef<ParmVarDecl *> Written = patternOf(Function)->parameters();
  const unsigned Position = Parameter->getFunctionScopeIndex();
  if (Position >= Written.size() ||
      llvm::any_of(Written, std::mem_fn(&ParmVarDecl::isParameterPack)))
    return {};
  return Written[Position]->getLocation();
}

Number resultOf(const FunctionDecl *Function) {
  return Function->getBody()->getBeginLoc();
}

bool isReal(QualType Type) {
  return !Type.isVolatileQualified() &&
         (Type->isSpecificBuiltinType(BuiltinType::Float) ||
          Type->isSpecificBuiltinType(BuiltinType::Double));
}

/// Drops what the compiler adds, parentheses, and the braces around one value.
static const Expr *asWritten(const Expr *E) {
  E = E->IgnoreUnlessSpelledInSource()->IgnoreParens();
  const auto *List = dyn_cast<InitListExpr>(E);
  return List && List->getNumInits() == 1 && isReal(List->getType())
             ? asWritten(List->getInit(0))
             : E;
}

bool isPlainNumber(const Expr *E) {
  const QualType Type = asWritten(E)->getType();
  return isReal(Type.getUnqualifiedType()) ||
         Type->isSpecificBuiltinType(BuiltinType::LongDouble) ||
         (Type->isBuiltinType() && Type->isIntegerType() &&
          !Type->isSpecificBuiltinType(BuiltinType::Int128) &&
          !Type->isSpecificBuiltinType(BuiltinType::UInt128));
}

StringRef deferredFunctionOf(const CallExpr *Call) {
  const StringRef Name = standardCallee(Call);
  if (Call->getNumArgs() == 1)
    return llvm::StringSwitch<StringRef>(Name)
        .Cases({"sqrt", "sqrtf"}, "sqrt")
        .Case("abs", "abs")
        .Cases({"fabs", "fabsf"}, "fabs")
        .Default("");
  return llvm::StringSwitch<StringRef>(Call->getNumArgs() == 2 ? Name : "")
      .Cases({"min", "max"}, Name)
      .Cases({"fmin", "fminf"}, "fmin")
      .Cases({"fmax", "fmaxf"}, "fmax")
      .Default("");
}

bool needsOrder(const BinaryOperator *Both, const ASTContext &AST) {
  auto MayHaveEffect = [](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    return Call ? deferredFunctionOf(Call).empty() : operationOf(S).modifies();
  };
  return Both->getRHS()->HasSideEffects(AST) &&
         anyStmt(Both->getRHS(), MayHaveEffect) &&
         anyStmt(Both->getLHS(), MayHaveEffect);
}

void Term::forEachLeaf(llvm::function_ref<void(Number)> Visit) const {
  if (Leaf.isValid())
    Visit(Leaf);
  for (const Term &Each : Operands)
    Each.forEachLeaf(Visit);
}

static bool isGreedyOperator(const NamedDecl *D) {
  const auto *Template = dyn_cast<FunctionTemplateDecl>(D);
  return Template && originOf(D) == Origin::User &&
         llvm::is_contained({OO_Plus, OO_Minus, OO_Star, OO_Slash, OO_PlusEqual,
                             OO_MinusEqual, OO_StarEqual, OO_SlashEqual},
                            D->getDeclName().getCXXOverloadedOperator()) &&
         llvm::all_of(Template->getTemplatedDecl()->parameters(),
                      [](const ParmVarDecl *Each) {
                        const QualType Type =
                            Each->getType().getNonReferenceType();
                        return !Type->isRecordType() &&
                               !Type->getAs<TemplateSpecializationType>();
                      });
}

TermReader::TermReader(const ASTContext &AST, const Sites &Found,
                       CallRules &Calls)
    : AST(AST), Calls(Calls),
      HasGreedyOperator(llvm::any_of(Found.Globals, isGreedyOperator)) {}

Term TermReader::join(const Expr *E, ArrayRef<const Expr *> Operands,
                      bool MustHaveItsType) {
  if (HasGreedyOperator || !llvm::all_of(Operands, isPlainNumber))
    return {};
  Term Joined{E};
  for (const Expr *Each : Operands)
    if (!MustHaveItsType ||
        AST.hasSameUnqualifiedType(asWritten(Each)->getType(), E->getType()))
      if (Term Operand = read(Each); Operand.Text)
        Joined.Operands.push_back(std::move(Operand));
  return Joined.Operands.empty() ? Term() : Joined;
}

Term TermReader::readCall(const CallExpr *Call) {
  if (const FunctionDecl *Callee = Calls.calleeOf(Call))
    return Calls.hasInertArguments(Call) ? Term{Call, resultOf(Callee)}
                                         : Term();
  const Expr *Name = Call->getCallee()->IgnoreParenImpCasts();
  if (deferredFunctionOf(Call).empty() || !isa<DeclRefExpr>(Name) ||
      Name->getBeginLoc().isMacroID() || Name->getEndLoc().isMacroID() ||
      anyStmt(Call, llvm::IsaPred<InitListExpr>))
    return {};
  return join(Call, partsOf(Call).Arguments, /*MustHaveItsType=*/true);
}

Term TermReader::read(const Expr *E) {
  E = asWritten(E);
  if (!isReal(E->getType()) || E->getExprLoc().isMacroID())
    return {};
  if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    return Variable && Variable->hasLocalStorage() &&
                   numberOf(Variable).isValid()
               ? Term{E, numberOf(Variable)}
               : Term();
  }
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return readCall(Call);
  if (const auto *Sign = dyn_cast<UnaryOperator>(E);
      Sign && Sign->getOpcode() == UO_Minus)
    return join(E, Sign->getSubExpr(), /*MustHaveItsType=*/false);
  if (const auto *Select = dyn_cast<ConditionalOperator>(E))
    return join(E, {Select->getTrueExpr(), Select->getFalseExpr()},
                /*MustHaveItsType=*/true);
  if (isa<CXXStaticCastExpr, CXXFunctionalCastExpr, CStyleCastExpr>(E)) {
    const auto *Cast = cast<ExplicitCastExpr>(E);
    const QualType Type = Cast->getTypeAsWritten();
    return isReal(Type) && !Type.isConstQualified() &&
                   !Type->getContainedAutoType()
               ? join(E, Cast->getSubExpr(), /*MustHaveItsType=*/false)
               : Term();
  }
  const auto *Both = dyn_cast<BinaryOperator>(E);
  if (!Both || !(Both->isAdditiveOp() || Both->isMultiplicativeOp()) ||
      (!isReal(asWritten(Both->getLHS())->getType()) && needsOrder(Both, AST)))
    return {};
  return join(E, {Both->getLHS(), Both->getRHS()}, /*MustHaveItsType=*/false);
}

} // namespace weft::defer
