//===- SymbolSources.cpp - How a launch names a table's integers ----------===//

#include "Frontend/Build/SymbolSources.h"
#include "Frontend/Build/HostExpressions.h"

using namespace clang;

namespace weft {

/// The first of the kernel's own expressions for \p Name that the host can
/// evaluate as it stands.
static std::string spellingOf(Unit &U, const TreeBuilder &Trees,
                              const KernelInstance &Instance,
                              const Symbol &Name) {
  for (const Expr *E : Instance.Facts.Spellings.lookup(&Name)) {
    HostExpressionBuilder Builder(U, Trees, Instance.Root.Syntax,
                                  Instance.Facts, /*MustBeHarmless=*/true);
    if (!Builder.add(E) || !Builder.Result.Declarations.empty() ||
        U.Packs.isInPattern(E))
      continue;
    const Span Text = Builder.Result.Values[0];
    const auto Renamed =
        U.Model.Rewrites.lower_bound({RewriteKind::Rename, Text.atBegin()});
    if (U.Model.text(Text).find_first_of("\r\n") == StringRef::npos &&
        (Renamed == U.Model.Rewrites.end() || !Text.contains(Renamed->Where)))
      return U.Model.text(Text).str();
  }
  return "";
}

/// True if the least and greatest value that interval arithmetic gives for
/// \p Subscript are really taken.
static bool hasTightBounds(const Affine &Subscript) {
  llvm::DenseSet<const Symbol *> Counters;
  return Subscript &&
         llvm::all_of(Subscript.terms(), [&](const Affine::Term &Each) {
           return llvm::all_of(Each.Factors, [&](const Symbol *Factor) {
             return !Factor->Source.empty() && !Factor->LoadedAt &&
                    (Factor->What == Symbol::Kind::Parameter ||
                     Counters.insert(Factor).second);
           });
         });
}

/// True if the launch may read \p Element for all iterations, and would find
/// what they do.
static bool mayInspect(const KernelInstance &Instance, const AccessTable &Table,
                       const Address &Element) {
  // Each load would search the whole table.
  constexpr size_t MostAccesses = 1024;
  if (Table.Accesses.size() > MostAccesses || Element.Subscripts.size() != 1 ||
      !Element.Where->isElement() || !hasTightBounds(Element.Subscripts[0]))
    return false;
  const AccessPath &Path = Instance.Table.pathOf(Element.Where);
  bool IsAlwaysRead = false;
  for (const Access &Each : Table.Accesses) {
    if (Each.writes() && &Each.Path->block() == &Path.block())
      return false;
    IsAlwaysRead |= Each.reads() && Each.Path == &Path &&
                    Each.isUnconditional() &&
                    Each.Subscripts == Element.Subscripts;
  }
  return IsAlwaysRead;
}

/// What the one update of the kernel's \p Scan adds, if it runs at most once
/// and adds 1, a truth value or an element.
static Affine termOf(const KernelFacts &Facts, const AccessTable &Table,
                     const Reducer &Scan) {
  const AccessRecord *Update = nullptr;
  for (const AccessRecord &Each : Facts.Accesses)
    if (Each.writes() && Each.To.Where->Owner->ReducedBy == &Scan &&
        std::exchange(Update, &Each))
      return {};
  if (!Update || Scan.Op != ReducerOp::Sum || !Update->At.Loop ||
      Update->At.Loop->depth() != 1 || Update->LastOrder != Update->Order)
    return {};
  const Operation Op = operationOf(Update->Assignment);
  if (Op.Kind == OO_PlusPlus ||
      (Op.Kind == OO_PlusEqual && Op.Right->isKnownToHaveBooleanValue()))
    return Affine::constant(1);
  if (Op.Kind != OO_PlusEqual)
    return {};
  for (const AccessRecord &Each : Facts.Accesses)
    if (Each.reads() && Each.To.Element == Op.Right->IgnoreParenImpCasts() &&
        Each.To.IsCertain)
      for (const Symbol &Name : Table.Symbols)
        if (const auto Load = Facts.Loads.find(&Name);
            Load != Facts.Loads.end() && Load->second.Where == Each.To.Where &&
            Load->second.Subscripts == Each.To.Subscripts)
          return Affine::of(Name);
  return {};
}

void findSymbolSources(Unit &U, const TreeBuilder &Trees,
                       const KernelInstance &Instance, AccessTable &Table,
                       LocationNamer NameOf) {
  const ArrayRef<const Symbol *> Axes = Table.Loops.front().Counters;
  std::map<const Reducer *, Affine> Terms;
  for (Symbol &Each : Table.Symbols) {
    const auto Load = Instance.Facts.Loads.find(&Each);
    const Address *From =
        Load == Instance.Facts.Loads.end() ? nullptr : &Load->second;
    if (const auto *Axis = llvm::find(Axes, &Each); Axis != Axes.end()) {
      Each.Source = fmt::format("weft_axis{}", Axis - Axes.begin());
    } else if (Each.What == Symbol::Kind::Parameter) {
      if (From && From->Subscripts.empty())
        Each.Source = NameOf(From->Where);
      if (Each.Source.empty())
        Each.Source = spellingOf(U, Trees, Instance, Each);
    } else if (From && mayInspect(Instance, Table, *From)) {
      Each.Source = Instance.Table.pathOf(From->Where).Source;
      if (Each.Source.empty() && From->Where->Parent &&
          !elementTypeOf(From->Where->Parent->Type).isNull())
        Each.Source = NameOf(From->Where->Parent);
      Each.LoadedAt = From->Subscripts[0];
    }
    if (!Each.Scan)
      continue;
    const auto [Term, IsNew] = Terms.try_emplace(Each.Scan);
    if (IsNew)
      Term->second = termOf(Instance.Facts, Table, *Each.Scan);
    Each.Term = Term->second;
  }
}

void keepCommonSources(Kernel &Model) {
  auto KeyOf = [](const Symbol &Name) {
    return std::pair(Name.Source, static_cast<bool>(Name.LoadedAt));
  };
  std::map<std::pair<std::string, bool>, std::set<const AccessTable *>> Users;
  for (const AccessTable &Table : Model.Tables)
    for (const Symbol &Each : Table.Symbols)
      Users[KeyOf(Each)].insert(&Table);
  for (AccessTable &Table : Model.Tables)
    for (Symbol &Each : Table.Symbols)
      if (Users[KeyOf(Each)].size() != Model.Tables.size() ||
          Each.LoadedAt.anySymbol(
              [](const Symbol &Used) { return Used.Source.empty(); }))
        Each.Source.clear();
}

} // namespace weft
