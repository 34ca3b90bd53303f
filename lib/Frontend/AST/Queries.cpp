//===- Queries.cpp - Small questions about the AST ------------------------===//

#include "Frontend/AST/Queries.h"

using namespace clang;

namespace weft {

/// True if \p D, which a system header declares in the global namespace, may be
/// of the C library or of the language. Other libraries declare things there
/// too.
static bool mayBeStandard(const Decl *D) {
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    return !Function->hasAttr<AnnotateAttr>() &&
           (Function->isExternC() ||
            (!Function->hasBody() && !isa<CXXMethodDecl>(Function) &&
             (Function->getDeclName().isAnyOperatorNewOrDelete() ||
              Function->isInExternCXXContext())));
  if (const auto *Variable = dyn_cast<VarDecl>(D))
    return Variable->isInExternCContext();
  const auto *Class = dyn_cast<CXXRecordDecl>(
      isa<FieldDecl>(D) ? cast<FieldDecl>(D)->getParent() : D);
  return Class ? !Class->isLambda() && Class->isCLike() : !isa<TemplateDecl>(D);
}

Origin originOf(const Decl *D) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *In = D->getDeclContext(); In; In = In->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(In))
      Outermost = Namespace;
  const StringRef Name = Outermost ? identifierOf(Outermost) : "";
  if (Name == "weft")
    return Origin::Runtime;

  const auto *Function = dyn_cast<FunctionDecl>(D);
  if (Function && Function->getBuiltinID())
    return Origin::Standard;
  const SourceLocation Loc =
      (Function ? patternOf(Function) : D)->getLocation();
  if (!D->getASTContext().getSourceManager().isInSystemHeader(Loc))
    return Origin::User;
  const bool IsFromC = !Outermost && mayBeStandard(D);
  return Name == "std" || Name.starts_with("__") || IsFromC ? Origin::Standard
                                                            : Origin::User;
}

bool isLibrary(const Decl *D) {
  if (const auto *Namespace = dyn_cast<NamespaceDecl>(D);
      Namespace && !Namespace->decls_empty())
    return originOf(*Namespace->decls_begin()) != Origin::User;
  return D->getDeclContext() &&
         D->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         !isa<LinkageSpecDecl, TemplateDecl, CXXRecordDecl>(D) &&
         originOf(D) != Origin::User;
}

StringRef identifierOf(const NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

std::string displayName(const NamedDecl *D) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(D);
      Method && Method->getParent()->isLambda())
    return "a lambda";
  std::string Name = D->getNameAsString();
  for (const DeclContext *In = D->getDeclContext();
       In && !In->isFunctionOrMethod(); In = In->getParent())
    if (const StringRef Outer = identifierOf(dyn_cast<NamedDecl>(In));
        !Outer.empty() && !In->isInlineNamespace())
      Name.insert(0, Outer.str() + "::");
  return Name;
}

const FunctionDecl *patternOf(const FunctionDecl *Function) {
  const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  if (!Pattern)
    Pattern = Function;
  const FunctionDecl *Definition = Pattern->getDefinition();
  return Definition ? Definition : Pattern;
}

const FunctionDecl *enclosingFunction(const Decl *D) {
  return dyn_cast_or_null<FunctionDecl>(D->getParentFunctionOrMethod());
}

const Expr *strip(const Expr *E) {
  for (const Expr *Before = nullptr; E != Before;) {
    Before = E;
    E = E->IgnoreImplicit()->IgnoreParens();
    if (const auto *Copy = dyn_cast<CXXConstructExpr>(E);
        Copy && Copy->getConstructor()->isCopyOrMoveConstructor() &&
        !isa<CXXTemporaryObjectExpr>(Copy))
      E = Copy->getArg(0);
  }
  return E;
}

const CXXConstructExpr *constructionOf(const VarDecl *D) {
  if (!D->hasInit() || D->getType()->isReferenceType())
    return nullptr;
  const Expr *Init = strip(D->getInit());
  if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Init))
    Init = strip(Cast->getSubExpr());
  return dyn_cast<CXXConstructExpr>(Init);
}

const ValueDecl *namedVariable(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(strip(E));
  return Name && isa<VarDecl, BindingDecl>(Name->getDecl()) ? Name->getDecl()
                                                            : nullptr;
}

const Expr *wholeOf(const Expr *E) {
  E = strip(E);
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return Member->isArrow() ||
                   Member->getMemberDecl()->getType()->isReferenceType()
               ? E
               : wholeOf(Member->getBase());
  const Subscript Element = subscriptOf(E);
  return Element && isFixedArray(strip(Element.Base)->getType())
             ? wholeOf(Element.Base)
             : E;
}

bool isSameExpression(const Expr *A, const Expr *B, const ASTContext &AST) {
  A = strip(A);
  B = strip(B);
  if (const Subscript First = subscriptOf(A), Second = subscriptOf(B);
      First && Second)
    return isSameExpression(First.Base, Second.Base, AST) &&
           llvm::equal(First.Indices, Second.Indices,
                       [&](const Expr *X, const Expr *Y) {
                         const auto Value = constantValue(X, AST);
                         return (Value && Value == constantValue(Y, AST)) ||
                                isSameExpression(X, Y, AST);
                       });
  if (A->getStmtClass() != B->getStmtClass())
    return false;
  if (const auto *Name = dyn_cast<DeclRefExpr>(A))
    return declaresSameEntity(Name->getDecl(), cast<DeclRefExpr>(B)->getDecl());
  if (isa<CXXThisExpr>(A))
    return true;
  if (const auto *Member = dyn_cast<MemberExpr>(A)) {
    const auto *Other = cast<MemberExpr>(B);
    return Member->getMemberDecl() == Other->getMemberDecl() &&
           isSameExpression(Member->getBase(), Other->getBase(), AST);
  }
  llvm::FoldingSetNodeID First;
  llvm::FoldingSetNodeID Second;
  A->Profile(First, AST, /*Canonical=*/true);
  B->Profile(Second, AST, /*Canonical=*/true);
  return First == Second;
}

std::optional<std::int64_t> constantValue(const Expr *E,
                                          const ASTContext &AST) {
  Expr::EvalResult Result;
  if (E->isValueDependent() || !E->getType()->isIntegralOrEnumerationType() ||
      !E->EvaluateAsInt(Result, AST))
    return std::nullopt;
  return Result.Val.getInt().tryExtValue();
}

bool isCompileTimeConstant(const ValueDecl *D) {
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (!Variable || isa<ParmVarDecl>(Variable) ||
      Variable->getType()->isReferenceType() ||
      hasMutableMember(Variable->getType()))
    return false;
  if (Variable->isConstexpr())
    return true;
  const Expr *Init = Variable->getAnyInitializer();
  if (!Init || Init->isValueDependent() ||
      !Variable->getType()->isIntegralOrEnumerationType() ||
      !Variable->isUsableInConstantExpressions(D->getASTContext()))
    return false;
  // Compilers disagree on `array.size()` through a reference and its like.
  bool IsPortable = true;
  forEachStmt(Init, [&](const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      IsPortable &= !Name->getDecl()->getType()->isReferenceType();
    IsPortable &= !isa<CXXThisExpr>(S);
    return !isa<UnaryExprOrTypeTraitExpr>(S);
  });
  return IsPortable;
}

Operation operationOf(const Stmt *S) {
  if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(S))
    return {BinaryOperator::getOverloadedOperator(Binary->getOpcode()),
            Binary->getLHS(), Binary->getRHS()};
  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(S))
    return {UnaryOperator::getOverloadedOperator(Unary->getOpcode()),
            Unary->getSubExpr()};
  if (const auto *Ordered = dyn_cast_or_null<CXXRewrittenBinaryOperator>(S))
    return {BinaryOperator::getOverloadedOperator(Ordered->getOperator()),
            Ordered->getLHS(), Ordered->getRHS()};
  const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(S);
  if (!Call || Call->getOperator() == OO_Call ||
      Call->getOperator() == OO_Subscript)
    return {};
  Operation Found{Call->getOperator(), Call->getArg(0)};
  if (Call->getNumArgs() == 2 && !Found.isIncrement())
    Found.Right = Call->getArg(1);
  return Found;
}

Subscript subscriptOf(const Stmt *S) {
  if (const auto *Builtin = dyn_cast_or_null<ArraySubscriptExpr>(S))
    return {Builtin->getBase(), {Builtin->getIdx()}};
  const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(S);
  if (!Call ||
      (Call->getOperator() != OO_Call && Call->getOperator() != OO_Subscript) ||
      elementTypeOf(strip(Call->getArg(0))->getType()).isNull())
    return {};
  Subscript Found{Call->getArg(0), {}};
  llvm::append_range(Found.Indices, llvm::drop_begin(Call->arguments()));
  return Found;
}

const Expr *currentElementOf(const CXXForRangeStmt *For) {
  const Expr *Found = nullptr;
  forEachStmt(For->getLoopVariable()->getInit(), [&](const Stmt *Part) {
    if (const Operation Op = operationOf(Part); Op.Kind == OO_Star && !Op.Right)
      Found = cast<Expr>(Part);
    return !Found;
  });
  return Found;
}

StringRef standardCallee(const Stmt *S) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && !isa<CXXMethodDecl>(Callee) &&
                 originOf(Callee) == Origin::Standard
             ? identifierOf(Callee)
             : "";
}

CallParts partsOf(const CallExpr *Call) {
  const ArrayRef<const Expr *> All(Call->getArgs(), Call->getNumArgs());
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call))
    return {Member->getImplicitObjectArgument(), All};
  if (isa<CXXOperatorCallExpr>(Call) &&
      isa_and_nonnull<CXXMethodDecl>(Call->getDirectCallee()))
    return {All.front(), All.drop_front()};
  return {nullptr, All};
}

const ParmVarDecl *parameterFor(const Stmt *Call, const Stmt *Argument) {
  const FunctionDecl *Callee = nullptr;
  ArrayRef<const Expr *> Arguments;
  if (const auto *Plain = dyn_cast_or_null<CallExpr>(Call)) {
    Callee = Plain->getDirectCallee();
    Arguments = partsOf(Plain).Arguments;
  } else if (const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(Call)) {
    Callee = Construct->getConstructor();
    Arguments = {Construct->getArgs(), Construct->getNumArgs()};
  }
  const size_t Index = llvm::find(Arguments, Argument) - Arguments.begin();
  if (!Callee || Index == Arguments.size() || Index >= Callee->getNumParams())
    return nullptr;
  const FunctionDecl *Definition = Callee->getDefinition();
  return (Definition ? Definition : Callee)->getParamDecl(Index);
}

SmallVector<const Stmt *> childrenOf(const Stmt *S) {
  SmallVector<const Stmt *> Children;
  if (const auto *Construct = dyn_cast<OMPExecutableDirective>(S)) {
    if (!Construct->isStandaloneDirective())
      Children.push_back(Construct->getRawStmt());
    return Children;
  }
  if (const auto *Attributed = dyn_cast<AttributedStmt>(S))
    for (const Attr *A : Attributed->getAttrs())
      if (const auto *Annotation = dyn_cast<AnnotateAttr>(A))
        llvm::append_range(Children, Annotation->args());
  if (const auto *Copy = dyn_cast<ArrayInitLoopExpr>(S))
    Children.push_back(Copy->getCommonExpr()->getSourceExpr());
  llvm::append_range(Children, S->children());
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
    if (const FunctionTemplateDecl *Generic =
            Lambda->getDependentCallOperator();
        Generic && !Generic->specializations().empty()) {
      Children.pop_back();
      for (const FunctionDecl *Instance : Generic->specializations())
        Children.push_back(Instance->getBody());
    }
  llvm::erase(Children, nullptr);
  return Children;
}

void forEachStmt(const Stmt *Root,
                 llvm::function_ref<bool(const Stmt *)> Visit) {
  if (Root && Visit(Root))
    for (const Stmt *Child : childrenOf(Root))
      forEachStmt(Child, Visit);
}

bool anyStmt(const Stmt *Root, llvm::function_ref<bool(const Stmt *)> Test) {
  bool Found = false;
  forEachStmt(Root, [&](const Stmt *S) { return !(Found = Found || Test(S)); });
  return Found;
}

const Expr *conditionOf(const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return If->getCond();
  if (const auto *For = dyn_cast<ForStmt>(S))
    return For->getCond();
  if (const auto *For = dyn_cast<CXXForRangeStmt>(S))
    return For->getRangeInit();
  if (const auto *While = dyn_cast<WhileStmt>(S))
    return While->getCond();
  if (const auto *Do = dyn_cast<DoStmt>(S))
    return Do->getCond();
  if (const auto *Switch = dyn_cast<SwitchStmt>(S))
    return Switch->getCond();
  if (const auto *Select = dyn_cast<AbstractConditionalOperator>(S))
    return Select->getCond();
  const Operation Op = operationOf(S);
  return Op.Kind == OO_AmpAmp || Op.Kind == OO_PipePipe ? Op.Left : nullptr;
}

bool mentions(const Stmt *E, const ValueDecl *D) {
  bool Found = false;
  forEachStmt(E, [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    Found |= Name && Name->getDecl() == D;
    return !Found;
  });
  return Found;
}

bool encloses(const Stmt *S, SourceLocation Loc, const SourceManager &Sources) {
  const CharSourceRange Text = Sources.getExpansionRange(S->getSourceRange());
  return Loc.isValid() && Sources.isPointWithin(Sources.getExpansionLoc(Loc),
                                                Text.getBegin(), Text.getEnd());
}

bool usesLineNumber(const Stmt *S, const SourceManager &Sources) {
  return anyStmt(S, [&](const Stmt *Part) {
    return isa<SourceLocExpr, CXXDefaultArgExpr>(Part) ||
           (isa<IntegerLiteral>(Part) &&
            Sources.isWrittenInScratchSpace(
                Sources.getSpellingLoc(Part->getBeginLoc())));
  });
}

} // namespace weft
