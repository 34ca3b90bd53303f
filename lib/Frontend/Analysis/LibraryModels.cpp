//===- LibraryModels.cpp - The standard library, and unseen functions -----===//

#include "Frontend/Analysis/LibraryModels.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/AST/StandardLibrary.h"
#include <cmath>

using namespace clang;

namespace weft {

/// Operations in a call of `std::exp` or its like.
static double costOf(StringRef Name) {
  if (Name.starts_with("is") ||
      llvm::is_contained({"abs", "labs", "llabs", "fabs", "fabsf", "fmin",
                          "fminf", "fmax", "fmaxf", "copysign", "signbit",
                          "floor", "ceil", "trunc", "fma", "popcount",
                          "bit_cast"},
                         Name))
    return 2;
  return Name.starts_with("sqrt") ? 8 : 20;
}

/// True if a callee that takes \p Type could change what it refers to.
static bool canWriteThrough(QualType Type) {
  if (!Type->isPointerType() && !Type->isReferenceType())
    return false;
  const QualType Object = Type->getPointeeType();
  return !Object.isConstQualified() || hasMutableMember(Object);
}

/// True if \p Method has a const overload, as `begin` and `at` have.
static bool hasConstOverload(const CXXMethodDecl *Method) {
  return llvm::any_of(Method->getParent()->lookup(Method->getDeclName()),
                      [](const NamedDecl *Other) {
                        const auto *Overload = dyn_cast_or_null<CXXMethodDecl>(
                            Other->getAsFunction());
                        return Overload && Overload->isConst();
                      });
}

bool isQuery(const FunctionDecl *Callee) {
  if (Callee->hasAttr<PureAttr>() || Callee->hasAttr<ConstAttr>() ||
      Callee->isNoReturn())
    return true;
  const StringRef Name = identifierOf(Callee);
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Method && Method->isInstance() && originOf(Method) == Origin::User)
    return Method->isConst() && !Method->getParent()->hasMutableFields();
  if (Method && Method->isInstance())
    return (Method->getOverloadedOperator() != OO_Call ||
            identifierOf(Method->getParent()).contains("hash")) &&
           (!identifierOf(Method->getParent()).contains("atomic") ||
            Name == "load" || isa<CXXConversionDecl>(Method)) &&
           (hasConstOverload(Method) ||
            Method->getOverloadedOperator() == OO_Subscript);
  return Name.starts_with("omp_get_") ||
         (originOf(Callee) != Origin::User &&
          (Name.starts_with("sto") || Name.starts_with("ato") ||
           Name.starts_with("strto") ||
           llvm::is_contained({"getenv", "hardware_concurrency", "to_string",
                               "strlen", "strcmp", "strncmp", "memcmp", "get",
                               "any_cast"},
                              Name) ||
           (originOf(Callee) == Origin::Runtime && Callee->param_empty() &&
            !Callee->getReturnType()->isVoidType())));
}

std::optional<AbstractValue> LibraryModels::call(const Call &Made) {
  const FunctionDecl *Callee = Made.Callee;
  const Origin From = originOf(Callee);
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Callee->isReplaceableGlobalAllocationFunction() ||
      (Method &&
       isStdClass(AST.getCanonicalTagType(Method->getParent()), "allocator") &&
       identifierOf(Method).ends_with("allocate"))) {
    const QualType Type = Callee->getReturnType()->getPointeeType();
    return allocate(Made.Site, Type.isNull() ? AST.CharTy : Type);
  }
  if (From == Origin::Runtime)
    return callRuntime(Made);
  if (Log.Loop && isSmartPointerQuery(Callee))
    return callSmartPointer(Made);
  if (Log.Loop && isAtomicOperation(Callee))
    return callStandardAtomic(Made);
  if (From == Origin::Standard && !Method &&
      (Callee->getBuiltinID() || isComplexFunction(Callee) ||
       standardSupport(Callee) != StandardSupport::Unknown))
    return callStandard(Made);
  return std::nullopt;
}

AbstractValue LibraryModels::allocate(const Expr *Site, QualType Type) {
  Log.note(Event::Kind::Allocation, Site->getExprLoc());
  // In a kernel, other threads may get the address.
  if (Log.Loop)
    return Store.unknownMemory();
  return Address::within(Heap.element(
      Store.local(Site->getType().getTypePtr(), AST.getPointerType(Type))
          .Root));
}

/// All that a function of the C library may reach through \p Pointer.
AbstractValue LibraryModels::bytesAt(const Call &Made,
                                     const Argument &Pointer) {
  const QualType Type = Pointer.Source ? Pointer.Source->getType() : QualType();
  if (Type.isNull() || !Type->isPointerType() ||
      !(Type->isVoidPointerType() ||
        Type->getPointeeType()->isAnyCharacterType()))
    return Pointer.Value;
  const std::optional<std::int64_t> Count =
      identifierOf(Made.Callee).contains("mem")
          ? Made.Arguments.back().Value.Number.asConstant()
          : std::nullopt;
  AbstractValue Reached;
  for (const Address &Each : Pointer.Value.Addresses) {
    const QualType Object = Each.Where->Type;
    const auto Size = AST.getTypeSizeInCharsIfKnown(Object);
    Reached.add(Count && Size && *Count <= Size->getQuantity()
                    ? Each
                    : Store.offset(Each, {}, Object, Made.Loc));
  }
  return Reached;
}

/// A `std::bit_cast` to a type that holds addresses.
AbstractValue LibraryModels::castBits(const Call &Made) {
  const Argument &Bits = Made.Arguments[0];
  const QualType From = Bits.Source->getType();
  const QualType To = Made.Site->getType();
  const AbstractValue Value = Store.load(Bits.Value, From, Made.Loc);
  if (From->isPointerType() && To->isPointerType()) {
    Store.exceed(Value);
    return Value.widened().punned();
  }
  if (holdsAddress(From))
    Store.expose(Value, From, Made.Loc);
  else
    Log.note(Event::Kind::AddressFromNumber, Made.Loc);
  return Store.unknownMemory();
}

/// True if \p Pointer surely leads to the start of an object.
static bool pointsToClass(const Argument &Pointer) {
  return Pointer.Source && Pointer.Source->IgnoreParenCasts()
                               ->getType()
                               ->getPointeeCXXRecordDecl();
}

AbstractValue LibraryModels::callStandard(const Call &Made) {
  const auto &[Site, Loc, Callee, This, Arguments] = Made;
  StringRef Name = identifierOf(Callee);
  Name.consume_front("__builtin_");
  for (const Argument &Each : Arguments)
    Flow |= Each.Tainted;
  if (llvm::is_contained({"move", "forward", "as_const", "addressof",
                          "__addressof", "move_if_noexcept", "forward_like",
                          "launder", "assume_aligned", "expect",
                          "expect_with_probability"},
                         Name))
    return Arguments[0].Value;
  if (Name == "bit_cast" && holdsAddress(Site->getType()))
    return castBits(Made);
  if (Name == "prefetch")
    return {};
  if (Name == "is_constant_evaluated")
    return Affine::constant(0);
  if (Name == "as_bytes" || Name == "as_writable_bytes") {
    const AbstractValue Span =
        Store.load(Arguments[0].Value, Arguments[0].Source->getType(), Loc);
    LocationSet Elements;
    for (AbstractLocation *Each : Span.locations())
      Heap.dereference(Each, Step::Container, Elements);
    return newHandle(Made, AbstractValue::within(Elements).punned());
  }
  if (llvm::is_contained({"operator_new", "malloc", "calloc", "alloca"}, Name))
    return allocate(Site, AST.CharTy);
  if (Name.starts_with("__sync_") || Name.starts_with("__atomic_"))
    return callBuiltinAtomic(Made);

  const bool IsKnown = standardSupport(Callee) != StandardSupport::Unknown ||
                       Name.ends_with("_overflow") || isComplexFunction(Callee);
  if (Name == "printf" || Name == "puts")
    Log.note(Event::Kind::Print, Loc, Callee).Inputs |= Flow;
  else if (Name == "operator_delete" || Name == "free")
    Log.note(Event::Kind::Allocation, Loc);
  else if (!IsKnown && !Callee->hasAttr<ConstAttr>() && !Callee->isNoReturn() &&
           (Log.Loop || !(isQuery(Callee) || Name.starts_with("mem") ||
                          AST.BuiltinInfo.isConstWithoutErrnoAndExceptions(
                              Callee->getBuiltinID()))))
    Log.note(Event::Kind::LibraryEffect, Loc, Callee);
  if (!Arguments.empty() && !Callee->isNoReturn())
    Log.Cost += costOf(Name);

  if (Name == "printf") {
    for (const Argument &Each : Arguments)
      print(Each, Loc);
    return {};
  }

  AbstractValue Result;
  for (auto [Index, Each] : llvm::enumerate(Arguments)) {
    const AbstractValue Reached = bytesAt(Made, Each);
    Result.add(Reached);
    const bool MayWrite =
        Index < Callee->getNumParams()
            ? canWriteThrough(Callee->getParamDecl(Index)->getType())
            : Each.Source && canWriteThrough(Each.Source->getType());
    if (!IsKnown) {
      Store.assume(Reached, MayWrite && (Log.Loop || !isQuery(Callee)), Loc);
    } else {
      Store.read(Reached, Loc);
      if (MayWrite)
        Store.write(Reached, Loc);
    }
    if (MayWrite && (Name == "memcpy" || Name == "memmove"))
      Store.copyAddresses(Reached, bytesAt(Made, Arguments[1]), Loc);
  }
  if (Name == "memcmp")
    Store.compareBytes(bytesAt(Made, Arguments[0]), bytesAt(Made, Arguments[1]),
                       pointsToClass(Arguments[0]) &&
                               pointsToClass(Arguments[1])
                           ? Arguments[2].Value.Number.asConstant()
                           : std::nullopt,
                       Loc);
  return Site->isGLValue() || holdsAddress(Site->getType()) ? Result.widened()
                                                            : AbstractValue();
}

void LibraryModels::print(const Argument &Value, SourceLocation Loc) {
  Flow |= Value.Tainted;
  const QualType Type = Value.Source->getType();
  if (Type->isRecordType()) {
    Store.assume(Value.Value, /*MayWrite=*/false, Loc);
    return Store.assumeReachable(Value.Value, /*MayWrite=*/false, Loc);
  }
  // `%n` stores through its argument, and only it and `%p` take such a pointer.
  if (Type->isPointerType() && canWriteThrough(Type) &&
      Type->getPointeeType()->isIntegerType() &&
      !Type->getPointeeType()->isAnyCharacterType())
    Store.assume(Value.Value, /*MayWrite=*/true, Loc);
  Store.read(bytesAt({nullptr, Loc, nullptr, {}, {}}, Value), Loc);
}

AbstractValue LibraryModels::callBuiltinAtomic(const Call &Made) {
  Log.note(Event::Kind::Atomic, Made.Loc);
  Log.note(Event::Kind::Ordering, Made.Loc);
  for (auto [Index, Each] : llvm::enumerate(Made.Arguments)) {
    Flow |= Each.Tainted;
    AbstractValue Operand = Each.Value;
    for (Address &Target : Operand.Addresses)
      Target.IsAtomic = Index == 0;
    passToUnseen(Operand, Each.Source->getType(), Made.Loc);
  }
  return Store.unknownValue(Made.Site->getType());
}

void LibraryModels::passToUnseen(const AbstractValue &Value, QualType Type,
                                 SourceLocation Loc) {
  const bool MayWrite = canWriteThrough(Type);
  Store.assume(Value, MayWrite, Loc);
  const QualType Object = Type->isPointerType() ? Type->getPointeeType()
                                                : Type.getNonReferenceType();
  const QualType Element = elementTypeOf(Object);
  const bool IsReadOnly = !Element.isNull() && !holdsAddress(Element) &&
                          !canWriteThrough(AST.getPointerType(Element));
  Store.assumeReachable(Value, !IsReadOnly, Loc);
  if (MayWrite && holdsAddress(Object))
    for (AbstractLocation *Slot : Value.locations())
      if (!Slot->isOutside() && Log.Loop)
        Heap.addTarget(Slot, Store.unknownMemory().Where);
}

/// True if \p Callee is given memory in which it could store an address.
static bool takesPlaceForAddress(const FunctionDecl *Callee) {
  auto IsPlace = [](QualType Type) {
    const QualType Element = elementTypeOf(Type);
    return (canWriteThrough(Type) && holdsAddress(Type->getPointeeType())) ||
           (!Element.isNull() && holdsAddress(Element));
  };
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  return (Method && Method->isImplicitObjectMemberFunction() &&
          IsPlace(Method->getThisType())) ||
         llvm::any_of(Callee->parameters(), [&](const ParmVarDecl *Each) {
           return IsPlace(Each->getType());
         });
}

AbstractValue LibraryModels::callUnseen(const Call &Made) {
  const auto &[Site, Loc, Callee, This, Arguments] = Made;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const bool IsHostQuery = !Log.Loop && Callee && isQuery(Callee);
  // On the host, a library object changes only itself and what it is lent.
  const bool IsHostObject = !Log.Loop && Method && Method->isInstance() &&
                            originOf(Method) == Origin::Standard &&
                            Method->getOverloadedOperator() != OO_Call &&
                            identifierOf(Method->getParent()) != "thread";
  if (!IsHostQuery && !IsHostObject)
    Log.note(Event::Kind::OpaqueCall, Loc, Callee);
  Log.Cost = INFINITY;

  LocationSet Passed;
  // Moving an iterator leaves its container alone.
  const bool IsHostIterator =
      IsHostObject &&
      identifierOf(Method->getParent()).contains_insensitive("iterator") &&
      !identifierOf(Method->getParent()).contains("insert") &&
      !identifierOf(Method->getParent()).contains("stream");
  const bool MayKeepAddresses = Callee && takesPlaceForAddress(Callee);
  AbstractValue Lent;
  auto Pass = [&](const AbstractValue &Value, QualType Type) {
    if (IsHostQuery || IsHostIterator ||
        (IsHostObject && !canWriteThrough(Type)))
      Store.assume(Value, !IsHostQuery && canWriteThrough(Type), Loc);
    else
      passToUnseen(Value, Type, Loc);
    Passed.set_union(Value.locations());
    if (MayKeepAddresses && Type->isPointerOrReferenceType())
      Lent.add(Value);
    // On the host, a library's iterator or view keeps what it is made from.
    if (IsHostIterator && isa<CXXConstructorDecl>(Method))
      for (AbstractLocation *Made : This.locations())
        for (AbstractLocation *Given : Value.locations())
          if (Given != Made)
            Heap.addSource(Made, Given);
  };
  if (Method && Method->isImplicitObjectMemberFunction())
    Pass(This, Method->getThisType());
  else if (!Callee) // Through a pointer to a member.
    Pass(This, AST.VoidPtrTy);
  for (auto [Index, Each] : llvm::enumerate(Arguments)) {
    Flow |= Each.Tainted;
    if (Callee && Index < Callee->getNumParams())
      Pass(Each.Value, Callee->getParamDecl(Index)->getType());
    else if (Each.Source)
      Pass(Each.Value, AST.getReferenceQualifiedType(Each.Source));
  }
  // Nothing says that a constant's address is among those that it keeps.
  std::erase_if(Lent.Addresses,
                [](const Address &Each) { return !Each.Where->isOutside(); });
  Store.publish(Lent, Loc);
  return resultOfUnseen(Made, Passed);
}

/// It may refer to anything that went in, to its elements, or to other memory.
AbstractValue LibraryModels::resultOfUnseen(const Call &Made,
                                            const LocationSet &Passed) {
  const Expr *Site = Made.Site;
  if (!Site || (!Site->isGLValue() && !holdsAddress(Site->getType())))
    return {};
  LocationSet Result;
  LocationSet Reached = Passed;
  if (!Log.Loop && !(Site->getType()->isRecordType() && Site->isPRValue()))
    for (AbstractLocation *Each : Passed)
      Heap.reach(Each, Reached);
  // An iterator's `++` returns the iterator.
  if (const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Made.Callee);
      Method && !Log.Loop && Site->isLValue() && operationOf(Site).modifies())
    return Made.This;
  for (AbstractLocation *Each : Reached)
    if (Site->getType()->isRecordType() && !Site->isGLValue())
      Result.insert(Each);
    else if (isArrayHandle(Each->Type))
      Heap.dereference(Each, Step::Handle, Result);
    else
      Result.insert(Heap.element(Each));
  if (Log.Loop || Result.empty())
    Result.insert(Store.unknownMemory().Where);
  return AbstractValue::within(Result).punned();
}

} // namespace weft
