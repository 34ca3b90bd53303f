//===- TypeQueries.cpp - Small questions about types ----------------------===//

#include "Frontend/AST/Queries.h"
#include "clang/AST/CXXInheritance.h"

using namespace clang;

namespace weft {

static bool isClass(QualType Type, StringRef Name, Origin From) {
  const CXXRecordDecl *Class = Type.getNonReferenceType()->getAsCXXRecordDecl();
  return Class && identifierOf(Class) == Name && originOf(Class) == From;
}

bool isRuntimeClass(QualType Type, StringRef Name) {
  return isClass(Type, Name, Origin::Runtime);
}

bool isStdClass(QualType Type, StringRef Name) {
  return isClass(Type, Name, Origin::Standard);
}

bool isArrayHandle(QualType Type) { return isRuntimeClass(Type, "Array"); }

bool isSequenceHandle(QualType Type) {
  return isStdClass(Type, "vector") || isStdClass(Type, "span");
}

bool isFixedArray(QualType Type) {
  return Type.getNonReferenceType()->isConstantArrayType() ||
         isStdClass(Type, "array");
}

static ArrayRef<TemplateArgument> templateArgumentsOf(QualType Type) {
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type.getNonReferenceType()->getAsCXXRecordDecl());
  return Instance ? Instance->getTemplateArgs().asArray()
                  : ArrayRef<TemplateArgument>();
}

static bool hasRank(QualType Type) {
  return isArrayHandle(Type) || isRuntimeClass(Type, "Scratch");
}

QualType elementTypeOf(QualType Type) {
  Type = Type.getNonReferenceType();
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    return Array->getElementType();
  if (Type->isPointerType())
    return Type->getPointeeType();
  if (hasRank(Type) || isSequenceHandle(Type) || isFixedArray(Type))
    if (const auto Arguments = templateArgumentsOf(Type); !Arguments.empty())
      return Arguments[0].getAsType();
  return {};
}

unsigned rankOf(QualType Type) {
  return hasRank(Type)
             ? templateArgumentsOf(Type)[1].getAsIntegral().getZExtValue()
             : 1;
}

bool isColumnMajor(QualType Type, bool IsForGpu) {
  if (!isArrayHandle(Type))
    return false;
  const QualType Layout = templateArgumentsOf(Type)[2].getAsType();
  return isRuntimeClass(Layout, "ColumnMajor") ||
         (IsForGpu && isRuntimeClass(Layout, "Native"));
}

bool isRowMajor(QualType Type) {
  if (!isArrayHandle(Type))
    return false;
  const QualType Layout = templateArgumentsOf(Type)[2].getAsType();
  return isRuntimeClass(Layout, "RowMajor") ||
         (rankOf(Type) == 1 && !isRuntimeClass(Layout, "Strided"));
}

static const CXXRecordDecl *definitionOf(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class ? Class->getDefinition() : nullptr;
}

bool holdsClass(QualType Type, const CXXRecordDecl *Class) {
  const CXXRecordDecl *Own = definitionOf(Type.getNonReferenceType());
  return Own && (declaresSameEntity(Own, Class) || Own->isDerivedFrom(Class));
}

bool hasField(QualType Type, const FieldDecl *Field) {
  const CXXRecordDecl *Own = definitionOf(Type.getNonReferenceType());
  const auto *Class = cast<CXXRecordDecl>(Field->getParent());
  CXXBasePaths Paths;
  return Own && (declaresSameEntity(Own, Class) ||
                 (Own->isDerivedFrom(Class, Paths) &&
                  !Paths.isAmbiguous(
                      Class->getASTContext().getCanonicalTagType(Class))));
}

/// True if \p Test accepts the type of a base or a member of \p Type, or of its
/// elements.
static bool anyPart(QualType Type, llvm::function_ref<bool(QualType)> Test) {
  const CXXRecordDecl *Class =
      definitionOf(QualType(Type->getBaseElementTypeUnsafe(), 0));
  return Class && (llvm::any_of(Class->fields(),
                                [&](const FieldDecl *F) {
                                  return Test(F->getType());
                                }) ||
                   llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &B) {
                     return Test(B.getType());
                   }));
}

static bool copiesDeeply(QualType Type) {
  const CXXRecordDecl *Class =
      definitionOf(QualType(Type->getBaseElementTypeUnsafe(), 0));
  if (!Class || Class->isTriviallyCopyable() ||
      originOf(Class) == Origin::Runtime)
    return false;
  return anyPart(Type, copiesDeeply) ||
         llvm::any_of(Class->methods(), [](const CXXMethodDecl *Method) {
           const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
           return Method->isUserProvided() &&
                  (Constructor ? Constructor->isCopyOrMoveConstructor()
                               : Method->isCopyAssignmentOperator() ||
                                     Method->isMoveAssignmentOperator());
         });
}

bool isShallowCopy(QualType Type) { return !copiesDeeply(Type); }

bool isShallowCopy(const CXXMethodDecl *Copy) {
  return Copy->isTrivial() ||
         (!Copy->isUserProvided() &&
          !anyPart(Copy->getFunctionObjectParameterType(), copiesDeeply));
}

bool hasMutableMember(QualType Type) {
  const CXXRecordDecl *Class = definitionOf(
      QualType(Type.getNonReferenceType()->getBaseElementTypeUnsafe(), 0));
  return Class && Class->hasMutableFields();
}

bool reachesMutableMemory(QualType Type) {
  const QualType Target = Type->getBaseElementTypeUnsafe()->getPointeeType();
  if (Target.isNull())
    return anyPart(Type, reachesMutableMemory);
  return Target->isObjectType() && !Target.isConstQualified();
}

bool holdsAddress(QualType Type) {
  const clang::Type *Base = Type->getBaseElementTypeUnsafe();
  return Base->isPointerOrReferenceType() || anyPart(Type, holdsAddress);
}

bool holdsVirtualBase(QualType Type) {
  const CXXRecordDecl *Class =
      definitionOf(QualType(Type->getBaseElementTypeUnsafe(), 0));
  return Class &&
         (Class->getNumVBases() != 0 || anyPart(Type, holdsVirtualBase));
}

bool castsToVirtualBase(const Stmt *S) {
  const auto *Cast = dyn_cast<CastExpr>(S);
  return Cast && llvm::any_of(Cast->path(), [](const CXXBaseSpecifier *Base) {
           return Base->isVirtual();
         });
}

} // namespace weft
