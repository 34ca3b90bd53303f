//===- NameClashes.cpp - The user's names that CUDA and HIP also declare --===//

#include "Frontend/NameClashes.h"
#include "Frontend/Queries.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace weft {
namespace {

/// Names that only the GPU headers declare. A macro can rename these.
bool isGpuOnlyName(StringRef Name) {
  static const llvm::Regex Pattern(
      "^((make_)?(u?(char|short|int|long|longlong)|float|double)[1-4]|dim3|"
      "threadIdx|blockIdx|blockDim|gridDim|warpSize|clock64|u?llm(in|ax)|um(in|"
      "ax)|"
      "atomic(Add|Sub|Exch|Min|Max|Inc|Dec|And|Or|Xor|CAS)|u?mul24|mulhi|"
      "saturate|"
      "texture|surface|tex[123]D|"
      "(rsqrt|rcbrt|sinpi|cospi|sincospi|erfc?inv|erfcx|normcdf(inv)?|r?norm["
      "34]d|"
      "rnorm|rhypot|fdivide|cyl_bessel_i[01])f?|normf)$");
  return Pattern.match(Name);
}

/// Names that the standard library uses too, so each mention must be looked at.
bool isSharedName(StringRef Name) {
  return llvm::is_contained({"min", "max", "norm", "any", "all", "ballot"},
                            Name);
}

bool isVisibleGlobally(const NamedDecl *D, const Sites &Found) {
  const auto *In =
      dyn_cast<NamespaceDecl>(D->getDeclContext()->getRedeclContext());
  return !In || In->isAnonymousNamespace() ||
         Found.OpenNamespaces.contains(In->getCanonicalDecl());
}

/// An overload for the user's own class hides nothing and is hidden by nothing.
bool canClash(const NamedDecl *D) {
  const FunctionDecl *Function = D->getAsFunction();
  return !isa<UsingDecl, UsingShadowDecl, NamespaceDecl>(D) &&
         (!Function ||
          llvm::none_of(Function->parameters(), [](const ParmVarDecl *P) {
            const QualType Type = P->getType().getNonReferenceType();
            return Type->isRecordType() ||
                   Type->getAs<TemplateSpecializationType>();
          }));
}

class Renamer : public ConstDynamicRecursiveASTVisitor {
public:
  Renamer(
      Unit &U,
      const llvm::DenseSet<std::pair<const DeclContext *, StringRef>> &Names)
      : U(U), Names(Names) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitNamedDecl(const NamedDecl *D) override {
    if (const auto *Using = dyn_cast<UsingDecl>(D))
      for (const UsingShadowDecl *Shadow : Using->shadows())
        rename(Shadow->getTargetDecl(), D->getLocation());
    return rename(D, D->getLocation());
  }
  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return rename(E->getDecl(), E->getLocation());
  }
  bool VisitUnresolvedLookupExpr(const UnresolvedLookupExpr *E) override {
    for (const NamedDecl *D : E->decls())
      rename(D->getUnderlyingDecl(), E->getNameLoc());
    return true;
  }
  bool VisitTagTypeLoc(TagTypeLoc Type) override {
    return rename(Type.getDecl(), Type.getNameLoc());
  }

private:
  bool rename(const NamedDecl *D, SourceLocation Loc) {
    const StringRef Name = identifierOf(D);
    if (!Name.empty() && originOf(D) == Origin::User &&
        !U.Sources.isInSystemHeader(U.Sources.getSpellingLoc(Loc)) &&
        Names.contains(
            {D->getDeclContext()->getRedeclContext()->getPrimaryContext(),
             Name}))
      U.rewrite(RewriteKind::Rename, U.spelling(Loc),
                "weft_user_" + Name.str());
    return true;
  }

  Unit &U;
  const llvm::DenseSet<std::pair<const DeclContext *, StringRef>> &Names;
};

} // namespace

void resolveNameClashes(Unit &U, const Sites &Found) {
  llvm::DenseSet<std::pair<const DeclContext *, StringRef>> Shared;
  for (const NamedDecl *D : Found.Globals) {
    const StringRef Name = identifierOf(D);
    if (Name.empty() || originOf(D) != Origin::User ||
        !isVisibleGlobally(D, Found) || !canClash(D) ||
        U.Sources.isInSystemHeader(D->getLocation()))
      continue;
    // The user may have included CUDA's own headers.
    const StringRef File =
        U.Sources.getFilename(U.Sources.getExpansionLoc(D->getLocation()));
    if (File.contains("/cuda") && File.contains("/include/"))
      continue;
    if (isGpuOnlyName(Name))
      U.Model.ClashingNames.insert(Name.str());
    else if (isSharedName(Name))
      Shared.insert(
          {D->getDeclContext()->getRedeclContext()->getPrimaryContext(), Name});
  }
  if (!Shared.empty())
    Renamer(U, Shared).TraverseAST(U.AST);
}

} // namespace weft
