//===- StandardLibrary.cpp - What a GPU can use of the standard library ---===//

#include "Frontend/AST/StandardLibrary.h"
#include "Frontend/AST/Queries.h"

using namespace clang;

namespace weft {

StandardSupport standardSupport(const FunctionDecl *Function) {
  static const llvm::StringMap<StandardSupport> Table = {
#define WEFT_ALLOWED(Name) {#Name, StandardSupport::Allowed},
#define WEFT_REDIRECTED(Name) {#Name, StandardSupport::Redirected},
#define WEFT_BUILTIN(Name) {"__builtin_" #Name, StandardSupport::Builtin},
#include "Frontend/AST/StandardLibrary.def"
  };
  if (StringRef Name = identifierOf(Function);
      !Table.contains(Name) && Name.consume_front("__builtin_")) {
    if (!Table.contains(Name) || Name == "fpclassify" || Name == "nexttoward")
      return StandardSupport::Unknown;
    return Name.starts_with("is") || Name == "printf"
               ? StandardSupport::Redirected
               : StandardSupport::BuiltinOfC;
  }
  // Overloads for library classes, such as std::abs(std::complex), are others.
  const bool TakesClass =
      llvm::any_of(Function->parameters(), [](const ParmVarDecl *P) {
        return P->getType().getNonReferenceType()->isRecordType();
      });
  const StandardSupport Listed = Table.lookup(identifierOf(Function));
  return isa<CXXMethodDecl>(Function) ||
                 (TakesClass && Listed == StandardSupport::Allowed)
             ? StandardSupport::Unknown
             : Listed;
}

bool isSmartPointerQuery(const FunctionDecl *Function) {
  if (originOf(Function) != Origin::Standard)
    return false;
  const OverloadedOperatorKind Operator = Function->getOverloadedOperator();
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (!Method)
    return (Operator == OO_EqualEqual || Operator == OO_ExclaimEqual) &&
           llvm::any_of(Function->parameters(), [](const ParmVarDecl *Each) {
             return isStdClass(Each->getType(), "unique_ptr") ||
                    isStdClass(Each->getType(), "shared_ptr");
           });
  return llvm::is_contained({"unique_ptr", "shared_ptr", "shared_ptr_access"},
                            identifierOf(Method->getParent()).ltrim('_')) &&
         (llvm::is_contained({OO_Star, OO_Arrow, OO_Subscript}, Operator) ||
          identifierOf(Method) == "get" || isa<CXXConversionDecl>(Method));
}

bool isStringQuery(const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  return Method && identifierOf(Method->getParent()) == "basic_string" &&
         (Method->isConst() ||
          Method->getOverloadedOperator() == OO_Subscript ||
          llvm::is_contained({"data", "begin", "end", "front", "back", "at"},
                             identifierOf(Method)));
}

bool isDebugVector(const CXXRecordDecl *Class) {
  return identifierOf(Class) == "vector" &&
         identifierOf(dyn_cast<NamespaceDecl>(Class->getParent())) == "__debug";
}

const FunctionDecl *uncheckedAccessorOf(const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (!Method || !isDebugVector(Method->getParent()) ||
      !Method->getReturnType()->isReferenceType() ||
      (Method->getOverloadedOperator() != OO_Subscript &&
       !llvm::is_contained({"front", "back"}, identifierOf(Method))))
    return nullptr;
  for (const CXXBaseSpecifier &Base : Method->getParent()->bases())
    for (const CXXMethodDecl *Each :
         Base.getType()->getAsCXXRecordDecl()->methods())
      if (Each->getDeclName() == Method->getDeclName() &&
          Each->isConst() == Method->isConst())
        return Each;
  return nullptr;
}

bool isComplexFunction(const FunctionDecl *Function) {
  static constexpr StringRef Names[] = {
      "abs",  "acos", "acosh", "arg",  "asin", "asinh", "atan",  "atanh",
      "conj", "cos",  "cosh",  "exp",  "fabs", "log",   "log10", "norm",
      "pow",  "proj", "sin",   "sinh", "sqrt", "tan",   "tanh"};
  const StringRef Name = identifierOf(Function);
  return Function->isInStdNamespace() &&
         (Name == "polar" ||
          (llvm::is_contained(Names, Name) &&
           llvm::any_of(Function->parameters(), [](const ParmVarDecl *Each) {
             return isStdClass(Each->getType(), "complex");
           })));
}

bool isDeviceRandom(QualType Type) {
  static constexpr StringRef Names[] = {
      "linear_congruential_engine", "mersenne_twister_engine",
      "uniform_int_distribution",   "uniform_real_distribution",
      "exponential_distribution",   "normal_distribution",
      "lognormal_distribution"};
  if (llvm::none_of(Names,
                    [&](StringRef Each) { return isStdClass(Type, Each); }))
    return isStdClass(Type, "bernoulli_distribution");
  const auto *Class = cast<ClassTemplateSpecializationDecl>(
      Type.getNonReferenceType()->getAsCXXRecordDecl());
  return Class->getASTContext().getTypeSize(
             Class->getTemplateArgs()[0].getAsType()) <= 64;
}

bool isAtomicOperation(const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  const auto *Class =
      Method ? dyn_cast<ClassTemplateSpecializationDecl>(Method->getParent())
             : nullptr;
  const StringRef Owner = identifierOf(Class).ltrim('_');
  if (!llvm::is_contained(
          {"atomic", "atomic_base", "atomic_float", "atomic_ref"}, Owner) ||
      originOf(Class) != Origin::Standard || Method->isVolatile() ||
      Method->isTrivial())
    return false;
  const QualType Value = Class->getTemplateArgs()[0].getAsType();
  if (!(Value->isIntegralOrEnumerationType() || Value->isRealFloatingType()) ||
      Value.hasQualifiers() || Class->getASTContext().getTypeSize(Value) > 64)
    return false;
  if (isa<CXXConstructorDecl>(Method))
    return Owner == "atomic_ref";
  const StringRef Name = identifierOf(Method);
  return Method->isOverloadedOperator() || isa<CXXConversionDecl>(Method) ||
         Name.starts_with("compare_exchange_") ||
         llvm::is_contained({"load", "store", "exchange", "fetch_add",
                             "fetch_sub", "fetch_and", "fetch_or", "fetch_xor"},
                            Name);
}

} // namespace weft
