//===- HostFunction.cpp - What a launcher does with its numbers -----------===//

#include "Frontend/Defer/HostFunction.h"
#include "Frontend/AST/Names.h"
#include "Frontend/Defer/HostText.h"
#include "Frontend/Defer/KernelUses.h"
#include "Frontend/Parse/Directive.h"

using namespace clang;

namespace weft::defer {
namespace {

constexpr const char *UnknownUse = "has a use that needs its plain type";

bool isDecltypeAuto(QualType Type) {
  const AutoType *Deduced = Type->getContainedAutoType();
  return Deduced && Deduced->isDecltypeAuto();
}

class Reader {
public:
  Reader(Unit &U, const FunctionDecl *Definition, const KernelModels &Kernels,
         CallRules &Calls, TermReader &Terms)
      : U(U), Body(Definition->getBody()), Tree(Body), Text(U, Body),
        Kernels(Kernels), Calls(Calls), Terms(Terms) {
    Found.Definition = Definition;
  }

  HostFunction read() {
    const FunctionDecl *Definition = Found.Definition;
    if (!isReal(Definition->getReturnType()))
      refuse(resultOf(Definition), UnknownUse);
    for (const ParmVarDecl *Each : Definition->parameters())
      addVariable(Each, nullptr);
    forEachStmt(Body, [&](const Stmt *S) { return visit(S); });
    for (const DeclRefExpr *Name : namesIn(Body))
      if (const VarDecl *Variable = variableOf(Name);
          Variable && (!Understood.contains(Name) || Name->isNonOdrUse()))
        refuse(Variable, Name->refersToEnclosingVariableOrCapture()
                             ? "is captured by a lambda"
                             : UnknownUse);
    checkText();
    for (const auto &[Variable, Declaration] : Found.Variables)
      if (Declaration && !Variable->hasInit() && HasLabel &&
          canBeJumpedOver(Declaration))
        refuse(Variable, UnknownUse);
    if (IsOpaque || isDecltypeAuto(Definition->getDeclaredReturnType())) {
      refuse(resultOf(Definition), UnknownUse);
      for (const VarDecl *Each : llvm::make_first_range(Found.Variables))
        refuse(Each,
               "is in a function that hides a pragma, expands a pack, "
               "has decltype(auto), or tests errno or floating-point flags");
      Found.Stores.clear();
    }
    return std::move(Found);
  }

private:
  void refuse(Number Which, const char *Why) {
    Found.Obstacles.try_emplace(Which, Why);
  }
  void refuse(const VarDecl *Variable, const char *Why) {
    refuse(numberOf(Variable), Why);
  }

  const VarDecl *variableOf(const Expr *E) const {
    const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParens());
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    return Found.Variables.contains(Variable) ? Variable : nullptr;
  }

  bool hasPlainDeclaration(const VarDecl *Variable,
                           const DeclStmt *Declaration) const {
    if (!llvm::all_of(Variable->attrs(), llvm::IsaPred<UnusedAttr>) ||
        Variable->getLocation().isMacroID() || !Variable->getIdentifier())
      return false;
    if (!Declaration)
      return true;
    const TypeLoc Written =
        Variable->getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
    const AutoType *Deduced = Variable->getType()->getContainedAutoType();
    const Stmt *Scope = Tree.of(Declaration);
    const auto *For = dyn_cast<ForStmt>(Scope);
    return Variable->getStorageClass() == SC_None && !Variable->isConstexpr() &&
           !Written.getAs<ParenTypeLoc>() &&
           (Deduced ? !Deduced->isConstrained()
                    : !Written.getType().isConstQualified()) &&
           (!Variable->hasInit() || isPlainNumber(Variable->getInit())) &&
           (Declaration->isSingleDecl()
                ? isa<CompoundStmt>(Scope) ||
                      (For && For->getInit() == Declaration)
                : isa<CompoundStmt>(Scope) && !Variable->hasAttrs() &&
                      llvm::all_of(Declaration->decls(),
                                   llvm::IsaPred<VarDecl>));
  }

  void addVariable(const VarDecl *Variable, const DeclStmt *Declaration) {
    IsOpaque |= isDecltypeAuto(Variable->getType());
    if (!Variable->hasLocalStorage() || !isReal(Variable->getType()) ||
        numberOf(Variable).isInvalid())
      return refuse(Variable, UnknownUse);
    Found.Variables[Variable] = Declaration;
    Escapes.insert_range(U.Variables.of(Variable).Escapes);
    if (!hasPlainDeclaration(Variable, Declaration))
      refuse(Variable, "has a declaration that cannot be changed");
    if (Declaration && Variable->hasInit())
      addStore({Store::Kind::Initialiser,
                numberOf(Variable),
                Declaration,
                Variable->getInit(),
                {}});
  }

  bool canBeJumpedOver(const DeclStmt *Declaration) const {
    const Stmt *Scope = Tree.of(Declaration);
    bool Holds = false;
    forEachStmt(Scope, [&](const Stmt *S) {
      Holds |= isa<LabelStmt, SwitchCase>(S);
      return !isa<SwitchStmt>(S) || anyStmt(S, llvm::IsaPred<LabelStmt>);
    });
    return Holds;
  }

  void addStore(Store Made) {
    Made.Read = Terms.read(Made.Value);
    Found.Stores.push_back(std::move(Made));
  }

  bool isStatement(const Expr *E) const {
    return !isa_and_nonnull<Expr>(Tree.user(E)) && Tree.isDiscarded(E);
  }

  /// True if the reference \p E is given to a function that does not keep it.
  bool isBorrowed(const Expr *E) const {
    const Expr *Operand = Tree.withWrappers(E);
    const Stmt *User = Tree.of(Operand);
    if (const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(User))
      return Cast->getCastKind() == CK_LValueToRValue;
    if (isa_and_nonnull<ConditionalOperator>(User) ||
        llvm::is_contained({"min", "max", "clamp"}, standardCallee(User)))
      return isBorrowed(cast<Expr>(User));
    const auto *Call = dyn_cast_or_null<CallExpr>(User);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (!Callee)
      return false;
    if (originOf(Callee) == Origin::Standard &&
        llvm::is_contained({"swap", "push_back", "make_pair", "make_tuple"},
                           identifierOf(Callee)))
      return true;
    const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
    const ParmVarDecl *Parameter = parameterFor(Call, Operand);
    return Parameter && !(Method && Method->isVirtual()) &&
           isa_and_nonnull<CompoundStmt>(Callee->getBody()) &&
           U.Variables.of(Parameter).Tree &&
           U.Variables.of(Parameter).Escapes.empty();
  }

  void checkAddress(const DeclRefExpr *Name) {
    Understood.insert(Name);
    if (Escapes.contains(Name->getLocation()) && !isBorrowed(Name))
      refuse(variableOf(Name), "has its address taken");
  }

  void addMention(const DeclRefExpr *Name) {
    checkAddress(Name);
    Found.Mentions.push_back(Name);
    // A macro may also turn it into a string.
    if (Name->getLocation().isMacroID())
      refuse(variableOf(Name), "is named in a macro's text or argument");
  }

  void addKernelUse(const Kernel &K, const VarDecl *Variable,
                    const DeclRefExpr *Target, Fitness Fit) {
    if (Fit == Fitness::Unfit)
      refuse(Variable, UnknownUse);
    Found.InKernels.push_back({&K, Variable, Target, Fit == Fitness::OnDevice});
  }

  void readKernel(const Stmt *S, const Kernel &K) {
    llvm::DenseSet<const VarDecl *> Reduced;
    llvm::SetVector<const VarDecl *> InBody;
    for (const DeclRefExpr *Name : namesIn(S)) {
      const VarDecl *Variable = variableOf(Name);
      if (!Variable)
        continue;
      const Span Where = U.span(U.Sources.getFileLoc(Name->getLocation()));
      if (K.Root->body().Text.contains(Where)) {
        Understood.insert(Name);
        InBody.insert(Variable);
        continue;
      }
      if (!Name->refersToEnclosingVariableOrCapture())
        addMention(Name);
      for (const Reducer &R : K.Root->Reducers)
        for (const ReducedObject &Object : R.Objects)
          if (Object.Text == Where && Reduced.insert(Variable).second)
            addKernelUse(K, Variable, Name,
                         Object.Parameter == Variable->getName()
                             ? fitnessOfTarget(K, R)
                             : Fitness::Unfit);
    }
    for (const VarDecl *Each : InBody)
      if (!Reduced.contains(Each))
        addKernelUse(K, Each, nullptr,
                     fitnessOfCapture(U.Model, K, Each->getName()));
  }

  bool isCopyForOneThread(const Stmt *S) const {
    const auto *If = dyn_cast_or_null<IfStmt>(Tree.of(S));
    return If && If->getThen() == S &&
           identifierOf(If->getConditionVariable()) == "weft_alone";
  }

  /// The pragma may name a variable that the loop does not.
  void readCopy(const Stmt *S) {
    llvm::SetVector<const VarDecl *> &Named = Found.Copies[S];
    for (const DeclRefExpr *Name : namesIn(S))
      if (const VarDecl *Variable = variableOf(Name)) {
        checkAddress(Name);
        Named.insert(Variable);
      }
  }

  void readAssignment(const BinaryOperator *Assignment) {
    const VarDecl *Variable = variableOf(Assignment->getLHS());
    const auto *Update = dyn_cast<CompoundAssignOperator>(Assignment);
    if (Variable && isPlainNumber(Assignment->getRHS()) &&
        (!Update || isReal(Update->getComputationResultType())))
      addStore({Store::Kind::Assignment,
                numberOf(Variable),
                Assignment,
                Assignment->getRHS(),
                {},
                isStatement(Assignment)});
  }

  void readCall(const CallExpr *Call) {
    IsOpaque |= llvm::is_contained(
        {"__errno_location", "fetestexcept", "feenableexcept"},
        identifierOf(Call->getDirectCallee()));
    const FunctionDecl *Callee = Calls.calleeOf(Call);
    if (!Callee)
      return;
    for (const auto [Parameter, Argument] :
         llvm::zip(Callee->parameters(), partsOf(Call).Arguments))
      if (isReal(Parameter->getType()) && !isa<CXXDefaultArgExpr>(Argument) &&
          !isa<InitListExpr>(Argument->IgnoreImplicit()) &&
          Calls.hasInertArguments(Call, Argument))
        addStore({Store::Kind::Argument,
                  numberOf(Parameter),
                  Call,
                  Argument,
                  {},
                  isStatement(Call),
                  Parameter->getFunctionScopeIndex()});
  }

  bool sharesText(const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *Call = dyn_cast<CallExpr>(S);
    if (Name ? !variableOf(Name) : !Call || !Calls.calleeOf(Call))
      return false;
    return EditedAt.try_emplace(S->getEndLoc(), S).first->second != S;
  }

  /// Returns whether the host's own code goes on beneath \p S.
  bool visit(const Stmt *S) {
    const SourceRange Range =
        U.Sources.getExpansionRange(S->getSourceRange()).getAsRange();
    if (Text.UnderPragmas.contains(Range.getBegin()) || isa<LambdaExpr>(S)) {
      Skipped.push_back(Range);
      return false;
    }
    if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr,
            RequiresExpr, ConstantExpr>(S))
      return false;
    if (const Kernel *K = Kernels.lookup(S); K || isCopyForOneThread(S)) {
      Skipped.push_back(Range);
      K ? readKernel(S, *K) : readCopy(S);
      return false;
    }
    HasLabel |= isa<LabelStmt, SwitchCase>(S);
    IsOpaque |= isa<StmtExpr>(S);
    // The elements of a pack share one text, which cannot take each one's
    // edits.
    IsOpaque |= sharesText(S);
    // A destructor that throws could undo a `return`.
    if (isa<CXXTryStmt>(S))
      refuse(resultOf(Found.Definition), UnknownUse);

    if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D))
          addVariable(Variable, Declaration);
    } else if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
      if (variableOf(Name))
        addMention(Name);
    } else if (const auto *Both = dyn_cast<BinaryOperator>(S)) {
      if (Both->isAssignmentOp())
        readAssignment(Both);
    } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
      readCall(Call);
    } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
      if (const Expr *Value = Return->getRetValue();
          Value && !isa<InitListExpr>(Value->IgnoreImplicit()))
        addStore({Store::Kind::Return,
                  resultOf(Found.Definition),
                  Return,
                  Value,
                  {}});
    }
    return true;
  }

  /// The range of the statement that \p Loc is in, if that was not entered.
  const SourceRange *skippedAt(SourceLocation Loc) const {
    const auto After = llvm::partition_point(
        Skipped, [&](SourceRange Each) { return Each.getBegin() <= Loc; });
    return After != Skipped.begin() && Loc <= After[-1].getEnd() ? &After[-1]
                                                                 : nullptr;
  }

  void checkText() {
    llvm::sort(Skipped, [](SourceRange A, SourceRange B) {
      return A.getBegin() < B.getBegin();
    });
    auto IsOnHost = [&](SourceLocation Loc) { return !skippedAt(Loc); };
    IsOpaque |= llvm::any_of(Text.UnderPragmas, IsOnHost) ||
                llvm::any_of(Text.HiddenPragmas, IsOnHost);
    // By the start of the copy that they are in, if any.
    std::set<std::pair<SourceLocation, StringRef>> Words;
    llvm::DenseSet<SourceLocation> Copies;
    for (const Stmt *Each : llvm::make_first_range(Found.Copies))
      Copies.insert(Each->getBeginLoc());
    for (const auto &[Word, Loc] : Text.Unparsed) {
      const SourceRange *In = skippedAt(Loc);
      Words.emplace(In && Copies.contains(In->getBegin()) ? In->getBegin()
                                                          : SourceLocation(),
                    Word);
    }
    for (const VarDecl *Each : llvm::make_first_range(Found.Variables)) {
      bool IsUnparsed = Words.contains({{}, Each->getName()});
      for (const auto &[Copy, Named] : Found.Copies)
        IsUnparsed |= Words.contains({Copy->getBeginLoc(), Each->getName()}) &&
                      llvm::none_of(Named, [&](const VarDecl *Other) {
                        return Other->getName() == Each->getName();
                      });
      if (IsUnparsed)
        refuse(Each, "is named in a pragma or in skipped text");
    }
  }

  Unit &U;
  const Stmt *Body;
  const Parents Tree;
  const HostText Text;
  const KernelModels &Kernels;
  CallRules &Calls;
  TermReader &Terms;

  HostFunction Found;
  llvm::DenseSet<const DeclRefExpr *> Understood;
  llvm::DenseSet<SourceLocation> Escapes;
  std::vector<SourceRange> Skipped;
  bool HasLabel = false;
  llvm::DenseMap<SourceLocation, const Stmt *> EditedAt;
  bool IsOpaque = false;
};

} // namespace

HostFunction readFunction(Unit &U, const FunctionDecl *Definition,
                          const KernelModels &Kernels, CallRules &Calls,
                          TermReader &Terms) {
  return Reader(U, Definition, Kernels, Calls, Terms).read();
}

} // namespace weft::defer
