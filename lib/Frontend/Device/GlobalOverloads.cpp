//===- GlobalOverloads.cpp - Overloads that a GPU compiler adds -----------===//

#include "Frontend/Device/GlobalOverloads.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Device/InstanceVisitor.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace weft {
namespace {

/// True if a GPU compiler's `min` or `max` would compete for the call.
bool callsStandardExtreme(const CallExpr *Call, const DeclRefExpr *Name) {
  const StringRef Callee = standardCallee(Call);
  const auto *Using = dyn_cast<UsingShadowDecl>(Name->getFoundDecl());
  // A using-declaration in an inner scope hides the global namespace.
  return (Callee == "min" || Callee == "max") && Call->getNumArgs() == 2 &&
         !Call->getType()->isRecordType() && !Call->usesADL() &&
         (!Using ||
          Using->getDeclContext()->getRedeclContext()->isTranslationUnit());
}

static bool isOfMathHeader(const FunctionDecl *Callee) {
  const Builtin::Context &Builtins = Callee->getASTContext().BuiltinInfo;
  if (const unsigned Id = Callee->getBuiltinID();
      Id && Builtins.isPredefinedLibFunction(Id))
    return StringRef(Builtins.getHeaderName(Id)) == "math.h";
  // Extensions, of which a GPU has overloads too.
  return Callee->isExternC() && originOf(Callee) != Origin::User &&
         llvm::is_contained({"exp10", "j0", "j1", "jn", "y0", "y1", "yn",
                             "sinpi", "cospi", "rsqrt"},
                            identifierOf(Callee));
}

/// True for `abs(1.5)` or `sqrt(2.0f)`, where only C's function is in view and
/// converts the argument.
bool callsCFunction(const CallExpr *Call, const DeclRefExpr *Name) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const ASTContext &AST = Callee->getASTContext();
  const bool IsAbs = Callee->getBuiltinID() == Builtin::BIabs;
  if (Name->getFoundDecl() != Callee || (!IsAbs && !isOfMathHeader(Callee)))
    return false;
  bool Converts = false;
  for (const Expr *Argument : Call->arguments()) {
    const QualType From = Argument->IgnoreParenImpCasts()->getType();
    const QualType To = Argument->getType();
    if (To->isFloatingType() && !AST.hasSameType(To, AST.DoubleTy))
      return false;
    Converts |= From->isFloatingType()
                    ? (IsAbs || To->isFloatingType()) &&
                          !AST.hasSameUnqualifiedType(From, To)
                    : IsAbs && From->isIntegerType() &&
                          AST.getTypeSize(From) > AST.getTypeSize(To);
  }
  return Converts;
}

/// True if the runtime's forwarding function would find the callee too.
bool isFoundByArguments(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || isa<CXXMethodDecl>(Callee))
    return false;
  const DeclContext *Home =
      Callee->getDeclContext()->getEnclosingNamespaceContext();
  return originOf(Callee) == Origin::Standard || Call->usesADL() ||
         llvm::any_of(Call->arguments(), [&](const Expr *Argument) {
           const TagDecl *Class =
               Argument->IgnoreImplicit()->getType()->getAsTagDecl();
           return Class && Class->getEnclosingNamespaceContext()->Equals(Home);
         });
}

class CallFinder : public InstanceVisitor {
public:
  /// All that one spelling of a name calls, in templates and macros.
  struct Spelling {
    std::optional<Rewrite> Edit;
    SourceLocation Stranger;
  };

  explicit CallFinder(Unit &U) : U(U) {}

  bool TraverseNamespaceDecl(const NamespaceDecl *D) override {
    return (!D->decls_empty() && originOf(*D->decls_begin()) != Origin::User) ||
           InstanceVisitor::TraverseNamespaceDecl(D);
  }

  bool VisitCallExpr(const CallExpr *Call) override {
    const Expr *Callee = Call->getCallee()->IgnoreParenImpCasts();
    if (Call->isTypeDependent() || !isa<DeclRefExpr, MemberExpr>(Callee))
      return true;
    const auto *Name = dyn_cast<DeclRefExpr>(Callee);
    Spelling &Known = Spellings[U.Sources.getSpellingLoc(Callee->getExprLoc())];
    if (!Name || !isFoundByArguments(Call)) {
      Known.Stranger = Callee->getExprLoc();
      return true;
    }
    if (Name->hasExplicitTemplateArgs() ||
        (Name->hasQualifier() &&
         Name->getQualifier().getKind() != NestedNameSpecifier::Kind::Global))
      return true;
    const bool IsExtreme = callsStandardExtreme(Call, Name);
    if (IsExtreme || callsCFunction(Call, Name))
      Known.Edit = {IsExtreme ? RewriteKind::StandardExtreme
                              : RewriteKind::CFunction,
                    U.span({U.Sources.getSpellingLoc(Name->getBeginLoc()),
                            U.Sources.getSpellingLoc(Name->getLocation())}),
                    Name->getDecl()->getNameAsString()};
    if (Known.Edit && !Known.Edit->Where)
      U.report(Diag::EditInMacro, Name->getLocation(),
               {"this call must be kept from a GPU's own overloads"});
    return true;
  }

  const llvm::MapVector<SourceLocation, Spelling> &spellings() const {
    return Spellings;
  }

private:
  Unit &U;
  llvm::MapVector<SourceLocation, Spelling> Spellings;
};

} // namespace

void avoidGlobalOverloads(Unit &U) {
  CallFinder Finder(U);
  Finder.TraverseAST(U.AST);
  for (const auto &[Loc, Each] : Finder.spellings()) {
    if (!Each.Edit)
      continue;
    if (Each.Stranger.isValid())
      U.report(Diag::InstantiationsDiffer, Each.Stranger,
               {"the function that this name calls"});
    // C's own version is right on a GPU.
    U.Model.Rewrites.erase(
        {RewriteKind::DeviceStd, Each.Edit->Where, Each.Edit->Text});
    U.rewrite(Each.Edit->Kind, Each.Edit->Where, Each.Edit->Text);
  }
}

} // namespace weft
