//===- ArrayMentions.cpp - How a kernel's text names its arrays -----------===//

#include "Frontend/Build/ArrayMentions.h"

using namespace clang;

namespace weft {

static void describeType(Capture &Model, QualType Type, const ASTContext &AST) {
  if (Type.isNull()) {
    for (Must *Fact :
         {&Model.IsLinear, &Model.IsArrayOfNumbers, &Model.IsArrayOfRecords})
      Fact->merge(false);
    Model.IsAggregate.merge(true);
    return Model.HoldsAddress.merge(true);
  }
  Type = Type.getNonReferenceType();
  const QualType Element = elementTypeOf(Type);
  const bool HasPlainElements =
      !Element.isNull() && !Element->isIncompleteType() &&
      Element.isTriviallyCopyableType(AST) && !holdsAddress(Element) &&
      !Element->isArrayType() && !Element.isVolatileQualified() &&
      !Type->isIncompleteArrayType() && !Type->isVariableArrayType() &&
      !(isStdClass(Type, "vector") && Element->isBooleanType());
  const CXXRecordDecl *Class =
      HasPlainElements ? Element->getAsCXXRecordDecl() : nullptr;
  const bool IsPlain =
      HasPlainElements &&
      !(Class && (Class->hasMutableFields() || Class->hasVolatileMember()));
  constexpr std::int64_t LargestRecord = 64;
  Model.IsLinear.merge(IsPlain && rankOf(Type) == 1);
  Model.IsArrayOfNumbers.merge(IsPlain && isArrayHandle(Type) &&
                               Element->isArithmeticType());
  Model.IsArrayOfRecords.merge(IsPlain && Class && isArrayHandle(Type) &&
                               AST.getTypeSizeInChars(Element).getQuantity() <=
                                   LargestRecord);
  Model.HoldsAddress.merge(Type->isIncompleteType() || holdsAddress(Type));
  Model.KnowsItsSize.merge(!Type->isPointerType());
  Model.IsContainer.merge(isSequenceHandle(Type));
  Model.IsAggregate.merge(!Type->isScalarType() && !isArrayHandle(Type));
}

void MentionClassifier::describe(Capture &Model, QualType Type,
                                 ArrayRef<const Expr *> Names) const {
  describeType(Model, Type, U.AST);
  std::set<Span> Seen;
  for (const Expr *Name : Names) {
    Mention &Found = Model.Mentions.emplace_back(classify(Name));
    // A pack's expansion repeats a mention, whose elements would share a copy.
    Found.IsKeptAsRecord &= Seen.insert(Found.Text).second;
  }
}

void MentionClassifier::describeWrapped(Capture &Model, QualType Type,
                                        ArrayRef<const Expr *> Elements) const {
  describeType(Model, Type, U.AST);
  for (const Expr *Element : Elements)
    Model.Mentions.emplace_back(classifyElement(Element)).Text =
        plainSpan(Element);
}

void MentionClassifier::describeRange(Capture &Model,
                                      const AxisSyntax &Axis) const {
  describeType(Model, Axis.RangeFor->getRangeInit()->getType(), U.AST);
  const QualType Type = Axis.Counter->getType();
  Mention &Each = Model.Mentions.emplace_back();
  Each.What = Mention::Shape::Element;
  Each.IsLoadedAtOnce = Type->isArithmeticType();
}

Mention MentionClassifier::classify(const Expr *Name) const {
  const Stmt *User = Tree.strippedUser(Name);
  if (const Subscript Element = subscriptOf(User);
      Element && strip(Element.Base) == Name) {
    Mention Found = classifyElement(cast<Expr>(User));
    Found.Text = plainSpan(Name);
    Found.PrefetchIndex = prefetchIndexOf(cast<Expr>(User));
    return Found;
  }
  Mention Found;
  const auto *Member = dyn_cast_or_null<MemberExpr>(User);
  const StringRef Method = Member ? identifierOf(Member->getMemberDecl()) : "";
  if (elementTypeOf(Name->getType()).isNull() ||
      Name->getType()->isPointerType())
    return Found;
  if (Method == "size" || (Method == "extent" && rankOf(Name->getType()) == 1))
    Found.What = Mention::Shape::Size;
  else if (Method == "extent" || Method == "stride")
    Found.What = Mention::Shape::Layout;
  return Found;
}

static bool isLoad(const Stmt *S) {
  const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(S);
  return Cast && Cast->getCastKind() == CK_LValueToRValue;
}

Mention MentionClassifier::classifyElement(const Expr *Element) const {
  Mention Found;
  // An atomic needs the real address, and a closure the real array.
  for (const Stmt *Around = Element; Around; Around = Tree.of(Around))
    if (findAttribute(Around, "atomic") || isa<LambdaExpr>(Around))
      return Found;
  Found.What = Mention::Shape::Element;
  Found.Anchor = locationOf(Element->getEndLoc());
  const Expr *Operand = Tree.withWrappers(Element);
  const Stmt *User = Tree.of(Operand);
  Found.IsLoadedAtOnce = Element->isPRValue() || isLoad(User);
  // `std::max(peak, x[i])` returns a reference, which must be read at once;
  // `std::minmax` returns two.
  if (const ParmVarDecl *Parameter = parameterFor(User, Operand);
      Parameter && originOf(Parameter) != Origin::User && isa<CallExpr>(User) &&
      Parameter->getType()->isReferenceType() &&
      Parameter->getType()->getPointeeType().isConstQualified()) {
    const auto *Call = cast<CallExpr>(User);
    Found.IsLoadedAtOnce |=
        (Call->isPRValue() && !holdsAddress(Call->getType())) ||
        (isLoad(Tree.user(Call)) &&
         llvm::is_contained({"min", "max", "clamp"}, standardCallee(Call)));
  }
  const auto *Member = dyn_cast_or_null<MemberExpr>(User);
  Found.IsKeptAsRecord = Element->getType()->isRecordType() &&
                         !(Member && Member->getType()->isScalarType());
  return Found;
}

Span MentionClassifier::plainSpan(const Expr *E) const {
  return E->getBeginLoc().isFileID() && E->getEndLoc().isFileID() ? U.span(E)
                                                                  : Span();
}

Span MentionClassifier::spanOfElement(const Expr *Element) const {
  // The range's own element is not in the body, and a pack's elements share a
  // text.
  for (const Stmt *Around = Element; Around; Around = Tree.of(Around))
    if (isa<Expr>(Around) && U.Packs.isElement(cast<Expr>(Around)))
      return {};
  const auto *Call = dyn_cast<CallExpr>(Element);
  const bool IsWrittenOut =
      Tree.of(Element) && !Element->isXValue() && !operationOf(Element) &&
      !(Call && isa_and_nonnull<CXXConversionDecl>(Call->getDirectCallee()));
  return IsWrittenOut ? plainSpan(Element) : Span();
}

static bool isPlainNumber(const Expr *Element, const ASTContext &AST) {
  const QualType Type = Element->getType().getCanonicalType();
  return Element->isLValue() && isa<BuiltinType>(Type) &&
         Type->isArithmeticType() && !Type.isVolatileQualified() &&
         !Type->isFloat16Type() && AST.getTypeSize(Type) <= 64;
}

bool MentionClassifier::isLoadedNumber(const Expr *Element) const {
  return isPlainNumber(Element, U.AST) &&
         classifyElement(Element).IsLoadedAtOnce;
}

bool MentionClassifier::isUsedAsNumber(const Expr *Element) const {
  const auto *User = dyn_cast_or_null<Expr>(Tree.user(Element));
  const Operation Op = operationOf(User);
  return isLoadedNumber(Element) ||
         (isPlainNumber(Element, U.AST) &&
          classifyElement(Element).What == Mention::Shape::Element &&
          isa_and_nonnull<BinaryOperator, UnaryOperator>(User) &&
          Op.modifies() && strip(Op.Left) == Element &&
          (Tree.isDiscarded(User) || isLoad(Tree.user(User))));
}

/// A device compiler overlaps the loads of several iterations only in
/// straight-line code.
static bool mayBranch(const Stmt *Body) {
  bool Found = false;
  forEachStmt(Body, [&](const Stmt *S) {
    const Operation Op = operationOf(S);
    Found |= isa<IfStmt, SwitchStmt, ForStmt, WhileStmt, DoStmt>(S) ||
             (isa<CallExpr>(S) && !subscriptOf(S)) || Op.Kind == OO_Slash ||
             Op.Kind == OO_SlashEqual;
    return !Found;
  });
  return Found;
}

Span MentionClassifier::prefetchIndexOf(const Expr *Element) const {
  const Stmt *Above = U.Model.For.isGpu() ? Element : nullptr;
  while (Above && !isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Above))
    Above = Tree.of(Above);
  const auto *For = dyn_cast_or_null<ForStmt>(Above);
  if (!For || !For->getCond() || loopKindOf(Tree.of(For)))
    return {};
  const Operation Step = operationOf(For->getInc());
  const Operation Test = operationOf(strip(For->getCond()));
  // A loop of constant length tends to be short, and unrolled.
  if (Step.Kind != OO_PlusPlus || !namedVariable(Step.Left) || !Test.Right ||
      constantValue(Test.Right, U.AST) || !mayBranch(For->getBody()))
    return {};
  for (const Expr *Index : subscriptOf(Element).Indices)
    if (namedVariable(Index) == namedVariable(Step.Left))
      return plainSpan(Index);
  return {};
}

} // namespace weft
