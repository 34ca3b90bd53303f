//===- Renaming.cpp - Every mention of a name that changes ----------------===//

#include "Frontend/Device/Renaming.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Device/InstanceVisitor.h"
#include "Frontend/Device/NameClashes.h"
#include "Frontend/Parse/Directive.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace weft {
namespace {

class Renamer : public InstanceVisitor {
public:
  Renamer(Unit &U, const ScopedNames &Names) : U(U), Names(Names) {
    Words.insert_range(llvm::make_second_range(Names));
  }

  bool VisitNamedDecl(const NamedDecl *D) override {
    if (const auto *Using = dyn_cast<UsingDecl>(D))
      for (const UsingShadowDecl *Shadow : Using->shadows())
        rename(Shadow->getTargetDecl(), D->getLocation());
    if (isa<CXXConstructorDecl>(D) && !D->isImplicit())
      rename(cast<CXXRecordDecl>(D->getDeclContext()), D->getLocation());
    if (const auto *Guide = dyn_cast<CXXDeductionGuideDecl>(D);
        Guide && !D->isImplicit())
      rename(Guide->getDeducedTemplate(), D->getLocation());
    if (const auto *Open = dyn_cast<UsingDirectiveDecl>(D);
        Open && !D->isImplicit())
      rename(Open->getNominatedNamespaceAsWritten(), Open->getIdentLocation());
    if (const auto *Alias = dyn_cast<NamespaceAliasDecl>(D))
      rename(Alias->getAliasedNamespace(), Alias->getTargetNameLoc());
    if (changes(D))
      Renamed.insert(D);
    return !isRenamed(D) || rename(D, D->getLocation());
  }
  bool VisitFunctionDecl(const FunctionDecl *D) override {
    if (D->doesThisDeclarationHaveABody() &&
        changes(isa<CXXConstructorDecl, CXXDestructorDecl>(D)
                    ? cast<NamedDecl>(D->getDeclContext())
                    : D))
      keepFunctionName(D);
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return resolve(E->getDecl(), E->getLocation());
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    return resolve(E->getMemberDecl(), E->getMemberLoc());
  }
  bool VisitUnresolvedLookupExpr(const UnresolvedLookupExpr *E) override {
    for (const NamedDecl *D : E->decls())
      if (isRenamed(D->getUnderlyingDecl()))
        mentionAt(E->getNameLoc()).Name = identifierOf(D->getUnderlyingDecl());
    return true;
  }
  bool VisitConceptReference(const ConceptReference *Use) override {
    return rename(Use->getNamedConcept(), Use->getConceptNameLoc());
  }
  bool TraverseNestedNameSpecifierLoc(NestedNameSpecifierLoc Scope) override {
    if (Scope && Scope.getNestedNameSpecifier().getKind() ==
                     NestedNameSpecifier::Kind::Namespace)
      rename(Scope.castAsNamespaceAndPrefix().Namespace,
             Scope.getLocalBeginLoc());
    return InstanceVisitor::TraverseNestedNameSpecifierLoc(Scope);
  }
  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &Given) override {
    if (Given.getArgument().getKind() == TemplateArgument::Template)
      renameTemplate(Given.getArgument().getAsTemplate(),
                     Given.getTemplateNameLoc());
    return InstanceVisitor::TraverseTemplateArgumentLoc(Given);
  }

  bool VisitUsingTypeLoc(UsingTypeLoc Type) override {
    return rename(Type.getDecl()->getTargetDecl(), Type.getNameLoc());
  }
  bool VisitDeducedTemplateSpecializationTypeLoc(
      DeducedTemplateSpecializationTypeLoc Type) override {
    return renameTemplate(Type.getTypePtr()->getTemplateName(),
                          Type.getTemplateNameLoc());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Type) override {
    return rename(Type.getDecl(), Type.getNameLoc());
  }

  bool VisitTemplateSpecializationTypeLoc(
      TemplateSpecializationTypeLoc Type) override {
    return renameTemplate(Type.getTypePtr()->getTemplateName(),
                          Type.getTemplateNameLoc());
  }

  bool VisitTagTypeLoc(TagTypeLoc Type) override {
    return rename(Type.getDecl(), Type.getNameLoc());
  }

  std::vector<const NamedDecl *> finish() {
    for (const auto &[Loc, Each] : Mentions) {
      if (Each.Name.empty() || U.Sources.isInSystemHeader(Loc))
        continue;
      if (Each.Stranger.isInvalid())
        U.rewrite(RewriteKind::Rename, U.span(Loc),
                  UserPrefix + Each.Name.str());
      else if (Each.IsResolved && Each.Stranger.isMacroID())
        U.report(Diag::EditInMacro, Each.Stranger,
                 {"this name must change in only some of its uses"});
      else if (Each.IsResolved)
        U.report(Diag::InstantiationsDiffer, Each.Stranger,
                 {"the function that this name calls"});
    }
    return Renamed.takeVector();
  }

private:
  /// All that one spelling of a name stands for, in templates and macros.
  struct Mention {
    /// Set if lookup finds a declaration that is renamed.
    StringRef Name;
    /// Some use does mean that one.
    bool IsResolved = false;
    /// A use that means another, such as one found by its arguments.
    SourceLocation Stranger;
  };

  Mention &mentionAt(SourceLocation Loc) {
    return Mentions[U.Sources.getSpellingLoc(Loc)];
  }

  /// The macro for a name that only the GPU has renames it in every scope.
  bool changes(const NamedDecl *D) const {
    return isRenamed(D) ||
           (U.Model.ClashingNames.contains(identifierOf(D).str()) &&
            originOf(D) == Origin::User);
  }

  void keepFunctionName(const FunctionDecl *Function) {
    const std::string Own = Function->getNameAsString();
    forEachStmt(Function->getBody(), [&](const Stmt *S) {
      const auto *Use = dyn_cast<PredefinedExpr>(S);
      if (Use && Use->getFunctionName() &&
          Use->getFunctionName()->getString() == Own &&
          !U.Sources.isInSystemMacro(Use->getLocation()))
        U.rewrite(RewriteKind::Rename,
                  U.requireSpan(Use->getSourceRange(),
                                "this must keep the function's old name"),
                  '"' + Own + '"');
      return !loopKindOf(S);
    });
  }

  bool isRenamed(const NamedDecl *D) const {
    const StringRef Name = identifierOf(D);
    return !Name.empty() && originOf(D) == Origin::User &&
           Names.contains(
               {D->getDeclContext()->getRedeclContext()->getPrimaryContext(),
                Name});
  }

  bool rename(const NamedDecl *D, SourceLocation Loc) {
    if (Loc.isValid() && isRenamed(D)) {
      Mention &Known = mentionAt(Loc);
      Known.Name = identifierOf(D);
      Known.IsResolved = true;
    }
    return true;
  }

  bool renameTemplate(TemplateName Name, SourceLocation Loc) {
    return rename(Name.getAsTemplateDecl(), Loc);
  }

  bool resolve(const ValueDecl *D, SourceLocation Loc) {
    if (Words.contains(identifierOf(D)) && !isRenamed(D))
      mentionAt(Loc).Stranger = Loc;
    return rename(D, Loc);
  }

  llvm::SetVector<const NamedDecl *, std::vector<const NamedDecl *>> Renamed;
  Unit &U;
  const ScopedNames &Names;
  llvm::StringSet<> Words;
  /// By spelling.
  llvm::MapVector<SourceLocation, Mention> Mentions;
};

} // namespace

std::vector<const NamedDecl *> renameMentions(Unit &U,
                                              const ScopedNames &Names) {
  Renamer Visitor(U, Names);
  Visitor.TraverseAST(U.AST);
  return Visitor.finish();
}

} // namespace weft
