//===- ExposedAddresses.cpp - Addresses that the host keeps in integers ---===//

#include "Frontend/Rules/ExposedAddresses.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Parse/Directive.h"
#include "Frontend/Rules/AddressNumbers.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace weft {

static bool copiesPointerToNumber(const CallExpr *Call, Builtin::ID Function) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  auto Object = [&](unsigned Index) {
    return Call->getArg(Index)
        ->IgnoreParenCasts()
        ->getType()
        ->getPointeeOrArrayElementType();
  };
  return Callee && Callee->getMemoryFunctionKind() == Function &&
         Call->getNumArgs() == 3 && Object(0)->isIntegerType() &&
         !Object(0)->isCharType() && Object(1)->isPointerType();
}

namespace {

class Exposer : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Exposer(Unit &U) : U(U), Editable(U.Model.editableFiles()) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const Decl *D) override {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    if (!D || isLibrary(D) ||
        (Function && Function->isInlined() && !Function->isUsed() &&
         !isa<CXXMethodDecl>(Function)))
      return true;
    const auto *Variable = dyn_cast<VarDecl>(D);
    const llvm::SaveAndRestore Static(IsInStatic,
                                      Variable && Variable->hasGlobalStorage());
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }
  bool TraverseAttributedStmt(const AttributedStmt *S) override {
    return loopKindOf(S) ||
           ConstDynamicRecursiveASTVisitor::TraverseAttributedStmt(S);
  }
  bool TraverseConstructorInitializer(const CXXCtorInitializer *Init) override {
    escape(Init->getInit());
    return ConstDynamicRecursiveASTVisitor::TraverseConstructorInitializer(
        Init);
  }
  bool VisitFieldDecl(const FieldDecl *Field) override {
    escape(Field->getInClassInitializer());
    return true;
  }
  bool VisitVarDecl(const VarDecl *V) override {
    if (!V->isLocalVarDecl() || IsInStatic || V->getType()->isReferenceType())
      escape(V->getInit());
    return true;
  }

  bool VisitStmt(const Stmt *S) override {
    const auto *Call = dyn_cast<CallExpr>(S);
    if (Call && identifierOf(Call->getDirectCallee()).ends_with("printf"))
      return true;
    if (Call && copiesPointerToNumber(Call, Builtin::BImemcpy))
      edit(Call->getCallee(), RewriteKind::Rename, "weft_rt::copy_exposed");
    // Device code renames that one itself.
    U.Model.ExposesAllAddresses |=
        Call && copiesPointerToNumber(Call, Builtin::BImemmove);
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    if (Binary && Binary->isAssignmentOp() && !isAddress(Binary->getLHS()))
      escape(Binary->getRHS());
    else if ((Unary && Unary->getOpcode() == UO_AddrOf) ||
             isa<CallExpr, CXXConstructExpr, CXXNewExpr, InitListExpr,
                 CXXParenListInitExpr, ReturnStmt>(S))
      for (const Stmt *Child : S->children())
        escape(Child);
    return true;
  }

private:
  bool isAddress(const Stmt *S) {
    const auto *E = dyn_cast_or_null<Expr>(S);
    return E && !E->isInstantiationDependent() && !E->getType().isNull() &&
           Tracer.isAddress(E);
  }

  /// \p Value leaves the locals that the tracer follows.
  void escape(const Stmt *Value) {
    if (!isAddress(Value))
      return;
    const auto *Sum =
        dyn_cast<BinaryOperator>(cast<Expr>(Value)->IgnoreParenImpCasts());
    if (Sum && Sum->isPRValue())
      edit(Sum, RewriteKind::Expose);
    forEachStmt(Value, [&](const Stmt *S) {
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      if (convertsAddress(S))
        edit(cast<Expr>(S), RewriteKind::Expose);
      else if (const VarDecl *Local = Name ? localNamedBy(Name) : nullptr;
               Local && isAddress(Name) && Escaped.insert(Local).second)
        escape(Local->getInit());
      return !isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(S);
    });
  }

  void edit(const Expr *E, RewriteKind Kind, std::string Text = {}) {
    // A call would make a static's initialisation dynamic.
    const bool MayEdit =
        !IsInStatic && E->getBeginLoc().isFileID() && E->getEndLoc().isFileID();
    if (const Span Where = MayEdit ? U.span(E) : Span();
        Where && Editable.contains(Where.File))
      U.rewrite(Kind, Where, std::move(Text));
    else
      U.Model.ExposesAllAddresses = true;
  }

  Unit &U;
  const std::set<FileId> Editable;
  AddressTracer Tracer;
  llvm::DenseSet<const VarDecl *> Escaped;
  bool IsInStatic = false;
};

} // namespace

void exposeAddresses(Unit &U) {
  Exposer(U).TraverseDecl(U.AST.getTranslationUnitDecl());
}

} // namespace weft
