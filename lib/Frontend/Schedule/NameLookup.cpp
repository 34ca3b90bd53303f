//===- NameLookup.cpp - Whether a callee's text means the same in a caller ===//

#include "Frontend/Schedule/NameLookup.h"
#include "Frontend/AST/Names.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace weft::schedule {

std::multiset<std::string> namesDeclaredIn(const FunctionDecl *Function) {
  struct Finder : ConstDynamicRecursiveASTVisitor {
    bool VisitNamedDecl(const NamedDecl *D) override {
      if (isa<UsingDirectiveDecl, UsingEnumDecl>(D) ||
          D->getDeclName().getCXXOverloadedOperator() != OO_None ||
          D->getDeclName().getCXXLiteralIdentifier())
        Names.emplace();
      else if (D->getIdentifier())
        Names.emplace(D->getName());
      return true;
    }
    std::multiset<std::string> Names;
  } Found;
  for (const ParmVarDecl *Each : Function->parameters())
    Found.VisitNamedDecl(Each);
  if (isLambdaCallOperator(Function))
    for (const LambdaCapture &Each :
         cast<CXXMethodDecl>(Function)->getParent()->captures())
      if (Each.capturesVariable())
        Found.VisitNamedDecl(Each.getCapturedVar());
  Found.TraverseStmt(Function->getBody());
  return std::move(Found.Names);
}

std::set<std::string> outerNamesIn(const FunctionDecl *Function) {
  struct Finder : ConstDynamicRecursiveASTVisitor {
    bool VisitTypeLoc(TypeLoc Written) override {
      const Type *Named = Written.getTypePtr();
      if (const auto *Alias = dyn_cast<TypedefType>(Named))
        add(Alias->getDecl());
      else if (const auto *Used = dyn_cast<UsingType>(Named))
        add(Used->getDecl());
      else if (const auto *Tag = dyn_cast<TagType>(Named))
        add(Tag->getDecl());
      return true;
    }
    bool TraverseTemplateName(TemplateName Name) override {
      add(Name.getAsTemplateDecl());
      return true;
    }
    bool VisitMemberExpr(const MemberExpr *Member) override {
      if (Member->isImplicitAccess())
        add(Member->getMemberDecl());
      return true;
    }
    void add(const NamedDecl *D) { Names.emplace(identifierOf(D)); }
    std::set<std::string> Names;
  } Found;
  Found.TraverseStmt(Function->getBody());
  for (const DeclRefExpr *Name : namesIn(Function->getBody()))
    if (!declaresSameEntity(enclosingFunction(Name->getDecl()), Function))
      Found.add(Name->getDecl());
  return std::move(Found.Names);
}

void NameLookup::index(const DeclContext *Scope) {
  for (const Decl *D : Scope->decls()) {
    if (const auto *Named = dyn_cast<NamedDecl>(D);
        Named && (D->isFirstDecl() || isa<UsingShadowDecl>(D)) &&
        D->getLocation().isValid())
      Declared[Named->getDeclName()].push_back(D->getLocation());
    if (isa<NamespaceDecl, LinkageSpecDecl, EnumDecl>(D))
      index(cast<DeclContext>(D));
  }
}

bool NameLookup::changesBetween(const Vocabulary &Words, SourceLocation From,
                                SourceLocation To) {
  if (Declared.empty())
    index(U.AST.getTranslationUnitDecl());
  auto IsBetween = [&](SourceLocation Loc) {
    return Loc.isValid() &&
           U.Sources.isPointWithin(U.Sources.getExpansionLoc(Loc), From, To);
  };
  auto IsDeclaredBetween = [&](DeclarationName Name) {
    return llvm::any_of(Declared.lookup(Name), IsBetween);
  };
  for (const std::string &Word : Words.All)
    if (changesMacro(U, Word, {From, To}) ||
        (!Words.Own.contains(Word) &&
         IsDeclaredBetween(&U.AST.Idents.get(Word))))
      return true;
  return IsDeclaredBetween(DeclarationName::getUsingDirectiveName()) ||
         llvm::any_of(Words.Operators, IsDeclaredBetween);
}

bool NameLookup::declares(const DeclContext *Scope, StringRef Name) const {
  const DeclarationName Wanted = &U.AST.Idents.get(Name);
  const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
  return !Scope->lookup(Wanted).empty() ||
         (Class && !Class->forallBases([&](const CXXRecordDecl *Base) {
           return Base->lookup(Wanted).empty();
         }));
}

bool NameLookup::hasNoGlobalRival(const DeclContext *Anonymous,
                                  StringRef Name) const {
  return llvm::none_of(scopesOpenedWith(Anonymous->getParent()),
                       [&](const DeclContext *Each) {
                         return Each != Anonymous && declares(Each, Name);
                       });
}

static llvm::SetVector<const DeclContext *>
scopesAround(const FunctionDecl *Function) {
  llvm::SetVector<const DeclContext *> Scopes;
  for (const DeclContext *Each = Function; Each; Each = Each->getLookupParent())
    if (!Each->isTransparentContext())
      Scopes.insert(Each->getPrimaryContext());
  return Scopes;
}

bool NameLookup::findsTheSame(const Vocabulary &Words,
                              const FunctionDecl *Callee,
                              const FunctionDecl *Caller, SourceLocation Site) {
  const bool IsEarlier =
      U.Sources.isBeforeInTranslationUnit(Callee->getBeginLoc(), Site);
  if (changesBetween(Words, IsEarlier ? Callee->getBody()->getBeginLoc() : Site,
                     IsEarlier ? Site : Callee->getEndLoc()))
    return false;
  auto AnyWord = [&](auto Test) {
    return llvm::any_of(Words.Unqualified, [&](const std::string &Word) {
      return !Words.Own.contains(Word) && Test(Word);
    });
  };
  // A scope that encloses only one of the two must not have a say.
  auto HasSay = [&](const DeclContext *Scope) {
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope)) {
      const std::multiset<std::string> Names =
          Function == Callee ? std::multiset<std::string>()
                             : namesDeclaredIn(Function);
      return Names.contains("") || AnyWord([&](const std::string &Word) {
               return Names.contains(Word);
             });
    }
    const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
    const bool IsOpen = Namespace && Namespace->isAnonymousNamespace();
    return AnyWord([&](const std::string &Word) {
             return declares(Scope, Word) &&
                    !(IsOpen && Scope->getParent()->isTranslationUnit() &&
                      hasNoGlobalRival(Scope, Word));
           }) ||
           (Namespace &&
            (!Scope->using_directives().empty() ||
             llvm::any_of(Words.Operators, [&](DeclarationName Name) {
               return !Scope->lookup(Name).empty();
             })));
  };
  const auto Own = scopesAround(Callee);
  const auto Others = scopesAround(Caller);
  return llvm::none_of(Own,
                       [&](const DeclContext *Each) {
                         return !Others.contains(Each) && HasSay(Each);
                       }) &&
         llvm::none_of(Others, [&](const DeclContext *Each) {
           return !Own.contains(Each) && HasSay(Each);
         });
}

} // namespace weft::schedule
