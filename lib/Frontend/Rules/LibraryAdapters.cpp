//===- LibraryAdapters.cpp - Standard calls that the runtime takes over ---===//

#include "Frontend/Rules/LibraryAdapters.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/AST/StandardLibrary.h"
#include "Frontend/Analysis/CallGraph.h"

using namespace clang;

namespace weft {
namespace {

/// nvcc drops `std::advance` in silence, for its `__builtin_constant_p`. These
/// have `device_std` versions; whatever else uses it is refused.
bool advancesIterators(const FunctionDecl *Function) {
  return Function->isInStdNamespace() &&
         llvm::is_contained({"advance", "next", "prev", "lower_bound",
                             "upper_bound", "binary_search", "equal_range",
                             "partition_point"},
                            identifierOf(Function));
}

/// The smart pointers that \p Call asks, as written. None if some is not.
SmallVector<const Expr *, 2> smartPointersOf(const CallExpr *Call) {
  const CallParts Parts = partsOf(Call);
  SmallVector<const Expr *, 2> Operands;
  if (Parts.Object)
    Operands.push_back(Parts.Object);
  else
    llvm::append_range(Operands, Parts.Arguments);
  SmallVector<const Expr *, 2> Found;
  for (const Expr *Each : Operands) {
    Each = Each->IgnoreImpCasts();
    if (Each->getType()->isNullPtrType())
      continue;
    const auto *Chained = dyn_cast<CXXOperatorCallExpr>(Each->IgnoreImplicit());
    if (!(isStdClass(Each->getType(), "unique_ptr") ||
          isStdClass(Each->getType(), "shared_ptr")) ||
        (Chained && Chained->getOperator() == OO_Arrow))
      return {};
    Found.push_back(Each);
  }
  return Found;
}

/// The first template argument of a class.
QualType valueTypeOf(QualType Class) {
  return cast<ClassTemplateSpecializationDecl>(
             Class.getNonReferenceType()->getAsCXXRecordDecl())
      ->getTemplateArgs()[0]
      .getAsType();
}

/// True if each `std::complex` that goes in or out is of `float` or `double`.
bool hasDevicePrecision(const FunctionDecl *Function) {
  auto Fits = [](QualType Type) {
    return !isStdClass(Type, "complex") ||
           valueTypeOf(Type)->isSpecificBuiltinType(BuiltinType::Float) ||
           valueTypeOf(Type)->isSpecificBuiltinType(BuiltinType::Double);
  };
  return Fits(Function->getReturnType()) &&
         llvm::all_of(Function->parameters(), [&](const ParmVarDecl *Each) {
           return Fits(Each->getType());
         });
}

/// True if an argument, or a result behind one, has over 64 bits.
bool takesWideNumber(const CallExpr *Call, const ASTContext &AST) {
  return llvm::any_of(Call->arguments(), [&](const Expr *Each) {
    const clang::Type *Number = Each->getType()->getPointeeOrArrayElementType();
    return Number->isArithmeticType() && AST.getTypeSize(Number) > 64;
  });
}

bool isVariant(QualType Type) { return isStdClass(Type, "variant"); }

bool takesOnlyNumbers(const FunctionDecl *Function) {
  return llvm::all_of(Function->parameters(), [](const ParmVarDecl *Each) {
    return Each->getType()->isArithmeticType();
  });
}

/// True for the methods of an engine or a distribution that the runtime has.
bool drawsNumbers(const FunctionDecl *Method) {
  if (Method->getOverloadedOperator() != OO_Call)
    return llvm::is_contained({"seed", "discard"}, identifierOf(Method)) &&
           takesOnlyNumbers(Method);
  if (Method->getNumParams() != 1)
    return Method->param_empty();
  const QualType Engine =
      Method->getParamDecl(0)->getType().getNonReferenceType();
  const CXXRecordDecl *Class = Engine->getAsCXXRecordDecl();
  return isDeviceRandom(Engine) ||
         (Class && originOf(Class) != Origin::Standard &&
          Class->getNumBases() == 0);
}

/// True if an initialiser can follow the name of \p Declared directly.
bool endsWithName(const VarDecl *Declared) {
  return Declared && !isa<ParenType>(Declared->getType()) &&
         llvm::all_of(Declared->attrs(), [&](const Attr *Each) {
           return Each->getLocation() < Declared->getLocation();
         });
}

class Adapter {
public:
  Adapter(Unit &U, CodeFacts &Facts, const CallExpr *Call)
      : U(U), Facts(Facts), Call(Call), Callee(Call->getDirectCallee()),
        Name(identifierOf(Callee)) {}

  bool adaptFunction() {
    const auto *Named = dyn_cast<DeclRefExpr>(strip(Call->getCallee()));
    if (!Named)
      return false;
    auto Replace = [&](const Twine &Text, StringRef Header = "",
                       RewriteKind Kind = RewriteKind::DeviceStd) {
      if (!Header.empty())
        needHeader(U, Header);
      Facts.Edits.push_back(
          {Kind, {Named->getBeginLoc(), Named->getLocation()}, Text.str()});
      return true;
    };
    Name.consume_front("__builtin_");
    const StandardSupport Support = standardSupport(Callee);
    if (Support == StandardSupport::Builtin)
      return !takesWideNumber(Call, U.AST) &&
             Replace("builtin_" + Name, "builtins");
    if (Support == StandardSupport::BuiltinOfC)
      return Replace(Name, "builtins", RewriteKind::CFunction);
    if (isComplexFunction(Callee))
      return hasDevicePrecision(Callee) &&
             (Name == "polar" || !Named->hasExplicitTemplateArgs()) &&
             Replace("complex::" + Name, "complex");
    if (Support == StandardSupport::Redirected || advancesIterators(Callee))
      return Replace(Name);
    if (!casesOfVisit(Callee).empty())
      return Replace(Name, "variant");
    if (Name != "get" || !isVariant(Callee->getParamDecl(0)->getType()))
      return false;
    Facts.Throws.push_back(Call->getExprLoc());
    return Replace(Name, "variant");
  }

  bool adaptSmartPointers() {
    const SmallVector<const Expr *, 2> Pointers = smartPointersOf(Call);
    for (const Expr *Each : Pointers)
      Facts.Edits.push_back({RewriteKind::Borrow, Each->getSourceRange()});
    return !Pointers.empty();
  }

  bool adaptMethod(const Expr *Object) {
    Object = Object->IgnoreImpCasts();
    const bool IsArrow = Object->getType()->isPointerType();
    const QualType Class =
        IsArrow ? Object->getType()->getPointeeType() : Object->getType();
    // The wrapper dereferences a smart pointer itself.
    if (const Operation Op = operationOf(Object); Op.Kind == OO_Arrow)
      Object = Op.Left->IgnoreImpCasts();
    auto IsAny = [&](ArrayRef<StringRef> Names) {
      return llvm::any_of(
          Names, [&](StringRef Each) { return isStdClass(Class, Each); });
    };
    auto Wrap = [&](StringRef Function, StringRef Header) {
      needHeader(U, Header);
      Facts.Edits.push_back({RewriteKind::Adapt, Object->getSourceRange(),
                             (Function + (IsArrow ? "_target" : "")).str(),
                             nullptr, Call->getExprLoc()});
      return true;
    };
    if (isDebugVector(Class->getAsCXXRecordDecl()) &&
        valueTypeOf(Class)->isBooleanType())
      return false;
    if (Name == "value"
            ? IsAny({"optional"})
            : Name == "at" && IsAny({"vector", "array", "basic_string",
                                     "basic_string_view"})) {
      Facts.Throws.push_back(Call->getExprLoc());
      return Wrap("checked", "checked");
    }
    if (IsAny({"vector"}) && uncheckedAccessorOf(Callee))
      return Wrap("debugged", "checked");
    if (isAtomicOperation(Callee))
      return IsAny({"atomic"}) && Wrap("referred", "atomic");
    if (isDeviceRandom(Class))
      return drawsNumbers(Callee) && Wrap("random::drawn", "random");
    if (!isa<CXXOperatorCallExpr>(Call))
      return false;
    if (isComplexArithmetic(Callee))
      return IsAny({"complex"}) && hasDevicePrecision(Callee) &&
             Wrap("complex::assigned", "complex");
    return isVariant(Class) && Callee->getOverloadedOperator() == OO_Equal &&
           Callee->getPrimaryTemplate() &&
           Class.isTriviallyCopyableType(U.AST) &&
           Wrap("reassigned", "variant");
  }

private:
  Unit &U;
  CodeFacts &Facts;
  const CallExpr *Call;
  const FunctionDecl *Callee;
  StringRef Name;
};

} // namespace

void needHeader(Unit &U, StringRef Name) {
  if (U.Model.For.isGpu())
    U.Model.LibraryHeaders.insert(Name.str());
}

bool adaptCall(Unit &U, CodeFacts &Facts, const CallExpr *Call) {
  Adapter Edits(U, Facts, Call);
  if (isSmartPointerQuery(Call->getDirectCallee()))
    return Edits.adaptSmartPointers();
  const Expr *Object = partsOf(Call).Object;
  return Object ? Edits.adaptMethod(Object) : Edits.adaptFunction();
}

bool adaptConstruction(Unit &U, CodeFacts &Facts, const CXXConstructExpr *Made,
                       const VarDecl *Declared) {
  if (!isDeviceRandom(Made->getType()) ||
      !takesOnlyNumbers(Made->getConstructor()))
    return false;
  SmallVector<const Expr *, 2> Written(Made->arguments());
  llvm::erase_if(Written, llvm::IsaPred<CXXDefaultArgExpr>);
  const SourceLocation Opening = Made->getParenOrBraceRange().getBegin();
  if ((Opening.isInvalid() && !(Written.empty() && endsWithName(Declared))) ||
      llvm::any_of(Written, [&](const Expr *Each) {
        // The runtime copies each. Braces evaluate them from left to right,
        // which a call does not.
        return Each->IgnoreUnlessSpelledInSource()->getType()->isRecordType() ||
               (Made->isListInitialization() && Written.size() > 1 &&
                Each->HasSideEffects(U.AST));
      }))
    return false;
  const bool IsDeduced = isa_and_nonnull<DeducedTemplateSpecializationType>(
      Made->getType()->getContainedDeducedType());
  const std::string Maker =
      IsDeduced
          ? fmt::format("random::deduced<std::{}>",
                        identifierOf(Made->getConstructor()->getParent()).str())
          : "random::made";
  const std::string Call = "weft_rt::device_std::" + Maker + "()";
  needHeader(U, "random");
  if (!Written.empty())
    Facts.Edits.push_back(
        {RewriteKind::Adapt,
         {Written.front()->getBeginLoc(), Written.back()->getEndLoc()},
         Maker});
  else if (Opening.isValid())
    Facts.Edits.push_back({RewriteKind::Supply, Opening, Call});
  else
    Facts.Edits.push_back(
        {RewriteKind::Supply, Declared->getLocation(), "(" + Call + ")"});
  return true;
}

bool isComplexArithmetic(const FunctionDecl *Function) {
  const bool TakesComplex =
      llvm::any_of(Function->parameters(), [](const ParmVarDecl *Each) {
        return isStdClass(Each->getType(), "complex");
      });
  const OverloadedOperatorKind Operator = Function->getOverloadedOperator();
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function))
    return identifierOf(Method->getParent()) == "complex" &&
           !Method->isTrivial() &&
           (CXXOperatorCallExpr::isAssignmentOp(Operator) || TakesComplex);
  return isComplexFunction(Function) ||
         (TakesComplex && Function->getNumParams() == 2 &&
          llvm::is_contained({OO_Plus, OO_Minus, OO_Star, OO_Slash}, Operator));
}

bool supersede(Unit &U, const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (isAtomicOperation(Function) &&
      identifierOf(Method->getParent()).ends_with("_ref")) {
    needHeader(U, "atomic");
    return true;
  }
  if (!Function->isOverloadedOperator() || !isComplexArithmetic(Function) ||
      !hasDevicePrecision(Function) ||
      (Method && !ASTContext::hasSameUnqualifiedType(
                     Method->getParamDecl(0)->getType().getNonReferenceType(),
                     Method->getFunctionObjectParameterType())))
    return false;
  needHeader(U, "complex");
  return true;
}

} // namespace weft
