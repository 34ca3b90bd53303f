//===- Fusion.cpp - Neighbouring kernels that run as one ------------------===//

#include "Frontend/Schedule/Fusion.h"
#include "Frontend/Schedule/Independence.h"
#include "Support/Escape.h"
#include <fmt/ranges.h>

using namespace clang;

namespace weft::schedule {

std::string fusedText(ArrayRef<const FusionPart *> Parts, StringRef Marker,
                      bool OnTeams) {
  const FusionPart &First = *Parts.front();
  const bool HaveSameNames = llvm::all_of(Parts, [&](const FusionPart *Each) {
    return llvm::equal(
        Each->Counters, First.Counters,
        [](const auto &A, const auto &B) { return A.Name == B.Name; });
  });
  auto NameOf = [&](size_t Depth) {
    return HaveSameNames ? First.Counters[Depth].Name
                         : fmt::format("weft_at{}", Depth);
  };
  std::vector<StringRef> Names;
  std::string Text =
      fmt::format("[[weft::{}, {}{}", OnTeams ? "teams" : "parallel",
                  Marker.str(), First.Modifiers);
  for (const FusionPart *Each : Parts) {
    Text += Each->Reducers;
    Names.emplace_back(Each->Name);
  }
  Text +=
      fmt::format(", weft::name({})]]", quoteForCxx(llvm::join(Names, " + ")));
  for (auto [Depth, Each] : llvm::enumerate(First.Counters))
    Text.append(" ").append(
        fmt::format(fmt::runtime(Each.Header), NameOf(Depth), Each.Bound));
  Text += " {";
  for (const FusionPart *Each : Parts) {
    Text += " {";
    for (auto [Depth, Own] : llvm::enumerate(Each->Counters))
      if (!HaveSameNames)
        Text += fmt::format(" [[maybe_unused]] {} {} = {};", Own.Type, Own.Name,
                            NameOf(Depth));
    Text.append(OnTeams && Each == &First ? Each->TeamBody : Each->Body)
        .append(" }");
  }
  return Text + " }";
}

void requireOneRange(ArrayRef<const FusionPart *> Parts, Variant &Form) {
  std::vector<std::string> Tests;
  auto Require = [&](const std::string &Test) {
    if (!llvm::is_contained(Tests, Test))
      Tests.push_back(Test);
  };
  for (const FusionPart *Each : Parts) {
    if (!Each->Unless.empty())
      Require(fmt::format("!({})", Form.operand(Each->Unless)));
    for (auto [Own, First] : llvm::zip(Each->Counters, Parts[0]->Counters))
      if (Own.Bound != First.Bound) {
        const std::string Left = Form.operand(First.Bound);
        Require(fmt::format("({}) == ({})", Left, Form.operand(Own.Bound)));
      }
  }
  llvm::append_range(Tests, Form.Launch.Conditions);
  Form.Launch.Conditions = std::move(Tests);
}

void requireFewRows(const FusionPart &First, Variant &Form) {
  constexpr int MostRows = 1 << 17;
  Form.Launch.Conditions.push_back(
      fmt::format("weft_rt::most_trips(static_cast<double>({}), 1) <= {}",
                  Form.operand(First.Counters[0].Bound), MostRows));
  Form.Launch.InfersTeams = !First.TeamBody.empty();
}

/// A thread keeps an element of each array in registers, and a CPU follows only
/// so many streams.
static bool wouldSpill(const Accesses &Made, bool IsForGpu) {
  const size_t MostArrays = IsForGpu ? 24 : 12;
  const size_t MostAccesses = 8 * MostArrays;
  llvm::DenseSet<const AccessPath *> Arrays;
  size_t Elements = 0;
  for (const Access *Each : Made)
    if (!Each->Subscripts.empty() || !Each->IsExact) {
      Arrays.insert(&Each->Path->block());
      ++Elements;
    }
  return Arrays.size() > MostArrays || Elements > MostAccesses;
}

std::vector<FusedGroup> partition(const Nest &Trial) {
  const Accesses All = Trial.accessesIn(0, Trial.Facts.Accesses.size());
  std::vector<FusedGroup> Groups;
  Accesses Earlier;
  Draft Plan;
  for (const Stmt *Part : Trial.Root.Body->children()) {
    Accesses Own;
    llvm::copy_if(All, std::back_inserter(Own), [&](const Access *Each) {
      return Trial.encloses(Part, sourceLocationOf(Each->Loc));
    });
    Accesses Both = Earlier;
    llvm::append_range(Both, Own);
    Obstacle Why;
    if (!Groups.empty())
      Why = wouldSpill(Both, Trial.U.Model.For.isGpu())
                ? "together they use too many arrays"
                : requireFusable(Trial, Plan, Earlier, Own);
    if (Groups.empty() || !Why.empty()) {
      Groups.push_back({1, {}, Why});
      Plan = {};
      Earlier = Own;
      continue;
    }
    ++Groups.back().Count;
    Groups.back().Form = static_cast<const Variant &>(Plan);
    Earlier = Both;
  }
  return Groups;
}

} // namespace weft::schedule
