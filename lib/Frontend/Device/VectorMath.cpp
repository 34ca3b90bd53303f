//===- VectorMath.cpp - Calls of <cmath> that a CPU can vectorise ---------===//

#include "Frontend/Device/VectorMath.h"
#include "Frontend/Analysis/CallGraph.h"
#include "Frontend/Parse/Directive.h"

using namespace clang;

namespace weft {
namespace {

/// What all instantiations of one call have in common.
struct CallSite {
  std::set<std::string> Functions;
  std::set<std::string> Types;
  /// No argument is converted.
  Must IsExact;
  May IsInKernel;
  May NeedsScalar;
};

/// The function of `vector_math` that does the same; empty if there is none.
StringRef vectorFormOf(const CallExpr *Call) {
  static constexpr StringRef Names[] = {
      "acos", "asin", "atan", "atan2", "cbrt", "cos",   "cosh",  "erf",
      "erfc", "exp",  "exp2", "expm1", "log",  "log10", "log1p", "log2",
      "pow",  "sin",  "sinh", "sqrt",  "tan",  "tanh"};
  StringRef Name = standardCallee(Call);
  if (!llvm::is_contained(Names, Name))
    Name.consume_back("f");
  const QualType Type = Call->getType();
  const bool IsReal = Type->isSpecificBuiltinType(BuiltinType::Float) ||
                      Type->isSpecificBuiltinType(BuiltinType::Double);
  return IsReal && llvm::is_contained(Names, Name) &&
                 llvm::all_of(Call->arguments(),
                              [](const Expr *Argument) {
                                return Argument->getType()->isArithmeticType();
                              })
             ? Name
             : "";
}

/// A vector's results may differ from a scalar's in the last bits. These would
/// show it, or evaluate an iteration twice and count on the same answer.
bool needsRepeatableBits(const Stmt *Kernel) {
  return anyStmt(Kernel, [](const Stmt *S) {
    return llvm::any_of(
        std::array{"reproducible", "scan", "minloc", "maxloc"},
        [&](const char *Name) { return findAttribute(S, Name); });
  });
}

class MathCallFinder {
public:
  explicit MathCallFinder(Unit &U) : U(U) {}

  void add(const Stmt *Code, bool IsInKernel, bool NeedsScalar) {
    forEachEvaluated(Code, [&](const Stmt *S) {
      const auto *Call = dyn_cast<CallExpr>(S);
      const auto *Name =
          Call ? dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreImpCasts())
               : nullptr;
      if (!Name || Name->getBeginLoc().isMacroID() ||
          Name->hasExplicitTemplateArgs())
        return true;
      CallSite &Site = Sites[Name->getSourceRange()];
      const QualType Type = Call->getType().getCanonicalType();
      Site.Functions.insert(vectorFormOf(Call).str());
      Site.Types.insert(Type->isBuiltinType() ? Type.getAsString() : "");
      Site.IsExact.merge(llvm::all_of(Call->arguments(), [&](const Expr *E) {
        E = E->IgnoreImpCasts();
        const auto *Method = dyn_cast<CXXMemberCallExpr>(E);
        return U.AST.hasSameUnqualifiedType(E->getType(), Type) &&
               !(Method &&
                 isa_and_nonnull<CXXConversionDecl>(Method->getMethodDecl()));
      }));
      Site.IsInKernel.merge(IsInKernel);
      Site.NeedsScalar.merge(NeedsScalar);
      return true;
    });
  }

  llvm::MapVector<SourceRange, CallSite> Sites;

private:
  Unit &U;
};

} // namespace

void useVectorMath(Unit &U, const FileGraph &Graph,
                   ArrayRef<const Stmt *> Kernels) {
  if (U.Model.For.isGpu() || !U.Model.For.Optimizes || Kernels.empty())
    return;
  std::set<FileId> Files;
  for (const Kernel &Each : U.Model.Kernels)
    Files.insert(Each.Root->Text.File);
  MathCallFinder Calls(U);
  for (const Stmt *Each : Kernels)
    Calls.add(cast<AttributedStmt>(Each)->getSubStmt(), /*IsInKernel=*/true,
              needsRepeatableBits(Each));
  const FileGraph::Functions Called = Graph.reachedFromKernels();
  const bool AnyNeedsScalar =
      llvm::any_of(Kernels, needsRepeatableBits) ||
      llvm::any_of(Called, [](const FunctionDecl *Function) {
        return Function && originOf(Function) == Origin::User &&
               needsRepeatableBits(Function->getBody());
      });
  for (const FunctionDecl *Function : llvm::make_first_range(Graph.nodes()))
    if (Function && originOf(Function) == Origin::User)
      for (const Stmt *Code : codeOf(Function))
        Calls.add(Code, Called.contains(Function),
                  Called.contains(Function) && AnyNeedsScalar);

  for (const auto &[Name, Site] : Calls.Sites) {
    const std::string &Function = *Site.Functions.begin();
    if (!Site.IsInKernel || Site.NeedsScalar || Function.empty() ||
        Site.Functions.size() > 1 || (Site.Types.size() > 1 && !Site.IsExact))
      continue;
    // A header is not worth copying into the output for this.
    const Span Where = U.span(Name);
    if (Files.contains(Where.File) &&
        llvm::none_of(U.Model.Rewrites,
                      [&](const Rewrite &R) { return R.Where == Where; }))
      U.rewrite(RewriteKind::VectorMath, Where,
                Site.IsExact
                    ? Function
                    : fmt::format("{}<{}>", Function, *Site.Types.begin()));
  }
}

} // namespace weft
