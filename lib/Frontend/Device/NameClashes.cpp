//===- NameClashes.cpp - The user's names that CUDA and HIP also declare --===//

#include "Frontend/Device/NameClashes.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Device/RenamedSymbols.h"
#include "Frontend/Device/Renaming.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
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
      "atomic(Add|Sub|Exch|Min|Max|Inc|Dec|And|Or|Xor|CAS)_(block|system)|"
      "rnorm|rhypot|fdivide|cyl_bessel_i[01])f?|normf)$");
  return Pattern.match(Name);
}

/// Names that the standard library uses too, so each mention must be looked at.
bool isSharedName(StringRef Name) {
  return llvm::is_contained({"min", "max", "norm", "any", "all", "ballot"},
                            Name);
}

/// Names of the C library, most of which a GPU compiler includes unasked.
bool isLibraryName(StringRef Name) {
  static const llvm::Regex Mathematics(
      "^((a?(sin|cos|tan)h?|atan2|exp(2|10|m1)?|log(2|10|1p|b)?|pow|sqrt|cbrt|"
      "hypot|erfc?|[lt]?gamma|[jy][01n]|ceil|floor|l?round|l?rint|trunc|fabs|"
      "fm(a|ax|in|od)|fdim|frexp|ldexp|modf|drem|remainder|scalb|sincos|"
      "significand|finite|nan|copysign)[fl]?|is(nan|inf|finite)|signbit)$");
  static const llvm::Regex TypesAndMacros(
      "^(tm|u(int|long|short)|(key|id|off|mode|dev|time|clock|timer|pid|div)_t|"
      "M_(E|PI(_[24])?|SQRT2|LN2|LN10)|INFINITY|NAN|(U?INT|RAND|PATH|NAME|LINE)"
      "_MAX|INT_MIN|(MAJOR|MINOR)_VERSION|PATCH_LEVEL)$");
  return Mathematics.match(Name) || TypesAndMacros.match(Name) ||
         isSystemName(Name);
}

/// True if \p D is in one of the CUDA toolkit's headers, which the user may
/// have included.
bool isOfToolkit(const NamedDecl *D, const SourceManager &Sources) {
  StringRef Folder =
      Sources.getFilename(Sources.getExpansionLoc(D->getLocation()));
  while (!(Folder = llvm::sys::path::parent_path(Folder)).empty())
    if (llvm::sys::fs::exists(Folder + "/cuda_runtime_api.h"))
      return true;
  return false;
}

/// True if \p D takes a library name that no header of this file declares, and
/// no other file can depend on its spelling.
bool takesLibraryName(const NamedDecl *D) {
  const ASTContext &AST = D->getASTContext();
  const SourceManager &Sources = AST.getSourceManager();
  const FunctionDecl *Function = D->getAsFunction();
  if (!isLibraryName(D->getName()) ||
      (Function && Function->isExternallyVisible() && !Function->isInlined() &&
       !Function->isTemplated() &&
       (Function->isExternC() ||
        !Function->getFirstDecl()->isThisDeclarationADefinition())))
    return false;
  return llvm::none_of(AST.getTranslationUnitDecl()->lookup(D->getDeclName()),
                       [&](const NamedDecl *Other) {
                         return !Other->isImplicit() &&
                                Sources.isInSystemHeader(
                                    Other->getCanonicalDecl()->getLocation());
                       });
}

bool isVisibleGlobally(const NamedDecl *D, const Sites &Found) {
  const auto *In =
      dyn_cast<NamespaceDecl>(D->getDeclContext()->getRedeclContext());
  return !In || In->isAnonymousNamespace() ||
         Found.OpenNamespaces.contains(In->getCanonicalDecl());
}

/// With the targets of using-declarations in place of those.
std::vector<const NamedDecl *> globallyVisible(const Sites &Found) {
  std::vector<const NamedDecl *> Visible;
  for (const NamedDecl *D : Found.Globals) {
    if (!isVisibleGlobally(D, Found))
      continue;
    if (const auto *Using = dyn_cast<BaseUsingDecl>(D))
      for (const UsingShadowDecl *Shadow : Using->shadows())
        Visible.push_back(Shadow->getTargetDecl());
    else
      Visible.push_back(D);
  }
  return Visible;
}

/// A function with a parameter of class type only overloads a library name.
bool canClash(const NamedDecl *D) {
  // The name before a `::` is never taken for a function's.
  if (isa<NamespaceDecl>(D))
    return D->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
           !D->getASTContext().getSourceManager().isInSystemHeader(
               D->getCanonicalDecl()->getLocation());
  const FunctionDecl *Function = D->getAsFunction();
  return !isa<UsingDecl, UsingShadowDecl>(D) &&
         (!Function ||
          llvm::none_of(Function->parameters(), [](const ParmVarDecl *P) {
            const QualType Type = P->getType().getNonReferenceType();
            return Type->isRecordType() ||
                   Type->getAs<TemplateSpecializationType>();
          }));
}

} // namespace

bool isSystemName(StringRef Name) {
  static const llvm::Regex Pattern(
      "^(is(alnum|alpha|digit|lower|upper|space)|to(lower|upper)|l?abs|l?div|"
      "s?rand(om)?|[dl]rand48|atoi|qsort|bsearch|free|system|exit|ffs|r?index|"
      "basename|str(len|cmp|cpy)|time|clock|timezone|daylight|select|remove|"
      "rename|read|write|link|pipe|sync|sleep|pause|nice|access|dup|fork|"
      "alarm)$");
  return Pattern.match(Name);
}

void resolveNameClashes(Unit &U, const Sites &Found) {
  ScopedNames Shared;
  for (const NamedDecl *D : globallyVisible(Found)) {
    const StringRef Name = identifierOf(D);
    if (Name.empty() || originOf(D) != Origin::User || !canClash(D) ||
        U.Sources.isInSystemHeader(D->getLocation()))
      continue;
    const bool IsGpuOnly = isGpuOnlyName(Name);
    if ((!IsGpuOnly && !isSharedName(Name) && !takesLibraryName(D)) ||
        isOfToolkit(D, U.Sources))
      continue;
    if (IsGpuOnly)
      U.Model.ClashingNames.insert(Name.str());
    else
      Shared.insert(
          {D->getDeclContext()->getRedeclContext()->getPrimaryContext(), Name});
  }
  if (Shared.empty() && U.Model.ClashingNames.empty())
    return;
  keepSymbols(U, renameMentions(U, Shared));
}

std::string outputNameOf(Unit &U, const NamedDecl *D) {
  const std::string Changed = UserPrefix + D->getNameAsString();
  return U.Model.Rewrites.contains(
             {RewriteKind::Rename, U.spelling(D->getLocation()), Changed})
             ? Changed
             : D->getNameAsString();
}

} // namespace weft
