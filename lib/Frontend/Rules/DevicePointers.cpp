//===- DevicePointers.cpp - Whether a file asks for a GPU's addresses -----===//

#include "Frontend/Rules/DevicePointers.h"
#include "Frontend/AST/Queries.h"

using namespace clang;

namespace weft {

bool takesDevicePointers(const ASTContext &AST) {
  struct Finder : ConstDynamicRecursiveASTVisitor {
    Finder() { ShouldVisitTemplateInstantiations = true; }

    bool TraverseDecl(const Decl *D) override {
      return !D || isLibrary(D) ||
             ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
    }
    bool VisitCXXMemberCallExpr(const CXXMemberCallExpr *Call) override {
      const CXXMethodDecl *Method = Call->getMethodDecl();
      return !Method || !identifierOf(Method).starts_with("device") ||
             !isRuntimeClass(Call->getObjectType(), "Array");
    }
  };
  return !Finder().TraverseDecl(AST.getTranslationUnitDecl());
}

} // namespace weft
