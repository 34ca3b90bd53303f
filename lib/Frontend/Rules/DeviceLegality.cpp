//===- DeviceLegality.cpp - What in one piece of code a GPU cannot run ----===//

#include "Frontend/Rules/DeviceLegality.h"
#include "Frontend/AST/ConstantTables.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/AST/StandardLibrary.h"
#include "Frontend/Analysis/CallGraph.h"
#include "Frontend/Parse/Directive.h"
#include "Frontend/Parse/Sites.h"
#include "Frontend/Rules/AddressNumbers.h"
#include "Frontend/Rules/DeviceConstructs.h"
#include "Frontend/Rules/ErrorPathEditor.h"
#include "Frontend/Rules/LibraryAdapters.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace weft {
namespace {

void refuse(CodeFacts &Facts, Diag Id, SourceLocation Loc,
            std::vector<std::string> Arguments = {}) {
  Facts.Failures.push_back({Id, locationOf(Loc), std::move(Arguments)});
}

/// Gives a CPU the versions of library functions that it can vectorise. That is
/// not worth copying a header into the output.
void preferInlineMath(Unit &U, const CallExpr *Call) {
  const StringRef Callee = standardCallee(Call);
  const auto *Name = dyn_cast<DeclRefExpr>(strip(Call->getCallee()));
  if (U.Model.For.isGpu() || !Name || !Name->hasQualifier() ||
      Name->hasExplicitTemplateArgs() || Name->getBeginLoc().isMacroID() ||
      !llvm::is_contained({"sqrt", "fmin", "fmax"}, Callee) ||
      !Call->getType()->isFloatingType() ||
      Name->getQualifier().getKind() == NestedNameSpecifier::Kind::Global)
    return;
  const Span Where = U.span(Name);
  if (llvm::any_of(U.Model.Kernels, [&](const Kernel &K) {
        return K.Root && K.Root->Text.File == Where.File;
      }))
    U.rewrite(RewriteKind::DeviceStd, Where, Callee.str());
}

bool isHostOnlyRuntime(const FunctionDecl *Function) {
  const StringRef Name = identifierOf(Function);
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (!Method)
    return llvm::is_contained(
        {"fill", "copy", "sort", "sort_by_key", "wait", "default_queue"}, Name);
  const StringRef Class = identifierOf(Method->getParent());
  if (isa<CXXConstructorDecl>(Method) &&
      (Class == "Array" || Class == "TokenPool"))
    return Method->getNumParams() == 0
               ? Class == "TokenPool"
               : !isRuntimeClass(Method->getParamDecl(0)->getType(), Class);
  return Class == "Queue" || Class == "Error" ||
         (Class == "Array" && (Name == "clone" || Name.starts_with("host") ||
                               Name.starts_with("device")));
}

/// True for an atomic `z += 1.0`, whose `z` the runtime takes as it is.
bool updatesComplexByMember(Unit &U, const Stmt *S) {
  if (!findAttribute(S, "atomic"))
    return false;
  bool Found = false;
  forEachStmt(S, [&](const Stmt *Part) {
    const auto *Call = dyn_cast<CXXOperatorCallExpr>(Part);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    Found |= Callee && isComplexArithmetic(Callee) && !supersede(U, Callee);
    return !Found;
  });
  return Found;
}

/// True if code at the end of the file can name \p Global.
bool isVisibleAtEnd(const VarDecl *Global) {
  for (const DeclContext *In = Global->getDeclContext(); In;
       In = In->getParent())
    if (In->isFunctionOrMethod() || isa<ClassTemplateSpecializationDecl>(In))
      return false;
  const QualType Type = Global->getType();
  return !isa<VarTemplateSpecializationDecl>(Global) &&
         (Global->getAccess() == AS_public || Global->getAccess() == AS_none ||
          !Global->getFirstDecl()->getType()->isIncompleteType()) &&
         !Type.getNonReferenceType()->isIncompleteType();
}

/// True if the end of the file can also copy its bytes.
bool canBeShadowed(const VarDecl *Global) {
  const QualType Type = Global->getType();
  return isVisibleAtEnd(Global) && !holdsAddress(Type) &&
         Type.isTriviallyCopyableType(Global->getASTContext());
}

/// True if \p Mention can give way to the address that a launch provides.
bool canBeDeclaredByLaunch(const VarDecl *Global, const Expr *Mention) {
  const auto *Member = dyn_cast<MemberExpr>(Mention);
  for (const auto *Class = dyn_cast<CXXRecordDecl>(Global->getDeclContext());
       Class; Class = dyn_cast<CXXRecordDecl>(Class->getDeclContext()))
    if (Class->getAccess() != AS_public && Class->getAccess() != AS_none)
      return false;
  return isVisibleAtEnd(Global) && originOf(Global) == Origin::User &&
         Global->getTLSKind() == VarDecl::TLS_None &&
         !(Member &&
           Member->getBase()->HasSideEffects(Global->getASTContext()));
}

/// The constant that \p S loads, if it is a number or an address that nvcc can
/// know when it compiles.
const VarDecl *knownScalarLoadedBy(const Stmt *S) {
  const auto *Load = dyn_cast<ImplicitCastExpr>(S);
  if (!Load || Load->getCastKind() != CK_LValueToRValue)
    return nullptr;
  const auto *Named = dyn_cast_or_null<VarDecl>(namedVariable(Load));
  if (!Named || !Named->getType()->isScalarType() || !isConstant(Named))
    return nullptr;
  const Expr *Init = Named->getAnyInitializer();
  const bool IsKnown = isCompileTimeConstant(Named) ||
                       isConstantPointer(Named) ||
                       (Init && Named->getType()->isArithmeticType() &&
                        Init->isCXX11ConstantExpr(Named->getASTContext()));
  return IsKnown ? Named : nullptr;
}

/// The variable that \p S names, also as a static member of an object.
const VarDecl *variableNamedBy(const Stmt *S) {
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return dyn_cast<VarDecl>(Member->getMemberDecl());
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

/// Each `x` for which \p S compares `&x` or computes with it.
SmallVector<const Expr *, 2> objectsLocatedBy(const Stmt *S) {
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  if (!isa<ArraySubscriptExpr>(S) &&
      !(Binary && (Binary->isComparisonOp() || Binary->isAdditiveOp())))
    return {};
  SmallVector<const Expr *, 2> Objects;
  for (const Stmt *Operand : S->children())
    if (const auto *Address =
            dyn_cast<UnaryOperator>(strip(cast<Expr>(Operand)));
        Address && Address->getOpcode() == UO_AddrOf)
      Objects.push_back(strip(Address->getSubExpr()));
  return Objects;
}

} // namespace

CodeFacts
DeviceLegalityChecker::examine(ArrayRef<const Stmt *> Code, SourceRange Extent,
                               const llvm::DenseSet<SourceLocation> &Captured) {
  CodeFacts Facts;
  // The names of functions that have been examined with their call.
  llvm::DenseSet<const Stmt *> Called;
  // Conversions to `long double` that the runtime's `nexttoward` does not make.
  llvm::DenseSet<const Stmt *> Unconverted;
  llvm::DenseMap<const Stmt *, const VarDecl *> Initialized;
  auto IsOwn = [&](const VarDecl *Global) {
    return Global->isStaticLocal() &&
           U.Sources.isPointWithin(Global->getLocation(), Extent.getBegin(),
                                   Extent.getEnd());
  };
  std::optional<ErrorPathEditor> Errors;
  const std::function<bool(const Stmt *)> Visit = [&](const Stmt *S) {
    if (const auto Operands = Errors->take(S)) {
      for (const Expr *Each : *Operands)
        forEachEvaluated(Each, Visit);
      return false;
    }
    if (const VarDecl *Known = knownScalarLoadedBy(S)) {
      if (!Known->isConstexpr() && isConstantPointer(Known))
        Facts.Edits.push_back(
            {RewriteKind::MakeConstexpr, Known->getInnerLocStart()});
      examineTargets(Facts, Known, S->getBeginLoc(), IsOwn);
      return false;
    }
    if (isFoldedConversion(S, U.AST))
      return false;
    if (standardCallee(S) == "nexttoward")
      Unconverted.insert(
          dyn_cast<ImplicitCastExpr>(cast<CallExpr>(S)->getArg(1)));
    if (Unconverted.contains(S))
      return true;
    if (std::optional<Diagnostic> Failure = failureIn(S)) {
      Facts.Failures.push_back(std::move(*Failure));
      return false;
    }
    if (U.Model.For.hasTwoMemories() && showsAddressAsNumber(S))
      refuse(Facts, Diag::AddressAsNumber, S->getBeginLoc());
    if (updatesComplexByMember(U, S))
      refuse(Facts, Diag::GpuStdComplex, S->getBeginLoc());
    if (castsToVirtualBase(S))
      refuse(Facts, Diag::GpuVirtualBase, S->getBeginLoc());
    if (isa<LambdaExpr>(S))
      Facts.Lambdas.push_back(S->getBeginLoc());
    const auto *E = dyn_cast<Expr>(S);
    const SourceLocation Loc = E ? E->getExprLoc() : S->getBeginLoc();
    // The runtime's atomics may compute with it.
    if (E && isStdClass(E->getType(), "complex"))
      needHeader(U, "complex");
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *Each : Declaration->decls())
        if (const auto *Local = dyn_cast<VarDecl>(Each))
          Initialized[Local->getInit()] = Local;
    if (const auto *Made = dyn_cast<CXXConstructExpr>(S);
        Made && adaptConstruction(U, Facts, Made, Initialized.lookup(S)))
      return true;
    if (const auto *Call = dyn_cast<CallExpr>(S);
        Call && Call->getDirectCallee()) {
      Called.insert(Call->getCallee()->IgnoreParenImpCasts());
      examineCallee(Facts, Call->getDirectCallee(), Call, Loc);
    } else if (!Called.contains(S)) {
      for (const FunctionDecl *Callee : functionsUsedBy(S))
        examineCallee(Facts, Callee, nullptr, Loc);
    }

    // checkConstants sees more, but only in code that a kernel here calls.
    for (const Expr *Object : objectsLocatedBy(S)) {
      const VarDecl *Part = variableNamedBy(Object);
      if (!Part || !Part->hasGlobalStorage() || IsOwn(Part) ||
          Captured.contains(Object->getBeginLoc()))
        continue;
      if (const VarDecl *Table = tableCopiedInPartBy(Part))
        refuse(Facts, Diag::ConstantCopiedInPart, Loc,
               {displayName(Part), displayName(Table)});
    }

    const VarDecl *Named = variableNamedBy(S);
    if (!Named || Captured.contains(S->getBeginLoc()))
      return true;
    if (Named->hasGlobalStorage())
      examineGlobal(Facts, Named, E, IsOwn(Named));
    if (Named->isConstexpr() || Named->hasGlobalStorage())
      examineTargets(Facts, Named, Loc, IsOwn);
    return true;
  };
  for (const Stmt *Part : Code) {
    Errors.emplace(U, Facts, Part);
    forEachEvaluated(Part, Visit);
  }
  return Facts;
}

void DeviceLegalityChecker::examineGlobal(CodeFacts &Facts,
                                          const VarDecl *Global,
                                          const Expr *Mention, bool IsOwn) {
  const SourceLocation Loc = Mention->getExprLoc();
  const std::string Name = displayName(Global);
  if (originOf(Global) == Origin::Standard && !isConstant(Global))
    return refuse(Facts, Diag::GpuLibraryFunction, Loc, {Name});
  const CodeFacts::Edit ByAddress{RewriteKind::DeviceGlobal,
                                  Mention->getSourceRange(), "", Global};
  if (!isConstant(Global) && canBeDeclaredByLaunch(Global, Mention))
    return Facts.Globals.push_back(ByAddress);
  if (!isConstant(Global))
    return refuse(Facts, Diag::MutableGlobal, Loc,
                  {Name, Global->isStaticLocal() ? "static" : "global"});
  if (IsOwn) {
    if (!Global->hasConstantInitialization())
      refuse(Facts, Diag::ConstantUnavailable, Loc, {Name});
    return;
  }

  const SourceRange Where = Mention->getSourceRange();
  const auto *Member = dyn_cast<MemberExpr>(Mention);
  if (Member && Member->isNonOdrUse() && Member->getType()->isScalarType())
    return;
  if (refersToTemporary(Global))
    return refuse(Facts, Diag::ConstantIsTemporary, Loc, {Name});
  std::string Spelling;
  if (Member)
    Spelling =
        fmt::format("std::remove_cvref_t<decltype({}({}))>::{}",
                    Member->isArrow() ? "*" : "", U.textOf(Member->getBase()),
                    Global->getName().str());
  const RewriteKind Kind = refersIntoTable(Global) ? RewriteKind::Referent
                           : Global->isStaticLocal()
                               ? RewriteKind::LocalConstant
                               : RewriteKind::Constant;
  if (isCompileTimeConstant(Global) || Global->isConstexpr()) {
    Facts.Edits.push_back({Kind, Where, Spelling, Global});
  } else if (canBeConstexpr(Global)) {
    Facts.Edits.push_back({Kind, Where, Spelling, Global});
    Facts.Edits.push_back(
        {RewriteKind::MakeConstexpr, Global->getInnerLocStart()});
  } else if (canBeShadowed(Global) && !Member) {
    Facts.Edits.push_back({RewriteKind::Shadowed, Where, "", Global});
  } else if (canBeDeclaredByLaunch(Global, Mention) &&
             !Global->hasConstantInitialization()) {
    Facts.Globals.push_back(ByAddress);
  } else {
    refuse(Facts, Diag::ConstantUnavailable, Loc, {Name});
  }
}

void DeviceLegalityChecker::examineTargets(
    CodeFacts &Facts, const VarDecl *Constant, SourceLocation Loc,
    llvm::function_ref<bool(const VarDecl *)> IsOwn) {
  // Any other constant reference gets a device copy of its referent.
  if (Constant->getType()->isReferenceType() && !refersIntoTable(Constant))
    return;
  for (const VarDecl *Target : targetsOf(Constant)) {
    Facts.PointedTo.push_back(Target);
    if (!isConstant(Target))
      refuse(
          Facts, Diag::MutableGlobal, Loc,
          {displayName(Target), Target->isStaticLocal() ? "static" : "global"});
    else if (canBeMarkedForDevice(Target))
      Facts.Edits.push_back(
          {RewriteKind::AlsoOnDevice, Target->getInnerLocStart()});
    else if (U.Model.For.Kind == Backend::Cuda && !IsOwn(Target))
      refuse(Facts, Diag::ConstantBehindPointer, Loc,
             {displayName(Target), displayName(Constant)});
  }
}

void DeviceLegalityChecker::examineCallee(CodeFacts &Facts,
                                          const FunctionDecl *Callee,
                                          const Stmt *Site,
                                          SourceLocation Loc) {
  const Origin From = originOf(Callee);
  if (Callee->isTrivial() || Callee->isConsteval())
    return;
  if (From == Origin::User) {
    const FunctionDecl *Definition = nullptr;
    if (Callee->hasBody(Definition))
      Facts.Calls.push_back({Definition, Loc});
    else if (!callableAttribute(Callee->getMostRecentDecl()) &&
             !Callee->isDefaulted())
      refuse(Facts, Diag::GpuNoBody, Loc,
             {displayName(Callee),
              llvm::sys::path::filename(
                  U.Sources.getFilename(
                      U.Sources.getExpansionLoc(Callee->getLocation())))
                  .str()});
    return;
  }

  for (const FunctionDecl *Callback : userFunctionsBehind(Callee))
    Facts.Calls.push_back({Callback, Loc});
  const std::string Name = displayName(Callee);
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee);
  const std::string Subject = fmt::format(
      "'{}'", Constructor ? displayName(Constructor->getParent()) : Name);
  if (From == Origin::Runtime) {
    if (isHostOnlyRuntime(Callee))
      Constructor ? refuse(Facts, Diag::GpuAllocation, Loc, {Subject})
                  : refuse(Facts, Diag::GpuLibraryFunction, Loc, {Name});
    return;
  }

  const auto *Call = dyn_cast_or_null<CallExpr>(Site);
  for (const FunctionDecl *Case : casesOfVisit(Callee))
    examineCallee(Facts, Case, nullptr, Loc);
  if (supersede(U, Callee) || (Call && adaptCall(U, Facts, Call)))
    return;
  if (Call)
    preferInlineMath(U, Call);
  if (isComplexArithmetic(Callee))
    return refuse(Facts, Diag::GpuStdComplex, Loc);

  using Verdict = LibraryJudge::Verdict;
  const Verdict Result = Library.judge(Callee);
  if (Result == Verdict::Allocates && !isa<CXXDestructorDecl>(Callee))
    refuse(Facts, Diag::GpuAllocation, Loc, {Subject});
  else if (Result == Verdict::Unavailable && !isa<CXXDestructorDecl>(Callee))
    refuse(Facts, Diag::GpuLibraryFunction, Loc, {Name});
}

} // namespace weft
