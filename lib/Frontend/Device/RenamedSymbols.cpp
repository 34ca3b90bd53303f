//===- RenamedSymbols.cpp - Linking with files that keep the old names ----===//

#include "Frontend/Device/RenamedSymbols.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Device/NameClashes.h"
#include "clang/AST/Mangle.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace weft {
namespace {

bool isUsedConstructor(const Decl *Member) {
  if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
    return llvm::any_of(Template->specializations(), isUsedConstructor);
  return isa<CXXConstructorDecl>(Member) && Member->isUsed();
}

/// True for the standard library's templates that test or record the types of
/// their arguments.
bool usesRunTimeTypes(const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  return originOf(Function) == Origin::Standard &&
         Function->getTemplateSpecializationArgs() &&
         ((Method && identifierOf(Method->getParent()) == "any") ||
          llvm::is_contained({"any_cast", "make_any", "dynamic_pointer_cast",
                              "make_exception_ptr", "throw_with_nested",
                              "target"},
                             identifierOf(Function)));
}

/// Finds all of the user's that has a symbol which other files may use.
class SymbolFinder : public ConstDynamicRecursiveASTVisitor {
public:
  SymbolFinder() { ShouldVisitTemplateInstantiations = true; }

  bool TraverseNamespaceDecl(const NamespaceDecl *D) override {
    return (!D->decls_empty() && originOf(*D->decls_begin()) != Origin::User) ||
           ConstDynamicRecursiveASTVisitor::TraverseNamespaceDecl(D);
  }
  bool VisitFunctionDecl(const FunctionDecl *D) override {
    if (D->isTemplated() || isa<CXXDeductionGuideDecl>(D) || D->isImplicit() ||
        D->getReturnType()->isUndeducedType())
      return true;
    // Each file may have its own copy of an inline function or a template.
    const FunctionDecl *Definition = D->getDefinition();
    if (Definition
            ? !isDiscardableGVALinkage(
                  D->getASTContext().GetGVALinkageForFunction(Definition))
            : D->isUsed() && !D->isInlined())
      add(D->getFirstDecl());
    return true;
  }
  bool VisitVarDecl(const VarDecl *D) override {
    if (D->hasGlobalStorage() && !D->isTemplated() && D->getIdentifier())
      add(D->getFirstDecl());
    return true;
  }
  bool VisitCXXRecordDecl(const CXXRecordDecl *D) override {
    if (D->isThisDeclarationADefinition() && !D->isTemplated() &&
        D->isDynamicClass())
      add(D);
    return true;
  }
  bool VisitCXXTypeidExpr(const CXXTypeidExpr *E) override {
    return addTest(E->isTypeOperand() ? E->getTypeOperandSourceInfo()->getType()
                                      : E->getExprOperand()->getType(),
                   E->getBeginLoc());
  }
  bool VisitCXXDynamicCastExpr(const CXXDynamicCastExpr *E) override {
    addTest(E->getSubExpr()->getType(), E->getBeginLoc());
    return addTest(E->getType(), E->getBeginLoc());
  }
  bool VisitCXXThrowExpr(const CXXThrowExpr *E) override {
    return !E->getSubExpr() ||
           addTest(E->getSubExpr()->getType(), E->getBeginLoc());
  }
  bool VisitCXXCatchStmt(const CXXCatchStmt *S) override {
    return !S->getExceptionDecl() ||
           addTest(S->getCaughtType(), S->getBeginLoc());
  }

  bool VisitCallExpr(const CallExpr *E) override {
    addTests(E->getDirectCallee(), E->getExprLoc());
    return true;
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr *E) override {
    addTests(E->getConstructor(), E->getExprLoc());
    return true;
  }

  /// Another file may test the type of any polymorphic object of this one.
  void addPolymorphicObjects() {
    for (const NamedDecl *D : llvm::to_vector(Entities))
      if (const auto *Class = dyn_cast<CXXRecordDecl>(D);
          Class && Class->hasDefinition() && Class->isPolymorphic() &&
          llvm::any_of(Class->decls(), isUsedConstructor))
        addTest(Class, Class->getLocation());
  }

  llvm::SetVector<const NamedDecl *> Entities;
  /// The types that are told apart at run time, by their symbols, and where.
  llvm::MapVector<const TagDecl *, SourceLocation> Tested;

private:
  void add(const NamedDecl *D) {
    const auto *Local = dyn_cast<VarDecl>(D);
    const NamedDecl *Owner =
        Local && Local->isStaticLocal() ? enclosingFunction(D) : D;
    if (Owner && Owner->isExternallyVisible() && originOf(D) == Origin::User &&
        !D->hasAttr<AsmLabelAttr>())
      Entities.insert(D);
  }
  bool addTest(QualType Type, SourceLocation Loc) {
    Type = Type.getNonReferenceType();
    if (Type->isPointerType())
      Type = Type->getPointeeType();
    if (const TagDecl *Tag = Type->getAsTagDecl();
        Tag && !Type->isDependentType())
      addTest(Tag, Loc);
    return true;
  }
  /// A handler or a cast may ask for any of its bases.
  void addTest(const TagDecl *Tag, SourceLocation Loc) {
    if (Tag->isExternallyVisible()) {
      Entities.insert(Tag);
      if (!Tested.try_emplace(Tag, Loc).second)
        return;
    }
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Tag);
        Class && Class->hasDefinition())
      for (const CXXBaseSpecifier &Base : Class->bases())
        addTest(Base.getType(), Loc);
  }
  void addTests(const FunctionDecl *Callee, SourceLocation Loc) {
    if (Callee && usesRunTimeTypes(Callee))
      for (const TemplateArgument &Each :
           Callee->getTemplateSpecializationArgs()->asArray())
        if (Each.getKind() == TemplateArgument::Type)
          addTest(Each.getAsType(), Loc);
  }
};

std::vector<std::string> symbolsOf(const NamedDecl *D, ASTContext &AST) {
  const std::unique_ptr<MangleContext> Mangler(AST.createMangleContext());
  std::vector<std::string> Found;
  auto Add = [&](GlobalDecl Variant) {
    llvm::raw_string_ostream Out(Found.emplace_back());
    Mangler->mangleName(Variant, Out);
  };
  if (const auto *Class = dyn_cast<TagDecl>(D)) {
    std::string TypeInfo;
    llvm::raw_string_ostream Out(TypeInfo);
    Mangler->mangleCXXRTTI(AST.getCanonicalTagType(Class), Out);
    return {TypeInfo, "_ZTV" + TypeInfo.substr(StringRef("_ZTI").size())};
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D)) {
    Add({Constructor, Ctor_Base});
    if (!Constructor->getParent()->isAbstract())
      Add({Constructor, Ctor_Complete});
  } else if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(D)) {
    Add({Destructor, Dtor_Base});
    Add({Destructor, Dtor_Complete});
    if (Destructor->isVirtual())
      Add({Destructor, Dtor_Deleting});
  } else if (!Mangler->shouldMangleDeclName(D)) {
    Found.push_back(D->getNameAsString());
  } else if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    Add(Function);
  } else {
    Add(cast<VarDecl>(D));
  }
  return Found;
}

bool isInHeader(const Unit &U, const Decl *D) {
  return !U.Sources.isWrittenInMainFile(
      U.Sources.getExpansionLoc(D->getLocation()));
}

/// The `inline` of a variable that is alone in its declaration, at namespace
/// scope.
Span inlineKeywordOf(Unit &U, const VarDecl *Variable) {
  if (Variable->isStaticDataMember() || Variable->getType().isConstant(U.AST) ||
      llvm::any_of(
          Variable->getLexicalDeclContext()->decls(), [&](const Decl *D) {
            return D != Variable && D->getBeginLoc() == Variable->getBeginLoc();
          }))
    return {};
  for (SourceLocation Loc = Variable->getInnerLocStart();
       Loc.isFileID() && Loc < Variable->getLocation();) {
    if (const Span Word = U.span(Loc); U.Model.text(Word) == "inline")
      return Word;
    const std::optional<Token> Next =
        Lexer::findNextToken(Loc, U.Sources, U.AST.getLangOpts());
    Loc = Next ? Next->getLocation() : Variable->getLocation();
  }
  return {};
}

void keepVariable(Unit &U, const VarDecl *Variable, const std::string &Symbol) {
  const VarDecl *Definition = Variable->getDefinition();
  const bool HasGuard =
      !Definition || !Definition->hasConstantInitialization() ||
      Definition->needsDestruction(U.AST) != QualType::DK_none;
  const bool IsTemplate =
      isTemplateInstantiation(Variable->getTemplateSpecializationKind());
  const bool IsInEveryFile =
      Definition &&
      (Definition->isInline() || IsTemplate || Variable->isStaticLocal());
  if (IsInEveryFile && (!isInHeader(U, Definition) ||
                        (!HasGuard && Variable->getType().isConstant(U.AST))))
    return;

  // The guard of an initialiser is named after the variable, whatever its
  // label.
  const bool IsGuarded =
      (IsInEveryFile || Variable->getTLSKind() != VarDecl::TLS_None) &&
      HasGuard &&
      !(Definition && !Definition->hasInit() &&
        Definition->getType().isTrivialType(U.AST));
  // GCC's labelled inline variable would clash with the plain one; a weak one
  // yields.
  const Span Inline = IsInEveryFile ? inlineKeywordOf(U, Definition) : Span();
  SourceLocation End = Variable->getLocation();
  if (const SourceLocation TypeEnd = Variable->getTypeSpecEndLoc();
      TypeEnd.isValid() && U.Sources.isBeforeInTranslationUnit(End, TypeEnd))
    End = TypeEnd;
  if (!IsTemplate && !IsGuarded && !isSystemName(Symbol) && End.isFileID() &&
      (!IsInEveryFile || Inline)) {
    U.rewrite(RewriteKind::KeepSymbol, U.span(End).atEnd(), Symbol);
    U.rewrite(RewriteKind::Rename, Inline, "__attribute__((weak))");
  } else if (IsInEveryFile || !Definition) {
    U.report(Diag::RenameSplits, Variable->getLocation(),
             {displayName(Variable), "the variable"});
  }
}

/// Whether this file defines the symbols of a function or class; nothing if
/// every file that needs them does.
std::optional<bool> isDefinedHere(const NamedDecl *D, ASTContext &AST) {
  if (isa<EnumDecl>(D))
    return std::nullopt;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(D)) {
    const CXXMethodDecl *Key = Class->hasDefinition() && Class->isDynamicClass()
                                   ? AST.getCurrentKeyFunction(Class)
                                   : nullptr;
    return Key ? std::optional(Key->isDefined()) : std::nullopt;
  }
  return cast<FunctionDecl>(D)->isDefined();
}

} // namespace

void keepSymbols(Unit &U, ArrayRef<const NamedDecl *> Renamed) {
  SymbolFinder Finder;
  Finder.TraverseAST(U.AST);
  Finder.addPolymorphicObjects();
  auto AllSymbols = [&] {
    return llvm::map_to_vector(Finder.Entities, [&](const NamedDecl *D) {
      return symbolsOf(D, U.AST);
    });
  };
  // The mangler reads the names from the declarations, so they change for a
  // moment.
  const auto Old = AllSymbols();
  const auto Names = llvm::map_to_vector(
      Renamed, [](const NamedDecl *D) { return D->getDeclName(); });
  for (const NamedDecl *D : Renamed)
    const_cast<NamedDecl *>(D)->setDeclName(
        &U.AST.Idents.get(UserPrefix + D->getNameAsString()));
  const auto New = AllSymbols();
  for (auto [D, Name] : llvm::zip(Renamed, Names))
    const_cast<NamedDecl *>(D)->setDeclName(Name);

  for (auto [D, Before, After] : llvm::zip(Finder.Entities, Old, New)) {
    if (Before == After)
      continue;
    const auto *Class = dyn_cast<TagDecl>(D);
    if (const auto *Variable = dyn_cast<VarDecl>(D))
      keepVariable(U, Variable, Before.front());
    else if (const std::optional<bool> IsHere = isDefinedHere(D, U.AST))
      for (auto [Original, Changed] : llvm::zip(Before, After))
        U.Model.SymbolAliases.insert({Changed, Original, *IsHere});
    else if (Finder.Tested.contains(Class) && isInHeader(U, Class))
      U.report(Diag::RenameSplits, Finder.Tested[Class],
               {displayName(Class), "the run-time type"});
  }
}

} // namespace weft
