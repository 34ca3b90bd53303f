//===- FreeNames.cpp - The free variables of an outlined body -------------===//

#include "Frontend/Device/FreeNames.h"
#include "Frontend/AST/ConstantTables.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Device/NameClashes.h"

using namespace clang;

namespace weft {
namespace {

/// The member of `*this` that \p E names, if it is a plain data member.
const FieldDecl *dataMemberOf(const Expr *E) {
  const auto *Member = dyn_cast<MemberExpr>(E);
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  return Field && !Field->isBitField() && Field->getIdentifier() &&
                 !Member->hasQualifier() &&
                 isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts())
             ? Field
             : nullptr;
}

bool isImplicitMember(const Stmt *S) {
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return Member->isImplicitAccess() &&
           !isa<VarDecl, EnumConstantDecl>(Member->getMemberDecl());
  if (const auto *Overloads = dyn_cast<UnresolvedMemberExpr>(S))
    return Overloads->isImplicitAccess();
  const auto *Dependent = dyn_cast<CXXDependentScopeMemberExpr>(S);
  return Dependent && Dependent->isImplicitAccess();
}

/// True for a member with template arguments, but no `template` before it.
bool lacksTemplateKeyword(const Stmt *S) {
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return Member->hasExplicitTemplateArgs() && !Member->hasTemplateKeyword() &&
           !Member->hasQualifier();
  const auto *Overloads = dyn_cast<UnresolvedMemberExpr>(S);
  return Overloads && Overloads->hasExplicitTemplateArgs() &&
         !Overloads->hasTemplateKeyword() && !Overloads->getQualifier();
}

bool mentionsThis(const Stmt *Root) {
  bool Found = false;
  forEachStmt(Root,
              [&](const Stmt *S) { return !(Found |= isa<CXXThisExpr>(S)); });
  return Found;
}

/// The variable, or the member of `*this`, that \p E just names.
const ValueDecl *plainNameOf(const Expr *E) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return isa<VarDecl, BindingDecl>(Name->getDecl()) && !Name->hasQualifier()
               ? Name->getDecl()
               : nullptr;
  return dataMemberOf(E);
}

class TypeQueryFinder : public ConstDynamicRecursiveASTVisitor {
public:
  bool TraverseDecltypeTypeLoc(DecltypeTypeLoc Query, bool) override {
    if (plainNameOf(Query.getUnderlyingExpr())) {
      Found.push_back({Query.getSourceRange(), Query.getUnderlyingExpr()});
      return true;
    }
    return traverseOperand(Query.getUnderlyingExpr());
  }

  bool VisitVarDecl(const VarDecl *Variable) override {
    const TypeSourceInfo *Written = Variable->getTypeSourceInfo();
    const auto Deduced =
        Written ? Written->getTypeLoc().getAs<AutoTypeLoc>() : AutoTypeLoc();
    if (!Deduced || !Deduced.isDecltypeAuto() || !Variable->hasInit())
      return true;
    const Expr *Value = Variable->getInit()->IgnoreImplicit();
    if (const auto *Copy = dyn_cast<CXXConstructExpr>(Value);
        Copy && Copy->getConstructor()->isCopyConstructor())
      Value = Copy->getArg(0)->IgnoreImplicit();
    if (plainNameOf(Value))
      Found.push_back({Deduced.getSourceRange(), Value,
                       /*IsDeduced=*/true});
    return true;
  }

  bool
  TraverseUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *E) override {
    return E->isArgumentType()
               ? TraverseTypeLoc(E->getArgumentTypeInfo()->getTypeLoc())
               : traverseOperand(E->getArgumentExpr());
  }

  bool VisitExpr(const Expr *E) override {
    const auto *Name = dyn_cast<DeclRefExpr>(E);
    if (const ValueDecl *D = plainNameOf(E);
        D && (IsInOperand || (Name && Name->isNonOdrUse() == NOUR_Unevaluated)))
      Measured.insert(D->getNameAsString());
    return true;
  }

  /// A `decltype(name)`, or the `decltype(auto)` that a name initialises.
  struct TypeQuery {
    SourceRange Text;
    const Expr *Name;
    bool IsDeduced = false;
  };
  std::vector<TypeQuery> Found;
  /// The names in any other unevaluated operand.
  std::set<std::string> Measured;

private:
  bool traverseOperand(const Expr *E) {
    const llvm::SaveAndRestore Inside(IsInOperand, true);
    return TraverseStmt(E);
  }

  bool IsInOperand = false;
};

} // namespace

std::set<std::string>
rewriteTypeQueries(Unit &U, const Stmt *Body,
                   llvm::function_ref<bool(const Decl *)> IsCaptured) {
  TypeQueryFinder Finder;
  Finder.TraverseStmt(Body);
  std::set<std::string> Captured;
  for (const auto &Query : Finder.Found) {
    const ValueDecl *D = plainNameOf(Query.Name);
    if (D->isParameterPack() ||
        (!IsCaptured(D) &&
         (Query.IsDeduced || D->getType()->isReferenceType())))
      continue;
    const bool IsMember = isa<FieldDecl>(D);
    if (IsMember && (!IsCaptured(D) || !isImplicitMember(Query.Name)))
      continue;
    const std::string Outside = IsCaptured(D) ? outputNameOf(U, D) : "";
    const Span Text = U.span(Query.Text);
    if (!Outside.empty())
      Captured.insert(Outside);
    // A macro's own `decltype` usually asks about a local of the macro.
    if (!Text && !Outside.empty())
      U.requireSpan(Query.Text, "this 'decltype' must be rewritten");
    U.rewrite(RewriteKind::DeclaredType, Text, Outside);
  }
  return Captured;
}

bool FreeNames::isInside(const Decl *D) const {
  return U.Sources.isPointWithin(
      U.Sources.getExpansionLoc(D->getLocation()),
      U.Sources.getExpansionLoc(Extent.getBegin()),
      U.Sources.getExpansionRange(Extent.getEnd()).getEnd());
}

void FreeNames::addInstance(const Stmt *Body,
                            llvm::function_ref<bool(const Stmt *)> IsReduced) {
  Instances.emplace_back();
  Positions.clear();
  scan(Body, false, IsReduced);
  TypeQueries.merge(
      rewriteTypeQueries(U, Body, [&](const Decl *D) { return !isInside(D); }));
  TypeQueryFinder Finder;
  Finder.TraverseStmt(Body);
  Measured.merge(Finder.Measured);
}

void FreeNames::addPattern(const Stmt *Body) {
  IsPattern = true;
  scan(Body, false, [](const Stmt *) { return false; });
}

bool FreeNames::isNew(SourceLocation Loc) {
  return Seen.insert(Loc).second || !IsPattern;
}

void FreeNames::scan(const Stmt *S, bool InLambda,
                     llvm::function_ref<bool(const Stmt *)> IsReduced) {
  if (IsReduced(S))
    return forEachStmt(S, [&](const Stmt *Part) {
      Seen.insert(Part->getBeginLoc());
      return true;
    });
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return addVariable(Name);
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    HasUsing |= llvm::any_of(
        Declaration->decls(),
        llvm::IsaPred<UsingDecl, UsingDirectiveDecl, NamespaceAliasDecl>);
  const auto *E = dyn_cast<Expr>(S);
  if (lacksTemplateKeyword(S) && !isImplicitMember(S) && mentionsThis(S))
    U.rewrite(RewriteKind::TemplateKeyword, U.span(E->getExprLoc()));
  if (E && (isImplicitMember(E) || dataMemberOf(E)))
    return addThisAccess(E, isImplicitMember(E), InLambda);
  if (const auto *This = dyn_cast<CXXThisExpr>(S))
    return This->isImplicit() ? void() : addThisAccess(This, false, InLambda);

  if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
    for (auto [Capture, Init] :
         llvm::zip(Lambda->captures(), Lambda->capture_inits()))
      if (Capture.capturesThis() && Capture.isExplicit()) {
        NeedsWholeObject = true;
        if (Capture.getCaptureKind() == LCK_StarThis)
          U.report(Diag::GpuConstruct, Capture.getLocation(),
                   {"a lambda that captures '*this'"});
        U.rewrite(RewriteKind::This, U.requireSpan(Capture.getLocation(),
                                                   "'this' must be renamed"));
        add(SelfName, nullptr, Lambda);
      } else if (Init && Capture.isExplicit()) {
        scan(Init, InLambda, IsReduced);
      }
    for (const Stmt *Child : childrenOf(S))
      if (isa<CompoundStmt>(Child))
        scan(Child, true, IsReduced);
    return;
  }
  for (const Stmt *Child : childrenOf(S))
    scan(Child, InLambda, IsReduced);
}

FreeNames::Entry &FreeNames::add(const std::string &Key, const ValueDecl *D,
                                 const Expr *Use) {
  Entry &Known = Entries[Key];
  if (Known.Model.Name.empty()) {
    Known.Model.Name = Known.Model.Source = Key;
    Known.Model.Loc = locationOf(Use->getExprLoc());
  }
  if (IsPattern) {
    // A use in a discarded branch must still compile, so no proxy may stand for
    // it.
    Known.Model.Mentions.push_back({});
    Known.Model.IsPack |= D && D->isParameterPack();
    return Known;
  }
  Known.Model.IsUsed = true;
  std::vector<Name> &Names = Instances.back();
  const auto [Position, IsNew] = Positions.try_emplace({Key, D}, Names.size());
  if (IsNew)
    Names.push_back({Key, D, {}});
  Names[Position->second].Uses.push_back(Use);
  return Known;
}

static std::string fullNameOf(const NamedDecl *D) {
  PrintingPolicy Policy = D->getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Name = "::";
  llvm::raw_string_ostream Stream(Name);
  D->printQualifiedName(Stream, Policy);
  return Name;
}

void FreeNames::addVariable(const DeclRefExpr *E) {
  const ValueDecl *D = E->getDecl();
  const auto *Variable = dyn_cast<VarDecl>(D);
  const bool IsGlobal = Variable && Variable->hasGlobalStorage();
  if (!isa<VarDecl, BindingDecl>(D) || E->isNonOdrUse() == NOUR_Unevaluated ||
      isInside(D) || !D->getIdentifier())
    return;
  if (IsGlobal && (!TakesGlobals || IsPattern || isCompileTimeConstant(D) ||
                   isConstantPointer(Variable) || originOf(D) != Origin::User ||
                   D->getType()->isIncompleteType()))
    return;
  // Instantiations know the members of a pack only by their common name.
  if (IsPattern && D->isParameterPack() &&
      Entries.contains(D->getNameAsString()))
    Entries[D->getNameAsString()].Model.IsPack = true;
  if (!isNew(E->getBeginLoc()))
    return;

  std::string Key = outputNameOf(U, D);
  // The launch does not see the kernel's own `using`.
  const bool NeedsScope = HasUsing && IsGlobal &&
                          !E->hasExplicitTemplateArgs() &&
                          D->getDeclContext()->isNamespace();
  const bool IsQualified =
      E->hasQualifier() || E->hasExplicitTemplateArgs() || NeedsScope;
  const std::string Spelling = NeedsScope    ? fullNameOf(D)
                               : IsQualified ? U.textOf(E)
                                             : "";
  if (IsQualified) {
    Key = "weft_global_" + Spelling;
    std::ranges::replace_if(Key, [](char C) { return !llvm::isAlnum(C); }, '_');
    U.rewrite(RewriteKind::Rename,
              U.requireSpan(E->getSourceRange(), "this global must be renamed"),
              Key);
  }
  const bool WasKnown = Entries.contains(Key);
  Entry &Known = add(Key, D, E);
  if (IsQualified) {
    Known.Model.Source = Spelling;
    if (!E->hasExplicitTemplateArgs())
      Known.Model.Source.replace(Known.Model.Source.size() -
                                     D->getName().size(),
                                 std::string::npos, outputNameOf(U, D));
  }
  Known.IsGlobal = IsGlobal;
  Known.IsScalar &= D->getType()->isScalarType() || IsPattern;
  if (!IsPattern || !WasKnown)
    Known.IsConstant &= isCompileTimeConstant(D);
}

void FreeNames::addThisAccess(const Expr *E, bool IsImplicit, bool InLambda) {
  if (!isNew(E->getBeginLoc()))
    return;
  ThisAccesses.push_back(E);
  add(SelfName, nullptr, E).IsConstant = false;
  const FieldDecl *Field = dataMemberOf(E);
  if (!Field || InLambda || IsPattern) {
    NeedsWholeObject = true;
    return;
  }
  const std::string Key =
      (IsImplicit ? "" : "weft_member_") + Field->getNameAsString();
  Entry &Known = add(Key, Field, E);
  Known.IsMember = true;
  Known.IsConstant = false;
  Known.Model.Source = "this->" + Field->getNameAsString();
}

void FreeNames::rewriteThis(Environment &Model) {
  for (const Expr *E : ThisAccesses) {
    const FieldDecl *Field = dataMemberOf(E);
    const bool IsImplicit = isImplicitMember(E);
    if (!NeedsWholeObject) {
      if (!IsImplicit)
        U.rewrite(RewriteKind::Rename,
                  U.requireSpan(E->getSourceRange(), "'this' must be renamed"),
                  "weft_member_" + Field->getNameAsString());
    } else if (!IsImplicit) {
      const Expr *This =
          Field ? cast<MemberExpr>(E)->getBase()->IgnoreParenImpCasts() : E;
      U.rewrite(RewriteKind::This, U.requireSpan(This->getSourceRange(),
                                                 "'this' must be renamed"));
    } else if (Field && !U.span(E)) {
      Model.MemberAliases.insert(Field->getNameAsString());
    } else {
      // An anonymous union's member has no start of its own.
      U.rewrite(RewriteKind::ImplicitThis,
                U.requireSpan(E->getBeginLoc().isValid() ? E->getBeginLoc()
                                                         : E->getExprLoc(),
                              "this member needs an object"),
                lacksTemplateKeyword(E) ? "template " : "");
    }
  }
}

void FreeNames::finish(Environment &Model) {
  rewriteThis(Model);
  Model.TypeQueries = TypeQueries;
  Entries.remove_if([&](const auto &Known) {
    return NeedsWholeObject ? Known.second.IsMember : Known.first == SelfName;
  });
  for (auto &[Key, Known] : Entries) {
    if (Key == SelfName)
      Known.Model.Source = "*this";
    // Its type matters, so no proxy may stand for it.
    if (Measured.contains(Key))
      Known.Model.Mentions.push_back({});
    if (Known.IsConstant && Key != SelfName)
      Model.Constants.push_back({Key, Known.IsScalar});
    else
      Model.Captures.push_back(Known.Model);
  }
}

std::vector<FreeNames::Name> FreeNames::capturesOf(size_t Instance) const {
  std::vector<Name> Names = Instances[Instance];
  llvm::erase_if(Names, [&](const Name &N) {
    const auto Known = Entries.find(N.Key);
    return Known == Entries.end() || (Known->second.IsConstant && N.Decl);
  });
  return Names;
}

llvm::DenseSet<SourceLocation> FreeNames::capturedGlobals() const {
  llvm::DenseSet<SourceLocation> Found;
  for (const std::vector<Name> &Names : Instances)
    for (const Name &N : Names)
      if (const auto Known = Entries.find(N.Key);
          Known != Entries.end() && Known->second.IsGlobal)
        for (const Expr *Use : N.Uses)
          Found.insert(Use->getBeginLoc());
  return Found;
}

} // namespace weft
