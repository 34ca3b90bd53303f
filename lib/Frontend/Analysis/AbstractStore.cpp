//===- AbstractStore.cpp - Loads and stores on abstract memory ------------===//

#include "Frontend/Analysis/AbstractStore.h"
#include "Frontend/AST/Queries.h"

using namespace clang;

namespace weft {

AbstractObject &AbstractStore::local(const void *Key, QualType Type,
                                     const ValueDecl *D) {
  AbstractObject *&Known = Log.Top->Objects[Key];
  if (!Known) {
    Known = &Heap.create(ObjectKind::Local, Type, identifierOf(D).str());
    Known->Decl = D;
    Known->In = Log.Top;
    Known->LoopDepth = Log.depth();
    Known->Axes = Log.Loop ? Log.Loop->Axes : 0;
  }
  return *Known;
}

AbstractLocation *AbstractStore::outside(const ValueDecl *D, QualType Type) {
  if (D)
    D = cast<ValueDecl>(D->getCanonicalDecl());
  AbstractObject *&Known = Facts.Outside[D];
  if (!Known) {
    Known = &Heap.create(ObjectKind::Outside, Type,
                         D ? D->getNameAsString() : "this");
    Known->Decl = D;
    Known->IsThis = !D;
  }
  return Known->Root;
}

Address AbstractStore::unknownMemory() {
  if (!Unknown) {
    AbstractObject &Pointer =
        Heap.create(ObjectKind::Outside, AST.VoidPtrTy, "other memory");
    Pointer.IsUnknown = true;
    Unknown = Heap.initialTarget(Pointer.Root, Step::Pointer);
  }
  return Address::within(Unknown);
}

Address AbstractStore::constant(bool HoldsAddress, ConstantHome Home) {
  AbstractLocation *&Known = Constants[{HoldsAddress, Home}];
  if (!Known) {
    Known = Heap.create(ObjectKind::Constant,
                        HoldsAddress ? AST.VoidPtrTy : AST.CharTy, "a constant")
                .Root;
    Known->Owner->Home = Home;
  }
  return Address::within(Known);
}

AbstractValue AbstractStore::unknownValue(QualType Type) {
  return holdsAddress(Type) ? unknownMemory() : AbstractValue();
}

AbstractValue AbstractStore::member(AbstractValue Wholes,
                                    const FieldDecl *Field) {
  Wholes.LoadedBy.reset();
  for (Address &Each : Wholes.Addresses) {
    AbstractLocation *Part = Heap.field(Each.Where, Field);
    Each.IsPunned |= Part->Field != Field || !hasField(Each.Where->Type, Field);
    if (Part->IsSummary)
      Each = Address::within(Part);
    Each.Where = Part;
  }
  return Wholes;
}

AbstractValue AbstractStore::firstElement(AbstractValue Arrays) {
  for (Address &Each : Arrays.Addresses) {
    Each.IsPunned |= !Each.Where->Type->isArrayType();
    Each.Where = Heap.element(Each.Where);
    if (Each.IsExact)
      Each.Subscripts.push_back(Affine::constant(0));
  }
  return Arrays;
}

/// True if pointer arithmetic from \p Where stays in an array that is a member.
static bool isInMemberArray(const AbstractLocation *Where, bool StaysInRow) {
  if (Where->How != Step::Element)
    return false;
  // An array of one element may stand for as many as were allocated.
  const auto *Array = dyn_cast_or_null<ConstantArrayType>(
      Where->Parent->Type->getAsArrayTypeUnsafe());
  if (!Array || Array->getZExtSize() <= 1)
    return false;
  // `(*rows)[k]` is also written for an element of a later row.
  if (Where->Parent->How == Step::Pointer)
    return false;
  for (; Where != Where->block(); Where = Where->Parent)
    StaysInRow |= Where->Field && originOf(Where->Field) == Origin::User;
  return StaysInRow;
}

/// True for an array that may stand for as many elements as were allocated.
static bool runsOn(const AbstractLocation &Whole) {
  if (Whole.Field && isStdClass(Whole.Parent->Type, "array"))
    return false;
  const QualType Array = Whole.Type;
  const auto *Sized =
      dyn_cast_or_null<ConstantArrayType>(Array->getAsArrayTypeUnsafe());
  return Array->isIncompleteArrayType() || (Sized && Sized->getZExtSize() <= 1);
}

void AbstractStore::exceed(const AbstractValue &Addresses) const {
  for (const Address &Each : Addresses.Addresses)
    Each.Where->block()->IsExceeded |= Log.Loop != nullptr;
}

AbstractValue AbstractStore::offset(AbstractValue Pointers, const Affine &By,
                                    QualType Pointee, SourceLocation Loc,
                                    bool StaysInRow) {
  if (By.asConstant() == 0)
    return Pointers;
  for (Address &Each : Pointers.Addresses) {
    AbstractLocation *Where = Each.Where;
    if (Where->Owner->What == ObjectKind::Partial || Where->isConstant())
      continue;
    if (!isInMemberArray(Where, StaysInRow) ||
        !AST.hasSameUnqualifiedType(Pointee, Where->Type))
      exceed(Each);
    Where->block()->IsWalked |= Log.Loop && !StaysInRow &&
                                !AST.getSourceManager().isInSystemHeader(Loc);
    if (Each.Element &&
        (!Where->isElement() || Each.IsPunned ||
         AST.hasSameUnqualifiedType(Each.Element->getType(), Where->Type))) {
      escape(Each, Loc);
      Each.Element = nullptr;
    }
    if (Where->How == Step::Element && runsOn(*Where->Parent)) {
      Event &Leaves = Log.note(Event::Kind::LeavesObject, Loc);
      Leaves.Subject = Where->block();
      // An array of one element may be just that, unless iterations share it
      // out.
      if (Where->Parent->Type->isIncompleteArrayType() ||
          By.anySymbol([](const Symbol &Name) {
            return Name.What == Symbol::Kind::Counter && !Name.Repeats &&
                   Name.Range.Max > 0;
          }))
        Leaves.Type = Leaves.Subject->Type;
    }
    if (!Where->isElement()) {
      // As in `(&v.x)[k]`: it may be anywhere in the enclosing object.
      Event &Leaves = Log.note(Event::Kind::LeavesObject, Loc);
      Leaves.Subject = Where;
      Leaves.Type = Pointee;
      if (!Where->isOutside() && Where->Owner->LoopDepth == Log.depth())
        Log.note(Event::Kind::LocalArray, Loc);
      while (Each.Where->How == Step::Field)
        Each.Where = Each.Where->Parent;
      Each.IsPunned = true;
    }
    Each.IsPunned |= !AST.hasSameUnqualifiedType(Pointee, Where->Type);
    const bool IsStrided =
        Where->How == Step::Handle && !isRowMajor(Where->Parent->Type);
    if (Each.IsPunned || IsStrided || Each.Subscripts.empty()) {
      Each.forgetSubscripts();
      continue;
    }
    Each.Subscripts.back() = Each.Subscripts.back() + By;
    Each.CrossesRows |= !StaysInRow && Each.Subscripts.size() > 1;
  }
  return Pointers;
}

const AbstractStore::Initial *
AbstractStore::initialOf(const AbstractLocation *Slot,
                         const FieldDecl *Wanted) const {
  const auto All = Contents.find(Slot);
  const Initial *Found = nullptr;
  for (const Initial &Each :
       All == Contents.end() ? ArrayRef<Initial>() : ArrayRef(All->second))
    if (!Wanted || hasField(Each.Type, Wanted)) {
      if (Found)
        return nullptr;
      Found = &Each;
    }
  return Found;
}

AbstractStore::Known AbstractStore::lookUp(Address Slot) {
  while (Slot.IsExact && !Slot.IsPunned) {
    for (const AbstractLocation *Whole = Slot.Where; Whole;
         Whole = Whole->How > Step::Element ? nullptr : Whole->Parent)
      if (Whole->IsReassigned || Whole->IsSummary)
        return {};
    if (Slot.Where->isOutside())
      return {nullptr, Slot};
    if (Slot.Where->isInArray())
      return {};

    // The slot's own first value, or else that of a copied object around it.
    SmallVector<const AbstractLocation *> Path;
    const Initial *First = nullptr;
    for (const AbstractLocation *Whole = Slot.Where; Whole && !First;
         Whole = Whole->Parent) {
      First = initialOf(Whole, Path.empty() ? nullptr : Path.back()->Field);
      if (!First)
        Path.push_back(Whole);
    }
    if (First && !First->IsCopy && Path.empty())
      return {First};
    if (!First || !First->IsCopy || !First->Value.only())
      return {};
    AbstractValue Source = First->Value;
    for (const AbstractLocation *Part : llvm::reverse(Path))
      Source = member(Source, Part->Field);
    if (Source.Addresses[0].Where == Slot.Where)
      return {};
    Slot = Source.Addresses[0];
  }
  return {};
}

std::optional<Address> AbstractStore::originOf(const AbstractValue &Slot) {
  return Slot.only() ? lookUp(*Slot.only()).Outside : std::nullopt;
}

Address AbstractStore::initialTarget(const Address &Slot, Step How) {
  AbstractLocation *Target = Heap.initialTarget(Slot.Where, How);
  if (Slot.Where->isInArray() || Target->IsSummary)
    return Address::within(Target);
  Address First{Target, std::vector(Target->rank(), Affine::constant(0))};
  // A container's first pointer is its start; the others lie somewhere behind.
  if (Target->How == Step::Container &&
      Slot.Where->Field !=
          *llvm::find_if(Slot.Where->Field->getParent()->fields(),
                         [&](const FieldDecl *F) {
                           return F == Slot.Where->Field ||
                                  F->getType()->isPointerType();
                         }))
    First.Subscripts[0] = Numbers.apply(Slot.Where, 0, {}, {0, INT64_MAX}, [&] {
      return Target->describe() + ".size()";
    });
  return First;
}

AbstractValue AbstractStore::dereference(const AbstractValue &Slots, Step How) {
  AbstractValue Found;
  for (const Address &Slot : Slots.Addresses) {
    AbstractValue Targets;
    if (Slot.Where->Owner->What == ObjectKind::Partial) {
      // A handle leads to the partial values.
      Targets = Address::within(Slot.Where->Owner->Root);
    } else if (const Known First = lookUp(Slot); First.Outside) {
      Targets = initialTarget(*First.Outside, How);
    } else if (First.Stored &&
               First.Stored->Type->isRecordType() == (How == Step::Handle)) {
      Targets = First.Stored->Value;
    } else {
      LocationSet All;
      Heap.dereference(Slot.Where, How, All);
      Targets = AbstractValue::within(All);
    }
    for (Address &Each : Targets.Addresses)
      Each.IsCertain &= Slots.only() != nullptr;
    Found.add(Targets);
  }
  return Found;
}

Affine AbstractStore::loadInteger(const Address &From, QualType Type) {
  const AbstractObject &Owner = *From.Where->Owner;
  if (Owner.ReducedBy && Owner.ReducedBy->Form == ReducerForm::Scan &&
      From.Where == Owner.Root && Numbers.isInteger(Type)) {
    Symbol &Running = Numbers.fresh(Symbol::Kind::Running, Owner.Name, Type,
                                    Log.depth(), /*Repeats=*/true);
    Running.Scan = Owner.ReducedBy;
    auto &[End, Found] = Updates[From.Where];
    for (const AccessRecord &Each :
         Log.accessesSince(std::exchange(End, Log.mark())))
      Found |= Each.writes() && Each.To.Where == From.Where;
    Running.FollowsUpdate = Found;
    return Affine::of(Running);
  }
  if (From.IsAtomic || From.Where->Type.isVolatileQualified())
    return {};
  const Known First = lookUp(From);
  if (First.Stored && AST.hasSameUnqualifiedType(First.Stored->Type, Type))
    return First.Stored->Value.Number;
  if (!First.Outside || !Numbers.isInteger(Type) ||
      !AST.hasSameUnqualifiedType(First.Outside->Where->Type, Type))
    return {};
  const Address &Source = *First.Outside;
  // An element may change under another name, between this load and the next,
  // or since it was copied. Anything else that changed so would be a race.
  const bool IsElement = !Source.Subscripts.empty();
  if (IsElement && (Log.Repeats || !From.Where->isOutside()))
    return {};
  Affine Value = Numbers.apply(
      Source.Where, IsElement ? Log.LastWrite : 0, Source.Subscripts,
      Numbers.rangeOf(Type),
      [&] { return Source.Where->describe() + spell(Source.Subscripts); });
  if (const Symbol *Name = Value.asSymbol())
    Facts.Loads.try_emplace(Name, Source);
  return Value;
}

AbstractValue AbstractStore::load(const AbstractValue &From, QualType Type,
                                  SourceLocation Loc) {
  const Recorder::Mark Before = Log.mark();
  for (const Address &Slot : From.Addresses)
    if (!Type->isPointerOrReferenceType() ||
        Slot.Where->Owner->What != ObjectKind::Partial)
      read(Slot, Loc, Type);

  AbstractValue Result;
  if (Type->isPointerOrReferenceType()) {
    return dereference(From,
                       Type->isPointerType() ? Step::Pointer : Step::Reference);
  }
  if (!Type->isScalarType()) {
    Result.Addresses = From.Addresses;
    for (Address &Each : Result.Addresses) {
      Each.Element = nullptr;
      Each.IsAtomic = false;
    }
  } else if (From.only()) {
    Result.Number = loadInteger(*From.only(), Type);
  }
  if (Log.accessesSince(Before).size() == 1 && From.only())
    Result.LoadedBy = Before.Accesses;
  return Result;
}

void AbstractStore::addEdges(AbstractLocation *Into, QualType Type,
                             const AbstractValue &Value) {
  if (Value.empty() || !holdsAddress(Type))
    return;
  for (const Address &Each : Value.Addresses) {
    if (!Type->isPointerOrReferenceType()) {
      Heap.addSource(Into, Each.Where);
      continue;
    }
    Heap.addTarget(Into, Each.Where);
    if (Into->Parent || Into->IsReassigned)
      Heap.noteChange(!std::exchange(Each.Where->Owner->IsPointedAt, true));
  }
}

/// An object is modelled as built apart and then copied into place. If anything
/// keeps its address, the two must be one.
void AbstractStore::elideCopy(AbstractLocation *Into,
                              AbstractLocation *Source) {
  AbstractObject &Built = *Source->Owner;
  if (Built.What != ObjectKind::Local || !Built.IsPointedAt || Source->Parent ||
      &Built == Into->Owner || (Built.Decl && Built.In->IsActive))
    return;
  Heap.noteChange(Built.Homes.insert(Into));
  Heap.noteChange(!std::exchange(Into->Owner->IsPointedAt, true));
  Heap.addSource(Source, Into);
  Heap.markReassigned(Source);
  Heap.markReassigned(Into);
}

AbstractValue AbstractStore::withHomes(AbstractValue Addresses) {
  for (size_t I = 0; I < Addresses.Addresses.size(); ++I)
    for (AbstractLocation *Home : Addresses.Addresses[I].Where->Owner->Homes) {
      Address Real = Address::within(Home);
      Real.IsAtomic = Addresses.Addresses[I].IsAtomic;
      if (!llvm::is_contained(Addresses.Addresses, Real))
        Addresses.Addresses.push_back(Real);
    }
  return Addresses;
}

void AbstractStore::remember(AbstractLocation *Slot, Initial First) {
  if (Slot->isOutside() || Slot->isInArray() ||
      (Slot->Owner->In && Slot->Owner->In->IsMerged))
    return;
  std::vector<Initial> &All = Contents[Slot];
  const auto Old = llvm::find_if(All, [&](const Initial &Each) {
    return AST.hasSameUnqualifiedType(Each.Type, First.Type);
  });
  // Some code, such as a default argument, is evaluated for several sites.
  if (Old == All.end())
    All.push_back(std::move(First));
  else if (Old->Value.Addresses != First.Value.Addresses ||
           Old->Value.Number != First.Value.Number)
    Heap.markReassigned(Slot);
}

void AbstractStore::initialize(AbstractLocation *Into, QualType Type,
                               const AbstractValue &Value) {
  addEdges(Into, Type, Value);
  Initial First{Type, Value,
                !Type->isPointerOrReferenceType() && !Type->isScalarType()};
  First.Value.LoadedBy.reset();
  if (First.IsCopy)
    for (const Address &Source : Value.Addresses)
      elideCopy(Into, Source.Where);
  if (Into->Field && Into->Field->isBitField())
    First.Value.Number = {};
  else if (!Value.Number && Into->Owner->Decl && Log.Loop &&
           Numbers.isInteger(Type))
    First.Value.Number =
        Affine::of(Numbers.fresh(Symbol::Kind::Computed, Into->describe(), Type,
                                 Log.depth(), Log.Repeats));
  remember(Into, std::move(First));
}

void AbstractStore::bind(AbstractLocation *Slot,
                         const AbstractValue &Elements) {
  for (const Address &Each : Elements.Addresses)
    Heap.addTarget(Slot, Each.Where);
  remember(Slot, {Slot->Type, Elements, false});
}

void AbstractStore::assign(const AbstractValue &Into, QualType Type,
                           const AbstractValue &Value, SourceLocation Loc) {
  write(Into, Loc, Type, Value.Number);
  for (const Address &Slot : Into.Addresses) {
    addEdges(Slot.Where, Type, Value);
    if (holdsAddress(Type))
      publishHeld(Slot.Where, Type, Value, Loc);
  }
}

/// True in an array of which even the first element lies beyond its type.
static bool isInOpenArray(const AbstractLocation *Where) {
  const auto *Sized =
      dyn_cast_or_null<ConstantArrayType>(Where->Type->getAsArrayTypeUnsafe());
  return Where->Type->isIncompleteArrayType() ||
         (Sized && Sized->isZeroSize() &&
          !(Where->Field && isLibrary(Where->Field))) ||
         (Where != Where->block() && isInOpenArray(Where->Parent));
}

AccessRecord *AbstractStore::access(Access::Kind Mode, Address To,
                                    QualType Type, SourceLocation Loc) {
  AbstractLocation *Where = To.Where;
  if (Where->Owner->What == ObjectKind::Function || Where->isConstant())
    return nullptr;
  if (!Where->isOutside() && Where->Owner->LoopDepth == Log.depth() &&
      Where->enteredBy({Step::Element}))
    Log.note(Event::Kind::LocalArray, Loc);
  if (isInOpenArray(Where)) {
    exceed(To);
    Event &Leaves = Log.note(Event::Kind::LeavesObject, Loc);
    Leaves.Subject = Where->block();
    Leaves.Type = Leaves.Subject->Type;
  }
  const bool IsWhole = !Type.isNull() && AST.hasSameUnqualifiedType(
                                             Type.getNonReferenceType(),
                                             Where->Type.getNonReferenceType());
  To.IsPunned |= !Type.isNull() && !IsWhole &&
                 !Type->isPointerOrReferenceType() &&
                 !(Type->isRecordType() && Where->Type->isRecordType());
  if (!Type.isNull() && !IsWhole && !Type->isReferenceType()) {
    const auto Own = AST.getTypeSizeInCharsIfKnown(Where->Type);
    if (!Own || AST.getTypeSizeInCharsIfKnown(Type) > Own)
      exceed(To);
  }
  AccessRecord *Added = Log.record(Mode, To, Loc);
  if (Added)
    Added->IsWhole = IsWhole && !To.IsPunned;
  return Added;
}

void AbstractStore::read(const AbstractValue &From, SourceLocation Loc,
                         QualType Type) {
  for (const Address &Each : withHomes(From).Addresses) {
    Log.Taints.read(*Each.Where->Owner);
    access(Access::Kind::Read, Each, Type, Loc);
  }
}

void AbstractStore::taint(AbstractLocation *Target, const Taint &Inputs) {
  AbstractObject &Owner = *Target->Owner;
  if (Owner.What != ObjectKind::Local)
    return;
  // What outlives a loop is no function of its counter, and what a team shares
  // is the same for all its threads.
  Taint Kept = Inputs;
  Kept.Counters &=
      llvm::maskTrailingOnes<std::uint64_t>(std::min(Owner.Axes, 64U));
  Kept.Rank &= !Log.Loop || Owner.LoopDepth >= Log.Loop->SpmdDepth;
  Heap.addTaint(Owner, Kept);
  const Operation Op = operationOf(Log.Assignment);
  if (Inputs.Rank || (Op && Owner.Decl &&
                      namedVariable(Op.Left) == Owner.Decl && !Target->Parent))
    Log.Taints.define(Owner, Inputs, Log.isInSpmd());
}

void AbstractStore::write(const AbstractValue &Into, SourceLocation Loc,
                          QualType Type, const Affine &Stored) {
  const Taint Inputs = Log.Taints.Flow | Log.Taints.control();
  for (const Address &Each : withHomes(Into).Addresses) {
    if (Each.Where != Stepped)
      Heap.markReassigned(Each.Where);
    if (AccessRecord *Added = access(Access::Kind::Write, Each, Type, Loc)) {
      Added->Inputs = Inputs;
      Added->Stored = Stored;
    }
    taint(Each.Where, Inputs);
  }
}

} // namespace weft
