//===- TableBuilder.cpp - From the analysis to the table of accesses ------===//

#include "Frontend/Build/TableBuilder.h"
#include "Frontend/Analysis/Aliases.h"

using namespace clang;

namespace weft {

/// True for a read that only finds the way to some elements: of a handle, a
/// container's own pointers, or a reference.
static bool readsHandle(const AccessRecord &Made) {
  AbstractLocation *Where = Made.To.Where;
  return Made.reads() && !Where->isInArray() &&
         !Where->isOverwrittenByAlias() &&
         (Where->Type->isReferenceType() || containerAround(Where) ||
          isArrayHandle(Where->Type) || isSequenceHandle(Where->Type) ||
          isRuntimeClass(Where->Type, "Scratch"));
}

TableBuilder::TableBuilder(Unit &U, KernelFacts &Facts, AccessTable &Table)
    : U(U), Facts(Facts), Table(Table) {
  Table = std::move(Facts.Table);
  for (const AccessRecord &Each : Facts.Accesses) {
    const AbstractObject &Owner = *Each.To.Where->Owner;
    if (Each.At.Loop && Owner.What != ObjectKind::Partial &&
        !readsHandle(Each) && Owner.LoopDepth < Each.At.Loop->depth())
      add(Each);
  }
}

void TableBuilder::add(const AccessRecord &Made) {
  const Address &To = Made.To;
  for (const LoopScope *Loop = Made.At.Loop; Loop; Loop = Loop->outer()) {
    LoopRun &Run = *Loop->Run;
    if (Run.Count == 0)
      Run.First = Table.Accesses.size();
    Run.Count = Table.Accesses.size() + 1 - Run.First;
  }
  AbstractLocation *Block = To.Where->block();
  ByBlock[&pathOf(Block)].push_back(Table.Accesses.size());
  if (Block->isOutside() && Block->isElement())
    ByArray[Block].push_back(&Made);

  Access &Added = Table.Accesses.emplace_back();
  Added.Mode = Made.Mode;
  Added.Path = &pathOf(To.Where);
  Added.Subscripts = To.Subscripts;
  Added.When = Made.When;
  Added.In = Made.At.Loop->Run;
  Added.Nodes = Made.At.Nodes;
  Added.Loc = locationOf(Made.At.TreeLoc);
  if (To.Element)
    Added.Anchor = locationOf(To.Element->getEndLoc());
  Added.Order = Made.Order;
  Added.LastOrder = Made.LastOrder;
  Added.LastOrderInLoop = Made.LastOrderInLoop;
  Added.IsExact = To.IsExact;
  Added.IsCertain = To.IsCertain && !Made.IsAssumed;
  Added.IsWhole =
      Made.IsWhole && !(To.Where->Field && To.Where->Field->isBitField());
  Added.IsPunned = To.IsPunned;
  Added.CrossesRows = To.CrossesRows;
  Added.IsAtomic = To.IsAtomic;
  Added.IsIdempotent = llvm::is_contained({OO_PipeEqual, OO_AmpEqual},
                                          operationOf(Made.Assignment).Kind);
  Added.Stored = Made.Stored;
  for (const LoopScope *Loop = Made.At.Loop; Loop; Loop = Loop->outer()) {
    unsigned Bit = Loop->Axes - Loop->Run->Counters.size();
    for (const Symbol *Counter : Loop->Run->Counters)
      if ((Made.Inputs.Counters >> std::min(Bit++, 63U) & 1) != 0)
        Added.Inputs.push_back(Counter);
  }
}

/// Returns false if \p Type may overlap an object of any type.
bool TableBuilder::addTypes(QualType Type, std::vector<unsigned> &Numbers) {
  for (const auto *Alias = Type->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    if (Alias->getDecl()->hasAttr<MayAliasAttr>())
      return false;
  Type = U.AST.getBaseElementType(Type.getCanonicalType()).getUnqualifiedType();
  if (Type->isIncompleteType() ||
      (Type->getAsTagDecl() && Type->getAsTagDecl()->hasAttr<MayAliasAttr>()))
    return false;
  if (const EnumDecl *Enum = Type->getAsEnumDecl())
    Type = Enum->getIntegerType().getCanonicalType();
  if (Type->isPointerOrReferenceType())
    Type = U.AST.VoidPtrTy;
  else if (Type->isBooleanType())
    Type = U.AST.BoolTy;
  else if (Type->isIntegerType())
    Type = U.AST.getIntTypeForBitwidth(U.AST.getTypeSize(Type), /*Signed=*/0);
  if (Type.isNull() || Type->isCharType() ||
      !(Type->isScalarType() || Type->isRecordType()) ||
      Type->isAnyComplexType() || isStdClass(Type, "complex"))
    return false;
  const unsigned Number =
      TypeNumbers.try_emplace(Type.getTypePtr(), TypeNumbers.size())
          .first->second;
  if (llvm::is_contained(Numbers, Number))
    return true;
  Numbers.push_back(Number);
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return !Class || (llvm::all_of(Class->bases(),
                                 [&](const CXXBaseSpecifier &Base) {
                                   return addTypes(Base.getType(), Numbers);
                                 }) &&
                    llvm::all_of(Class->fields(), [&](const FieldDecl *Field) {
                      return addTypes(Field->getType(), Numbers);
                    }));
}

AccessPath &TableBuilder::pathOf(const AbstractLocation *Where) {
  if (AccessPath *Known = Paths.lookup(Where))
    return *Known;
  const AccessPath *Parent = Where->Parent ? &pathOf(Where->Parent) : nullptr;
  AccessPath &Path = Table.Paths.emplace_back();
  Paths[Where] = &Path;
  const QualType Type = Where->Type;
  Path.Parent = Parent;
  Path.How = Where->How;
  Path.IsOverwrittenByAlias = Where->isOverwrittenByAlias();
  Path.Kind = Where->Owner->What;
  Path.Name = Where->describe();
  Path.LoopDepth = Where->Owner->LoopDepth;
  Path.Rank = Where->rank();
  if (Path.Rank != 0 &&
      !(Parent && isColumnMajor(Where->Parent->Type, U.Model.For.isGpu())))
    Path.Adjacent = Path.Rank - 1;
  if (Type->isObjectType() && !Type->isIncompleteType() &&
      Type->isConstantSizeType())
    Path.Bytes = U.AST.getTypeSizeInChars(Type).getQuantity();
  Path.IsScalar = Type->isScalarType();
  Path.Aliases = aliasingOf(U, Facts, *Where);
  if (!addTypes(Type, Path.Types))
    Path.Types.clear();
  return Path;
}

/// Where the elements of \p Array are, if the kernel reaches any.
static const AbstractLocation *elementsOf(const AbstractLocation *Array) {
  for (const AbstractLocation *Part : Array->Children) {
    if (Part->isElement())
      return Part;
    if (Part->Field && isStdClass(Array->Type, "array"))
      return elementsOf(Part);
  }
  return nullptr;
}

Binding TableBuilder::bind(const LocationSet &Objects) {
  Binding Bound;
  Bound.Table = &Table;
  auto Collect = [&](const AbstractLocation *Whole,
                     std::vector<const Access *> &Into) {
    const AccessPath &Path = pathOf(Whole);
    for (const size_t Position : ByBlock[&Path.block()])
      if (Table.Accesses[Position].Path->isWithin(Path))
        Into.push_back(&Table.Accesses[Position]);
  };
  for (const AbstractLocation *Object : Objects) {
    Object = Object->referent();
    Collect(Object, Bound.ToObject);
    if (const AbstractLocation *Elements = elementTypeOf(Object->Type).isNull()
                                               ? nullptr
                                               : elementsOf(Object)) {
      Collect(Elements, Bound.ToElements);
      Bound.ElementBytes = pathOf(Elements).Bytes;
    }
  }
  return Bound;
}

} // namespace weft
