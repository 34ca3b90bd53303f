//===- Operands.cpp - What a tile's rows and columns share ----------------===//

#include "Frontend/Schedule/Operands.h"
#include "Frontend/Build/AddressSlices.h"
#include "Frontend/Schedule/Strides.h"

using namespace clang;

namespace weft::schedule {

/// True if the address is computed from the launch's integers and \p Counters.
static bool dependsOnlyOn(const Access &Load,
                          ArrayRef<const Symbol *> Counters) {
  return Load.IsExact && llvm::all_of(Load.Subscripts, [&](const Affine &Each) {
           return isMadeOf(Each, [&](const Symbol &Name) {
             return Name.What == Symbol::Kind::Parameter ||
                    llvm::is_contained(Counters, &Name);
           });
         });
}

/// Shared memory gives an operand as much room as the widest carried variable.
static std::uint64_t roomForOperand(const Nest &In, const InnerLoop &Loop) {
  std::uint64_t Bytes = 4;
  for (const AccessRecord *Write : In.carriedWrites(Loop))
    if (In.U.AST.getTypeSize(Write->To.Where->Type) >= 64)
      Bytes = 8;
  for (const Access *Each : In.accessesIn(Loop))
    if (Each->writes() && Each->Path->Bytes >= 8)
      Bytes = 8;
  return Bytes;
}

std::vector<HeldElement> findOperands(const Nest &In, const Draft &Plan,
                                      const InnerLoop &Loop) {
  constexpr size_t MostOperands = 4;
  const auto [Across, Down] = fastestAxes(In, Plan);
  // A thread loads for iterations that are not its own.
  if (!Down || anyStmt(In.Root.Body, llvm::IsaPred<ContinueStmt>))
    return {};
  const std::vector<const Symbol *> Axes = Plan.axes(In);
  auto Without = [&](ArrayRef<const Symbol *> Ignored) {
    std::vector<const Symbol *> Counters = Axes;
    std::erase_if(Counters, [&](const Symbol *Each) {
      return llvm::is_contained(Ignored, Each);
    });
    Counters.push_back(&Loop.counter());
    return Counters;
  };
  std::vector<const Decl *> Declared = {Loop.Counted->Axis.Counter};
  for (const InnerLoop *Each : Plan.Collapsed)
    Declared.push_back(Each->Counted->Axis.Counter);
  const AddressSlicer Slicer(In.U, In.Tree, In.Root.Body, In.Facts.Accesses,
                             Declared);
  std::vector<HeldElement> Found;
  Accesses Loads;
  for (const Access *Each : In.accessesIn(Loop)) {
    if (dependsOnlyOn(*Each, Without({Across, Down})) ||
        dependsOnlyOn(*Each, Axes))
      continue;
    unsigned SharedAlong = 0;
    for (auto [Number, Axis] : llvm::enumerate(Axes))
      if ((Axis == Across || Axis == Down) &&
          dependsOnlyOn(*Each, Without(Axis)))
        SharedAlong |= 1U << Number;
    const Expr *Element = In.recordOf(*Each).To.Element;
    if (!Each->reads() || !Element || !In.Mentions.isLoadedNumber(Element) ||
        !In.Mentions.spanOfElement(Element) ||
        Each->Path->Bytes > roomForOperand(In, Loop) || SharedAlong == 0)
      return {};
    const auto Same = llvm::find_if(Loads, [&](const Access *Other) {
      return Other->Path == Each->Path && Other->Subscripts == Each->Subscripts;
    });
    if (Same != Loads.end()) {
      Found[Same - Loads.begin()].Mentions.insert(In.U.span(Element));
      continue;
    }
    const std::optional<AddressSlice> Slice = Slicer.slice(Element);
    if (!Slice || Found.size() == MostOperands ||
        !Plan.runsInEveryIteration(In, Element, Loop))
      return {};
    Loads.push_back(Each);
    Found.push_back({Each->Path->block().Name,
                     *Slice,
                     {Slice->Element},
                     SharedAlong,
                     strideOf(*Each, Loop.counter()) == Stride::Unit});
  }
  return Found;
}

} // namespace weft::schedule
