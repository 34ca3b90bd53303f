//===- ElementFinder.cpp - Loads that need not wait for earlier stores ----===//

#include "Frontend/Build/ElementFinder.h"
#include "Frontend/Build/AddressSlices.h"

using namespace clang;

namespace weft {
namespace {

using Records = ArrayRef<const AccessRecord *>;

class ElementFinder {
public:
  ElementFinder(Unit &U, const KernelInstance &Instance, const Kernel &Model)
      : U(U), Instance(Instance), Root(*Model.Root) {
    for (const AccessRecord &Each : Instance.Facts.Accesses)
      if (Each.At.Loop && Each.writes() && Each.To.Where->isOutside())
        FirstStore = std::min(FirstStore, Each.Order);
  }

  KernelElements run() {
    if (FirstStore == UINT_MAX || Root.Traits.Synchronizes || hasOpaqueCode())
      return {};
    for (const auto &[Block, Made] : Instance.Table.arrays()) {
      // Other arrays may be copies among the kernel's parameters.
      if (Block->How <= Step::Reference || Block->IsOpaque)
        continue;
      if (llvm::all_of(Made, std::mem_fn(&AccessRecord::reads)))
        addLoads(Block->Parent->describe(), Made);
      else
        hold(Block->Parent->describe(), Made);
    }
    if (!Gains)
      return {};
    llvm::append_range(U.WantedExpansions, Hidden);
    return std::move(Found);
  }

private:
  bool hasOpaqueCode() const {
    return llvm::any_of(Instance.Facts.Accesses, [](const AccessRecord &Each) {
      return Each.At.Loop && Each.IsAssumed && !Each.reads();
    });
  }

  /// The runtime runs several iterations of a light body in a row.
  bool mayFollowStore(const AccessRecord &Load) const {
    constexpr double MostOperationsToUnroll = 320;
    return Load.LastOrder > FirstStore ||
           (Root.Kind == LoopKind::Parallel &&
            Instance.Facts.Loops.front().Cost <= MostOperationsToUnroll);
  }

  /// Notes the macro of the user's that spells \p Element, if one does.
  Span spanOf(const Expr *Element) {
    SourceLocation End = Element->getEndLoc();
    while (U.Sources.isMacroBodyExpansion(End) &&
           !U.Sources.isInSystemMacro(End))
      End = U.Sources.getImmediateExpansionRange(End).getEnd();
    if (End.isFileID() && Element->getEndLoc().isMacroID())
      Hidden.push_back(Element->getEndLoc());
    return Instance.Mentions.spanOfElement(Element);
  }

  void addLoads(const std::string &Name, Records Made) {
    for (const AccessRecord *Each : Made)
      if (const Expr *Element = Each->To.Element;
          Element && Instance.Mentions.isLoadedNumber(Element)) {
        Gains |= mayFollowStore(*Each);
        if (const Span Text = spanOf(Element))
          Found.ReadOnly[Text] = {Name, locationOf(Element->getEndLoc())};
      }
  }

  bool isCoarsened() const {
    constexpr size_t MostAccesses = 4096;
    return Root.Kind == LoopKind::Parallel && Root.Axes.size() > 1 &&
           !Root.hasScan() && Instance.Facts.Loops.size() == 1 &&
           !Root.Traits.HasScratch &&
           Instance.Facts.Accesses.size() <= MostAccesses &&
           llvm::none_of(Instance.Facts.Events, [](const Event &Each) {
             return Each.What == Event::Kind::Ending;
           });
  }

  /// Each iteration of a nest must load and store just one element.
  void hold(const std::string &Name, Records Made) {
    constexpr size_t MostHeld = 8;
    const auto *Store = llvm::find_if(Made, [](const AccessRecord *Each) {
      return Each->writes() && Each->To.IsCertain && Each->When.isAlways();
    });
    if (Found.Held.size() == MostHeld || Store == Made.end() ||
        llvm::none_of(Made, std::mem_fn(&AccessRecord::reads)) ||
        !isCoarsened())
      return;
    const Address &Home = (*Store)->To;
    auto IsSameElement = [&](const AccessRecord *Each) {
      return Each->Mode != Access::Kind::Escape && !Each->To.IsAtomic &&
             Each->To.Element && Each->To.Where == Home.Where &&
             Each->To.Subscripts == Home.Subscripts &&
             Instance.Mentions.isUsedAsNumber(Each->To.Element);
    };
    auto IsFixed = [](const Affine &Subscript) {
      return Subscript && !Subscript.anySymbol(std::mem_fn(&Symbol::Repeats));
    };
    if (!llvm::all_of(Made, IsSameElement) ||
        !llvm::all_of(Home.Subscripts, IsFixed))
      return;
    Gains |= llvm::any_of(Made, [&](const AccessRecord *Each) {
      return Each->reads() && mayFollowStore(*Each);
    });
    std::set<Span> Mentions;
    for (const AccessRecord *Each : Made)
      Mentions.insert(spanOf(Each->To.Element));
    const AddressSlicer Slicer(U, Instance.Mentions.tree(),
                               Instance.Root.Syntax.Body,
                               Instance.Facts.Accesses);
    if (const auto Slice = Slicer.slice(Home.Element);
        Slice && !Mentions.contains({}))
      Found.Held.push_back({Name, *Slice, Mentions});
  }

  Unit &U;
  const KernelInstance &Instance;
  const Loop &Root;
  unsigned FirstStore = UINT_MAX;
  /// Otherwise a second copy of the body would only cost build time.
  bool Gains = false;
  std::vector<SourceLocation> Hidden;
  KernelElements Found;
};

} // namespace

void findElements(Unit &U, const KernelInstance &Instance, Kernel &Model) {
  KernelElements Found = ElementFinder(U, Instance, Model).run();
  if (Model.Tables.size() == 1) {
    Model.Elements = std::move(Found);
    return;
  }
  std::erase_if(Model.Elements.ReadOnly, [&](const auto &Each) {
    return !Found.ReadOnly.contains(Each.first);
  });
  std::erase_if(Model.Elements.Held, [&](const HeldElement &Each) {
    return !llvm::is_contained(Found.Held, Each);
  });
}

} // namespace weft
