//===- InstanceVisitor.h - A visitor that reaches every instantiation -----===//

#ifndef WEFT_FRONTEND_DEVICE_INSTANCEVISITOR_H
#define WEFT_FRONTEND_DEVICE_INSTANCEVISITOR_H

#include "Frontend/AST/Queries.h"

namespace weft {

/// Also enters the instantiations of generic lambdas and the arguments of
/// attributes, which Clang's visitors skip.
class InstanceVisitor : public clang::ConstDynamicRecursiveASTVisitor {
public:
  InstanceVisitor() { ShouldVisitTemplateInstantiations = true; }

  bool VisitLambdaExpr(const clang::LambdaExpr *Lambda) override {
    if (const clang::FunctionTemplateDecl *Generic =
            Lambda->getDependentCallOperator())
      for (const clang::FunctionDecl *Instance : Generic->specializations())
        TraverseStmt(Instance->getBody());
    return true;
  }

  bool VisitAttributedStmt(const clang::AttributedStmt *S) override {
    for (const clang::Stmt *Argument : childrenOf(S))
      if (Argument != S->getSubStmt())
        TraverseStmt(Argument);
    return true;
  }
};

} // namespace weft

#endif
