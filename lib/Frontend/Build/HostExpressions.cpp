//===- HostExpressions.cpp - Kernel expressions that the host can evaluate ===//

#include "Frontend/Build/HostExpressions.h"
#include "Frontend/AST/Names.h"
#include "Frontend/AST/Vocabulary.h"
#include "Frontend/Analysis/PointsTo.h"

using namespace clang;

namespace weft {

bool HostExpressionBuilder::fail(std::string Why) {
  if (Failure.empty())
    Failure = std::move(Why);
  return false;
}

const Expr *withoutBraces(const Expr *E) {
  const auto *List = E ? dyn_cast<InitListExpr>(E->IgnoreImplicit()) : nullptr;
  return List && List->getNumInits() == 1 ? List->getInit(0) : E;
}

bool HostExpressionBuilder::add(const Expr *E) {
  E = withoutBraces(E);
  if (E && isa<InitListExpr>(E->IgnoreImplicit()))
    return fail("it is a list");
  if (E && !U.span(E))
    return fail("it is spelt inside a macro");
  if (E && (hasSideEffects(U, E) || !check(E)))
    return fail("it has side effects");
  Result.Values.push_back(E ? U.span(E) : Span());
  return true;
}

bool HostExpressionBuilder::check(const Expr *E, const VarDecl *Initialized) {
  Checked.push_back(E);
  bool IsUniform = true;
  forEachStmt(E, [&](const Stmt *S) { return IsUniform &= checkPart(S); });
  return IsUniform &&
         llvm::all_of(Initialized ? namesIn(Initialized) : namesIn(E),
                      [&](const DeclRefExpr *Name) {
                        return !isInKernel(Name->getDecl()) ||
                               checkVariable(Name->getDecl());
                      }) &&
         checkWords(E, Initialized);
}

bool HostExpressionBuilder::checkUnwritten() {
  LocationSet Written;
  for (const AccessRecord &Each : Facts.Accesses)
    if (Each.At.Loop && Each.writes() && !Each.IsAssumed &&
        Each.To.Where->isOutside() && !Each.To.Where->isInArray())
      Written.insert(Each.To.Where);
  for (const AbstractLocation *Scalar : Written)
    for (const AccessRecord &Read : Facts.Accesses) {
      if (!Read.reads() || !Read.To.Where->isWithin(Scalar))
        continue;
      SourceLocation Loc = Read.At.Loc;
      for (const Frame *Call = Read.At.Call; Call->Callee; Call = Call->Caller)
        Loc = Call->CallLoc;
      if (llvm::any_of(Checked, [&](const Expr *E) {
            return U.Sources.isPointWithin(Loc, E->getBeginLoc(),
                                           E->getEndLoc());
          }))
        return fail(
            fmt::format("the kernel may change '{}'", Scalar->describe()));
    }
  return true;
}

bool HostExpressionBuilder::isInKernel(const Decl *D) const {
  return U.Sources.isPointWithin(D->getLocation(),
                                 Kernel.Statement->getBeginLoc(),
                                 Kernel.Statement->getEndLoc());
}

bool HostExpressionBuilder::isHarmless(const Stmt *S) const {
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return constantValue(Call, U.AST) ||
           (Call->getDirectCallee() &&
            originOf(Call->getDirectCallee()) != Origin::User &&
            llvm::is_contained({"size", "extent", "min", "max"},
                               identifierOf(Call->getDirectCallee())));
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return !Member->isArrow() || isa<CXXThisExpr>(strip(Member->getBase()));
  const Operation Op = operationOf(S);
  if (Op.Kind == OO_Slash || Op.Kind == OO_Percent)
    return constantValue(Op.Right, U.AST).value_or(0) > 0;
  return !isa<ArraySubscriptExpr>(S) && !(Op.Kind == OO_Star && !Op.Right);
}

bool HostExpressionBuilder::checkPart(const Stmt *S) {
  if (Trees.reducedMention(S).Object || isa<LambdaExpr, StmtExpr>(S) ||
      (MustBeHarmless && !isHarmless(S)))
    return fail("it is computed in the kernel");
  if (const Subscript Element = subscriptOf(S);
      Element && strip(Element.Base)->getType()->isPointerType())
    return fail("it is read through a pointer");
  return true;
}

/// True if \p Found is what its name means at global scope anyway, by
/// \p Loc.
static bool isAlsoGlobal(const NamedDecl *Found, SourceLocation Loc) {
  const auto *Alias = dyn_cast<TypedefNameDecl>(Found->getUnderlyingDecl());
  const DeclContext *Around =
      Found->getDeclContext()->getRedeclContext()->getParent();
  return Around && Around->getRedeclContext()->isTranslationUnit() &&
         llvm::any_of(
             Found->getTranslationUnitDecl()->lookup(Found->getDeclName()),
             [&](const NamedDecl *Global) {
               if (Global->getCanonicalDecl()->getLocation().isValid() &&
                   !Found->getASTContext()
                        .getSourceManager()
                        .isBeforeInTranslationUnit(
                            Global->getCanonicalDecl()->getLocation(), Loc))
                 return false;
               Global = Global->getUnderlyingDecl();
               const auto *Other = dyn_cast<TypedefNameDecl>(Global);
               return declaresSameEntity(Global, Found->getUnderlyingDecl()) ||
                      (Alias && Other &&
                       ASTContext::hasSameType(Alias->getUnderlyingType(),
                                               Other->getUnderlyingType()));
             });
}

/// True if the plain \p Name may find \p Declared, or something new through it.
static bool provides(const NamedDecl *Declared, DeclarationName Name) {
  if (const auto *Directive = dyn_cast<UsingDirectiveDecl>(Declared))
    return llvm::any_of(
        scopesOpenedWith(Directive->getNominatedNamespace()),
        [&](const DeclContext *Opened) {
          return !llvm::all_of(
              Opened->lookup(Name), [&](const NamedDecl *Found) {
                return isAlsoGlobal(Found, Declared->getLocation());
              });
        });
  const auto *Used = dyn_cast<UsingEnumDecl>(Declared);
  const EnumDecl *Opened =
      Used ? Used->getEnumDecl() : dyn_cast<EnumDecl>(Declared);
  return Declared->getDeclName() == Name ||
         (Opened && !Opened->lookup(Name).empty());
}

bool HostExpressionBuilder::checkWords(const Expr *E,
                                       const VarDecl *Initialized) {
  const CharSourceRange Text = U.Sources.getExpansionRange(
      Initialized ? Initialized->getSourceRange() : E->getSourceRange());
  const SourceRange Whole =
      U.Sources.getExpansionRange(Kernel.Statement->getSourceRange())
          .getAsRange();
  std::optional<Vocabulary> Words = vocabularyOf(
      U, E, Lexer::getSourceText(Text, U.Sources, U.AST.getLangOpts()));
  if (!Words)
    return (Facts.OtherDeclarations.empty() && !changesAnyMacro(U, Whole)) ||
           fail("its macro may name what the kernel declares");
  // A local variable or a member hides what a using-directive provides.
  Words->Unqualified.erase(identifierOf(Initialized).str());
  forEachStmt(E, [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (const auto *Member = dyn_cast<MemberExpr>(S);
        Member && Member->isImplicitAccess())
      Words->Unqualified.erase(identifierOf(Member->getMemberDecl()).str());
    else if (Variable && Variable->isLocalVarDeclOrParm())
      Words->Unqualified.erase(identifierOf(Variable).str());
    return true;
  });

  SmallVector<DeclarationName> Names;
  for (const std::string &Word : Words->All) {
    if (changesMacro(U, Word, Whole))
      return fail(fmt::format("the kernel declares '{}'", Word));
    if (Words->Unqualified.contains(Word))
      Names.push_back(&U.AST.Idents.get(Word));
  }
  llvm::append_range(Names, Words->Operators);
  for (const NamedDecl *Declared : Facts.OtherDeclarations)
    for (const DeclarationName Name : Names)
      if (provides(Declared, Name) &&
          !U.Sources.isBeforeInTranslationUnit(
              Text.getEnd(),
              U.Sources.getExpansionLoc(Declared->getLocation())))
        return fail(
            fmt::format("the kernel declares '{}'", Name.getAsString()));
  return true;
}

bool HostExpressionBuilder::checkVariable(const ValueDecl *D) {
  if (Hoisted.contains(D))
    return true;
  const auto *Local = dyn_cast<VarDecl>(D);
  bool IsFixed = Local && Local->hasInit() &&
                 Local->getType()->isArithmeticType() &&
                 llvm::none_of(Kernel.Axes, [&](const AxisSyntax &Axis) {
                   return Axis.Counter == Local;
                 });
  IsFixed = IsFixed && !Facts.isReassigned(Local);
  const std::string Why =
      fmt::format("'{}' is computed in the kernel", D->getNameAsString());
  if (!IsFixed || hasSideEffects(U, Local->getInit()) ||
      !check(Local->getInit(), Local)) {
    Failure = Why;
    return false;
  }
  const Span Type = U.span({Local->getBeginLoc(), Local->getTypeSpecEndLoc()});
  const Span Declarator = U.span({Local->getLocation(), Local->getEndLoc()});
  if (!Type || !Declarator)
    return fail("it is declared inside a macro");
  Hoisted.insert(D);
  Result.Declarations.emplace_back(Type, Declarator);
  return true;
}

} // namespace weft
