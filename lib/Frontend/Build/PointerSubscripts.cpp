//===- PointerSubscripts.cpp - The subscripts that a launch gets ----------===//

#include "Frontend/Build/PointerSubscripts.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Analysis/UsePaths.h"
#include "Model/HostBounds.h"
#include <fmt/ranges.h>

namespace weft {

static Affine subscriptOf(const AccessRecord &Made) {
  const Address &To = Made.To;
  return To.IsExact && !To.IsPunned && !To.Subscripts.empty() ? To.Subscripts[0]
                                                              : Affine();
}

static Affine atStart(const Affine &Value) {
  return Value.substitute([](const Symbol &Name) {
    if (Name.Unwrapped)
      return atStart(Name.Unwrapped);
    return Name.What == Symbol::Kind::Counter && Name.First
               ? atStart(Name.First)
               : Affine::of(Name);
  });
}

/// The runtime finds the allocation of `p[0]` or `p[1]` unaided.
static bool startsAtPointer(const AccessRecord *Made) {
  const std::optional<std::int64_t> Start =
      atStart(subscriptOf(*Made)).asConstant();
  return Start == 0 || Start == 1;
}

static bool isLoaded(const Symbol &Name) {
  return Name.LoadedAt || Name.Unwrapped.anySymbol(isLoaded);
}

/// Bounds for all the subscripts; empty if the launch cannot tell.
static std::string hullOf(llvm::ArrayRef<const AccessRecord *> Accesses) {
  constexpr size_t MostSubscripts = 32;
  std::set<std::string> All;
  for (const AccessRecord *Each : Accesses) {
    All.insert(boundsOnHost(subscriptOf(*Each), Values::All));
    if (All.contains("") || All.size() > MostSubscripts)
      return "";
  }
  return All.size() == 1
             ? *All.begin()
             : fmt::format("weft_rt::hull({})", fmt::join(All, ", "));
}

/// A subscript that the kernel surely uses, or else bounds for all of them.
/// After \p FirstWrite, an array of indices may have changed. A valid pointer
/// may be moved on a guess, which only a comparison could tell.
static std::string subscriptsOf(llvm::ArrayRef<const AccessRecord *> Accesses,
                                unsigned FirstWrite, bool IsCompared) {
  std::string Loaded;
  for (const AccessRecord *Each : Accesses) {
    if (Each->Mode == Access::Kind::Escape || !Each->To.IsCertain ||
        Each->IsAssumed || !Each->When.isAlways() ||
        Each->At.Loop->depth() != 1)
      continue;
    if (startsAtPointer(Each))
      return "";
    std::string First = boundsOnHost(subscriptOf(*Each), Values::First);
    if (!First.empty() && !subscriptOf(*Each).anySymbol(isLoaded))
      return First;
    if (Loaded.empty() && Each->Order <= FirstWrite)
      Loaded = First;
  }
  if (!Loaded.empty())
    return Loaded;
  if (IsCompared || llvm::any_of(Accesses, startsAtPointer))
    return "";
  const std::string Hull = hullOf(Accesses);
  return Hull.empty() ? "" : Hull + ", /*is_guess=*/true";
}

static bool comparesTargetsOf(const KernelFacts &Facts,
                              const AbstractLocation &Holder) {
  return llvm::any_of(Facts.Heap.Locations, [&](const AbstractLocation &Each) {
    return Each.How == Step::Pointer && Each.isWithin(&Holder) &&
           Facts.comparesAddressIn(Each);
  });
}

void PointerSubscripts::add(const KernelInstance &Instance,
                            const AbstractLocation &Holder,
                            llvm::StringRef Key) {
  std::map<std::string, Bounds> Own;
  const auto Write =
      llvm::find_if(Instance.Facts.Accesses, [](const AccessRecord &Each) {
        return Each.writes() && Each.To.Where->isOutside() && Each.At.Loop;
      });
  const unsigned FirstWrite =
      Write == Instance.Facts.Accesses.end() ? UINT_MAX : Write->Order;
  bool HasOwnTable = false;
  for (const auto &[Elements, Accesses] : Instance.Table.arrays()) {
    const AbstractLocation *Slot = Elements->Parent;
    if (Elements->How != Step::Pointer || !Slot->isWithin(&Holder))
      continue;
    HasOwnTable |= holdsAddress(Elements->Type) && Elements->IsExceeded;
    const UsePath Path = usePathOf(*Slot, &Holder);
    // The elements of a tuple share a path.
    const auto [Entry, IsNew] = Own.try_emplace(extendPath(Path.Text, "*"));
    Bounds &Known = Entry->second = {};
    if (!IsNew || !Slot->Type->isPointerType() ||
        Path.How != UsePath::State::Exact || Slot->IsReassigned)
      continue;
    if (!Slot->isInArray())
      Known.Subscripts = subscriptsOf(
          Accesses, FirstWrite, Instance.Facts.comparesAddressIn(*Elements));
    if (holdsAddress(Elements->Type))
      Known.Entries = hullOf(Accesses);
    else if (Elements->Type->isIntegerType() &&
             Instance.Table.pathOf(Elements).Bytes >= sizeof(std::uint64_t))
      Known.WideIntegers = hullOf(Accesses);
  }
  for (const auto &[Path, Known] : Own)
    Found[Key.str()][Path].push_back(Known);
  HasTable |= HasOwnTable;
  if (HasOwnTable && comparesTargetsOf(Instance.Facts, Holder))
    Compared.insert(Key.str());
}

void PointerSubscripts::finish(llvm::StringRef Key, size_t Instances,
                               UseMap &Uses) const {
  if (Compared.contains(Key.str()) && !Uses.empty())
    Uses[""].IsCompared = true;
  const auto Holder = Found.find(Key.str());
  // Other objects' pointers would be taken for the holder's own.
  if (Holder == Found.end() || anyUse(Uses, &Use::Repeats))
    return;
  for (const auto &[Path, Known] : Holder->second) {
    const auto Own = Uses.find(Path);
    if (Own == Uses.end() || Known.size() != Instances)
      continue;
    auto Agreed = [&](std::string Bounds::*Text) {
      return llvm::all_equal(llvm::map_range(Known, std::mem_fn(Text)))
                 ? Known[0].*Text
                 : "";
    };
    Own->second.Subscripts = Agreed(&Bounds::Subscripts);
    // Code that is not analysed may use other subscripts.
    if (Own->second.IsMany && !anyUse(Uses, &Use::IsDeep))
      Own->second.Entries = Agreed(&Bounds::Entries) +
                            (HasTable ? Agreed(&Bounds::WideIntegers) : "");
  }
}

} // namespace weft
