//===- ExposedAddresses.cpp - Addresses that the host keeps in integers ---===//
//
// A flow-insensitive taint analysis. The nodes of its graph are locals,
// parameters and the results of functions. An address is exposed if a path
// leads from the conversion of a pointer to any other memory.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Rules/ExposedAddresses.h"
#include "Frontend/AST/Queries.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace weft {

static bool isPointerConversion(const Expr *E) {
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return Cast->getCastKind() == CK_PointerToIntegral;
  const auto *Call = dyn_cast<CallExpr>(E);
  if (!Call || Call->getNumArgs() == 0)
    return false;
  const bool IsHash = isa<CXXOperatorCallExpr>(Call) &&
                      isStdClass(Call->getArg(0)->getType(), "hash");
  return (IsHash || standardCallee(Call) == "bit_cast") &&
         Call->getArg(Call->getNumArgs() - 1)->getType()->isPointerType();
}

static bool copiesPointersToIntegers(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const unsigned Kind = Callee ? Callee->getMemoryFunctionKind() : 0;
  auto Object = [&](unsigned Index) {
    const QualType Type = Call->getArg(Index)->IgnoreParenCasts()->getType();
    return Type->getPointeeOrArrayElementType();
  };
  return (Kind == Builtin::BImemcpy || Kind == Builtin::BImemmove) &&
         Call->getNumArgs() == 3 && Object(0)->isIntegerType() &&
         !Object(0)->isCharType() && Object(1)->isPointerType();
}

/// True if \p Callee only prints its arguments, or returns one.
static bool keepsNoArgument(const FunctionDecl *Callee) {
  const StringRef Name = identifierOf(Callee);
  return originOf(Callee) != Origin::User &&
         (Name.ends_with("printf") ||
          Callee->getOverloadedOperator() == OO_LessLess ||
          llvm::is_contained({"min", "max", "move", "forward", "to_string",
                              "__builtin_expect"},
                             Name));
}

namespace {

class AddressFlow : public ConstDynamicRecursiveASTVisitor {
public:
  explicit AddressFlow(const ASTContext &AST) : AST(AST) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool reachesMemory() {
    // The first pass finds the addresses that the second sees subtracted.
    for (int Pass = 0; Pass < 2; ++Pass) {
      Edges.clear();
      TraverseDecl(AST.getTranslationUnitDecl());
      // A library, a pointer or another file calls the others.
      for (const FunctionDecl *Each : Defined)
        if (!Called.contains(Each))
          Edges[Each].push_back(Memory);
      Tainted.clear();
      Tainted.insert(conversions());
      for (size_t I = 0; I < Tainted.size(); ++I)
        Tainted.insert_range(Edges[Tainted[I]]);
      if (!Tainted.contains(Memory))
        return false;
    }
    return true;
  }

  bool TraverseDecl(const Decl *D) override {
    if (!D || isLibrary(D))
      return true;
    const auto *Own = dyn_cast<FunctionDecl>(D);
    if (Own && Own->isInlined() && !Own->isUsed())
      return true;
    const llvm::SaveAndRestore Scope(Function, Own ? Own : Function);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }
  /// The default traversal skips the instantiations of a generic one.
  bool TraverseLambdaExpr(const LambdaExpr *Lambda) override {
    for (const LambdaCapture &Each : Lambda->explicit_captures())
      if (Lambda->isInitCapture(&Each))
        TraverseDecl(Each.getCapturedVar());
    if (const FunctionTemplateDecl *Generic =
            Lambda->getDependentCallOperator())
      for (const FunctionDecl *Each : Generic->specializations())
        TraverseDecl(Each);
    else
      TraverseDecl(Lambda->getCallOperator());
    return true;
  }
  bool TraverseConstructorInitializer(const CXXCtorInitializer *Init) override {
    flow(Init->getInit(), Memory);
    return ConstDynamicRecursiveASTVisitor::TraverseConstructorInitializer(
        Init);
  }
  bool VisitFieldDecl(const FieldDecl *Field) override {
    flow(Field->getInClassInitializer(), Memory);
    return true;
  }
  bool VisitVarDecl(const VarDecl *V) override {
    flow(V->getInit(), V->hasLocalStorage() ? V : Memory);
    return true;
  }
  bool VisitReturnStmt(const ReturnStmt *Return) override {
    if (Function) {
      Defined.insert(Function->getCanonicalDecl());
      flow(Return->getRetValue(), Function->getCanonicalDecl());
    }
    return true;
  }
  bool VisitBinaryOperator(const BinaryOperator *E) override {
    if (E->isAssignmentOp()) {
      const auto *V = dyn_cast_or_null<VarDecl>(namedVariable(E->getLHS()));
      const bool IsLocal =
          V && V->hasLocalStorage() && !V->getType()->isReferenceType();
      flow(E, IsLocal ? V : Memory);
    }
    return true;
  }
  bool VisitUnaryOperator(const UnaryOperator *E) override {
    if (E->getOpcode() == UO_AddrOf)
      flow(E->getSubExpr(), Memory);
    return true;
  }
  bool VisitCallExpr(const CallExpr *Call) override {
    if (copiesPointersToIntegers(Call))
      Edges[conversions()].push_back(Memory);
    const ArrayRef Arguments(Call->getArgs(), Call->getNumArgs());
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call->getCalleeDecl());
    if (const FunctionDecl *Callee = Call->getDirectCallee();
        Callee && !(Method && Method->isVirtual()))
      Called.insert(Callee->getCanonicalDecl());
    const bool HasObject = isa<CXXOperatorCallExpr>(Call) && Method &&
                           !Method->isExplicitObjectMemberFunction();
    pass(Arguments.drop_front(HasObject ? 1 : 0), Call->getDirectCallee());
    return true;
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr *E) override {
    const CXXConstructorDecl *Callee = E->getConstructor();
    pass({E->getArgs(), E->getNumArgs()},
         Callee->isInheritingConstructor() ? nullptr : Callee);
    return true;
  }
  bool VisitExpr(const Expr *E) override {
    if (isa<CXXNewExpr, InitListExpr, CXXParenListInitExpr, DesignatedInitExpr>(
            E) &&
        !isWide(E))
      for (const Stmt *Child : E->children())
        flow(dyn_cast_or_null<Expr>(Child), Memory);
    return true;
  }

private:
  using Node = const Decl *;
  using Visitor = llvm::function_ref<void(Node)>;
  static constexpr Node Memory = nullptr;
  Node conversions() const { return AST.getTranslationUnitDecl(); }

  bool isWide(const Expr *E) const {
    return E && !E->getType().isNull() && !E->isInstantiationDependent() &&
           E->getType()->isIntegralOrEnumerationType() &&
           AST.getIntWidth(E->getType()) >= AST.getTypeSize(AST.VoidPtrTy);
  }

  void pass(ArrayRef<const Expr *> Arguments, const FunctionDecl *Callee) {
    if (Callee && keepsNoArgument(Callee))
      return;
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
    const FunctionDecl *Seen = Callee && originOf(Callee) == Origin::User &&
                                       !(Method && Method->isVirtual())
                                   ? Callee->getDefinition()
                                   : nullptr;
    for (auto [Index, Each] : llvm::enumerate(Arguments))
      flow(Each, Seen && Index < Seen->getNumParams()
                     ? Seen->getParamDecl(Index)
                     : Memory);
  }

  /// A small constant, or `size - 1`.
  bool isLowMask(const Expr *E) const {
    if (Expr::EvalResult Mask; E->EvaluateAsInt(Mask, AST))
      return Mask.Val.getInt().getActiveBits() <= 32;
    const auto *Less = dyn_cast<BinaryOperator>(E->IgnoreParenCasts());
    return Less && Less->getOpcode() == BO_Sub &&
           isa<IntegerLiteral>(Less->getRHS()->IgnoreParenCasts());
  }

  void visitOperands(const BinaryOperator *E, Visitor Visit) const {
    const BinaryOperatorKind Kind =
        E->isCompoundAssignmentOp()
            ? BinaryOperator::getOpForCompoundAssignment(E->getOpcode())
            : E->getOpcode();
    if (Kind == BO_Rem ||
        (Kind == BO_And &&
         (isLowMask(E->getRHS()) ||
          (isa<IntegerLiteral>(E->getLHS()->IgnoreParenCasts()) &&
           isLowMask(E->getLHS())))))
      return;
    bool IsDifference = false;
    if (Kind == BO_Sub && !Tainted.empty())
      visitSources(E->getRHS(),
                   [&](Node From) { IsDifference |= Tainted.contains(From); });
    else
      visitSources(E->getRHS(), Visit);
    if (Kind != BO_Assign && Kind != BO_Comma && !IsDifference)
      visitSources(E->getLHS(), Visit);
  }

  /// Visits each node whose value may be a part of \p E's.
  void visitSources(const Expr *E, Visitor Visit) const {
    if (!isWide(E) || isa<UnaryExprOrTypeTraitExpr, ArraySubscriptExpr>(E))
      return;
    const auto *Call = dyn_cast<CallExpr>(E);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (isPointerConversion(E))
      Visit(conversions());
    else if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      Visit(Name->getDecl());
    else if (const auto *Binary = dyn_cast<BinaryOperator>(E))
      visitOperands(Binary, Visit);
    else if (Callee && !keepsNoArgument(Callee))
      Visit(Callee->getCanonicalDecl());
    else
      for (const Stmt *Child : E->children())
        visitSources(dyn_cast_or_null<Expr>(Child), Visit);
  }

  void flow(const Expr *E, Node To) {
    visitSources(E, [&](Node From) { Edges[From].push_back(To); });
  }

  const ASTContext &AST;
  const FunctionDecl *Function = nullptr;
  llvm::DenseSet<const FunctionDecl *> Defined;
  llvm::DenseSet<const FunctionDecl *> Called;
  llvm::SetVector<Node> Tainted;
  llvm::DenseMap<Node, SmallVector<Node, 2>> Edges;
};

} // namespace

bool exposesAddresses(const ASTContext &AST) {
  return AddressFlow(AST).reachesMemory();
}

} // namespace weft
