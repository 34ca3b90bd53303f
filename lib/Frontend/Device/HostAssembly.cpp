//===- HostAssembly.cpp - The host's assembly in a GPU's source -----------===//

#include "Frontend/Device/HostAssembly.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Parse/Directive.h"

using namespace clang;

namespace weft {

void hideHostAssembly(Unit &U, const DeviceCode &Device) {
  struct Finder : ConstDynamicRecursiveASTVisitor {
    explicit Finder(const DeviceCode &Device) : Device(Device) {}
    bool TraverseDecl(const Decl *D) override {
      if (!D || (!isa<TranslationUnitDecl>(D) && isLibrary(D)))
        return true;
      const auto *Function = dyn_cast<FunctionDecl>(D);
      if (!Function || !(Function->isConstexpr() || Device.isMarked(Function)))
        return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
      addWithin(Function->getBody());
      return true;
    }
    bool VisitStmt(const Stmt *S) override {
      if (isa<LambdaExpr>(S) || loopKindOf(S))
        addWithin(S);
      return true;
    }
    void addWithin(const Stmt *Code) {
      forEachStmt(Code, [&](const Stmt *S) {
        if (isa<GCCAsmStmt>(S))
          Found.insert(S);
        return true;
      });
    }
    const DeviceCode &Device;
    llvm::SetVector<const Stmt *> Found;
  } Statements(Device);
  Statements.TraverseAST(U.AST);
  for (const Stmt *Each : Statements.Found)
    U.rewrite(RewriteKind::HostAssembly,
              U.requireSpan(Each->getSourceRange(),
                            "this assembly must be hidden from the GPU"));
}

} // namespace weft
